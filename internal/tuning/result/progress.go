package result

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A program may report its progress every so many seconds. The clock then decides how many such lines a run has, and
// which step each shows. Only the reports of a step that both runs have can be compared.

// isProgress reports whether a reader is at such a line.
func (r *reader) isProgress() bool {
	if len(r.progress) == 0 {
		return false
	}
	r.split()
	return r.progress[r.kind()]
}

// passProgress leaves out a report that the other text does not have, and reports whether it has.
func (c *comparer) passProgress(a, b *reader) bool {
	passesA, passesB := a.isReport, b.isReport
	if passesA && passesB {
		first, isNamed := stepOf(&a.line)
		second, _ := stepOf(&b.line)
		order := slices.Compare(first, second)
		if bytes.Equal(a.text, b.text) || order == 0 && first != nil && a.kind() == b.kind() {
			return false
		}
		if isNamed && order != 0 {
			passesA, passesB = order < 0, order > 0
		}
	}
	if !passesA && !passesB {
		return false
	}
	passed := &a.line
	if !passesA {
		passed = &b.line
	}
	if !c.hasPassedProgress {
		c.hasPassedProgress = true
		c.excused = append(c.excused, Exception{Part: c.part.Name, Line: passed.position, Text: clip(passed.text),
			Reason: Progress, IsColumn: true})
	}
	a.isHeld, b.isHeld = !passesA, !passesB
	return true
}

var (
	namedStep = text.Pattern(`(?i)(?:step|\bit(?:er\w*)?|cycle|sweep|шаг\pL*|итер\pL*)[\s=:#]*(\d+)\b|` +
		`^(\d+)\s[\d\s.e+-]*$`)
	// These are no steps: two runs may reach them at different ones.
	shareOrMoment = text.Pattern(`(?i)\d+\s*(%|` + unitWords + `\b)|\d+([-:/.]\d+)+`)
)

// stepOf returns the number that a report names as its step, or else all its whole ones.
func stepOf(l *line) (numbers []float64, isNamed bool) {
	if m := namedStep().FindSubmatch(l.text); m != nil {
		step, _ := strconv.ParseFloat(string(m[1])+string(m[2]), 64) // they are digits
		return []float64{step}, true
	}
	others := shareOrMoment().FindAllIndex(l.text, -1)
	for _, n := range l.numbers {
		isOther := func(at []int) bool { return at[0] < n.to && n.from < at[1] }
		if n.unit == 0 && !slices.ContainsFunc(others, isOther) {
			numbers = append(numbers, n.value)
		}
	}
	return numbers, false
}
