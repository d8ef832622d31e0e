package result

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A program may report its progress every so many seconds. The clock then decides how many such lines a run has, and
// which step each shows. Only the reports of a step that both runs have can be compared.

// reportKind is what a pair of runs shows of such lines.
type reportKind struct {
	index     int       // of the number that tells the step, or -1
	last      float64   // its value in the faster run's last report
	table     []float64 // the first numbers of the row with which a table of the same shape may begin after the reports
	isListed  bool      // a report has several such lines, which their first number tells apart
	endsAlike bool      // with both clocks, so the last such line is the program's answer
	// Which numbers are times is known only if the pair had a step in common. At the last one, no time is left.
	sharesLast, sharesOthers bool
}

// reportKindOf looks for a number that rises with each report, and comes about as far with either clock.
func reportKindOf(slower, faster tally) *reportKind {
	const reach, fewest = 4, 3
	k := &reportKind{index: -1, table: faster.table}
	areAllSame := len(faster.last) > 0
	for i := range min(len(slower.last), len(faster.last)) {
		own := faster.last[i]
		isSame := math.Abs(own-slower.last[i]) <= doubleTolerance*math.Abs(own)
		k.endsAlike = k.endsAlike || faster.varies[i] && isSame && own != math.Trunc(own)
		areAllSame = areAllSame && isSame
	}
	for i := range min(len(slower.last), len(faster.last)) {
		own, other := faster.last[i], slower.last[i]
		if faster.falls[i] || slower.falls[i] || !faster.varies[i] && faster.count >= fewest {
			continue
		}
		if own == other {
			k.index, k.last = i, own
			break
		}
		if k.index < 0 && faster.count >= fewest && other < own && own < reach*other {
			k.index, k.last = i, own
		}
	}
	k.endsAlike = k.endsAlike || areAllSame && k.index < 0
	k.isListed = len(faster.last) > 1 && faster.falls[0] && faster.last[0] == math.Trunc(faster.last[0])
	return k
}

var namedStep = text.Pattern(`(?i)(?:step|\bit(?:er\w*)?|cycle|sweep|шаг\pL*|итер\pL*)[\s=:#]*(\d+)\b`)

// stepOf also reports whether a line with that value is surely about the same step. A share or a model's time may be
// too coarse for that.
func (k *reportKind) stepOf(l *line) (step float64, isExact, isKnown bool) {
	if m := namedStep().FindSubmatch(l.text); m != nil {
		step, _ = strconv.ParseFloat(string(m[1]), 64) // they are digits
		return step, true, true
	}
	if k.index < 0 || k.index >= len(l.numbers) {
		return 0, false, false
	}
	n := l.numbers[k.index]
	return n.value, n.unit == 0 && !bytes.HasPrefix(bytes.TrimSpace(l.text[n.to:]), []byte("%")), true
}

// kindOfReport returns nil unless a reader is at such a line.
func (r *reader) kindOfReport() *reportKind {
	if len(r.progress) == 0 {
		return nil
	}
	r.split()
	kind := r.kind()
	if k := r.progress[kind]; k != nil && strings.HasPrefix(kind, wordless) && k.beginsTable(&r.line) {
		delete(r.progress, kind)
	}
	return r.progress[kind]
}

func (k *reportKind) beginsTable(l *line) bool {
	return k.table != nil && len(l.numbers) > 1 && l.numbers[0].value == k.table[0] &&
		math.Abs(l.numbers[1].value-k.table[1]) <= singleTolerance*math.Abs(k.table[1])
}

// passProgress leaves out a report that the other text does not have, and reports whether it has.
func (c *comparer) passProgress(a, b *reader) bool {
	const mostNamed = 8
	passesA, passesB := a.report != nil, b.report != nil
	if passesA && a.report == b.report {
		order, isSame := c.orderOfReports(a.report, &a.line, &b.line)
		if isSame || bytes.Equal(a.text, b.text) {
			delete(a.lastPassed, a.reportKey())
			delete(b.lastPassed, b.reportKey())
			return false
		}
		passesA, passesB = order <= 0, order >= 0
	} else if passesA && passesB { // a kind whose steps are known may still come in the other text
		passesA = !a.report.sharesLast || b.report.sharesLast
		passesB = !b.report.sharesLast
	}
	if !passesA && !passesB {
		return false
	}
	passed := &a.line
	if !passesA {
		passed = &b.line
	}
	if kind := passed.kind(); len(c.passedKinds) < mostNamed && !slices.Contains(c.passedKinds, kind) {
		c.passedKinds = append(c.passedKinds, kind)
		c.excused = append(c.excused, Exception{Part: c.part.Name, Line: passed.position, Text: clip(passed.text),
			Reason: Progress, IsColumn: true})
	}
	a.pass(passesA)
	b.pass(passesB)
	return true
}

// pass keeps a report that may be the last, or else holds the reader at its line.
func (r *reader) pass(does bool) {
	r.isHeld = !does
	if !does || !r.report.endsAlike {
		return
	}
	// A timer may fall on the last step by chance. A whole number would have shown that two runs end at the same one.
	if step, _, isKnown := r.report.stepOf(&r.line); !isKnown || step != math.Trunc(step) {
		r.lastPassed[r.reportKey()] = line{position: r.position, rank: r.rank, text: slices.Clone(r.text)}
	}
}

// reportKey stands for the same line of each report.
type reportKey struct {
	kind string
	item float64
}

func (r *reader) reportKey() reportKey {
	const mostItems = 64
	key := reportKey{kind: r.kind()}
	if r.report.isListed && len(r.numbers) > 0 && r.numbers[0].unit == 0 && math.Abs(r.numbers[0].value) < mostItems {
		key.item = r.numbers[0].value
	}
	return key
}

// compareLastReports does so with the kinds that have ended alike in every pair.
func (c *comparer) compareLastReports(a, b *reader) {
	inOrder := func(x, y reportKey) int { return a.lastPassed[x].position - a.lastPassed[y].position }
	for _, key := range slices.SortedFunc(maps.Keys(a.lastPassed), inOrder) {
		last, isKnown := b.lastPassed[key]
		endsOtherwise := func(e *experiment) bool {
			k := e.progress[lineKey{c.part.Name, key.kind}]
			return k != nil && !k.endsAlike
		}
		if isKnown && c.fatal == nil && !slices.ContainsFunc(c.rules.Clocks, endsOtherwise) {
			c.compareLines(&reader{line: a.lastPassed[key]}, &reader{line: last})
		}
	}
}

// orderOfReports also says whether they are about the same step, and can be compared.
func (c *comparer) orderOfReports(k *reportKind, a, b *line) (order int, isSame bool) {
	first, isExact, isKnown := k.stepOf(a)
	second, _, _ := k.stepOf(b)
	if !isKnown || first != second {
		return cmp.Compare(first, second), false
	}
	isLast := k.index >= 0 && k.index < len(a.numbers) && a.numbers[k.index].value == k.last
	if c.experiment != nil {
		k.sharesLast, k.sharesOthers = k.sharesLast || isLast, k.sharesOthers || isExact && !isLast
	}
	return 0, isLast && k.sharesLast || isExact && k.sharesOthers
}

// isOneSign reports whether a line is a row of dots, or the like.
func (l *line) isOneSign() bool {
	return isPicture(l.text) && !slices.ContainsFunc(l.text, func(b byte) bool { return b != l.text[0] })
}
