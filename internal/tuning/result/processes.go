package result

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// passLinesOfProcesses leaves out those that every process prints alike, as a library does that DVM has not compiled.
func (c *comparer) passLinesOfProcesses(expected, found Part, ofReference, ofRun int) {
	const most = 16
	if ofReference == ofRun {
		return
	}
	first, second, passed := countLines(expected.Path), countLines(found.Path), 0
	for _, line := range slices.Sorted(maps.Keys(first)) {
		each := first[line].count / ofReference
		if line != "" && passed < most && first[line].count == each*ofReference && second[line].count == each*ofRun {
			pattern := regexp.MustCompile("^(" + regexp.QuoteMeta(strings.ToValidUTF8(line, "\uFFFD")) + ")+$")
			c.rules.Ignore = append(slices.Clip(c.rules.Ignore), pattern)
			c.excused = append(c.excused,
				Exception{Part: Output, Line: first[line].first, Text: clip([]byte(line)), Reason: Each})
			passed++
		}
	}
}

type occurrences struct{ count, first int }

// countLines returns none for a long text.
func countLines(path string) map[string]occurrences {
	const longest, shortest = 1 << 20, 4
	if info, err := os.Stat(path); err != nil || info.Size() > longest {
		return nil
	}
	content, _ := os.ReadFile(path) // comparing reports that
	all := map[string]occurrences{}
	for i, line := range strings.Split(string(content), "\n") {
		line = strings.TrimSpace(line)
		times := 1
		if len(line) > shortest { // the processes' ends of lines may come later
			if period := strings.Index((line + line)[1:], line) + 1; period > shortest {
				line, times = line[:period], len(line)/period
			}
		}
		all[line] = occurrences{count: all[line].count + times, first: cmp.Or(all[line].first, i+1)}
	}
	return all
}
