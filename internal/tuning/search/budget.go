package search

import (
	"time"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// used returns how many of the runs allowed have been made or submitted. Those of a patch that the user has since
// revised or dropped do not count.
func (s *searcher) used() int {
	return len(s.where(func(t *store.Trial) bool {
		return t.IsRun() && !s.isTooLarge(t) && len(lacking(t.Variant.Only(edit.UserPatch), s.patches)) == 0
	}))
}

// proofRuns returns how many runs the search leaves for the proof.
func (s *searcher) proofRuns() int {
	switch {
	case s.Runs < 8 || s.Builds != nil && s.Runs < 10 || s.Question.LeastEfficiency > 0:
		return 0
	case s.Runs < 20:
		return 4
	case s.Runs < 30:
		return 6
	case s.Runs < 40:
		return 8
	}
	return 10
}

// checkRuns returns how many runs with probes the winner will need.
func (s *searcher) checkRuns() int {
	const each = 2
	if s.Builds == nil || s.Builds.Arrays == nil || s.proofRuns() == 0 || s.step == store.OfArrays {
		return 0
	}
	return each
}

// room returns how many more runs the search can make before the proof.
func (s *searcher) room() int {
	reserved := s.proofRuns() + s.checkRuns()
	reference, knowsTimes := s.Lab.Coverage().Reference, len(s.where((*store.Trial).ShowsTimes)) > 0
	if reserved > 0 && reference != nil && !knowsTimes && !s.isTried(reference.Candidate, 2) {
		reserved++ // a difference in the last run would need a repeat
	}
	return s.roomLeaving(reserved)
}

// roomLeaving returns how many more runs fit the runs and the time allowed, if some are kept back.
func (s *searcher) roomLeaving(reserved int) int {
	const mostReserved = 0.4 // of the time
	if s.err != nil {
		return 0
	}
	room := s.Runs - s.used() - reserved
	if usual := s.usualElapsed(); s.Time > 0 && usual > 0 {
		seconds := time.Until(s.deadline).Seconds() - min(float64(reserved)*usual, mostReserved*s.Time.Seconds())
		fitting := int(min(seconds/usual, float64(s.Runs))) * max(s.Queue, 1)
		if fitting <= 0 && room > 0 {
			s.result.IsOutOfTime = true
		}
		room = min(room, fitting)
	}
	return max(room, 0)
}

// usualElapsed returns the seconds that a trial takes from its start to its statistics, or 0 before any.
func (s *searcher) usualElapsed() float64 {
	timed := s.where(func(t *store.Trial) bool { return t.Account != nil && t.Elapsed > 0 })
	if len(timed) == 0 {
		return 0
	}
	return stats.SampleOf(timed, func(t *store.Trial) float64 { return t.Elapsed }).Median()
}
