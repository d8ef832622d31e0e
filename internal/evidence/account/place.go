package account

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Place is the intervals of one source line, without their children. A parallel loop
// takes in the sequential loops within it, since only it can be distributed otherwise.
// Its times are means over all the run's ranks, and so shares of the wall time.
type Place struct {
	Node  *outline.Node // the longest of its intervals
	First int           // the ID of the first
	Costs Costs         // what it adds to the run, wherever that was spent

	Entries       float64 // by a rank, into it or a loop within it
	Copies        float64 // by how many ranks its code was run alike
	Measuring     float64 // the part of its overhead that went in collecting statistics
	SettingUp     float64 // the part of its overhead that the source shows to go in setting up loops and regions
	Edges         analysis.Edges
	UnevenThreads bool // its threads ran, but unevenly

	Operations *[statfile.Operations]Operation // nil if it has none
	Devices    *DeviceTimes                    // likewise
	Profiles   *Profiles                       // nil unless it is notable, and its ranks are recorded
}

// Operation is what one operation costs in one place.
type Operation struct {
	Calls    float64
	Messages float64 // their true cost, without waiting
	Runtime  float64 // the runtime's work
	Waiting  float64 // that it causes
}

// Profiles are a place's times rank by rank.
type Profiles struct {
	Work    Profile
	Useful  Profile       // the part of that which goes with the data
	Shadow  Profile       // in the messages of shadow edges
	IO      Profile       // in the runtime's work for it
	WaitsAt *outline.Node // where the ranks with little work wait, if anywhere
}

// Of returns the times that show which ranks are behind a cause. It may be nil.
func (p *Profiles) Of(cause Cause) Profile {
	switch cause {
	case Pipeline:
		return p.Shadow
	case IO:
		return p.IO
	}
	return p.Work
}

// Costs are seconds by cause, and lastly the useful work.
type Costs [Useful + 1]float64

// Sum returns all of them together.
func (c *Costs) Sum() (seconds float64) {
	for _, part := range c {
		seconds += part
	}
	return seconds
}

// Add adds other costs.
func (c *Costs) Add(other Costs) {
	for cause, seconds := range other {
		c[cause] += seconds
	}
}

// Largest returns the cause that has the most.
func (c *Costs) Largest() Cause { return Cause(max(slices.Index(c[:], slices.Max(c[:])), 0)) }

// close keeps of each tally what the answers need.
func (b *builder) close() {
	var largest [Causes]*tally
	for _, t := range b.tallies {
		for cause, seconds := range t.charged {
			if seconds > 0 && (largest[cause] == nil || seconds > largest[cause].charged[cause]) {
				largest[cause] = t
			}
		}
	}
	places := make([]Place, len(b.tallies))
	for i, t := range b.tallies {
		p := &places[i]
		b.fill(p, t)
		if b.hasRanks() && (b.notable(p.Costs.Sum()) || slices.Contains(largest[:], t)) {
			p.Profiles = b.profiles(t)
		}
		b.Places = append(b.Places, p)
	}
}

func (b *builder) fill(p *Place, t *tally) {
	*p = Place{
		Node: b.Outline[t.longest.ID], First: t.intervals[0].ID, Entries: t.entries, Copies: t.copies(),
		Measuring: t.measuring, Edges: t.longest.Edges, UnevenThreads: t.unevenThreads,
	}
	p.Costs[Useful] = t.useful
	for cause, seconds := range t.charged {
		p.Costs[cause] = seconds
		if Cause(cause) >= IdleThreads {
			p.Costs[Useful] -= seconds
		}
	}
	var operations [statfile.Operations]Operation
	for op := range statfile.Operations {
		o := t.operations[op]
		operations[op] = Operation{Calls: b.calls(t, op), Messages: o.cost, Runtime: o.runtime, Waiting: o.caused}
	}
	if operations != [statfile.Operations]Operation{} {
		p.Operations = new(operations)
	}
	p.Devices = t.devices
}

func (b *builder) profiles(t *tally) *Profiles {
	p := &Profiles{
		Work: b.profile(t, works), Useful: b.profileOf(t, func(s *analysis.Split) float64 { return s.Useful }),
	}
	if t.charged[Imbalance] > 0 {
		p.WaitsAt = b.whereOthersWait(p.Work)
	}
	if t.charged[Shadow]+t.charged[Pipeline] > 0 {
		p.Shadow = b.waits(t, statfile.OpShadow)
	}
	if t.charged[IO] > 0 {
		p.IO = b.profileOf(t, func(s *analysis.Split) float64 { return s.Runtime[statfile.OpIO] })
	}
	return p
}
