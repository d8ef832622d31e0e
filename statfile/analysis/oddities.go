package analysis

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// oddities gathers what an Analyzer has to warn of.
type oddities struct {
	notFinite, negative, orphans []int // ranks
	unequal                      []int // interval IDs
}

// residue is more than rounding can leave of a time that should be zero.
const residue = 1e-6

func (o *oddities) inspect(p *statfile.Process, facts eventFacts) {
	finite, negative := !facts.notFinite, false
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
			finite = finite && text.Finite(m.Productive) && text.Finite(m.Lost) // negative means none here
		}
	}
	if !finite {
		o.notFinite = append(o.notFinite, p.Rank)
	}
	if negative {
		o.negative = append(o.negative, p.Rank)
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
	warn(o.notFinite, "some values are NaN or infinite, so the figures that rest on them are not numbers")
	if t := root.Times; len(o.notFinite) == 0 && !text.Finite(root.Total()+t.Productive()+t.Lost+t.Synchronization+t.Variation+t.Overlap) {
		list = append(list, "some times are too large to add up, so the figures that rest on them are not numbers")
	}
	warn(o.negative, "some times or counts are negative, as when a clock is set back; they are counted as they are")
	warn(o.orphans, "some waits have no recorded start, so overlap is uncertain")

	var otherRoots []int
	for _, m := range root.Members {
		if siteOf(m.Record()) != root.site() {
			otherRoots = append(otherRoots, m.Process.Rank)
		}
	}
	warn(otherRoots, "the root interval differs from that of the first process, but is counted as the same")
	if !root.Shared {
		list = append(list, fmt.Sprintf("the run's records are not those of exactly %s, as after a salvage, "+
			"so DVM's idle, imbalance and lost times are 0 where the counts differ", text.Count(len(root.Members), "process")))
	}
	if len(o.unequal) > 0 && !slices.ContainsFunc(run.Processes, func(p *statfile.Process) bool { return p.SmallBuffer }) {
		list = append(list, fmt.Sprintf("processes have unequal numbers of synchronization records in %s (the first has id %d), "+
			"so synchronization, variation and overlap are lower bounds", text.Count(len(o.unequal), "interval"), o.unequal[0]))
	}
	return list
}
