package search

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// plan asks for the next configurations of a variant, from those of its trials that pass a test.
// After an error, the plan is empty.
func (s *searcher) plan(v store.Variant, passes func(t *store.Trial) bool, batch int) *predict.Plan {
	evidence, question := s.evidence(v, passes), s.Question
	question.Batch, question.Axes = batch, cmp.Or(question.Axes, s.guessed)
	plan, err := evidence.Plan(question)
	if errors.Is(err, predict.ErrNoAxes) { // too few stop the program at once, so begin with the fewest
		s.guessed = max(s.guessed, 1)
		for _, t := range s.where(func(t *store.Trial) bool { return t.Account != nil }) {
			s.guessed = max(s.guessed, len(t.Grid))
		}
		question.Axes = s.guessed
		plan, err = evidence.Plan(question)
	}
	s.err = cmp.Or(s.err, err)
	return cmp.Or(plan, &predict.Plan{})
}

func (s *searcher) evidence(v store.Variant, passes func(t *store.Trial) bool) (e predict.Evidence) {
	key := v.Key()
	for _, m := range s.measure(func(t *store.Trial) bool { return passes(t) && t.Variant.Key() == key }) {
		e.Known = append(e.Known, m.pooled())
	}
	for _, t := range s.Lab.Trials() {
		// What fails without the change that is on trial will fail with the others too.
		if t.Outcome != store.Good && t.Trying == nil || t.Variant.Key() == key || t.Asked != nil {
			e.Failed = append(e.Failed, t.Avoided()...)
		}
	}
	e.Sources = s.sources(v)
	for _, c := range e.Known { // the plan's lesson then names a cause as the advice does
		c.Settle(advice.Settled(c.Pooled, e.Sources))
	}
	return e
}

func (m *measured) pooled() *repeats.Configuration {
	var runs []*account.Account
	for _, t := range m.trials {
		runs = append(runs, t.Account)
	}
	return repeats.NewConfiguration(runs)
}

// searchGrids runs a variant on the configurations that the plan names. It leaves some runs for later steps.
func (s *searcher) searchGrids(v store.Variant, leaving int) {
	for s.room() > leaving {
		awaited := s.Lab.Awaited()
		plan := s.plan(v, isSearch, len(awaited)+1)
		next := slices.DeleteFunc(plan.Next, func(e predict.Estimate) bool {
			return slices.ContainsFunc(awaited, func(t *store.Trial) bool { return t.Choice.Key() == e.Key() })
		})
		if len(next) > 0 && !s.isWorthARun(v, plan, next[0]) {
			next = nil
		}
		if len(next) == 0 && len(awaited) == 0 {
			return
		}
		if len(next) == 0 {
			s.awaitAllBut(len(awaited) - 1)
			continue
		}
		r := store.Request{Candidate: store.Candidate{Choice: next[0].Choice, Variant: v}, Purpose: store.Search}
		if next[0].Runs > 0 {
			r.Purpose = store.Repeat
		} else {
			r.Bound = s.bound(s.bestOf(v))
		}
		s.submit(r)
		if all := s.Lab.Trials(); all[len(all)-1].Outcome == store.BuildFailed {
			break
		}
		s.lookIntoTrouble()
	}
	s.drain()
	s.lookIntoTrouble()
}

// isWorthARun reports whether a configuration may still gain enough, by its estimate and by how long ago the
// last gain was.
func (s *searcher) isWorthARun(v store.Variant, plan *predict.Plan, next predict.Estimate) bool {
	if s.LeastGain == 0 || plan.Best == nil || s.Question.LeastEfficiency > 0 || plan.Reason == predict.Baseline {
		return true
	}
	key, least, fruitless := v.Key(), math.Inf(1), 0
	for _, t := range s.where(func(t *store.Trial) bool { return t.IsRun() && isSearch(t) && t.Variant.Key() == key }) {
		switch {
		case t.Outcome == store.Good && t.Account.Time < (1-s.LeastGain)*least:
			least, fruitless = t.Account.Time, 0
		case t.Step == store.OfGrids && t.Purpose == store.Search && (t.Outcome == store.Good ||
			t.Outcome == store.Slower):
			fruitless++
		}
	}
	patience := 4 + len(next.Grid)
	if s.isFarBehindSerial(farBehind * 2) {
		patience = 2
	}
	mayGain := next.Low < (1-s.LeastGain)*plan.Best.Time
	s.result.IsSettled = fruitless >= patience || !mayGain && fruitless >= 3
	return !s.result.IsSettled
}

// bound returns the time beyond which a run has surely lost against the best so far, or 0.
func (s *searcher) bound(best *measured) float64 {
	const least, deviations = 0.05, 1
	if best == nil || s.Question.LeastEfficiency > 0 {
		return 0
	}
	seconds := best.times().Median()
	return seconds * (1 + max(least, deviations*s.deviation(isSearch, seconds)))
}

// bestOf returns the best configuration of a variant in the search so far, or nil.
func (s *searcher) bestOf(v store.Variant) *measured {
	plan := s.plan(v, isSearch, 1)
	if plan.Best == nil {
		return nil
	}
	return s.find(store.Candidate{Choice: plan.Best.Choice, Variant: v}, isSearch)
}
