package search

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// tryWeights takes two rounds, since the second starts from the work that the first has shown.
func (s *searcher) tryWeights() {
	rounds := 2
	var earlier []store.Candidate // of an earlier call
	for _, t := range s.where(func(t *store.Trial) bool { return t.Step == store.OfWeights && t.Trying != nil }) {
		if t.Variant.Without(edit.Weights).Key() == s.lead.Key() && !slices.ContainsFunc(earlier,
			func(c store.Candidate) bool { return c.Key() == t.Key() }) {
			earlier = append(earlier, t.Candidate)
		}
	}
	for round := 0; round < rounds && s.Parameters != nil; round++ {
		best := s.best()
		if best == nil || s.isFarBehindSerial(farBehind) {
			return
		}
		c := s.bestWeighted(best)
		if round < len(earlier) {
			c = &earlier[round]
		}
		if c == nil {
			return
		}
		weights := c.Variant[len(c.Variant)-1:]
		d := s.contest(weights.Names(), best, *c, true)
		d.Changes = weights
		s.decide(d)
		switch {
		case d.Verdict == Broken && !dvm.SetsRanks(weights.Settings()) && !s.isOpl2:
			s.isOpl2 = true // nothing else shows that flag, and the program then stops at Fortran's weights
			rounds++
		case !d.Verdict.IsKept():
			return
		default:
			s.lead = c.Variant
		}
	}
}

// bestWeighted returns the configuration and the weights that promise the least time, or nil if none
// promise less than the best so far takes.
func (s *searcher) bestWeighted(best *measured) (found *store.Candidate) {
	const mostGrids = 8
	least := math.Nextafter(best.times().Median(), 0)
	sources := s.sources(s.lead)
	all := s.leaders(s.lead)
	for _, m := range all[:min(len(all), mostGrids)] {
		a := balance.Of(m.pooled().Repeats, m.trials[0].Weights, sources)
		if seconds := m.times().Median() - a.Gain; a.Declined == balance.Helps && seconds < least {
			language := a.Language()
			if s.isOpl2 {
				language = dvm.C
			}
			weights := edit.Change{Kind: edit.Weights, Settings: s.Parameters.WeightSettings(a.Weights, language)}
			least, found = seconds, &store.Candidate{Choice: m.Choice, Variant: s.lead.With(weights)}
		}
	}
	return found
}
