package search

import (
	"cmp"
	"errors"
	"slices"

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
	var typical *account.Account
	if baseline := s.baseline(); baseline != nil {
		typical = baseline.trials[0].Account
	}
	e.Sources = s.sourcesOf(typical)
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

// bestOf returns the best configuration of a variant in the search so far, or nil.
func (s *searcher) bestOf(v store.Variant) *measured {
	plan := s.plan(v, isSearch, 1)
	if plan.Best == nil {
		return nil
	}
	return s.find(store.Candidate{Choice: plan.Best.Choice, Variant: v}, isSearch)
}
