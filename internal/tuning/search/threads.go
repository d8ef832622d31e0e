package search

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// tryThreads gives up processes for threads, for as long as that pays, where messages cost much.
func (s *searcher) tryThreads() {
	p := s.program()
	if !s.MayAddThreads || p == nil || !p.Uses("region") || p.DistributesNothing() {
		return
	}
	for threads := 2; ; threads *= 2 {
		name, best := []string{fmt.Sprint(threads, " threads")}, s.best()
		earlier := s.where(func(t *store.Trial) bool { return slices.Equal(t.Trying, name) })
		if best == nil || len(earlier) == 0 && !s.mayGainFrom(threads, best) {
			return
		}
		c := store.Candidate{Choice: dvm.Choice{Grid: slices.Clone(best.Grid), Threads: threads}, Variant: s.lead}
		c.Grid[slices.Index(c.Grid, slices.Max(c.Grid))] /= 2
		d := s.contest(name, best, c, true)
		d.Threads = threads
		s.decide(d)
		if !d.Verdict.IsKept() {
			return
		}
	}
}

// mayGainFrom reports whether half the processes of the best so far, with some threads each, are worth a run.
func (s *searcher) mayGainFrom(threads int, best *measured) bool {
	const costly = 0.25
	canHalve := slices.Max(best.Grid)%2 == 0 && best.Threads*2 == threads && best.DevicesEach == 0
	messages := s.share(account.Shadow, account.Pipeline, account.Reduction, account.Remote, account.Redistribution)
	return canHalve && !s.isFarBehindSerial(farBehind) && s.room() > s.laterRuns() && messages >= costly
}
