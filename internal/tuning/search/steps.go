package search

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// improve takes the steps in the order in which they move each other's best value. Edits change the
// most, and come before the grid. Weights hold for one grid, and come last.
func (s *searcher) improve() {
	s.step = store.OfEdits
	if s.Edits != nil && len(s.Edits()) > 0 {
		s.tryEdits(s.Edits())
	}
	stagesFirst := s.hasPipeline()
	if stagesFirst { // the best grid with stages is seldom the best without
		s.lead = s.lead.With(stages(usualStages))
	}
	s.surveyed, s.step = s.lead, store.OfGrids
	if !s.hasSurveyed() {
		s.followHint()
		s.searchGrids(s.lead, s.laterRuns())
	}
	surveyed := s.winner()
	if stagesFirst {
		s.step = store.OfStages
		s.tryStages()
	}
	s.step = store.OfThreads
	s.tryThreads()
	s.step = store.OfChoices
	s.tryEach(s.Tries)
	s.step = store.OfFlags
	s.tryEach(s.flags())
	s.step = store.OfRivals
	s.lookAgain(surveyed)
	s.step = store.OfWeights
	s.tryWeights()
	s.step = store.OfGrids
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
	best := s.winner()
	if best == nil {
		return 0
	}
	run := best.pooled().Pooled
	for _, cause := range causes {
		share += run.Total()[cause] / run.Time
	}
	return share
}

// program returns the user's, or nil.
func (s *searcher) program() *program.Program {
	if baseline := s.baseline(); baseline != nil {
		return s.sourcesOf(baseline.trials[0].Account).Program()
	}
	return nil
}

// tryEdits tries them together, and in halves only if that fails or is slower.
func (s *searcher) tryEdits(edits store.Variant) {
	d := s.try(edits, false)
	if d.Verdict.IsKept() || d.Verdict == NotTried || len(edits) == 1 {
		s.decide(d)
		return
	}
	s.tryEdits(edits[:len(edits)/2])
	s.tryEdits(edits[len(edits)/2:])
}

// flags returns those of DVM's compiler that may pay, the likelier first. Both are about regions.
func (s *searcher) flags() (all []edit.Change) {
	p, best := s.program(), s.winner()
	if !s.MayAddFlag || best == nil || p != nil && !p.Uses("region") {
		return nil
	}
	flag := func(name string) edit.Change { return edit.Change{Kind: edit.Flag, Flags: []string{name}} }
	if best.Threads == 1 && best.DevicesEach == 0 { // -noH would leave those idle
		all = append(all, flag("-noH"))
	}
	if best.trials[0].Account.Language() == dvm.C {
		all = append(all, flag("-Ohost"))
	}
	if s.share(account.Useful) > s.share(account.Overhead, account.Serial, account.Shadow) {
		slices.Reverse(all)
	}
	return all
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
	best := s.winner()
	if surveyed == nil || best == nil || surveyed.times().Median() < large*best.times().Median() {
		return
	}
	leaders := s.leaders(s.surveyed)
	for _, m := range leaders[:min(len(leaders), rivals)] {
		c := store.Candidate{Choice: m.Choice, Variant: s.lead}
		isTried := slices.ContainsFunc(s.Lab.Trials(), func(t *store.Trial) bool { return t.Key() == c.Key() })
		if !isTried && m.Threads == best.Threads && s.room() > forWeights {
			s.run(store.Request{Candidate: c, Purpose: store.Search})
		}
	}
}
