package text

import (
	"regexp"
	"sync"
)

// Pattern returns a regular expression that is compiled at its first use. Compiling all of them at
// start-up would add a tenth to the time of a command on a small file.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
