package launch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var (
	ofMake    = text.Pattern(`(?m)^\s*(?:export\s+)?(\w+)\s*([:?]?)=[ \t]*(.*)`)
	makesUse  = text.Pattern(`\$\((\w+)\)`)
	namedRule = text.Pattern(`(?m)^([\w -]+)::?(?:[^=\n].*)?(?:\n(?:\t.*|#.*)?$)*`)
	noCall    = text.Pattern(`(?m)^(\.PHONY|\t).*`)
	makesCall = text.Pattern(`(?m)(\bg?make|\$[({]MAKE[)}])\s(\\\n|.)*`)
	goalName  = text.Pattern(`[\w-]+`)
)

// withoutIdleRules blanks those of a Makefile to which the words of make do not lead. Those of files stay.
func withoutIdleRules(content string, words []string) string {
	rules := namedRule().FindAllStringSubmatch(content, -1)
	goalsIn := func(part string) []string {
		part = WithoutRemarks(part)
		calls := strings.Join(makesCall().FindAllString(part, -1), " ")
		return goalName().FindAllString(noCall().ReplaceAllString(part, "")+" "+calls, -1)
	}
	isWanted := func(rule []string, goals []string) bool {
		isGoal := func(name string) bool { return slices.Contains(goals, name) }
		return slices.ContainsFunc(strings.Fields(rule[1]), isGoal)
	}
	goals := append(goalsIn(namedRule().ReplaceAllString(content, "")), words...)
	if len(rules) > 0 && !slices.ContainsFunc(rules, func(rule []string) bool { return isWanted(rule, words) }) {
		goals = append(goals, strings.Fields(rules[0][1])...)
	}
	for count := -1; count != len(rules); {
		count = len(rules)
		rules = slices.DeleteFunc(rules, func(rule []string) bool {
			isReached := isWanted(rule, goals)
			if isReached {
				goals = append(goals, goalsIn(rule[0])...)
			}
			return isReached
		})
	}
	return namedRule().ReplaceAllStringFunc(content, func(whole string) string {
		if slices.ContainsFunc(rules, func(rule []string) bool { return rule[0] == whole }) {
			return strings.Repeat("\n", strings.Count(whole, "\n"))
		}
		return whole
	})
}

// asShell writes the assignments of a Makefile as a shell's.
func asShell(content string) string {
	return ofMake().ReplaceAllStringFunc(makesUse().ReplaceAllString(content, "$${$1}"), func(line string) string {
		m := ofMake().FindStringSubmatch(line)
		blank := line[:len(line)-len(strings.TrimLeft(line, " \t\r\n"))]
		if m[2] == "?" {
			return fmt.Sprintf("%s%s=${%[2]s:-%s}", blank, m[1], strings.TrimSpace(WithoutRemarks(m[3])))
		}
		return blank + m[1] + "=" + m[3]
	})
}
