package result

import (
	"regexp"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var (
	subscripted = text.Pattern(`(?m)(?:^|\))[ \t\d]*([a-z]\w*)\s*\([^()=\n]*\)\s*=[^=>]`)
	nameOrQuote = text.Pattern(quotedText + `|\b[A-Za-z]\w*`)
)

// withPlainArrays gives other names to those of a Fortran file, such as time(i), that look like calls of a clock.
func withPlainArrays(code string) string {
	arrays := map[string]bool{}
	for _, m := range subscripted().FindAllStringSubmatch(code, -1) {
		arrays[m[1]] = clockCall().MatchString(m[1]+"(") || hiddenClock().MatchString(m[1]+"(i")
	}
	return nameOrQuote().ReplaceAllStringFunc(code, func(word string) string {
		if !arrays[word] {
			return word
		}
		return spelledOut(word)
	})
}

var functionOfC = text.Pattern(`(?m)^(?:static\s+)?(?:void|double|float)\s+(\w+)\s*\([^;{]*\)\s*` +
	`\{(.*\}\s*$|(?s:.*?)^\})`)

// withPlainFunctions does the same with those of a C file that read no clock. What they fill is then no time either.
func withPlainFunctions(code string) string {
	for _, m := range functionOfC().FindAllStringSubmatch(code, -1) {
		if clockCall().MatchString(m[2]) || hiddenClock().MatchString(m[2]) {
			continue
		}
		use := regexp.MustCompile(`\b` + m[1] + `\s*\(([^;"{]*)`)
		code = use.ReplaceAllStringFunc(code, func(call string) string {
			return spelledOut(m[1]) + strings.ReplaceAll(call[len(m[1]):], "&", "")
		})
	}
	return code
}

func spelledOut(word string) string { return strings.Join(strings.Split(word, ""), "_") }

// inPlainSpelling returns the files of a program in lower case, with no name that could be taken for another.
func inPlainSpelling(files []string) (plain []string) {
	spelled := map[string]bool{}
	for _, word := range nameOrQuote().FindAllString(strings.Join(files, "\n"), -1) {
		spelled[word] = true
	}
	apart := func(word string) string { // T may be a temperature, and t a time
		if lower := lowerASCII(word); lower != word && spelled[lower] && isLetter(word[0]) && word != "NULL" {
			return word + "_"
		}
		return word
	}
	for _, code := range files {
		if isC(code) {
			code = withPlainFunctions(lowerASCII(nameOrQuote().ReplaceAllStringFunc(code, apart)))
		} else {
			code = withPlainArrays(lowerASCII(code))
		}
		plain = append(plain, timeCall().ReplaceAllString(code, anyClock+"()"))
	}
	return plain
}
