package result

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Which lines of its output a clock may reach is found by names alone, in C and Fortran alike. That never excuses a
// number. It keeps words from doing so where no run with other clocks can be made.

const quotedText = `"(\\.|[^"\\\n])*"|'[^'\n]*'`

var (
	literal      = text.Pattern(quotedText)
	continuation = text.Pattern(`&\s*\n\s*&?|\n     [^\s0]`)
	name         = text.Pattern(`\b[a-z_]\w*`)
	assignment   = text.Pattern(`(\w+)\s*(\[[^=]*\]|\([^()=]*\))?\s*[-+*/]?=([^=].*)`)
	counting     = text.Pattern(`(\w+)(\+\+|--)|\bdo[\s\d]+(\w+)\s*=`)
	filling      = text.Pattern(`\b(` + clockRoutines + `)\s*\((.*)`)
	definition   = text.Pattern(`^\s*(static\s+)?(double|float)\s+(\w+)\s*\(`)
	// These give names values that no assignment shows.
	givingValues = text.Pattern(`(\b(subroutine|function|void|double|float|int)\s+\w+\s*\(|` +
		`\b(read|f?scanf)\s*[(*]|^\s*data\b)(.*)`)
	macro        = text.Pattern(`#\s*define\s+(\w+)\s`)
	longMacro    = text.Pattern(`#\s*define\s+(\w+)\(((?:\\\r?\n|.)*)`)
	preprocessed = text.Pattern(`(?m)^[ \t]*#(\\\r?\n|.)*`)
	someValue    = text.Pattern(`[^,]*\w[^,]*`)
	printing     = text.Pattern(`\b(f?printf\s*\([^"]*|print\s*(\*|(\d+))?|write\s*\([^,]*,\s*(fmt\s*=\s*)?(\d*))(.*)`)
	format       = text.Pattern(`^\s*(\d+)\s*format\b`)
	conversion   = text.Pattern(`%%|%[-+ #\d.*]*[hlz]*[a-z]|\\[trb]|\\(033|x1b|e)\[[\d;]*m`)
	owner        = text.Pattern(`\w+\s*(\.|->|%)`) // of a member
	brackets     = text.Pattern(`\([^()]*\)`)
)

func isC(code string) bool { return strings.Contains(code, ";\n") || strings.Contains(code, ";\r\n") }

func statementsOf(code string) []string {
	if !isC(code) {
		return strings.FieldsFunc(continuation().ReplaceAllString(code, " "), func(r rune) bool {
			return r == '\n' || r == ';'
		})
	}
	code = preprocessed().ReplaceAllString(code, "$0;")
	code = literal().ReplaceAllStringFunc(code, strings.NewReplacer(";", " ", "{", " ", "}", " ").Replace)
	return strings.FieldsFunc(strings.ReplaceAll(code, "\n", " "),
		func(r rune) bool { return strings.ContainsRune(";{}", r) })
}

// noteAssignments adds what each name is given. A function is given what it returns.
func noteAssignments(statements []string, assigned map[string][]string) {
	function := ""
	for _, statement := range statements {
		statement = literal().ReplaceAllString(statement, "")
		if m := definition().FindStringSubmatch(statement); m != nil {
			function = m[3]
		}
		if value, returns := strings.CutPrefix(strings.TrimSpace(statement), "return "); returns && function != "" {
			assigned[function], function = append(assigned[function], value), ""
		}
		if m := counting().FindStringSubmatch(statement); m != nil {
			assigned[m[1]+m[3]] = append(assigned[m[1]+m[3]], unknown)
		}
		if m := givingValues().FindStringSubmatch(statement); m != nil {
			for _, given := range name().FindAllString(m[4], -1) {
				assigned[given] = append(assigned[given], unknown)
			}
		}
		if m := filling().FindStringSubmatch(statement); m != nil {
			for _, filled := range variablesAmong(owner().ReplaceAllString(m[2], "")) {
				assigned[filled] = append(assigned[filled], anyClock)
			}
			continue
		}
		for m := assignment().FindStringSubmatch(statement); m != nil; m = assignment().FindStringSubmatch(m[3]) {
			value, _, _ := strings.Cut(withoutArguments(m[3]), ",")
			assigned[m[1]] = append(assigned[m[1]], value)
		}
	}
}

// withoutArguments leaves only the commas that part whole expressions.
func withoutArguments(s string) string {
	for brackets().MatchString(s) {
		s = brackets().ReplaceAllStringFunc(s, strings.NewReplacer("(", " ", ")", " ", ",", " ").Replace)
	}
	return s
}

// touchedByClocks returns the names that get some value from a clock.
func touchedByClocks(assigned map[string][]string) map[string]bool {
	touched := map[string]bool{}
	for function := range strings.FieldsSeq(clockFunctions) {
		if function == anyClock || assigned[function] == nil { // or else it is the program's own name
			touched[function] = true
		}
	}
	spread(touched, assigned, func(value string) bool { return mentions(value, touched) })
	return touched
}

// spread adds to some names each that passes a test with one of its values, until no more do.
func spread(names map[string]bool, assigned map[string][]string, passes func(value string) bool) {
	for count := -1; count != len(names); {
		count = len(names)
		for variable, values := range assigned {
			if slices.ContainsFunc(values, passes) {
				names[variable] = true
			}
		}
	}
}

func mentions(value string, names map[string]bool) bool {
	return slices.ContainsFunc(name().FindAllString(value, -1), func(n string) bool { return names[n] })
}

// notePrinted also takes the names that may get their values from a clock, and from the program's input.
func (s *Sources) notePrinted(statements []string, suspects, given map[string]bool) {
	formats := map[string]string{}
	for _, statement := range statements {
		if m := format().FindStringSubmatch(statement); m != nil {
			formats[m[1]] += statement
		}
	}
	for _, statement := range statements {
		m := printing().FindStringSubmatch(statement)
		if m == nil {
			continue
		}
		code := literal().ReplaceAllString(m[6], "")
		values := withoutArguments(code)
		s.noteLines(wordsOf(formats[m[3]+m[5]]+m[6]), lineSource{
			mayHaveTime:    mentions(values, suspects) || hiddenClock().MatchString(code),
			mayHaveSetting: mentions(values, given) || settingsWord().MatchString(values),
			isOpen:         strings.Contains(m[1], "printf") || strings.Contains(m[6], "advance"),
			ownNumbers:     len(someValue().FindAllString(values, -1)),
		})
	}
}

// wordsOf joins what the strings of a statement print as it stands.
func wordsOf(statement string) (words string) {
	for _, quoted := range literal().FindAllString(statement, -1) {
		if inner := quoted[1 : len(quoted)-1]; strings.HasPrefix(inner, "(") && strings.HasSuffix(inner, ")") {
			words += wordsOf(inner) // a format of Fortran
		} else {
			words += conversion().ReplaceAllStringFunc(inner, func(written string) string {
				if written == "%%" {
					return "%"
				}
				return ""
			})
		}
	}
	return words
}
