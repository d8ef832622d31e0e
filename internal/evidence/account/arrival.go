package account

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Ranks wait for each other in the start of a reduction, and entering that has no time stamp. So the
// stamps show who left it first, and not who came first. The rank that came last waits the least.

// StampsMissArrivals reports whether an interval's ranks wait in reductions for longer than their stamps show.
func StampsMissArrivals(iv *analysis.Interval) bool {
	reductions := &iv.Operations[statfile.OpReduction]
	return len(iv.Members) > 1 && reductions.Calls > 0 && reductions.Communication > reductions.Synchronization
}

// WaitInReductions returns a member's time in their messages.
func WaitInReductions(m *analysis.Member) float64 {
	return m.Operations[statfile.OpReduction].Communication
}

// Arrivals returns the members that came first and last to an interval's reductions, on the whole. They
// are nil unless all members take part in each, and their waiting clearly differs.
func Arrivals(iv *analysis.Interval) (first, last *analysis.Member) {
	const clearly = 1.25
	if !StampsMissArrivals(iv) {
		return nil, nil
	}
	first, last = iv.Members[0], iv.Members[0]
	for _, m := range iv.Members {
		switch wait := WaitInReductions(m); {
		case !text.Finite(wait):
			return nil, nil
		case wait > WaitInReductions(first):
			first = m
		case wait < WaitInReductions(last):
			last = m
		}
	}
	if WaitInReductions(first) <= clearly*WaitInReductions(last) || !reducesTogether(iv) {
		return nil, nil
	}
	return first, last
}

// reducesTogether reports whether no task within an interval has reductions of its own.
func reducesTogether(iv *analysis.Interval) bool {
	within := []*analysis.Interval{iv}
	for i := 0; i < len(within); i++ {
		for _, child := range within[i].Children {
			if child.Operations[statfile.OpReduction].Calls > 0 {
				within = append(within, child)
			}
		}
	}
	return !slices.ContainsFunc(within, func(inner *analysis.Interval) bool {
		return !inner.Shared || len(inner.Members) < len(iv.Members)
	})
}
