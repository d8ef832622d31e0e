package search

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// improve takes the steps in the order in which they move each other's best value. Changes to the source
// move the most, and come before the grid. Weights hold for one grid, and come last.
func (s *searcher) improve() {
	var surveyed *measured
	for _, step := range []struct {
		store.Step
		take func()
	}{
		{store.OfPatches, s.tryPatches},
		{store.OfEdits, s.tryAllEdits},
		{store.OfSerial, s.trySerialHere},
		{store.OfGrids, func() { surveyed = s.survey() }},
		{store.OfSerial, s.trySerialInQueue},
		{store.OfSerial, s.tryPatchesOnSerial},
		{store.OfStages, s.tryStages},
		{store.OfThreads, s.tryThreads},
		{store.OfChoices, s.tryChoices},
		{store.OfFlags, s.tryFlags},
		{store.OfSerial, s.repeatSerial},
		{store.OfRivals, func() { s.lookAgain(surveyed) }},
		{store.OfWeights, s.tryWeights},
		{store.OfGrids, s.surveyFurther},
	} {
		s.step = step.Step
		step.take()
	}
}

// survey searches the grids, and returns the best.
func (s *searcher) survey() *measured {
	if s.hasPipeline() { // the best grid with stages is seldom the best without
		s.lead = s.lead.With(stages(usualStages))
	}
	s.surveyed = s.lead
	if !s.hasSurveyed() {
		s.followHint()
		s.searchGrids(s.lead, s.laterRuns())
	}
	return s.best()
}

// surveyFurther spends the runs that the later steps have left, if they changed nothing.
func (s *searcher) surveyFurther() {
	if s.lead.Key() == s.surveyed.Key() {
		s.searchGrids(s.lead, 0)
	}
}

// hasSurveyed reports whether an earlier call has gone on from the search of the grids.
func (s *searcher) hasSurveyed() bool {
	key, isBegun := s.surveyed.Key(), false
	return slices.ContainsFunc(s.Lab.Trials(), func(t *store.Trial) bool {
		isBegun = isBegun || t.Step == store.OfGrids && t.Variant.Key() == key
		return isBegun && t.IsRun() && t.Step != store.OfGrids && t.Step != store.OfProof
	})
}

// followHint begins with the grid that was fastest in an earlier search.
func (s *searcher) followHint() {
	hint, baseline := s.Lab.Hint(), s.baseline()
	if hint == nil || baseline == nil || hint.Cores() > baseline.Cores() || hint.Threads != baseline.Threads ||
		len(dvm.CutAxes(hint.Grid)) > len(baseline.Grid) || !s.Question.Allows(*hint) || s.room() == 0 {
		return
	}
	c := store.Candidate{Choice: baseline.Choice, Variant: s.lead}
	c.Grid = dvm.Choice{Grid: dvm.CutAxes(hint.Grid)}.Padded(len(baseline.Grid)).Grid
	if !s.isTried(c, 1) {
		s.run(store.Request{Candidate: c, Purpose: store.Search})
	}
}

func (s *searcher) tryEach(changes []edit.Change) {
	for _, c := range changes {
		s.decide(s.try(store.Variant{c}, true))
	}
}

// laterRuns returns how many runs the steps after the grids will need. They get half of the rest at most.
func (s *searcher) laterRuns() int {
	const each = 2
	steps := len(s.Tries) + len(s.flags())
	if s.Builds != nil && s.Builds.Optimizations != nil {
		steps++
	}
	if s.hasPipeline() {
		steps += 2
	}
	if s.Parameters != nil && s.share(account.Imbalance, account.SlowHost) > 2*account.Floor {
		steps += 2
	}
	return min(each*steps, s.room()/2)
}

// share returns that of some causes in the time of the best so far.
func (s *searcher) share(causes ...account.Cause) (share float64) {
	best := s.best()
	if best == nil {
		return 0
	}
	run := best.pooled().Pooled
	for _, cause := range causes {
		share += run.Total()[cause] / run.Time
	}
	return share
}

// leaders returns the configurations of a variant, the fastest first.
func (s *searcher) leaders(v store.Variant) []*measured {
	key := v.Key()
	all := s.measure(func(t *store.Trial) bool { return isSearch(t) && t.Variant.Key() == key })
	slices.SortStableFunc(all, func(a, b *measured) int { return cmp.Compare(a.times().Median(), b.times().Median()) })
	return all
}

// lookAgain tries the next best grids with the changes that came after them, if those gained much.
func (s *searcher) lookAgain(surveyed *measured) {
	const large, rivals, forWeights = 1.2, 3, 2
	best := s.best()
	if surveyed == nil || best == nil || s.isFarBehindSerial(farBehind) ||
		surveyed.times().Median() < large*best.times().Median() {
		return
	}
	leaders := s.leaders(s.surveyed)
	for _, m := range leaders[:min(len(leaders), rivals)] {
		c := store.Candidate{Choice: m.Choice, Variant: s.lead}
		isTried := slices.ContainsFunc(s.Lab.Trials(), func(t *store.Trial) bool { return t.Key() == c.Key() })
		if !isTried && m.Threads == best.Threads && s.room() > forWeights {
			s.run(store.Request{Candidate: c, Purpose: store.Search, Bound: s.bound(s.best())})
		}
	}
}
