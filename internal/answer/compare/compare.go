// Package compare says whether a change helped, and in which loops.
package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/outline"
)

// Comparison sets several sides, each a set of repeats, against the first.
type Comparison struct {
	Sides   []*repeats.Repeats
	Matches []Match // the roots, then by their largest change
}

// Match is one interval on every side.
type Match struct {
	outline.Match             // in the outline of each side's typical run
	Sides         []*Repeated // nil where it is absent
}

// Repeated is an interval in the repeats of one side.
type Repeated struct {
	Times      stats.Sample
	Efficiency float64 // the median
	Members    int
	cores      int
}

// Of aligns the intervals of the sides, so that it survives an edit. Each side
// has a path, and at least one run.
func Of(paths []string, sides [][]*account.Account) *Comparison {
	c := &Comparison{}
	var outlines []outline.Outline
	var repeated [][]Repeated // by side and interval ID
	for i, label := range text.Differing(paths) {
		side := repeats.New(sides[i]...)
		side.Label = label
		c.Sides, outlines, repeated = append(c.Sides, side), append(outlines, side.Typical.Outline), append(repeated, intervalsOf(side))
	}
	for _, m := range outline.Align(outlines...) {
		match := Match{Match: m, Sides: make([]*Repeated, len(m))}
		for i, iv := range m {
			if iv != nil {
				match.Sides[i] = &repeated[i][iv.ID]
			}
		}
		c.Matches = append(c.Matches, match)
	}
	slices.SortStableFunc(c.Matches[1:], func(a, b Match) int { return cmp.Compare(b.largestChange(), a.largestChange()) })
	return c
}

// Doubtful reports whether a side's interval may not be the same code as the first's.
func (m Match) Doubtful(side int) bool { return outline.Doubtful(m.Match[0], m.Match[side]) }

func intervalsOf(r *repeats.Repeats) []Repeated {
	all, runs := make([]Repeated, len(r.Typical.Figures)), r.Alike()
	for id, f := range r.Typical.Figures {
		all[id] = Repeated{
			Times:      stats.SampleOf(runs, func(run *account.Account) float64 { return run.Figures[id].Time }),
			Efficiency: stats.SampleOf(runs, func(run *account.Account) float64 { return run.Figures[id].Efficiency }).Median(),
			Members:    f.Members, cores: (f.Members + f.Missing) * r.Typical.Threads,
		}
	}
	all[0].Times = r.Times
	return all
}

// Time returns the median on a side, or 0 where the interval is absent.
func (m Match) Time(side int) float64 {
	if m.Sides[side] == nil {
		return 0
	}
	return m.Sides[side].Times.Median()
}

func (m Match) largestChange() (largest float64) {
	for side := range m.Sides {
		largest = max(largest, math.Abs(m.Time(side)-m.Time(0)))
	}
	return largest
}

// Change is an interval on one side against the first. Its figures are NaN if either lacks it.
type Change struct {
	Seconds, Share float64 // by which the time grew
	Efficiency     float64 // likewise
	Speedup        float64
	Scaling        float64 // the speed-up over the growth in cores
	Noise          stats.Verdict
}

// Change sets a side against the first.
func (m Match) Change(side int) Change {
	first, other := m.Sides[0], m.Sides[side]
	if first == nil || other == nil {
		none := math.NaN()
		return Change{Seconds: none, Share: none, Efficiency: none, Speedup: none, Scaling: none}
	}
	before, after := m.Time(0), m.Time(side)
	return Change{
		Seconds: after - before, Share: (after - before) / before, Efficiency: other.Efficiency - first.Efficiency, Speedup: before / after,
		Scaling: account.Scaling(before, first.cores, after, other.cores), Noise: stats.Differs(first.Times, other.Times),
	}
}

// Whole returns the change of a side as a whole.
func (c *Comparison) Whole(side int) Change { return c.Matches[0].Change(side) }

// Scaled reports whether a side has another number of cores than the first.
func (c *Comparison) Scaled(side int) bool {
	return c.Sides[side].Typical.Cores() != c.Sides[0].Typical.Cores()
}

// Slower reports whether a side is slower than the first by more than a share, and
// noise is not known to explain it.
func (c *Comparison) Slower(side int, share float64) bool {
	change := c.Whole(side)
	return change.Share > share && change.Noise != stats.WithinNoise
}

// Unrelated reports whether a side looks like another program than the first: few of
// their intervals are surely the same or, if there are none to go by, the sources differ.
func (c *Comparison) Unrelated(side int) bool {
	a, b := c.Sides[0].Typical.Outline, c.Sides[side].Typical.Outline
	renamed, fewer := a.Root().Place.File != b.Root().Place.File, min(len(a), len(b))-1
	sure := 0
	for _, m := range c.Matches[1:] {
		if m.Sides[0] != nil && m.Sides[side] != nil && !m.Doubtful(side) {
			sure++
		}
	}
	if renamed {
		return 5*sure <= 4*fewer
	}
	return 3*sure < fewer
}

// Culprit is a place that explains some of a change.
type Culprit struct {
	Match
	Seconds float64       // by which its cost grew, with the waiting that it causes
	Cause   account.Cause // that changed the most, or account.Useful
}

// Culprits returns the few places that explain most of a side's change, the largest first.
func (c *Comparison) Culprits(side int) (culprits []Culprit) {
	const most, leastShare = 3, 0.15
	costs := [2]map[int]account.Costs{{}, {}}
	for i, s := range []*repeats.Repeats{c.Sides[0], c.Sides[side]} {
		for _, p := range s.Pooled.Places {
			costs[i][p.First] = p.Costs
		}
	}
	if min(len(costs[0]), len(costs[1])) < 2 { // one side does not time its loops
		return nil
	}
	whole := c.Whole(side).Seconds
	direction := math.Copysign(1, whole)
	for _, m := range c.Matches {
		var change account.Costs
		for i, iv := range []*outline.Node{m.Match[0], m.Match[side]} {
			for cause := range change {
				if iv != nil {
					change[cause] += float64(direction * float64(2*i-1) * costs[i][iv.ID][cause])
				}
			}
		}
		if change.Sum() > leastShare*math.Abs(whole) {
			culprits = append(culprits, Culprit{Match: m, Seconds: direction * change.Sum(), Cause: change.Largest()})
		}
	}
	slices.SortStableFunc(culprits, func(a, b Culprit) int { return cmp.Compare(direction*b.Seconds, direction*a.Seconds) })
	return culprits[:min(len(culprits), most)]
}
