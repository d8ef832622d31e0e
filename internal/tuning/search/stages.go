package search

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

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
	if len(s.lead.Only(edit.Stage)) == 0 {
		return
	}
	usual, best := store.Variant{stages(usualStages)}, s.best()
	if best == nil || best.Variant.Key() != s.lead.Key() { // no run with them counts
		s.lead = s.lead.Without(edit.Stage)
		s.decide(Decision{Changes: usual, Verdict: NotTried})
		return
	}
	without := store.Candidate{Choice: best.Choice, Variant: s.lead.Without(edit.Stage)}
	d := s.contest([]string{"the default stages"}, best, without, false)
	if d.Verdict.IsKept() {
		s.lead = without.Variant
	}
	verdict := map[Verdict]Verdict{Faster: Slower, NoSlower: NoGain, Slower: Faster}[d.Verdict]
	s.decide(Decision{Changes: usual, Verdict: cmp.Or(verdict, NoSlower), Before: d.After, After: d.Before,
		Trial: d.Trial})
	p := s.program()
	if s.isFarBehindSerial(farBehind) || p != nil && !slices.ContainsFunc(p.Directives, func(d *syntax.Directive) bool {
		return p.TakesStages(d, best.Grid)
	}) {
		return
	}
	for _, count := range []float64{usualStages * 2, usualStages / 2} {
		d := s.try(store.Variant{stages(count)}, true)
		s.decide(d)
		if d.Verdict.IsKept() {
			return
		}
	}
}
