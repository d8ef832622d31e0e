package advice

import (
	"maps"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// profile is a figure of a place for each rank that has the place.
type profile map[int]float64

func (p *Place) profile(figure func(iv *analysis.Interval, splits []analysis.Split) []float64) profile {
	sums := profile{}
	for iv, splits := range allSplits(p.Intervals) {
		for i, v := range figure(iv, splits) {
			sums[iv.Members[i].Process.Rank] += v
		}
	}
	return sums
}

func (p *Place) profileOf(part func(*analysis.Split) float64) profile {
	return p.profile(func(_ *analysis.Interval, splits []analysis.Split) (all []float64) {
		for i := range splits {
			all = append(all, part(&splits[i]))
		}
		return all
	})
}

// waits returns each rank's time in the messages of an operation.
func (p *Place) waits(op statfile.Operation) profile {
	if p.waitsByOperation[op] == nil {
		p.measureWaits()
	}
	return p.waitsByOperation[op]
}

// measureWaits takes all operations at once, since going through the records is what costs.
func (p *Place) measureWaits() {
	sums := map[int]*[statfile.Operations]float64{}
	for iv, splits := range allSplits(p.Intervals) {
		for i, m := range iv.Members {
			sum := sums[m.Process.Rank]
			if sum == nil {
				sum = new([statfile.Operations]float64)
				sums[m.Process.Rank] = sum
			}
			for op, seconds := range splits[i].Messages {
				sum[op] += seconds
			}
		}
	}
	for op := range p.waitsByOperation {
		p.waitsByOperation[op] = make(profile, len(sums))
		for rank, sum := range sums {
			p.waitsByOperation[op][rank] = sum[op]
		}
	}
}

func (f profile) ranks() []int { return slices.Sorted(maps.Keys(f)) }

func (f profile) spread() spread {
	ranks := f.ranks()
	return spreadOf(len(ranks), func(i int) float64 { return f[ranks[i]] })
}

// leaders returns the ranks that are nearer to the largest than to the mean, and
// how many times the mean they have.
func (f profile) leaders() (ranks []int, factor float64) {
	s := f.spread()
	for _, rank := range f.ranks() {
		if f[rank] > (s.mean+s.most)/2 {
			ranks, factor = append(ranks, rank), factor+f[rank]
		}
	}
	return ranks, factor / float64(len(ranks)) / s.mean
}

// mirrors reports whether g is high where f is low: a correlation below -0.5.
func (f profile) mirrors(g profile) bool {
	var product, ownSquares, otherSquares float64
	ownMean, otherMean := f.spread().mean, g.spread().mean
	for _, rank := range f.ranks() {
		own, other := f[rank]-ownMean, g[rank]-otherMean
		product += float64(own * other)
		ownSquares += float64(own * own)
		otherSquares += float64(other * other)
	}
	return product < -math.Sqrt(ownSquares*otherSquares)/2
}

// slope returns the part of the spread that is a rise from one side of the grid to
// the opposite one, and the dimensions along which it rises.
func (f profile) slope(grid []int) (share float64, dimensions []int) {
	s, ranks, stride := f.spread(), f.ranks(), 1
	for d, size := range slices.Backward(grid) {
		if size < 2 {
			continue
		}
		side := func(coordinate int) float64 {
			var sum, count float64
			for _, rank := range ranks {
				if rank/stride%size == coordinate {
					sum, count = sum+f[rank], count+1
				}
			}
			return sum / count
		}
		if rise := math.Abs(side(size-1)-side(0)) / (s.most - s.least); rise > 0.15 {
			share, dimensions = share+rise, slices.Insert(dimensions, 0, d)
		}
		stride *= size
		if stride > ranks[len(ranks)-1] {
			break
		}
	}
	return share, dimensions
}
