package account

import (
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// chargeOwnCosts charges what a place costs by itself, before any waiting.
func (b *builder) chargeOwnCosts(t *tally) {
	costliest := statfile.OpIO
	cost := func(op statfile.Operation) float64 {
		if b.hasRanks() {
			return t.charged[causeOf[op]]
		}
		return t.charged[causeOf[op]] + t.operations[op].waiting // which has the messages too
	}
	for op := range statfile.Operations {
		t.charged[causeOf[op]] = t.operations[op].cost + t.operations[op].runtime
		if cost(op) > cost(costliest) {
			costliest = op
		}
	}
	t.charged[SlowHost] = t.hostWork
	t.useful -= t.hostWork

	overhead := t.overhead
	switch cause := b.causeOfRepeats(t); {
	case b.ByRecorder: // there is no runtime: this is time outside all intervals
		t.charged[Serial], overhead = overhead, 0
	case cause == Overhead:
		overhead += t.repeated
	default:
		t.charged[cause] = t.repeated
	}
	// Where an operation is what the place is entered for, the cost of entering goes with it.
	if t.longest.Parent != nil && cost(costliest) > overhead/2 {
		t.charged[causeOf[costliest]] += overhead
		t.operations[costliest].runtime += overhead
		overhead = 0
	}
	t.charged[Overhead] = overhead + t.measuring
}

// causeOfRepeats says why several ranks ran the same code.
func (b *builder) causeOfRepeats(t *tally) Cause {
	// Every rank sets up a parallel loop. That code grows with the runtime's own
	// work for each entry, and is about as long.
	const setUp = 3
	inLoop := isParallel(t.longest)
	hasSpare := slices.ContainsFunc(b.Grid[min(1, len(b.Grid)):], func(size int) bool {
		return size > 1 && t.copies() > 0.75*float64(size)
	})
	switch _, fits := b.UsedAxes(t.copies()); {
	case inLoop && t.repeated < setUp*t.overhead:
		return Overhead
	case inLoop && hasSpare && !b.sharesSomeLoop(), fits && !b.HasLoops:
		return Grid
	}
	return Serial
}

// sharesSomeLoop reports whether a notable loop is shared among all ranks, so that no axis is spare.
func (b *builder) sharesSomeLoop() bool {
	return slices.ContainsFunc(b.tallies, func(t *tally) bool {
		return isParallel(t.longest) && b.notable(t.useful) && t.copies() < 1.5
	})
}

// copies returns by how many ranks the place's code was run alike.
func (t *tally) copies() float64 { return (t.useful + t.repeated) / t.useful }

// UsedAxes finds the last axes of the grid whose size explains that many copies of
// the work. It returns how many axes come before them.
func (s Setup) UsedAxes(copies float64) (used int, fits bool) {
	const less, more = 0.97, 1.15 // any serial code adds to the copies
	size := 1.0
	for used = len(s.Grid) - 1; used > 0; used-- {
		size *= float64(s.Grid[used])
		if size > 1 && size < float64(s.Processes) && copies > less*size && copies < more*size {
			return used, true
		}
	}
	return 0, false
}
