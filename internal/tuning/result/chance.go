package result

import (
	"regexp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A program's own generator of random numbers may get its seed from a clock. What it computes is no time.

var (
	mixing     = text.Pattern(`\^|>>|<<|\b(ieor|ishft)\b`)
	wrapping   = text.Pattern(`[-+%&]|\b(mod|modulo|iand)\b`)
	conversing = text.Pattern(`\b(10+|60|3600)[lu]*\b|\.`) // as a time does into another unit
)

// generators returns the names that are stirred with whole numbers, as the state of one is.
func generators(assigned map[string][]string) map[string]bool {
	found := map[string]bool{}
	for variable, values := range assigned {
		own := map[string]bool{variable: true}
		isStirred := func(value string) bool {
			if !mentions(value, own) || conversing().MatchString(value) || hiddenClock().MatchString(value) {
				return false
			}
			factor := regexp.MustCompile(`\*\s*` + variable + `\b|\b` + variable + `\s*\*`)
			return mixing().MatchString(value) || factor.MatchString(value) && wrapping().MatchString(value)
		}
		if slices.ContainsFunc(values, isStirred) {
			found[variable] = true
		}
	}
	return found
}
