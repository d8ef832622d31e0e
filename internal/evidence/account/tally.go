package account

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// tally is a Place in the making.
type tally struct {
	longest   *analysis.Interval
	intervals []*analysis.Interval
	entries   float64 // of a rank into the place, or a loop within it
	useful    float64
	charged   [Causes]float64

	repeated, overhead, measuring float64
	operations                    [statfile.Operations]operation
	otherWaiting                  float64 // outside the operations

	late               float64 // the busiest rank's lead over the mean
	hostLate, hostWork float64 // what a slow host adds to that, and to the mean
	unevenThreads      bool
	devices            *DeviceTimes
	waits              [statfile.Operations]Profile // once they are asked for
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

// tallyPlaces parts the run's time by place, each second where it was spent.
func (b *builder) tallyPlaces() {
	byPlace, holds := map[outline.Place]*tally{}, holdsLoops(b.run)
	within := make([]bool, len(b.run.Intervals))
	for iv := range b.run.DepthFirst() {
		if iv.Parent != nil && (within[iv.Parent.ID] || isParallel(iv.Parent) && !holds[iv.Parent.ID]) {
			within[iv.ID] = true
			continue
		}
		place := b.Outline[iv.ID].Place
		t := byPlace[place]
		if t == nil {
			t = &tally{longest: iv}
			byPlace[place], b.tallies = t, append(b.tallies, t)
		}
		longer := iv.Type == t.longest.Type && iv.Times.Execution > t.longest.Times.Execution
		if longer || isParallel(iv) && !isParallel(t.longest) {
			t.longest = iv
		}
		t.intervals = append(t.intervals, iv)
	}
	const batches, leastShared = 16, 4000 // members; fewer are done before a goroutine starts
	isLarge := int64(len(b.run.Intervals))*int64(len(b.run.Processes)) > leastShared
	parallel.Each(batches, isLarge, func(batch int) {
		var room []analysis.Split
		for i := batch; i < len(b.tallies); i += batches {
			room = b.addUp(b.tallies[i], room)
		}
	})
}

// addUp sums the intervals of a place. It takes room for their parts, and returns it.
func (b *builder) addUp(t *tally, parts []analysis.Split) []analysis.Split {
	for _, iv := range t.intervals {
		parts = b.partsOf(iv, parts)
		if !b.hasRanks() {
			levelOut(parts)
		}
		t.add(iv, parts, b.SlowHosts, float64(len(iv.Members))/float64(len(b.run.Processes)))
		if !b.hasRanks() {
			t.addUnevenness(iv, len(b.run.Processes))
		}
		t.addEntries(iv)
	}
	return parts
}

// hasRanks reports whether the input has the figures of every rank.
func (b *builder) hasRanks() bool { return !b.Lacks.Has(analysis.LacksRanks) }

// works returns each member's work. A task, which is a child that only some members
// have, counts with its waiting: tasks of different lengths are uneven work of their parent.
func works(iv *analysis.Interval, parts []analysis.Split) []float64 {
	all := make([]float64, len(parts))
	for i := range parts {
		all[i] = busy(&parts[i])
	}
	if len(innerLoops(iv)) > 0 {
		return all
	}
	for _, child := range iv.Children {
		if len(child.Members) < len(iv.Members) {
			for i, m := range child.Members {
				all[positionIn(iv, child, i)] += m.Times.Execution
			}
		}
	}
	return all
}

// add takes one interval, whose members are that share of the run's ranks.
func (t *tally) add(iv *analysis.Interval, parts []analysis.Split, slow map[string]float64, share float64) {
	over := func(figure func(i int) float64) spread {
		s := spreadOf(len(parts), figure)
		return spread{least: float64(s.least * share), most: float64(s.most * share), mean: float64(s.mean * share)}
	}
	t.useful += over(func(i int) float64 { return parts[i].Useful }).mean
	t.repeated += over(func(i int) float64 { return parts[i].Repeated }).mean
	t.overhead += over(func(i int) float64 { return parts[i].Overhead }).mean
	t.measuring += over(func(i int) float64 { return parts[i].Measuring }).mean
	other := over(func(i int) float64 { return parts[i].OtherMessages })
	t.overhead += other.least
	t.otherWaiting += other.mean - other.least
	for op := range statfile.Operations {
		messages := over(func(i int) float64 { return parts[i].Messages[op] })
		runtime := over(func(i int) float64 { return parts[i].Runtime[op] })
		o := &t.operations[op]
		o.cost += messages.least
		o.waiting += messages.mean - messages.least
		o.reach += messages.most - messages.least
		o.runtime += runtime.mean
		o.late += runtime.lead()
	}

	work := works(iv, parts)
	actual := over(func(i int) float64 { return work[i] })
	if len(slow) == 0 {
		t.late += actual.lead()
		return
	}
	// What would be left if the slow hosts kept pace is the loop's own unevenness.
	slowdown := func(i int) float64 { return cmp.Or(slow[iv.Members[i].Process.Host], 1) }
	own := min(over(func(i int) float64 { return work[i] / slowdown(i) }).lead(), actual.lead())
	t.late += own
	t.hostLate += actual.lead() - own
	t.hostWork += over(func(i int) float64 { return parts[i].Useful - parts[i].Useful/slowdown(i) }).mean
}

func (t *tally) addEntries(iv *analysis.Interval) {
	for _, inner := range append(innerLoops(iv), iv) {
		for _, m := range inner.Members {
			t.entries += m.Entries() / float64(len(iv.Members))
		}
	}
}

// calls returns how often the place itself asks for an operation.
func (b *builder) calls(t *tally, op statfile.Operation) (count float64) {
	const callsPerAccess = 3 // DVM counts the making, the start and the end of each remote access
	for _, iv := range t.intervals {
		count += iv.Operations[op].Calls
		if len(innerLoops(iv)) == 0 {
			for _, child := range iv.Children {
				count -= child.Operations[op].Calls
			}
		}
	}
	if op == statfile.OpRemote && !b.ByRecorder && count >= callsPerAccess {
		count /= callsPerAccess
	}
	return max(math.Round(count), 0)
}

// addUnevenness stands in for the figures of the ranks, where only their sums are known.
// DVM's load imbalance is the sum of what each has less than the busiest. The true cost of
// messages cannot be told from waiting, so all of it counts as that.
func (t *tally) addUnevenness(iv *analysis.Interval, ranks int) {
	shortfall := iv.Times.Imbalance
	if len(innerLoops(iv)) == 0 {
		for _, child := range iv.Children {
			shortfall -= child.Times.Imbalance
		}
	}
	t.late += max(shortfall, 0) / float64(ranks)
	for op := range t.operations {
		o := &t.operations[op]
		o.waiting, o.reach, o.cost = o.waiting+o.cost, o.reach+o.cost, 0
	}
}
