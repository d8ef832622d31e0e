package result

import (
	"cmp"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// passLinesOfProcesses leaves out those that every process prints alike, as a library does that DVM has not compiled.
func (c *comparer) passLinesOfProcesses(expected, found Part) {
	ofReference, ofRun := c.processes[0], c.processes[1]
	if ofReference == 1 && ofRun == 1 {
		return
	}
	first, second := countLines(expected.Path), countLines(found.Path)
	c.passTimersOfProcesses(first, second)
	with, lines := c.rules, slices.Sorted(maps.Keys(first))
	with.ofEachProcess = map[string]bool{}
	lines = slices.DeleteFunc(lines, func(line string) bool {
		each := first[line].count / ofReference
		return first[line].count != each*ofReference ||
			second[line].count != each*ofRun || !someWord().MatchString(line)
	})
	for _, line := range lines {
		with.ofEachProcess[line] = true
	}
	// Coarse times may have such counts by chance.
	if len(lines) == 0 || c.departures(with, expected, found) >= c.departures(c.rules, expected, found) {
		return
	}
	c.rules = with
	for _, line := range lines[:min(len(lines), mostCells)] {
		c.excused = append(c.excused,
			Exception{Part: expected.Name, Line: first[line].first, Text: clip([]byte(line)), Reason: Each})
	}
}

// passTimersOfProcesses does the same with lines that differ only in times, by other clocks.
func (c *comparer) passTimersOfProcesses(first, second map[string]occurrences) {
	if c.processes[0] == c.processes[1] || c.rules.Clocks == nil {
		return
	}
	counts, examples, hasResult := map[string][2]int{}, map[string]Exception{}, map[string]bool{}
	for side, lines := range []map[string]occurrences{first, second} {
		for printed, o := range lines {
			key := withoutTimes(printed, nil)
			count := counts[key]
			count[side] += o.count
			counts[key] = count
			if side == 0 {
				shown := clip([]byte(printed))
				examples[key] = Exception{Part: c.part.Name, Line: o.first, Text: shown, Reason: Clocked}
				hasResult[key] = hasResult[key] || !c.hasOnlyTimes(printed, o.first)
			}
		}
	}
	c.rules.timersOfEach = map[string]bool{}
	for key, example := range examples {
		if count := counts[key]; !hasResult[key] && count[0]*c.processes[1] == count[1]*c.processes[0] {
			c.rules.timersOfEach[key], c.excused = true, append(c.excused, example)
		}
	}
}

// hasOnlyTimes reports whether a line has some, and no other number with a fraction.
func (c *comparer) hasOnlyTimes(printed string, position int) (hasSome bool) {
	l := &line{text: []byte(printed)}
	l.split()
	for i, n := range l.numbers {
		if n.unit > 0 && c.rules.Clocks.originOf(c.keyOf(l, l.kind(), i), position, n.value) != ofClock {
			return false
		}
		hasSome = hasSome || n.unit > 0
	}
	return hasSome
}

// departures counts those of two parts under some rules, and keeps none.
func (c *comparer) departures(rules Rules, expected, found Part) int {
	scratch := *c
	c = &scratch
	c.rules, c.delta, c.timesOf = rules, newDelta(), map[numberKey]int{}
	if err := c.compareParts(expected, found); err != nil || c.fatal != nil { // the true comparison reports an error
		return math.MaxInt
	}
	count := len(c.words)
	for _, col := range c.columns {
		count += col.count
	}
	return count
}

// compareEchoes holds it against a run if its processes or cores do not explain how often it prints a line.
func (c *comparer) compareEchoes(expected, found echo) {
	isOnceEach := expected.times <= c.cores[0] && found.times <= c.cores[1]
	isInProportion := func(of [2]int) bool { return expected.times*of[1] == found.times*of[0] }
	switch {
	case expected.text != found.text || expected.times == found.times:
	case isOnceEach || isInProportion(c.cores) || isInProportion(c.processes):
		if len(c.excused) < mostCells {
			c.excused = append(c.excused,
				Exception{Part: Errors, Line: expected.position, Text: clip([]byte(expected.text)), Reason: Each})
		}
	default:
		counted := func(e echo) string { return clip([]byte(e.text)) + " (" + text.Count(e.times, "time") + ")" }
		c.fatal = &Difference{Part: Errors, Line: found.position, Expected: counted(expected), Found: counted(found)}
	}
}

var someWord = text.Pattern(`\pL{3}`)

// repeatedIn returns the text that a line repeats, and how often. The processes' ends of lines may come later.
func repeatedIn(line string) (piece string, times int) {
	const shortest = 4
	if len(line) > shortest {
		if period := strings.Index((line + line)[1:], line) + 1; period > shortest {
			return line[:period], len(line) / period
		}
	}
	return line, 1
}

type occurrences struct{ count, first int }

// countLines returns none for a long text.
func countLines(path string) map[string]occurrences {
	const longest = 1 << 20
	if info, err := os.Stat(path); err != nil || info.Size() > longest {
		return nil
	}
	content, _ := os.ReadFile(path) // comparing reports that
	all := map[string]occurrences{}
	for i, line := range strings.Split(string(content), "\n") {
		line, times := repeatedIn(strings.TrimSpace(line))
		all[line] = occurrences{count: all[line].count + times, first: cmp.Or(all[line].first, i+1)}
	}
	return all
}
