package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/tree"
)

// Match is the same interval in several runs: one entry for each run, nil where
// that run lacks it. Its methods set run i against the first, and return NaN if
// either lacks the interval.
type Match []*Interval

// Compare matches the intervals of runs, whose trees, architectures and numbers of
// processes may differ. Two intervals match when their parents do and their
// source, line, type and expression agree.
//
// The first Match is that of the roots. The others follow by their largest change
// in execution time against the first run, an absent interval taking no time.
func Compare(runs ...*Run) []Match { return CompareOptions{}.Compare(runs...) }

// CompareOptions changes how runs are matched. The zero value is the rule of [Compare].
type CompareOptions struct {
	// Align matches intervals whose lines an edit has moved. Siblings are paired in
	// order, by their type, expression, operations, counts and extent, and a line
	// number alone proves nothing. See also [Match.Doubtful].
	Align bool
}

// Compare matches the intervals of runs, and orders the matches as [Compare] does.
func (o CompareOptions) Compare(runs ...*Run) []Match {
	match := matchBySite
	if o.Align {
		match = align
	}
	matches := match(runs)
	if len(matches) > 0 {
		slices.SortStableFunc(matches[1:], func(a, b Match) int {
			return cmp.Compare(b.largestChange(), a.largestChange())
		})
	}
	return matches
}

func matchBySite(runs []*Run) (matches []Match) {
	var matcher tree.Matcher[site]
	for i, run := range runs {
		numbers := matcher.Match(len(run.Intervals), func(id int) (int, site) {
			return run.Intervals[id].Parent.ID, run.Intervals[id].site()
		})
		for id, number := range numbers {
			if number == len(matches) {
				matches = append(matches, make(Match, len(runs)))
			}
			matches[number][i] = run.Intervals[id]
		}
	}
	return matches
}

func (m Match) largestChange() (largest float64) {
	execution := func(iv *Interval) float64 {
		if iv == nil {
			return 0
		}
		return iv.Times.Execution
	}
	for _, iv := range m[1:] {
		largest = max(largest, math.Abs(execution(iv)-execution(m[0])))
	}
	return largest
}

// Any returns the interval from the first run that has it.
func (m Match) Any() *Interval { return cmp.Or(m...) }

func (m Match) against(i int, figure func(first, other *Interval) float64) float64 {
	if m[0] == nil || m[i] == nil {
		return math.NaN()
	}
	return figure(m[0], m[i])
}

// TimeChange returns the seconds by which the execution time grew.
func (m Match) TimeChange(i int) float64 {
	return m.against(i, func(first, other *Interval) float64 { return other.Times.Execution - first.Times.Execution })
}

// EfficiencyChange returns the amount by which the efficiency grew.
func (m Match) EfficiencyChange(i int) float64 {
	return m.against(i, func(first, other *Interval) float64 { return other.Efficiency() - first.Efficiency() })
}

// Speedup returns the first run's execution time over that of run i.
func (m Match) Speedup(i int) float64 {
	return m.against(i, func(first, other *Interval) float64 { return first.Times.Execution / other.Times.Execution })
}

// ScalingEfficiency returns Speedup over the factor by which the processes grew. It
// is 1 for perfect strong scaling.
func (m Match) ScalingEfficiency(i int) float64 {
	return m.against(i, func(first, other *Interval) float64 {
		held := func(iv *Interval) float64 { return float64(iv.Times.Execution * float64(len(iv.Members)+iv.Missing)) }
		return held(first) / held(other)
	})
}
