package result

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// names are those of a program, by where their values come from.
type names struct {
	timers    map[string]bool // surely from a clock
	suspects  map[string]bool // perhaps
	given     map[string]bool // perhaps from its input
	functions map[string]bool // its own
}

// callsOther reports whether a value comes from a function that is no timer, though it may be given a time.
func (n names) callsOther(value string) bool {
	return slices.ContainsFunc(name().FindAllString(value, -1), func(word string) bool {
		return n.functions[word] && !n.timers[word]
	})
}

func (n names) isTime(value string) bool {
	return mentions(value, n.timers, "") && !n.callsOther(value)
}

var heading = text.Pattern(`(?:^\s*(?:static\s+)?(?:double|float|int)|\bfunction)\s+(\w+)\s*\(`)

// functionsIn leaves out those with no loop, which only convert their argument.
func functionsIn(statements []string) map[string]bool {
	found, function := map[string]bool{}, ""
	for _, statement := range statements {
		if m := heading().FindStringSubmatch(statement); m != nil {
			function = m[1]
		} else if function != "" && looping().MatchString(statement) {
			found[function] = true
		} else if leaving().MatchString(statement) {
			function = ""
		}
	}
	return found
}

var (
	looping = text.Pattern(`^\s*(for\s*\(|while\s*\(|do\b)`)
	leaving = text.Pattern(`^\s*(return\b|end\s*(function.*)?$)`)
)
