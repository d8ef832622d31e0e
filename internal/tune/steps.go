package tune

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/edit"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/program"
	"github.com/dvmstat/dvmstat/internal/program/syntax"
	"github.com/dvmstat/dvmstat/internal/trial"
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

// usualStages is the middle of the numbers that pay. Far more make the messages too small.
const usualStages = 8

func stages(count float64) edit.Change {
	return edit.Change{Kind: edit.Stage, Settings: []dvm.Setting{{Name: "AcrossGroupNumber", Values: []float64{count}}}}
}

// hasPipeline reports whether stages may act on the program.
func (s *searcher) hasPipeline() bool {
	baseline := s.baseline()
	if s.Parameters == nil || baseline == nil {
		return false
	}
	if p := s.program(); p != nil {
		return slices.ContainsFunc(p.Directives, func(d *syntax.Directive) bool {
			return d.Has("across") && d.Has("on") && !d.Has("stage") && d.Depth() > 1
		})
	}
	return slices.ContainsFunc(baseline.trials[0].Account.Places, func(p *account.Place) bool { return p.Edges.Across })
}

// tryStages first asks whether the usual number pays on the best grid, and then tries half and twice as many.
func (s *searcher) tryStages() {
	usual, best := trial.Variant{stages(usualStages)}, s.winner()
	if best == nil || best.Variant.Key() != s.lead.Key() { // no run with them counts
		s.lead = s.lead.Without(edit.Stage)
		s.decide(Decision{Changes: usual, Verdict: NotTried})
		return
	}
	d := s.contest([]string{"the default stages"}, trial.Candidate{Choice: best.Choice,
		Variant: s.lead.Without(edit.Stage)}, false)
	verdict := map[Verdict]Verdict{Faster: Slower, NoSlower: NoGain, Slower: Faster}[d.Verdict]
	s.decide(Decision{Changes: usual, Verdict: cmp.Or(verdict, NoSlower), Before: d.After, After: d.Before,
		Trial: d.Trial})
	p := s.program()
	if p != nil && !slices.ContainsFunc(p.Directives, func(d *syntax.Directive) bool {
		return p.TakesStages(d,
			best.Grid)
	}) {
		return
	}
	for _, count := range []float64{usualStages * 2, usualStages / 2} {
		d := s.try(trial.Variant{stages(count)}, true)
		s.decide(d)
		if d.Verdict.IsKept() {
			return
		}
	}
}

// tryThreads gives up processes for threads, for as long as that pays, where messages cost much.
func (s *searcher) tryThreads() {
	const costly = 0.25
	p := s.program()
	if !s.MayAddThreads || p == nil || !p.Uses("region") || p.DistributesNothing() {
		return
	}
	for threads := 2; ; threads *= 2 {
		name, best := []string{fmt.Sprint(threads, " threads")}, s.winner()
		isBegun := slices.ContainsFunc(s.Lab.Trials(), func(t *trial.Trial) bool {
			return slices.Equal(t.Trying,
				name)
		})
		if best == nil {
			return
		}
		c := trial.Candidate{Choice: dvm.Choice{Grid: slices.Clone(best.Grid), Threads: threads}, Variant: s.lead}
		widest := slices.Index(c.Grid, slices.Max(c.Grid))
		if !isBegun && (c.Grid[widest]%2 != 0 || best.Threads*2 != threads || best.DevicesEach > 0 ||
			s.room() <= s.laterRuns() ||
			s.share(account.Shadow, account.Pipeline, account.Reduction, account.Remote,
				account.Redistribution) < costly) {
			return
		}
		c.Grid[widest] /= 2
		d := s.contest(name, c, true)
		d.Threads = threads
		s.decide(d)
		if !d.Verdict.IsKept() {
			return
		}
	}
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

// leaders returns the configurations of the surveyed variant, the fastest first.
func (s *searcher) leaders() []*measured {
	key := s.surveyed.Key()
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
	leaders := s.leaders()
	for _, m := range leaders[:min(len(leaders), rivals)] {
		c := trial.Candidate{Choice: m.Choice, Variant: s.lead}
		isTried := slices.ContainsFunc(s.Lab.Trials(), func(t *trial.Trial) bool { return t.Key() == c.Key() })
		if !isTried && m.Threads == best.Threads && s.room() > forWeights {
			s.run(trial.Request{Candidate: c, Purpose: trial.Search})
		}
	}
}

// tryWeights takes two rounds, since the second starts from the work that the first has shown.
func (s *searcher) tryWeights() {
	rounds := 2
	var earlier []trial.Candidate // of an earlier call
	for _, t := range s.where(func(t *trial.Trial) bool { return t.Trying != nil && t.Variant.Settings() != nil }) {
		last := t.Variant[len(t.Variant)-1]
		if last.Kind == edit.Weights && !slices.ContainsFunc(earlier,
			func(c trial.Candidate) bool { return c.Key() == t.Key() }) {
			earlier = append(earlier, t.Candidate)
		}
	}
	for round := 0; round < rounds && s.Parameters != nil; round++ {
		c := s.bestWeighted()
		if round < len(earlier) {
			c = &earlier[round]
		}
		if c == nil {
			return
		}
		weights := c.Variant[len(c.Variant)-1:]
		d := s.contest(weights.Names(), *c, true)
		d.Changes = weights
		s.decide(d)
		switch {
		case d.Verdict == Broken && !dvm.SetsRanks(weights.Settings()) && !s.isOpl2:
			s.isOpl2 = true // nothing else shows that flag, and the program then stops at Fortran's weights
			rounds++
		case !d.Verdict.IsKept():
			return
		}
	}
}

// bestWeighted returns the configuration and the weights that promise the least time, or nil if none
// promise less than the best so far takes.
func (s *searcher) bestWeighted() (found *trial.Candidate) {
	const mostGrids = 8
	best, key := s.winner(), s.lead.Key()
	if best == nil || s.room() == 0 {
		return nil
	}
	least := math.Nextafter(best.times().Median(), 0)
	sources := s.sourcesOf(s.baseline().trials[0].Account)
	all := s.measure(func(t *trial.Trial) bool { return isSearch(t) && t.Variant.Key() == key })
	slices.SortStableFunc(all, func(a, b *measured) int { return cmp.Compare(a.times().Median(), b.times().Median()) })
	for _, m := range all[:min(len(all), mostGrids)] {
		a := balance.Of(m.pooled().Repeats, m.trials[0].Weights, sources)
		if seconds := m.times().Median() - a.Gain; a.Declined == balance.Helps && seconds < least {
			language := a.Language()
			if s.isOpl2 {
				language = dvm.C
			}
			weights := edit.Change{Kind: edit.Weights, Settings: s.Parameters.WeightSettings(a.Weights, language)}
			least, found = seconds, &trial.Candidate{Choice: m.Choice, Variant: s.lead.With(weights)}
		}
	}
	return found
}
