package launch

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// branches has, for each conditional that is open in a script or a Makefile, whether a place needs its condition.
type branches []bool

var (
	branchWord    = text.Pattern(`(?:^|;|\bthen\b|\bdo\b)\s*(if|ifn?eq|ifn?def|case|else|fi|endif|esac)(?:$|\b)`)
	testedCommand = text.Pattern(`(\]|\btest\s[^;]*)\s*(&&|\|\|)`)
	afterTest     = text.Pattern(`(\]|\btest\s[^;]*)\s*(&&|\|\|)\s*$`)
)

// after returns those that are open once a line, or its beginning, has been read.
func (b branches) after(line string) branches {
	b = slices.Clone(b)
	for _, m := range branchWord().FindAllStringSubmatch(line, -1) {
		switch last := len(b) - 1; m[1] {
		case "fi", "endif", "esac":
			b = b[:max(last, 0)]
		case "else":
			b = append(b[:max(last, 0)], false)
		default:
			b = append(b, true)
		}
	}
	return b
}

var shellFunction = text.Pattern(`(?m)^(?:function +)?(\w+) *\(\) *\{(?:.*\}[ \t]*$|(?s:.*?)^\})`)

// idleLines returns the indexes of those in functions that a script does not call.
func idleLines(content string) map[int]bool {
	lines, code := map[int]bool{}, WithoutRemarks(content)
	for _, at := range shellFunction().FindAllStringSubmatchIndex(content, -1) {
		if strings.Count(code, content[at[2]:at[3]]) > 1 {
			continue
		}
		first := strings.Count(content[:at[0]], "\n")
		for i := range strings.Count(content[at[0]:at[1]], "\n") + 1 {
			lines[first+i] = true
		}
	}
	return lines
}

var fileTest = text.Pattern(`(\[|\btest) +-[efrsx] `)

// usualCode returns the lines of a script that need no condition, but that some file exists.
func usualCode(code string) string {
	var open branches
	var usual strings.Builder
	for line := range strings.Lines(code) {
		before := len(open)
		inside := open.after(strings.Split(line, ";")[0])
		open = open.after(line)
		switch {
		case fileTest().MatchString(line) && len(open) > before:
			open[len(open)-1] = false
		case fileTest().MatchString(line):
		case slices.Contains(inside, true) && !strings.Contains(line, "else"), testedCommand().MatchString(line):
			continue
		}
		usual.WriteString(line)
	}
	return usual.String()
}
