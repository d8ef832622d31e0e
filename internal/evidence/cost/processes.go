package cost

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// One curve through the total time extrapolates badly, because the total is a sum of
// parts that go different ways. So each part of each place follows its own law:
//
//   - Useful work, and what is a share of it, falls as 1/p.
//   - Imbalance is a share of the useful work, and the share follows log p.
//   - Serial work is done by all but one rank for nothing: S·(1 − 1/p).
//   - Overhead stays as it is.
//   - An operation's cost follows a + b·log p, or a power of p where it falls.
//
// Only the last few counts are used, since caches and the network change the picture
// on the way, and the level is that of the very last ones.

// Point is a run on some processes, with the costs of each place.
type Point struct {
	Processes float64
	Time      float64
	Places    []account.Costs
}

// Total returns the costs of all places.
func (p Point) Total() (sum account.Costs) {
	for _, place := range p.Places {
		sum.Add(place)
	}
	return sum
}

// Extrapolate returns the places of a run on that many processes.
func Extrapolate(points []Point, processes float64) Point {
	const trendCounts, levelCounts = 4, 2
	// One process has no losses to learn from.
	for len(points) > trendCounts || len(points) > 1 && points[0].Processes == 1 {
		points = points[1:]
	}
	recent := points[max(len(points)-levelCounts, 0):]
	ahead := Point{Processes: processes, Places: make([]account.Costs, len(points[0].Places))}
	for i := range ahead.Places {
		place := &ahead.Places[i]
		work := func(p Point) float64 { return p.Places[i][account.Useful] }
		for _, cause := range slices.Backward(allParts[:]) { // useful work first
			part := func(p Point) float64 { return p.Places[i][cause] }
			switch _, isOperation := cause.Operation(); {
			case isOperation:
				place[cause] = trend(points, processes, part)
			case cause == account.Imbalance && work(points[len(points)-1]) > part(points[len(points)-1])/10:
				place[cause] = place[account.Useful] * trend(points, processes, func(p Point) float64 {
					return part(p) / max(work(p), part(p)/10, math.SmallestNonzeroFloat64)
				})
			case cause == account.Serial:
				place[cause] = mean(recent, func(p Point) float64 { return part(p) / max(1-1/p.Processes, 0.5) }) *
					(1 - 1/processes)
			case cause == account.Overhead, cause == account.Imbalance, cause == account.GPUCopies,
				cause == account.GPUOther:
				place[cause] = mean(recent[len(recent)-1:], part)
			default:
				place[cause] = mean(recent, func(p Point) float64 { return part(p) * p.Processes }) / processes
			}
		}
		ahead.Time += place.Sum()
	}
	return ahead
}

var allParts = func() (all [account.Useful + 1]account.Cause) {
	for i := range all {
		all[i] = account.Cause(i)
	}
	return all
}()

func mean(points []Point, figure func(Point) float64) (sum float64) {
	for _, p := range points {
		sum += figure(p)
	}
	return sum / float64(len(points))
}

// trend continues a figure from its last value, with the slope of a least-squares
// line against log p.
func trend(points []Point, processes float64, figure func(Point) float64) float64 {
	last := points[len(points)-1]
	level := figure(last)
	if len(points) < 2 || !(level > 0) {
		return max(level, 0)
	}
	x := func(p Point) float64 { return math.Log(p.Processes) }
	middle := mean(points, x)
	slope := mean(points, func(p Point) float64 { return (x(p) - middle) * figure(p) }) /
		mean(points, func(p Point) float64 { return (x(p) - middle) * (x(p) - middle) })
	if slope >= 0 {
		return max(level+float64(slope*math.Log(processes/last.Processes)), 0)
	}
	return level * math.Pow(processes/last.Processes, max(slope/mean(points, figure), -1))
}
