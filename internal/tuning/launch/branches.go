package launch

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// branches has, for each conditional that is open in a script or a Makefile, whether a place needs its condition.
type branches []bool

var (
	branchWord = text.Pattern(`(?:^|;|\bthen\b|\bdo\b)\s*(if|ifn?eq|ifn?def|case|else|fi|endif|esac)(?:$|\b)`)
	afterTest  = text.Pattern(`(\]|\btest\s[^;]*)\s*(&&|\|\|)\s*$`)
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
