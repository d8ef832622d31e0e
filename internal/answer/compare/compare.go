// Package compare says whether a change helped, and in which loops.
package compare

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Comparison sets several sides against the first.
type Comparison struct {
	Sides   []*Side
	Matches []Match // the roots, then the loops responsible, then by their largest change
}

// Side is the runs that one path leads to.
type Side struct {
	// Repeats are those whose intervals are compared: all of its runs or, if it has
	// several configurations, those of the one that changed the most.
	*repeats.Repeats
	All     *repeats.Repeats
	Program *repeats.Program
	Time    float64 // the median of Repeats, without the disturbed runs

	Disturbed []*account.Account
	FarOff    []*account.Account // like those, but too many of their configuration to be left out
	Crashed   int                // runs that are left out

	// These are against the first side, which has none of them.
	Change   stats.Change
	Pairs    []Pair
	Hidden   []Pair                      // those with a large and sure change that the verdict does not show
	Unpaired [2][]*repeats.Configuration // of the first side, and of this one
	Culprits []Culprit
	Recounts []Match // loops that are entered more or less often
	Machine  *Machine
	Ruling   *Ruling // for the outputs; nil unless a caller has set a gate

	steady *repeats.Repeats
}

// Pair is one configuration on the first side and on another.
type Pair struct {
	First, Other  *repeats.Configuration
	Before, After float64 // their medians, without the disturbed runs
	stats.Change

	usual float64 // the median of the first's runs that lie together, however few those are
}

// IsStudy reports whether the side has several configurations.
func (s *Side) IsStudy() bool { return len(s.Program.Configurations) > 1 }

// Input is one side as it was read.
type Input struct {
	Path    string
	Runs    []*account.Account // one at least
	Crashed int
}

// Of compares some sides. The tolerance is the share below which a change is of no concern.
func Of(inputs []Input, tolerance float64) *Comparison {
	c := &Comparison{}
	var paths []string
	var configurations []*repeats.Configuration
	for _, in := range inputs {
		s := &Side{All: repeats.New(in.Runs...), Program: repeats.NewProgram(in.Runs), Crashed: in.Crashed}
		c.Sides, paths = append(c.Sides, s), append(paths, in.Path)
		configurations = append(configurations, s.Program.Configurations...)
	}
	test := stats.Test{Noise: repeats.NoiseOf(configurations...), Tolerance: tolerance}
	for _, s := range c.Sides[1:] {
		s.judge(c.Sides[0], test)
	}
	shown := c.shownSetup()
	for i, label := range text.Differing(paths) {
		c.Sides[i].show(shown, label, test.Noise)
	}
	c.align(tolerance)
	var others []int
	for side := 1; side < len(c.Sides); side++ {
		s := c.Sides[side]
		s.Culprits, s.Recounts = c.culprits(side), c.recounts(side)
		s.Machine, others = c.machine(side), append(others, side)
	}
	c.order(c.Matches, others...)
	return c
}

// judge pairs like with like. Two sides of one configuration each are a pair in any case.
func (s *Side) judge(first *Side, test stats.Test) {
	own := map[string]*repeats.Configuration{}
	for _, c := range s.Program.Configurations {
		own[c.Key()] = c
	}
	for _, c := range first.Program.Configurations {
		if other := own[c.Key()]; other != nil {
			s.Pairs = append(s.Pairs, Pair{First: c, Other: other})
			delete(own, c.Key())
		} else {
			s.Unpaired[0] = append(s.Unpaired[0], c)
		}
	}
	s.Unpaired[1] = slices.DeleteFunc(slices.Clone(s.Program.Configurations), func(c *repeats.Configuration) bool {
		return own[c.Key()] == nil
	})
	if s.Pairs == nil {
		s.Pairs = []Pair{{First: first.Program.Fastest(), Other: s.Program.Fastest()}}
	}
	if !s.IsStudy() && !first.IsStudy() {
		s.Unpaired = [2][]*repeats.Configuration{}
	}
	var samples [][2]stats.Sample
	each := test
	each.Among = len(s.Pairs)
	for i, p := range s.Pairs {
		samples = append(samples, [2]stats.Sample{p.First.Times, p.Other.Times})
		s.Pairs[i].Before = test.Noise.Steady(p.First.Times).Median()
		s.Pairs[i].usual = test.Noise.Core(p.First.Times).Median()
		s.Pairs[i].After = test.Noise.Steady(p.Other.Times).Median()
		s.Pairs[i].Change = each.Of(p.First.Times, p.Other.Times)
	}
	s.Change = test.OfAll(samples)
	s.findHidden(test.Tolerance)
}

// findHidden looks for the changes of configurations that their mean does not show.
func (s *Side) findHidden(tolerance float64) {
	for _, p := range s.Pairs {
		isLarge := p.Low > tolerance || 1+p.High < 1/(1+tolerance)
		if isLarge && p.Verdict != s.Change.Verdict {
			s.Hidden = append(s.Hidden, p)
		}
	}
	if s.Hidden != nil && s.Change.Verdict == stats.Same {
		s.Change = s.Change.AsMixed()
	}
}

// IsLikeWithLike reports whether the side's pairs are of one setup each, or all that there is.
func (s *Side) IsLikeWithLike() bool {
	return s.Unpaired[0] == nil || s.Pairs[0].First.Compare(s.Pairs[0].Other.Setup) == 0
}

// shownSetup returns the one that changed the most on the second side, in the direction of the whole.
func (c *Comparison) shownSetup() account.Setup {
	s := c.Sides[min(1, len(c.Sides)-1)]
	if s.Pairs == nil {
		return s.Program.Fastest().Setup
	}
	direction := 1.0
	if s.Change.Verdict == stats.Faster {
		direction = -1
	}
	return slices.MaxFunc(s.Pairs,
		func(a, b Pair) int { return cmp.Compare(direction*a.Share, direction*b.Share) }).First.Setup
}

func (s *Side) show(setup account.Setup, label string, noise stats.Noise) {
	shown := s.Program.Fastest()
	for _, c := range s.Program.Configurations {
		if c.Compare(setup) == 0 {
			shown = c
		}
		if _, far := c.Within(noise.Core(c.Times)); noise.IsSplit(c.Times) {
			s.FarOff = append(s.FarOff, far...)
		} else {
			s.Disturbed = append(s.Disturbed, far...)
		}
	}
	own := *shown.Repeats
	steady, _ := own.Within(noise.Steady(own.Times))
	s.Repeats, s.steady = &own, repeats.New(steady...)
	s.Label, s.Typical, s.Time = label, s.steady.Typical, s.steady.Times.Median()
}

// Scaled reports whether a side has another number of cores than the first.
func (c *Comparison) Scaled(side int) bool {
	return c.Sides[side].Typical.Cores() != c.Sides[0].Typical.Cores()
}

// Shared returns how many of a side's runs are also runs of the first.
func (c *Comparison) Shared(side int) (count int) {
	first := map[account.Identity]bool{}
	for _, run := range c.Sides[0].All.Runs {
		first[run.Identity] = true
	}
	for _, run := range c.Sides[side].All.Runs {
		if first[run.Identity] {
			count++
		}
	}
	return count
}

// Unrelated reports whether a side looks like another program than the first: few of
// their intervals look the same or, if there are none to go by, the sources differ.
func (c *Comparison) Unrelated(side int) bool {
	a, b := c.Sides[0].Typical.Outline, c.Sides[side].Typical.Outline
	fewer, alike := min(len(a), len(b))-1, 0
	for _, m := range c.Matches[1:] {
		if m.Sides[0] != nil && m.Sides[side] != nil && outline.Alike(m.Match[0], m.Match[side]) {
			alike++
		}
	}
	if renamed := a.Root().Place.File != b.Root().Place.File; renamed {
		return 5*alike <= 4*fewer
	}
	return 3*alike < fewer
}
