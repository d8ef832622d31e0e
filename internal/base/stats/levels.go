package stats

import (
	"math"
	"slices"
)

// Level is a figure in a series.
type Level struct {
	Low, High float64 // equal, unless it may be anywhere between them
	Deviation float64 // of its noise
	Weight    float64 // 1 for a figure that may be a fluke, and up to 2 for one that is not
}

// Steps returns the positions at which a series moves to another level, and stays there.
//
// It finds the levels that fit best, at a price for each step. A figure pays the square
// of its distance from its level, but no more than for three deviations, so an outlier or
// a short spike is cheaper than the two steps around it. The levels come from a grid,
// which makes this Viterbi's algorithm, and its time proportional to the series.
func Steps(series []Level) (steps []int) {
	const outlier = 9
	if len(series) < 2 {
		return nil
	}
	levels, price := gridOf(series), 3*math.Log(float64(len(series)))+5
	costs, starts := make([]float64, len(levels)), make([]int, len(levels)) // of the best fit that ends on each level
	lastStart := make([]int, len(series))                                   // of the best fit up to each position
	best := 0.0
	for i, figure := range series {
		for k, level := range levels {
			if costs[k] > best+price {
				costs[k], starts[k] = best+price, i
			}
			distance := max(figure.Low-level, level-figure.High, 0) / figure.Deviation
			costs[k] += min(float64(distance*distance), outlier*figure.Weight)
		}
		best = slices.Min(costs)
		lastStart[i] = starts[slices.Index(costs, best)]
	}
	for start := lastStart[len(series)-1]; start > 0; start = lastStart[start-1] {
		steps = append(steps, start)
	}
	slices.Reverse(steps)
	return steps
}

func gridOf(series []Level) (levels []float64) {
	const most = 1024
	var values Sample
	for _, l := range series {
		values = append(values, l.Low, l.High)
	}
	slices.Sort(values)
	spacing := max(SampleOf(series, func(l Level) float64 { return l.Deviation }).Low()/3,
		(values.High()-values.Low())/most)
	for _, v := range values {
		nearest := math.Round(v / spacing)
		levels = append(levels, (nearest-1)*spacing, nearest*spacing, (nearest+1)*spacing)
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}
