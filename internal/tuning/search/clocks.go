package search

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// checkClocks repeats a run with other clocks, for as long as that may change a verdict.
func (s *searcher) checkClocks() {
	const most = 4
	for s.roomLeaving(0) > 0 {
		made := s.where(func(t *store.Trial) bool { return t.ClockRate != 0 })
		rate := clockRateAfter(made)
		if len(made) >= most || rate == 0 {
			return
		}
		usual := s.suspectOfClock()
		if usual == nil {
			return
		}
		r := store.Request{Candidate: usual.Candidate, Purpose: store.Probe, Against: usual.Number, ClockRate: rate}
		s.submit(r)
		s.drain()
	}
}

// clockRateAfter returns the one that has not yet been in vain, or 0.
func clockRateAfter(made []*store.Trial) float64 {
	for _, rate := range []float64{result.FastClock, result.SlowClock} {
		if !slices.ContainsFunc(made, func(t *store.Trial) bool { return t.ClockRate == rate && !t.ShowsTimes() }) {
			return rate
		}
	}
	return 0
}

// suspectOfClock returns the run to repeat so, or nil. A timer may stand still on other grids, so it is one that
// differs. Once such a run has proved wrong, the others are likely to be so too.
func (s *searcher) suspectOfClock() *store.Trial {
	coverage := s.Lab.Coverage()
	repeated := s.where(func(usual *store.Trial) bool {
		return len(s.where(func(t *store.Trial) bool { return t.ShowsTimes() && t.Against == usual.Number })) > 0
	})
	if len(repeated) > 0 && s.mayReferenceTellMore(repeated) {
		return coverage.Reference
	}
	suspects := s.where(func(t *store.Trial) bool {
		isUnproved := slices.Contains(coverage.Unproved, t.Number) && len(repeated) == 0
		return t.HasClocks && t.Account != nil && (t.DiffersFromAnother() || isUnproved)
	})
	if len(suspects) == 0 || slices.ContainsFunc(repeated, (*store.Trial).DiffersFromAnother) {
		return nil
	}
	return slices.MinFunc(suspects, func(a, b *store.Trial) int {
		return cmp.Or(a.Threads-b.Threads, b.Processes()-a.Processes(), cmp.Compare(a.Account.Time, b.Account.Time))
	})
}

// mayReferenceTellMore takes the runs that have been repeated. A time that is printed as 0 stays so under slow clocks,
// but in the reference it is longer. And a timer may have fallen on the last step of those runs.
func (s *searcher) mayReferenceTellMore(repeated []*store.Trial) bool {
	coverage := s.Lab.Coverage()
	reference := coverage.Reference
	isOfReference := func(t *store.Trial) bool { return t.Key() == reference.Key() }
	if reference == nil || !reference.HasClocks || slices.ContainsFunc(repeated, isOfReference) {
		return false
	}
	hasSlow := len(s.where(func(t *store.Trial) bool { return t.ShowsTimes() && t.ClockRate < 1 })) > 0
	varies := len(s.where(func(t *store.Trial) bool { return t.DiffersFromAnother() && isOfReference(t) })) > 0
	return coverage.IsUnsettled && reference.Cores() == 1 || varies ||
		hasSlow && slices.ContainsFunc(repeated, (*store.Trial).DiffersFromAnother)
}
