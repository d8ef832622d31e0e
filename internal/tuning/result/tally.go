package result

import (
	"math"
	"os"
	"slices"
)

// tally is the lines of one kind in a part.
type tally struct {
	count  int
	last   []float64 // the first numbers of the last one
	table  []float64 // the first two of the line in which the first number has last fallen
	varies []bool    // which of those have changed from line to line
	falls  []bool    // which of those have not risen in each line
}

// talliesOf returns those of a part, or nil for a binary or a very long one.
func talliesOf(p Part, rules Rules) map[string]tally {
	const longest = 64 << 20
	file, err := os.Open(p.Path)
	if err != nil { // comparing reports that
		return nil
	}
	defer file.Close()
	r := newReader(file, p, rules)
	if info, err := file.Stat(); err != nil || info.Size() > longest || isBinary(r.ahead(blockSize)) {
		return nil
	}
	all := map[string]tally{}
	for r.next() && len(all) < mostKinds {
		r.split()
		kind := r.kind()
		all[kind] = all[kind].with(&r.line)
	}
	if len(all) == mostKinds {
		return nil
	}
	return all
}

func (t tally) with(l *line) tally {
	const mostNumbers = 8
	if len(l.numbers) > 1 && len(t.last) > 0 && l.numbers[0].value <= t.last[0] {
		t.table = []float64{l.numbers[0].value, l.numbers[1].value}
	}
	for i, n := range l.numbers[:min(len(l.numbers), mostNumbers)] {
		if i == len(t.last) {
			t.last, t.falls, t.varies = append(t.last, n.value), append(t.falls, false), append(t.varies, false)
		} else {
			t.varies[i] = t.varies[i] || n.value != t.last[i]
			t.last[i], t.falls[i] = n.value, t.falls[i] || n.value <= t.last[i]
		}
	}
	t.count++
	if l.isOneSign() { // each dot may be a report
		t.count += len(l.text) - 1
	}
	return t
}

func hasFraction(kinds map[string]tally) bool {
	for _, t := range kinds {
		if slices.ContainsFunc(t.last, func(value float64) bool { return value != math.Trunc(value) }) {
			return true
		}
	}
	return false
}
