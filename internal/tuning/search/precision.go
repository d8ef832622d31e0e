package search

import (
	"cmp"
	"path"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/statfile"
)

// describeProgram tells the lab how closely results must agree. That needs no source of a library, if the statistics
// name every file that has a parallel loop.
func (s *searcher) describeProgram() {
	set, hasLoops := s.sources(s.lead), false
	if baseline := s.baseline(); baseline != nil && set != nil {
		run := baseline.trials[0].Account
		hasLoops = slices.ContainsFunc(run.Outline, func(n *outline.Node) bool {
			return n.Type == statfile.TypeParallel
		})
		if len(set.Files) == 0 && s.Nearby != nil {
			set = s.Nearby(run)
		}
	}
	p, sums := set.Program(), result.UnknownSums
	if p == nil {
		return
	}
	choosesDoubles := (p.ShowsAllLoops() || hasLoops && len(set.Problems) == 0) && p.ChoosesOnlyDoubleSums()
	switch {
	case p.SumsSingles():
		sums = result.SingleSums
	case choosesDoubles && (s.Builds != nil || p.ShowsOnlyDoubleSums()): // a build shows its flags
		sums = result.DoubleSums
	}
	singles := p.UsesSingles()
	types := result.Types{Sums: sums, HasSingleArrays: singles == program.Yes, HasNoSingles: singles == program.No}
	types.ChoosesDoubles = choosesDoubles
	s.err = cmp.Or(s.err, s.Lab.Expect(types, sourcesOf(p)))
}

// sourcesOf returns the last names of all that a program has, or nil if some are not known.
func sourcesOf(p *program.Program) (names []string) {
	if !p.IsWhole() {
		return nil
	}
	for _, u := range p.Units {
		names = append(names, path.Base(u.File.Name))
		for _, included := range u.Includes {
			names = append(names, path.Base(included.Name))
		}
	}
	return names
}
