package result

import (
	"regexp"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A time may reach a name through a procedure or a macro.

var (
	passing = text.Pattern(`\bcall\s+\w+\s*\((.*)|&\s*(\w+)\s*[,)]|` +
		`\b(?:(?:subroutine|function|void)\s+\w+|\w*(?:tim|clock|tick|watch)\w*)\s*\((.*)|` +
		`\bint\s+\w+\s*\((.*\b(?:double|float)\b.*)|` +
		`(?:\b(?:sn?printf|strcpy|strcat|strftime)\s*\(|\bwrite\s*\(\s*)([a-z_]\w*)`)
	reading      = text.Pattern(`\b([fs]?scanf|fread)\s*\(`)
	nextDeclared = text.Pattern(`,\s*\w+\s*=[^=]`)
	drawing      = text.Pattern(`\b([dl]?rand(om|48)?\s*\(\s*\)|call\s+random_number)`)
	bareClock    = text.Pattern(`\w*(tim|clock|tick|watch)\w*\s*\(\s*\)`)
	hiddenClock  = text.Pattern(`\w\s*\(\s*\)|(tim|clock|sec|tick|wall|now)\w*\s*\(|\btv_`)
)

// noteCalls takes for a time whatever a procedure may have made one, since its text is not followed.
func noteCalls(statements []string, assigned map[string][]string) {
	for _, statement := range statements {
		statement = literal().ReplaceAllString(statement, "")
		if reading().MatchString(statement) {
			continue
		}
		statement = bareClock().ReplaceAllString(statement, "now()")
		statement = drawing().ReplaceAllString(statement, "1")
		var passed []string
		for _, m := range passing().FindAllStringSubmatch(statement, -1) {
			passed = append(passed, variablesAmong(m[1]+m[2]+m[3]+m[4]+m[5])...)
		}
		for m := assignment().FindStringSubmatch(statement); m != nil; m = assignment().FindStringSubmatch(m[3]) {
			if value := nextDeclared().Split(m[3], 2)[0]; hiddenClock().MatchString(value) {
				passed = append(passed, m[1])
			}
		}
		for _, variable := range passed {
			assigned[variable] = append(assigned[variable], anyClock)
		}
	}
}

var noVariable = text.Pattern(`\b(null|nullptr|struct|void|timezone|` +
	`(clock|rusage)_[a-z_]*(self|time|tonic|raw|id))\b|\w+\s*=[^=\w]*`)

// variablesAmong returns those of some arguments, without constants, types and Fortran's keywords.
func variablesAmong(arguments string) []string {
	return name().FindAllString(noVariable().ReplaceAllString(arguments, " "), -1)
}

// noteMacros takes for a time the arguments of one that reads a clock.
func noteMacros(code string, assigned map[string][]string) {
	for _, m := range longMacro().FindAllStringSubmatch(code, -1) {
		if !hiddenClock().MatchString(m[2]) {
			continue
		}
		for _, use := range regexp.MustCompile(`\b`+m[1]+`\s*\((.*)`).FindAllStringSubmatch(code, -1) {
			for _, variable := range variablesAmong(use[1]) {
				assigned[variable] = append(assigned[variable], anyClock, unknown)
			}
		}
	}
}
