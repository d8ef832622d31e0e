package account

import (
	"iter"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Profile is a time for each rank. It is NaN for one that has no part in the place.
type Profile []float64

func (b *builder) profile(t *tally, figure func(*analysis.Interval, []analysis.Split) []float64) Profile {
	sums := slices.Repeat(Profile{math.NaN()}, len(b.Ranks))
	for _, iv := range t.intervals {
		b.room = b.partsOf(iv, b.room)
		for i, seconds := range figure(iv, b.room) {
			rank := iv.Members[i].Process.Rank
			if math.IsNaN(sums[rank]) {
				sums[rank] = 0
			}
			sums[rank] += seconds
		}
	}
	return sums
}

func (b *builder) profileOf(t *tally, part func(*analysis.Split) float64) Profile {
	return b.profile(t, func(_ *analysis.Interval, parts []analysis.Split) []float64 {
		all := make([]float64, len(parts))
		for i := range parts {
			all[i] = part(&parts[i])
		}
		return all
	})
}

// waits returns each rank's time in the messages of an operation.
func (b *builder) waits(t *tally, op statfile.Operation) Profile {
	if t.waits[op] == nil {
		t.waits[op] = b.profileOf(t, func(s *analysis.Split) float64 { return s.Messages[op] })
	}
	return t.waits[op]
}

// all ranges over the ranks that have a time.
func (f Profile) all() iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for rank, seconds := range f {
			if !math.IsNaN(seconds) && !yield(rank, seconds) {
				return
			}
		}
	}
}

func (f Profile) spread() spread {
	times := slices.DeleteFunc(slices.Clone(f), math.IsNaN)
	return spreadOf(len(times), func(i int) float64 { return times[i] })
}

// Lead returns by how much the largest time passes the mean.
func (f Profile) Lead() float64 { return f.spread().lead() }

// LeadOf returns by how much the mean time of some ranks passes that of all.
func (f Profile) LeadOf(ranks []int) (lead float64) {
	for _, rank := range ranks {
		lead += f[rank] / float64(len(ranks))
	}
	return lead - f.spread().mean
}

// Leaders returns the ranks that are nearer to the largest than to the mean, and
// how many times the mean they have.
func (f Profile) Leaders() (ranks []int, factor float64) {
	s := f.spread()
	for rank, seconds := range f.all() {
		if seconds > (s.mean+s.most)/2 {
			ranks, factor = append(ranks, rank), factor+seconds
		}
	}
	return ranks, factor / float64(len(ranks)) / s.mean
}

// mirrors reports whether g is high where f is low: a correlation below -0.5.
func (f Profile) mirrors(g Profile) bool {
	var product, ownSquares, otherSquares float64
	ownMean, otherMean := f.spread().mean, g.spread().mean
	for rank, seconds := range f.all() {
		own, other := seconds-ownMean, -otherMean
		if !math.IsNaN(g[rank]) {
			other += g[rank]
		}
		product += float64(own * other)
		ownSquares += float64(own * own)
		otherSquares += float64(other * other)
	}
	return product < -math.Sqrt(ownSquares*otherSquares)/2
}

// Slope returns the part of the spread that is a rise from one side of the grid to
// the opposite one, and the axes along which it rises.
func (f Profile) Slope(grid []int) (share float64, axes []int) {
	s, stride := f.spread(), 1
	for axis, size := range slices.Backward(grid) {
		if size < 2 || stride >= len(f) {
			continue
		}
		side := func(coordinate int) float64 {
			var sum, count float64
			for rank, seconds := range f.all() {
				if rank/stride%size == coordinate {
					sum, count = sum+seconds, count+1
				}
			}
			return sum / count
		}
		if rise := math.Abs(side(size-1)-side(0)) / (s.most - s.least); rise > 0.15 {
			share, axes = share+rise, slices.Insert(axes, 0, axis)
		}
		stride = int(min(int64(stride)*int64(size), int64(len(f))))
	}
	return share, axes
}
