package advice

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Place is the intervals of one source line, without their children. A parallel loop
// takes in the sequential loops within it, since only it can be distributed otherwise.
// Its times are means over all the run's ranks, and so shares of the wall time.
type Place struct {
	Interval  *analysis.Interval // the longest of them
	Intervals []*analysis.Interval
	Useful    float64
	Charged   [Causes]float64 // what it cost the run, wherever that was spent

	repeated, overhead, measuring float64
	operations                    [statfile.Operations]operation
	otherWaiting                  float64 // outside the operations

	late               float64 // the busiest rank's lead over the mean
	hostLate, hostWork float64 // what a slow host adds to that, and to the mean
	unevenThreads      bool
	devices            DeviceTimes
	waitsByOperation   [statfile.Operations]profile // once they are asked for
}

// Cost returns the place's part in the wall time, with the waiting that it caused.
func (p *Place) Cost() float64 {
	cost := p.Useful
	for _, seconds := range p.Charged[:IdleThreads] {
		cost += seconds
	}
	return cost
}

// operation is one operation in one place. The rank that arrives last does not wait,
// so the least time in messages is their true cost, and the rest is waiting.
type operation struct {
	cost, waiting float64
	reach         float64 // from the least to the most
	runtime, late float64 // the runtime's work, and the busiest rank's lead in it
	caused        float64 // waiting that is charged to it
}

// spread is how a figure differs over the members of an interval.
type spread struct{ least, most, mean float64 }

func spreadOf(count int, figure func(i int) float64) spread {
	s := spread{least: math.Inf(1)}
	for i := range count {
		v := figure(i)
		if !(v > 0) {
			v = 0
		}
		if v < s.least {
			s.least = v
		}
		if v > s.most {
			s.most = v
		}
		s.mean += v
	}
	s.mean /= float64(count)
	return s
}

func (s spread) lead() float64 { return max(s.most-s.mean, 0) }

// holdsLoops reports, by ID, whether a parallel loop lies within an interval.
func holdsLoops(run *analysis.Run) []bool {
	holds := make([]bool, len(run.Intervals))
	for id, iv := range slices.Backward(run.Intervals) {
		if iv.Parent != nil && (holds[id] || isParallel(iv)) {
			holds[iv.Parent.ID] = true
		}
	}
	return holds
}

func measurePlaces(run *analysis.Run, slow slowHosts) (places []*Place) {
	type line struct {
		source string
		number int64
		isRoot bool
	}
	byLine, holds, within := map[line]*Place{}, holdsLoops(run), make([]bool, len(run.Intervals))
	var heads []*analysis.Interval
	for iv := range run.DepthFirst() {
		if iv.Parent != nil && (within[iv.Parent.ID] || isParallel(iv.Parent) && !holds[iv.Parent.ID]) {
			within[iv.ID] = true
		} else {
			heads = append(heads, iv)
		}
	}
	for iv, splits := range allSplits(heads) {
		key := line{source: iv.Source, number: iv.Line, isRoot: iv.Parent == nil}
		p := byLine[key]
		if p == nil {
			p = &Place{Interval: iv}
			byLine[key], places = p, append(places, p)
		}
		if isParallel(iv) && !isParallel(p.Interval) || iv.Type == p.Interval.Type && iv.Times.Execution > p.Interval.Times.Execution {
			p.Interval = iv
		}
		p.Intervals = append(p.Intervals, iv)
		p.add(iv, splits, slow, float64(len(iv.Members))/float64(len(run.Processes)))
	}
	return places
}

// works returns each member's work. A task, which is a child that only some members
// have, counts whole: tasks of different lengths are uneven work of their parent.
func works(iv *analysis.Interval, splits []analysis.Split) []float64 {
	all := make([]float64, len(splits))
	for i := range splits {
		all[i] = busy(&splits[i])
	}
	if len(innerLoops(iv)) > 0 {
		return all
	}
	for _, child := range iv.Children {
		if len(child.Members) < len(iv.Members) {
			for i := range child.Members {
				all[positionIn(iv, child, i)] += child.Times.Execution
			}
		}
	}
	return all
}

// add takes one interval, whose members are that share of the run's ranks.
func (p *Place) add(iv *analysis.Interval, splits []analysis.Split, slow slowHosts, share float64) {
	over := func(figure func(i int) float64) spread {
		s := spreadOf(len(splits), figure)
		return spread{least: float64(s.least * share), most: float64(s.most * share), mean: float64(s.mean * share)}
	}
	p.Useful += over(func(i int) float64 { return splits[i].Useful }).mean
	p.repeated += over(func(i int) float64 { return splits[i].Repeated }).mean
	p.overhead += over(func(i int) float64 { return splits[i].Overhead }).mean
	p.measuring += over(func(i int) float64 { return splits[i].Measuring }).mean
	other := over(func(i int) float64 { return splits[i].OtherMessages })
	p.overhead += other.least
	p.otherWaiting += other.mean - other.least
	for op := range statfile.Operations {
		messages, runtime := over(func(i int) float64 { return splits[i].Messages[op] }), over(func(i int) float64 { return splits[i].Runtime[op] })
		o := &p.operations[op]
		o.cost += messages.least
		o.waiting += messages.mean - messages.least
		o.reach += messages.most - messages.least
		o.runtime += runtime.mean
		o.late += runtime.lead()
	}

	work := works(iv, splits)
	actual := over(func(i int) float64 { return work[i] })
	if len(slow.factors) == 0 {
		p.late += actual.lead()
		return
	}
	// What would be left if the slow hosts kept pace is the loop's own unevenness.
	slowdown := func(i int) float64 { return cmp.Or(slow.factors[iv.Members[i].Process.Host], 1) }
	own := min(over(func(i int) float64 { return work[i] / slowdown(i) }).lead(), actual.lead())
	p.late += own
	p.hostLate += actual.lead() - own
	p.hostWork += over(func(i int) float64 { return splits[i].Useful - splits[i].Useful/slowdown(i) }).mean
}

// entries returns how often a rank entered the place, or a loop within it.
func (p *Place) entries() (count float64) {
	for _, iv := range p.Intervals {
		for _, inner := range append(innerLoops(iv), iv) {
			for _, m := range inner.Members {
				count += m.Record().Entries * float64(max(m.Record().Processors, 1)) / float64(len(iv.Members))
			}
		}
	}
	return count
}

// calls returns the calls of an operation in the place itself.
func (p *Place) calls(op statfile.Operation) (count float64) {
	for _, iv := range p.Intervals {
		count += iv.Operations[op].Calls
		if len(innerLoops(iv)) == 0 {
			for _, child := range iv.Children {
				count -= child.Operations[op].Calls
			}
		}
	}
	return max(math.Round(count), 0)
}
