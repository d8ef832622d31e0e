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
	differs := func(t *store.Trial) bool { return t.Difference != nil && t.Difference.Kind != result.NaN }
	repeated := s.where(func(usual *store.Trial) bool {
		return len(s.where(func(t *store.Trial) bool { return t.ShowsTimes() && t.Against == usual.Number })) > 0
	})
	suspects := s.where(func(t *store.Trial) bool {
		isUnproved := slices.Contains(coverage.Unproved, t.Number) && (len(repeated) == 0 || coverage.IsUnsettled)
		return t.HasClocks && t.Account != nil && (differs(t) || isUnproved)
	})
	if len(suspects) == 0 {
		return nil
	}
	first := slices.MinFunc(suspects, func(a, b *store.Trial) int {
		return cmp.Or(a.Threads-b.Threads, b.Processes()-a.Processes(), cmp.Compare(a.Account.Time, b.Account.Time))
	})
	hasOneThread := func(t *store.Trial) bool { return t.Threads <= 1 }
	switch {
	case coverage.IsUnsettled && !slices.ContainsFunc(repeated, hasOneThread):
		return s.withOneThread(first.Candidate)
	case len(repeated) == 0 || differs(first) && !slices.ContainsFunc(repeated, differs):
		return first
	}
	return nil
}

// withOneThread returns such a run of a candidate, in which nothing but a clock can make a number vary. It may be nil.
func (s *searcher) withOneThread(c store.Candidate) *store.Trial {
	c.Threads = 1
	if !s.isTried(c, 1) && s.roomLeaving(0) > 1 && c.DevicesEach == 0 {
		s.submit(store.Request{Candidate: c, Purpose: store.Unthreaded})
		s.drain()
	}
	runs := s.where(func(t *store.Trial) bool { return t.Key() == c.Key() && t.HasClocks && t.Account != nil })
	if len(runs) == 0 {
		return nil
	}
	return runs[0]
}
