package result

import (
	"maps"
	"slices"
)

// Which numbers are times is found by experiment: a run is repeated with clocks that go far faster, or far slower. A
// time or a rate then changes by that factor, and a result stays as it was. What changes in another way may be the
// ratio of two times, but also the work of threads that disturb each other, or of a shadow edge that was never set.
// Only a run on one core has neither.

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

// ReadClocks compares the runs of each pair. It calls their files as the reference does.
func ReadClocks(pairs []Pair, reference *Run, rules Rules) (all Clocks, err error) {
	for _, p := range pairs {
		e, err := experimentOf(p, reference, rules)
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
	unsettled        // it has changed with other clocks, but that proves nothing
	steady           // other clocks have left it as it was
	likely           // it has changed as a ratio of times may, and no run on one core has confirmed that
	ofClock
)

// originOf takes a number's key, its line, and its value in the reference.
func (all Clocks) originOf(key numberKey, line int, value float64) (best origin) {
	isSteadyAlone, mayBeRatio := false, false
	for _, e := range all {
		shown := e.originOf(key, line)
		isSteadyAlone = isSteadyAlone || shown == steady && e.isTrusted
		mayBeRatio = mayBeRatio || shown == likely && e.effects[key].isOfBalance()
		if shown == likely && !e.hasOneThread {
			shown = unsettled
		}
		best = max(best, shown)
	}
	isOfOneProcess := value == 0 || value == 1 || value == 100 // an error or a norm may be so too
	switch {
	case best == ofClock || !isSteadyAlone:
		return best
	case mayBeRatio && isOfOneProcess:
		return ofClock
	}
	return steady
}

// chosenWords returns the fields of a line that a clock decides, such as the name of the slowest part.
func (all Clocks) chosenWords(at place) (fields []int) {
	for _, e := range all {
		if e.isTrusted {
			fields = append(fields, e.words[at]...)
		}
	}
	return fields
}

// maySettle reports whether a pair on one core might explain why another has changed a part, or some words in it.
func (all Clocks) maySettle(part string) bool {
	return slices.ContainsFunc(all, func(e *experiment) bool {
		isRead, isKnown := e.isRead[part]
		return isKnown && !isRead || e.binaries[part] ||
			slices.ContainsFunc(slices.Collect(maps.Keys(e.words)), func(at place) bool { return at.part == part })
	})
}

// hasRead reports whether they tell the times of a part from its results.
func (all Clocks) hasRead(part string) bool {
	return slices.ContainsFunc(all, func(e *experiment) bool { return e.isRead[part] })
}

// timesIn returns the offsets of the words of a binary file that have changed on one core.
func (all Clocks) timesIn(part string) []int64 {
	for _, e := range all {
		if offsets := e.offsets[part]; offsets != nil {
			return offsets
		}
	}
	return nil
}

// progressIn returns the kinds of lines that a clock makes a program print in a part.
func (all Clocks) progressIn(part string) map[string]*reportKind {
	kinds := map[string]*reportKind{}
	for _, e := range all {
		for key, kind := range e.progress {
			known := kinds[key.kind]
			if key.part == part && (known == nil || !known.sharesLast && !known.sharesOthers) {
				kinds[key.kind] = kind
			}
		}
	}
	return kinds
}
