package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// firstFew is how many runs may fail before any succeeds.
const firstFew = 3

// baseline returns what gains are stated against: the unchanged program on the squarest grid, or on the
// one that the user named. If that does not count, it is the first that does. It is nil if none does.
func (s *searcher) baseline() *measured {
	plain := s.measure(func(t *store.Trial) bool { return len(t.Variant) == 0 && isSearch(t) })
	if len(plain) == 0 {
		return nil
	}
	rank := func(m *measured) int {
		switch from := s.Question.From; {
		case from != nil && from.Key() == m.Choice.Key():
			return 0
		case m.trials[0].Asked != nil && s.Question.Cores > 0 && m.Cores() > s.Question.Cores:
			return 2
		case m.trials[0].Purpose == store.Baseline:
			return 1
		case m.trials[0].Purpose != store.Reference:
			return 2
		}
		return 3
	}
	return slices.MinFunc(plain, func(a, b *measured) int { return cmp.Or(rank(a)-rank(b), b.Cores()-a.Cores()) })
}

// replacedBy returns a trial of what should have been the baseline, or nil if that counts.
func (s *searcher) replacedBy(baseline *measured) *store.Trial {
	meant := s.where(func(t *store.Trial) bool {
		return t.Purpose == store.Baseline && t.IsRun() && !t.IsOpen() && !s.isTooLarge(t)
	})
	if len(meant) == 0 || s.find(meant[0].Candidate, anyTrial) != nil || meant[0].Key() == baseline.Key() {
		return nil
	}
	return meant[0]
}

// runBaseline runs the unchanged program until one run counts, and the baseline has been tried.
func (s *searcher) runBaseline() {
	for s.roomLeaving(0) > 0 {
		plan := s.plan(nil, isSearch, 1)
		if len(plan.Next) == 0 || s.baseline() != nil && plan.Reason != predict.Baseline {
			return
		}
		before := len(s.Lab.Trials())
		s.run(store.Request{Candidate: store.Candidate{Choice: plan.Next[0].Choice}, Purpose: store.Baseline})
		if all := s.Lab.Trials(); s.err == nil && s.baseline() == nil && len(all) > before {
			s.judgeFirstFailure(all[before])
		}
	}
}

// judgeFirstFailure stops a search in which nothing works. The fault is then more likely in the command
// than in the configurations, so none is held against them.
func (s *searcher) judgeFirstFailure(last *store.Trial) {
	if last.IsFailure() && s.guessMoreAxes(last) {
		s.err = s.Lab.Excuse([]*store.Trial{last})
		return
	}
	if last.Outcome == store.BuildFailed || s.used() >= min(firstFew, s.Runs) || s.guessed >= firstFew &&
		last.IsFailure() {
		s.err = &FailureError{Last: last}
	}
}

// guessMoreAxes reports whether a failure may come of too few axes, and then tries more.
func (s *searcher) guessMoreAxes(failed *store.Trial) bool {
	const tooFewAxes = "036.020" // DVM's error
	saysSo := strings.Contains(failed.Reason, tooFewAxes)
	isGiven := s.Question.Axes > 0 || s.Question.Candidates != nil || s.Question.From != nil
	mayBeSo := s.guessed > 0 && s.guessed < firstFew && failed.Outcome == store.Failed
	if isGiven || len(failed.Grid) >= dvm.MostAxes || !saysSo && !mayBeSo {
		return false
	}
	s.guessed = cmp.Or(s.guessed, len(failed.Grid)) + 1
	s.Observer.NeedsAxes(s.guessed)
	return true
}
