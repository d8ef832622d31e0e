package analysis

import (
	"math"

	"github.com/dvmstat/dvmstat/statfile"
)

// Stamps sums up the time stamps of a run: its synchronization records.
type Stamps struct {
	Count       int64   // over all processes
	First, Last float64 // the extremes of those that are numbers, if Any
	Any         bool
	State       StampState
}

func (s *Stamps) add(count int, facts eventFacts) {
	s.Count += int64(count)
	switch {
	case facts.first > facts.last:
	case s.Any:
		s.First, s.Last = min(s.First, facts.first), max(s.Last, facts.last)
	default:
		s.First, s.Last, s.Any = facts.first, facts.last, true
	}
}

// StampState says how far synchronization, variation and overlap can be trusted.
// No other figure rests on time stamps.
type StampState uint8

// The states.
const (
	StampsSound   StampState = iota
	StampsAbsent             // the three are 0, but were not measured
	StampsPartial            // they are lower bounds
	StampsUntrue             // a clock stepped, or the hosts' clocks disagree
)

// String returns "sound", "absent", "partial" or "untrue".
func (s StampState) String() string {
	return [...]string{"sound", "absent", "partial", "untrue"}[min(s, StampsUntrue)]
}

// forgetStamps marks the figures that rest on stamps as not measured.
func (r *Run) forgetStamps() {
	nan := math.NaN()
	forget := func(t *Times, operations *[statfile.Operations]OperationTimes) {
		t.Synchronization, t.Variation, t.Overlap = nan, nan, nan
		for op := range operations {
			o := &operations[op]
			o.Synchronization, o.Variation, o.Overlap = nan, nan, nan
		}
	}
	for _, iv := range r.Intervals {
		forget(&iv.Times, &iv.Operations)
		for _, m := range iv.Members {
			forget(&m.Times, &m.Operations)
		}
	}
}
