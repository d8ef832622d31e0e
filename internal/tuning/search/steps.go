package search

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/trial"
)

// improve takes the steps in the order in which they move each other's best value. Edits change the
// most, and come before the grid. Weights hold for one grid, and come last.
func (s *searcher) improve() {
	if s.Edits != nil {
		s.tryEdits(s.Edits)
	}
	stagesFirst := s.hasPipeline()
	if stagesFirst { // the best grid with stages is seldom the best without
		s.lead = s.lead.With(stages(usualStages))
	}
	s.surveyed = s.lead
	if !s.hasSurveyed() {
		s.searchGrids(s.lead, s.laterRuns())
	}
	surveyed := s.winner()
	if stagesFirst {
		s.tryStages()
	}
	s.tryThreads()
	for _, c := range slices.Concat(s.Tries, s.flags()) {
		s.decide(s.try(trial.Variant{c}, true))
	}
	s.lookAgain(surveyed)
	s.tryWeights()
	if s.lead.Key() == s.surveyed.Key() {
		s.searchGrids(s.lead, 0)
	}
}

// hasSurveyed reports whether an earlier call has gone on from the search of the grids.
func (s *searcher) hasSurveyed() bool {
	key, isBegun := s.surveyed.Key(), false
	return slices.ContainsFunc(s.Lab.Trials(), func(t *trial.Trial) bool {
		isBegun = isBegun || t.Trying == nil && t.Purpose == trial.Search && t.Variant.Key() == key
		return isBegun && t.Trying != nil
	})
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
func (s *searcher) tryEdits(edits trial.Variant) {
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
func (s *searcher) leaders(v trial.Variant) []*measured {
	key := v.Key()
	all := s.measure(func(t *trial.Trial) bool { return isSearch(t) && t.Variant.Key() == key })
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
		c := trial.Candidate{Choice: m.Choice, Variant: s.lead}
		isTried := slices.ContainsFunc(s.Lab.Trials(), func(t *trial.Trial) bool { return t.Key() == c.Key() })
		if !isTried && m.Threads == best.Threads && s.room() > forWeights {
			s.run(trial.Request{Candidate: c, Purpose: trial.Search})
		}
	}
}
