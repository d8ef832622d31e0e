package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// oddities gathers what an Analyzer has to warn of.
type oddities struct {
	notFinite, negative, orphans []int // ranks
	negativeOnDevice, stopped    []int
	unequal                      []int // interval IDs
}

// residue is more than rounding can leave of a time that should be zero.
const residue = 1e-6

// valueFacts is what is odd about the values in the intervals of a process.
type valueFacts struct{ notFinite, negative, negativeOnDevice bool }

func inspect(p *statfile.Process) valueFacts {
	const none = -1 // the runtime's mark for a device time
	finite, negative, onDevice := true, false, false
	look := func(values ...float64) {
		for _, v := range values {
			finite, negative = finite && text.Finite(v), negative || v < -residue
		}
	}
	for i := range p.Intervals {
		iv := &p.Intervals[i]
		look(iv.Entries, iv.Sent.Time, iv.Received.Time)
		for _, c := range iv.Times {
			look(c.Calls, c.Productive, c.Lost)
		}
		for _, t := range iv.Threads {
			look(t.User, t.System)
		}
		for _, m := range iv.Measures {
			finite = finite && text.Finite(m.Productive) && text.Finite(m.Lost)
			onDevice = onDevice || m.Productive < -residue && m.Productive != none ||
				m.Lost < -residue && m.Lost != none
		}
	}
	return valueFacts{notFinite: !finite, negative: negative, negativeOnDevice: onDevice}
}

func (o *oddities) add(p *statfile.Process, values valueFacts, facts eventFacts) {
	if values.notFinite || facts.notFinite {
		o.notFinite = append(o.notFinite, p.Rank)
	}
	if values.negative {
		o.negative = append(o.negative, p.Rank)
	}
	if values.negativeOnDevice {
		o.negativeOnDevice = append(o.negativeOnDevice, p.Rank)
	}
	if stoppedEarly(p) {
		o.stopped = append(o.stopped, p.Rank)
	}
	if facts.orphans {
		o.orphans = append(o.orphans, p.Rank)
	}
}

func (o *oddities) warnings(run *Run) (list []string) {
	root := run.Root()
	warn := func(ranks []int, what string) {
		if len(ranks) > 0 {
			list = append(list, text.Ranks(ranks)+": "+what)
		}
	}
	warn(o.notFinite, "some values are NaN or infinite, so the figures that depend on them are not numbers")
	t := root.Times
	if len(o.notFinite) == 0 &&
		!text.Finite(root.Total()+t.Productive()+t.Lost+t.Synchronization+t.Variation+t.Overlap) {
		list = append(list, "some times are too large to add up, so the figures that depend on them are not numbers")
	}
	warn(o.negative, "some times or counts are negative, as when a clock is set back; they are counted as they are")
	warn(o.negativeOnDevice,
		"some GPU times are negative; they are left out, since that is also how DVM marks a time that it did not take")
	warn(o.stopped, "the run stopped early, before the program's end, so its figures cover only a part of it")
	warn(o.orphans, "some waits have no recorded start, so overlap is uncertain")

	var otherRoots []int
	for _, m := range root.Members {
		if siteOf(m.Record()) != root.site() {
			otherRoots = append(otherRoots, m.Process.Rank)
		}
	}
	warn(otherRoots, "the root interval differs from that of the first process, but is counted as the same")
	if root.Missing > 0 {
		list = append(list, "times cover only the salvaged processes, as do the counts of loops that each "+
			"ran by itself; other counts make up for the missing ones")
	}
	if !root.Shared {
		list = append(list, fmt.Sprintf("the run's records are not those of exactly %s, "+
			"so idle time and imbalance are not known where the counts differ",
			text.Count(len(root.Members), "process")))
	}
	if len(o.unequal) > 0 && !run.filledUp() {
		list = append(list,
			fmt.Sprintf("processes have unequal numbers of synchronization records in %s (the first has id %d), "+
				"so synchronization, variation and overlap are lower bounds", text.Count(len(o.unequal), "interval"),
				o.unequal[0]))
	}
	return list
}

func (r *Run) filledUp() bool {
	return slices.ContainsFunc(r.Processes, func(p *statfile.Process) bool { return p.SmallBuffer })
}

// stoppedEarly reports whether the runtime was left in the middle of the program. The last line
// of an interval is the last one that the runtime saw. So the root's seldom lies before its first,
// and that of a parallel loop cannot be its directive.
func stoppedEarly(p *statfile.Process) bool {
	var loopCalls, systemCalls float64
	for i := range p.Intervals {
		iv := &p.Intervals[i]
		calls := programCalls(iv, statfile.GroupMapLoop)
		if iv.Type == statfile.TypeParallel && iv.EndLine == iv.Line && calls == 1 {
			return true
		}
		loopCalls += calls
		systemCalls += programCalls(iv, statfile.GroupSystem)
	}
	// Both signs count only if the program did not make the call that ends a run: the root's lines may be in two files.
	root := &p.Intervals[0]
	endsBeforeStart := root.EndLine > 0 && root.EndLine < root.Line
	isLoopOpen := math.Mod(loopCalls, callsPerLoop) == 1
	return systemCalls == 0 && (endsBeforeStart || isLoopOpen)
}

// callsPerLoop is how many calls the runtime takes to create, map and end a parallel loop.
const callsPerLoop = 3

// programCalls returns how often the program itself called a group of the runtime's functions.
func programCalls(iv *statfile.Interval, group statfile.Group) float64 {
	for _, c := range iv.Times {
		if c.Row == statfile.GroupUser && c.Column == group {
			return math.Round(c.Calls * float64(iv.Processors))
		}
	}
	return 0
}

// LoopEntries returns about how often the first process entered a parallel loop that is mapped on
// an array, whether or not the loops are timed. It is 0 for an input that has only figures.
func (r *Run) LoopEntries() float64 {
	var calls float64
	for i := range r.Processes[0].Intervals {
		calls += programCalls(&r.Processes[0].Intervals[i], statfile.GroupMapLoop)
	}
	return math.Floor(calls / callsPerLoop)
}

// StoppedEarly reports whether the file shows that the program did not reach its end.
// Not every such run leaves a sign.
func (r *Run) StoppedEarly() bool { return slices.ContainsFunc(r.Processes, stoppedEarly) }

func (o *oddities) stampState(run *Run, badClocks bool) StampState {
	switch {
	case run.Stamps.Count == 0:
		return StampsAbsent
	case badClocks:
		return StampsUntrue
	case len(o.unequal) > 0 || run.filledUp():
		return StampsPartial
	}
	return StampsSound
}
