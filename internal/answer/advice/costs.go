package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// chargeOwnCosts charges what a place costs by itself, before any waiting.
func (r *Report) chargeOwnCosts(p *Place) {
	dearest := statfile.OpIO
	for op := range statfile.Operations {
		p.Charged[causeOf[op]] = p.operations[op].cost + p.operations[op].runtime
		if p.Charged[causeOf[op]] > p.Charged[causeOf[dearest]] {
			dearest = op
		}
	}
	p.Charged[SlowHost] = p.hostWork
	p.Useful -= p.hostWork

	overhead := p.overhead
	switch cause := r.causeOfRepeats(p); {
	case r.Recorded: // there is no runtime: this is time outside all intervals
		p.Charged[Serial], overhead = overhead, 0
	case cause == Overhead:
		overhead += p.repeated
	default:
		p.Charged[cause] = p.repeated
	}
	// Where an operation is what the place is entered for, the cost of entering goes with it.
	if p.Interval.Parent != nil && p.Charged[causeOf[dearest]] > overhead/2 {
		p.Charged[causeOf[dearest]] += overhead
		p.operations[dearest].runtime += overhead
		overhead = 0
	}
	p.Charged[Overhead] = overhead + p.measuring
}

// causeOfRepeats says why several ranks ran the same code.
func (r *Report) causeOfRepeats(p *Place) Cause {
	// Every rank sets up a parallel loop. That code grows with the runtime's own
	// work for each entry, and is about as long.
	const setUp = 3
	inLoop := isParallel(p.Interval)
	switch _, fits := r.spareDimensions(p); {
	case inLoop && p.repeated < setUp*p.overhead:
		return Overhead
	case inLoop && p.copies() >= 1.5, fits && !r.HasLoops:
		return Grid
	}
	return Serial
}

// copies returns by how many ranks the place's code was run alike.
func (p *Place) copies() float64 { return (p.Useful + p.repeated) / p.Useful }

// spareDimensions finds the last dimensions of the grid whose size explains the
// place's repeated work. It returns how many dimensions come before them.
func (r *Report) spareDimensions(p *Place) (used int, fits bool) {
	const less, more = 0.97, 1.15 // any serial code adds to the copies
	grid, size := r.Run.Grid, 1.0
	for used = len(grid) - 1; used > 0; used-- {
		size *= float64(grid[used])
		if size > 1 && size < float64(len(r.Run.Processes)) && p.copies() > less*size && p.copies() < more*size {
			return used, true
		}
	}
	return 0, false
}

// squareGrid spreads the processes as evenly as it can over the first dimensions.
func squareGrid(processes, used, dimensions int) []int {
	grid := slices.Repeat([]int{1}, dimensions)
	var factors []int
	for factor := 2; processes > 1; factor++ {
		for ; processes%factor == 0; processes /= factor {
			factors = append(factors, factor)
		}
	}
	for _, factor := range slices.Backward(factors) {
		grid[slices.Index(grid, slices.Min(grid[:used]))] *= factor
	}
	slices.Sort(grid[:used])
	slices.Reverse(grid[:used])
	return grid
}
