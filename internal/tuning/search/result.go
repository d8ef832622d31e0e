package search

import (
	"cmp"
	"errors"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
)

// Result is how a search ended.
type Result struct {
	Plan      *predict.Plan // of the best's variant; its Best is that of the result
	Best      store.Candidate
	Runs      *repeats.Configuration // of the best
	Baseline  store.Candidate
	Decisions []Decision // on the changes that were tried, in order
	Proof     *Proof     // nil if the baseline won, or no runs were left for one

	Trials        int              // that used up a run
	Uncounted     []*store.Trial   // those that failed, are late, stopped early or gave another result
	Coverage      verdict.Coverage // of the comparisons of results
	IsUnconfirmed bool             // the search has a winner, and had no runs left for its proof
	IsOutOfTime   bool
}

// DependsOnGrid returns a trial whose result differs though no change was on trial, or nil.
func (r *Result) DependsOnGrid() *store.Trial {
	for _, t := range r.Uncounted {
		if t.Difference != nil && t.Difference.Kind != result.NaN && t.Trying == nil && t.Purpose != store.Proof {
			return t
		}
	}
	return nil
}

// ErrNoTime ends a search in which no run counts.
var ErrNoTime = errors.New("no run gave a time that counts")

// conclude returns what was found. With an error, it has only the trials that do not count.
func (s *searcher) conclude() (*Result, error) {
	r, baseline := &s.result, s.baseline()
	_, isBroken := errors.AsType[*FailureError](s.err)
	if baseline == nil && (s.err == nil || isBroken) {
		s.err = cmp.Or(s.err, ErrNoTime)
		s.err = cmp.Or(s.Lab.Excuse(s.where((*store.Trial).IsFailure)), s.err)
	}
	r.Trials = s.used()
	r.Uncounted = s.where(func(t *store.Trial) bool {
		isNew := s.reported[t] != store.Excused
		return t.Outcome != store.Good && (t.Outcome != store.Excused || isNew && s.followsGoodRun(t))
	})
	if s.err != nil {
		return r, s.err
	}
	r.Coverage = s.Lab.Coverage()
	if winner := s.winner(); winner != nil {
		r.IsUnconfirmed = r.Proof == nil && winner.Key() != baseline.Key()
	}
	r.Baseline, r.Best = baseline.Candidate, s.choose(baseline).Candidate
	s.closeDecisions()
	r.Runs = s.find(r.Best, anyTrial).pooled()
	r.Plan = s.plan(r.Best.Variant, anyTrial, s.Question.Batch)
	if s.Question.LeastEfficiency == 0 {
		r.Plan.Prefer(r.Runs)
	}
	return r, s.err
}

// followsGoodRun tells a failure of the launcher from one that only showed how many axes the program needs.
func (s *searcher) followsGoodRun(t *store.Trial) bool {
	return len(s.where(func(good *store.Trial) bool { return good.Account != nil && good.Number < t.Number })) > 0
}

// choose returns what the user should run. Changes to the program need a proof. Another grid costs the
// user nothing, so it is enough that fresh runs do not speak against it.
func (s *searcher) choose(baseline *measured) *measured {
	winner, proof := s.winner(), s.result.Proof
	switch {
	case winner == nil:
		return baseline
	case proof.Holds(), s.Question.LeastEfficiency > 0:
		return winner
	case len(winner.Variant) > 0, proof != nil && proof.Change.Share >= 0:
		return baseline
	}
	return winner
}
