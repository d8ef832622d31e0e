package result

import (
	"math"
	"slices"
)

// Which numbers are times is found by experiment: a run is repeated with clocks that go far faster, or far slower. A
// time or a rate then changes by that factor, and a result stays as it was.

// The rates of those clocks. A program with a limit on its time stops early under the fast ones.
const (
	FastClock = 100
	SlowClock = 1.0 / FastClock
)

// Pair is a run, and its repeat with other clocks.
type Pair struct {
	Usual, Clocked *Run
	Rate           float64
}

// Clocks is what some pairs show. It is empty without any.
type Clocks []*experiment

// ReadClocks compares the runs of each pair.
func ReadClocks(pairs []Pair, rules Rules) (all Clocks, err error) {
	for _, p := range pairs {
		e, err := experimentOf(p, rules)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	return all, nil
}

// origin is where a number comes from. Of two, the later one rests on the better evidence.
type origin uint8

const (
	inDoubt   origin = iota
	ofNoClock        // by the sources, in which a clock may have ways that were not followed
	unsettled        // it has changed with other clocks, but threads or chance may have done that
	steady           // other clocks have left it as it was
	ofClock
)

// lineKey stands for all lines of a kind in a part.
type lineKey struct{ part, kind string }

// numberKey stands for one number in all those lines, or for a place in a binary file.
type numberKey struct {
	lineKey
	count, index int
	name         string // of its array, in a long line
}

// experiment is what one pair shows. It counts lines without the reports of progress.
type experiment struct {
	isExact  bool            // nothing but a clock could make its runs differ
	hasTimes bool            // some number has changed as the clocks did
	isRead   map[string]bool // by the part: its two texts could be compared to their ends
	lines    map[lineKey]int // how many the usual run has; none in a very long part
	progress map[lineKey]bool
	files    map[string]bool // that only the faster clock has made a run write, without their digits
	effects  map[numberKey]*effect
	words    map[place][]int // the fields that have changed
	unlike   map[place]bool  // lines that have changed too much to be compared
	noted    int             // lines in all effects
}

// effect is how other clocks have changed one number.
type effect struct {
	scaled, moved changes // as the clocks were, and otherwise
	mayHaveTime   bool    // by the sources
	isShare       bool    // by its words
	isNoRatio     bool    // it is whole, or large
}

// changes has the first lines of some, in order.
type changes struct {
	count int
	lines []int
}

func (c changes) has(line int) bool {
	_, isFound := slices.BinarySearch(c.lines, line)
	return isFound
}

// note takes a number that differs between the two runs.
func (e *experiment) note(key numberKey, line int, g gap, contextOf func() context) {
	const mostLines, largestRatio = 1 << 20, 1e3
	if e.effects[key] == nil && len(e.effects) == mostKinds {
		e.isRead[key.part] = false
		return
	}
	if e.effects[key] == nil {
		known := contextOf()
		e.effects[key] = &effect{mayHaveTime: known.origin != ofNoClock, isShare: known.isPercentage()}
	}
	f := e.effects[key]
	f.isNoRatio = f.isNoRatio || g.unit == 0 && !f.isShare || math.Abs(g.expected) > largestRatio
	kind := &f.moved
	if g.isScaled() {
		kind, e.hasTimes = &f.scaled, true
	}
	kind.count++
	if e.noted < mostLines {
		kind.lines, e.noted = append(kind.lines, line), e.noted+1
	}
}

// isScaled allows for the noise of a time. One that is printed as 0 may have been far less than its last digit.
func (g gap) isScaled() bool {
	const least, leastFromZero = FastClock / 4, 5
	small, large := min(math.Abs(g.expected), math.Abs(g.found)), max(math.Abs(g.expected), math.Abs(g.found))
	if small == 0 {
		return g.unit == 0 && large >= leastFromZero || g.unit > 0 && large >= leastFromZero*g.unit/2
	}
	return large >= least*(small-g.unit/2)
}

// originOf takes a number's key, and its line.
func (all Clocks) originOf(key numberKey, line int) (best origin) {
	for _, e := range all {
		best = max(best, e.originOf(key, line))
	}
	return best
}

func (e *experiment) originOf(key numberKey, line int) origin {
	const mostly = 0.9 // the machine may have held up a few steps
	lines, f := e.lines[key.lineKey], e.effects[key]
	switch {
	case !e.isRead[key.part], lines == 0 && e.lines[lineKey{part: key.part}] > 0:
		return inDoubt
	case f == nil && e.unlike[place{key.part, line}]:
		return inDoubt
	case f == nil:
		return steady
	}
	count := f.scaled.count + f.moved.count
	if key.index == widestLine && count < mostCells { // they may be a few among the results of a long line
		return unsettled
	}
	isEvery := lines > 0 && count >= lines || e.progress[key.lineKey]
	isScaled := f.scaled.has(line) || isEvery && float64(f.scaled.count) >= mostly*float64(count)
	switch {
	case isScaled && (e.isExact || f.mayHaveTime):
		return ofClock
	case !isScaled && !isEvery && !f.moved.has(line) && !e.unlike[place{key.part, line}]:
		return steady
	case e.isExact && e.hasTimes && (f.mayHaveTime || !f.isNoRatio): // such as the share of one time in another
		return ofClock
	}
	return unsettled
}

// chosenWords returns the fields of a line that a clock decides, such as the name of the slowest part.
func (all Clocks) chosenWords(at place) (fields []int) {
	for _, e := range all {
		if e.isExact {
			fields = append(fields, e.words[at]...)
		}
	}
	return fields
}

// hasRead reports whether they tell the times of a part from its results.
func (all Clocks) hasRead(part string) bool {
	return slices.ContainsFunc(all, func(e *experiment) bool { return e.isRead[part] })
}

// decideFile reports whether it is a clock that makes a run write one, such as a checkpoint.
func (all Clocks) decideFile(p Part) bool {
	return slices.ContainsFunc(all, func(e *experiment) bool { return e.files[withoutDigits(p.Name)] })
}

func withoutDigits(name string) string { return someDigits().ReplaceAllString(name, "#") }

// progressIn returns the kinds of lines that a clock makes a program print in a part.
func (all Clocks) progressIn(part string) map[string]bool {
	kinds := map[string]bool{}
	for _, e := range all {
		for key := range e.progress {
			if key.part == part {
				kinds[key.kind] = true
			}
		}
	}
	return kinds
}
