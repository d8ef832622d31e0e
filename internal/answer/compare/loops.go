package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Match is one interval on every side.
type Match struct {
	outline.Match             // in each side's typical run
	Sides         []*Repeated // nil where it is absent
}

// Repeated is an interval in the repeats of one side, without the disturbed ones.
type Repeated struct {
	Times      stats.Sample
	Efficiency float64 // the median
	Members    int
	Costs      account.Costs // of the place that it stands for, if it is the first of one
	Change     stats.Change  // against the first side, allowing for the number of loops

	cores int
}

func (c *Comparison) align(tolerance float64) {
	var outlines []outline.Outline
	var repeated [][]Repeated // by side and interval ID
	for _, s := range c.Sides {
		outlines, repeated = append(outlines, s.Typical.Outline), append(repeated, intervalsOf(s.steady))
	}
	aligned := outline.Align(outlines...)
	for _, nodes := range aligned {
		m := Match{Match: nodes, Sides: make([]*Repeated, len(nodes))}
		for i, n := range nodes {
			if n == nil {
				continue
			}
			m.Sides[i] = &repeated[i][n.ID]
			if first, own := m.Sides[0], m.Sides[i]; i > 0 && first != nil {
				test := stats.Test{
					Noise: stats.NoiseOf(first.Times, own.Times), Tolerance: tolerance, Among: len(aligned) - 1,
				}
				own.Change = test.Of(first.Times, own.Times)
			}
		}
		c.Matches = append(c.Matches, m)
	}
	for i, s := range c.Sides[1:] {
		for _, p := range s.Pairs {
			if p.First.Runs[0] == c.Sides[0].Runs[0] && p.Other.Runs[0] == s.Runs[0] {
				c.Matches[0].Sides[1+i].Change = p.Change
			}
		}
	}
}

func intervalsOf(r *repeats.Repeats) []Repeated {
	all, runs := make([]Repeated, len(r.Typical.Figures)), r.Alike()
	for id, f := range r.Typical.Figures {
		all[id] = Repeated{
			Times: stats.SampleOf(runs, func(run *account.Account) float64 { return run.Figures[id].Time }),
			Efficiency: stats.SampleOf(runs,
				func(run *account.Account) float64 { return run.Figures[id].Efficiency }).Median(),
			Members: f.Members, cores: (f.Members + f.Missing) * r.Typical.Threads,
		}
	}
	for _, p := range r.Pooled.Places {
		all[p.First].Costs = p.Costs
	}
	all[0].Times = r.Times
	return all
}

// order sorts matches: the loops responsible on some sides, then by the largest change there.
func (c *Comparison) order(matches []Match, sides ...int) {
	place := map[*outline.Node]int{}
	for _, side := range sides {
		culprits := c.Sides[side].Culprits
		for i, culprit := range culprits {
			place[culprit.Any()] = max(place[culprit.Any()], len(culprits)-i)
		}
	}
	size := func(m Match) (largest float64) {
		for _, side := range sides {
			largest = max(largest, math.Abs(m.Time(side)-m.Time(0)))
		}
		return largest
	}
	slices.SortStableFunc(matches[1:], func(a, b Match) int {
		return cmp.Or(place[b.Any()]-place[a.Any()], cmp.Compare(size(b), size(a)))
	})
}

// MatchesFor returns the matches in the order for one side against the first.
func (c *Comparison) MatchesFor(side int) []Match {
	matches := slices.Clone(c.Matches)
	c.order(matches, side)
	return matches
}

// Doubtful reports whether a side's interval may not be the same code as the first's.
func (m Match) Doubtful(side int) bool { return outline.Doubtful(m.Match[0], m.Match[side]) }

// Time returns the median on a side, or 0 where the interval is absent.
func (m Match) Time(side int) float64 {
	if m.Sides[side] == nil {
		return 0
	}
	return m.Sides[side].Times.Median()
}

// CostChange returns by how much more the interval's place adds to the run on a side
// than on the first, with the waiting that it causes.
func (m Match) CostChange(side int) (change account.Costs) {
	for i, own := range []*Repeated{m.Sides[0], m.Sides[side]} {
		for cause := 0; own != nil && cause < len(change); cause++ {
			change[cause] += float64(float64(2*i-1) * own.Costs[cause])
		}
	}
	return change
}

// Figures are an interval on one side against the first. They are NaN if either lacks it.
type Figures struct {
	Seconds    float64 // by which the time grew
	Efficiency float64 // likewise
	Speedup    float64
	Scaling    float64 // the speed-up over the growth in cores
}

// Against sets a side against the first.
func (m Match) Against(side int) Figures {
	first, other := m.Sides[0], m.Sides[side]
	if first == nil || other == nil {
		none := math.NaN()
		return Figures{Seconds: none, Efficiency: none, Speedup: none, Scaling: none}
	}
	before, after := m.Time(0), m.Time(side)
	return Figures{
		Seconds: after - before, Efficiency: other.Efficiency - first.Efficiency, Speedup: before / after,
		Scaling: account.Scaling(before, first.cores, after, other.cores),
	}
}
