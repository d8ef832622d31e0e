package result

import (
	"maps"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Which lines of its output a program fills from a clock is found by names alone, in C and Fortran alike. A name in
// doubt counts as no time.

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
	// A sum of times begins with 0, and their least with a huge value.
	zero = text.Pattern(`^[\s0.]*([ed]0|f)?\s*$|` +
		`^\s*(1\.?0*[ed]\+?([6-9]|\d\d+)f?|huge\b.*|dbl_max|flt_max|infinity)\s*$`)
	printing   = text.Pattern(`\b(f?printf\s*\([^"]*|print\s*(\*|(\d+))?|write\s*\([^,]*,\s*(fmt\s*=\s*)?(\d*))(.*)`)
	format     = text.Pattern(`^\s*(\d+)\s*format\b`)
	conversion = text.Pattern(`%%|%[-+ #\d.*]*[hlz]*[a-z]|\\[trb]|\\(033|x1b|e)\[[\d;]*m`)
	owner      = text.Pattern(`\w+\s*(\.|->|%)`) // of a member
	brackets   = text.Pattern(`\([^()]*\)`)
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

// touchedByClocks returns the names that get some value from a clock, but for some.
func touchedByClocks(assigned map[string][]string, excluded map[string]bool) map[string]bool {
	touched := map[string]bool{}
	for function := range strings.FieldsSeq(clockFunctions) {
		if function == anyClock || assigned[function] == nil { // or else it is the program's own name
			touched[function] = true
		}
	}
	spread(touched, assigned, func(variable, value string) bool {
		return !excluded[variable] && mentions(value, touched, "")
	})
	return touched
}

// spread adds to some names each that passes a test with one of its values, until no more do.
func spread(names map[string]bool, assigned map[string][]string, passes func(variable, value string) bool) {
	for count := -1; count != len(names); {
		count = len(names)
		for variable, values := range assigned {
			if slices.ContainsFunc(values, func(value string) bool { return passes(variable, value) }) {
				names[variable] = true
			}
		}
	}
}

// fromClocks returns the names whose every value is 0 or comes from a clock. Scopes are not told apart, so
// a name that has another use too is left out.
func fromClocks(assigned map[string][]string, functions map[string]bool) map[string]bool {
	excluded := generators(assigned)
	for variable := range assigned {
		if chanceName().MatchString(variable) {
			excluded[variable] = true
		}
	}
	for {
		timers := touchedByClocks(assigned, excluded)
		before := len(excluded)
		for variable := range maps.Keys(timers) {
			if slices.ContainsFunc(assigned[variable], func(value string) bool {
				return !zero().MatchString(value) && !mentions(value, timers, variable) ||
					names{timers: timers, functions: functions}.callsOther(value)
			}) {
				excluded[variable] = true
			}
		}
		if len(excluded) == before {
			return timers
		}
	}
}

func mentions(value string, names map[string]bool, but string) bool {
	return slices.ContainsFunc(name().FindAllString(value, -1), func(n string) bool { return names[n] && n != but })
}

func (s *Sources) notePrinted(statements []string, known names, ofProgress map[string]cause) {
	formats := map[string]string{}
	for _, statement := range statements {
		if m := format().FindStringSubmatch(statement); m != nil {
			formats[m[1]] += statement
		}
	}
	begun := "" // the words of a report of progress that the next statement goes on with
	for _, statement := range statements {
		m := printing().FindStringSubmatch(statement)
		if m == nil {
			continue
		}
		code := literal().ReplaceAllString(m[6], "")
		values := withoutArguments(code)
		marked := hiddenClock().ReplaceAllString(code, "$0 "+unknown)
		words := wordsOf(formats[m[3]+m[5]] + m[6])
		isOpen := strings.Contains(m[1], "printf") || strings.Contains(m[6], "advance")
		source := lineSource{each: originsOf(strings.Split(withoutArguments(marked), ","), known)}
		source.cause = ofProgress[strings.TrimSpace(statement)]
		s.hasProgress = s.hasProgress || source.cause != byProgram
		source.mayHaveSetting = mentions(values, known.given, "") || settingsWord().MatchString(values)
		isOther := func(value string) bool { return name().MatchString(value) && !known.isTime(value) }
		switch {
		case mentions(values, known.timers, "") && !slices.ContainsFunc(strings.Split(values, ","), isOther):
			source.whole = ofClock
		case !mentions(values, known.suspects, "") && !hiddenClock().MatchString(code):
			source.whole = ofNoClock
		}
		s.noteLines(words, source, isOpen)
		if begun != "" && source.cause != byProgram {
			s.noteLines(begun+words, lineSource{cause: source.cause, each: []origin{inDoubt}}, isOpen)
		}
		begun += words
		if source.cause == byProgram || !isOpen || strings.HasSuffix(words, `\n`) {
			begun = ""
		}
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
