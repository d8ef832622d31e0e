package trend

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
)

// Steps are looked for among the runs of each version that lie together. Where the others are
// more than a third, they must not be needed to make a step, and must not be able to hide one.

// extent returns the times between which a version's level lies. Either group of a split version may be the true one,
// so it must not break a level that its neighbours show.
func (v *Version) extent() (low, high float64) {
	if v.isSplit {
		return v.usual(), v.Times.High()
	}
	return v.usual(), v.usual()
}

// withAllRuns returns a time that the far runs of a split version move.
func (v *Version) withAllRuns() float64 {
	if v.isSplit {
		return v.Times.GeometricMean()
	}
	return v.Time
}

// dispute reports whether the far runs undo a change at a version, between the levels that begin and
// end at two others. It then marks their versions.
func (h *History) dispute(from, at, to int) bool {
	usual := h.changeBy((*Version).usual, from, at, to)
	holdsBy := func(timeOf func(*Version) float64) bool {
		return math.Copysign(1, usual)*h.changeBy(timeOf, from, at, to) >= min(math.Abs(usual)/2, leastStep)
	}
	isClear := !areHalfSplit(h.Versions[from:at]) && !areHalfSplit(h.Versions[at:to]) ||
		h.pooledChange(from, at, to).Differs()
	if isClear && holdsBy((*Version).withAllRuns) && holdsBy((*Version).shown) {
		return false
	}
	for _, v := range h.Versions[from:to] {
		v.isDisputed = v.isDisputed || v.isSplit
	}
	return true
}

// areHalfSplit reports whether so many versions are split that their level rests on those.
func areHalfSplit(versions []*Version) bool {
	whole := slices.DeleteFunc(slices.Clone(versions), func(v *Version) bool { return v.isSplit })
	return 2*len(whole) <= len(versions)
}

// pooledChange judges the runs of two levels as the sides of a comparison.
func (h *History) pooledChange(from, at, to int) stats.Change {
	pool := func(versions []*Version) (times stats.Sample) {
		for _, v := range versions {
			times = append(times, v.Times...)
		}
		slices.Sort(times)
		return times
	}
	before, after := pool(h.Versions[from:at]), pool(h.Versions[at:to])
	return stats.Test{Noise: stats.NoiseOf(before, after)}.Of(before, after)
}

// disputeAround marks the split versions next to a step that may be on either level, since they have runs nearer to
// each. It returns the first and the last version that may begin the new one.
func (h *History) disputeAround(s span) (earliest, latest int) {
	middle := math.Sqrt(h.level(s.from, s.first) * h.level(s.last, s.to))
	straddles := func(v *Version) bool { return v.isSplit && v.Times.Low() < middle && middle < v.Times.High() }
	earliest, latest = s.first, s.last
	for earliest > 1 && straddles(h.Versions[earliest-1]) {
		earliest--
	}
	for latest < len(h.Versions)-1 && straddles(h.Versions[latest]) {
		latest++
	}
	for _, v := range h.Versions[earliest:latest] {
		v.isDisputed = v.isDisputed || v.isSplit
	}
	return earliest, latest
}

func (h *History) changeBy(timeOf func(*Version) float64, from, at, to int) float64 {
	return h.levelBy(timeOf, at, to)/h.levelBy(timeOf, from, at) - 1
}

// listDisputed adds the split versions whose far runs may be a change that lasts. One between two
// versions that are not split could only be a spike.
func (h *History) listDisputed() {
	last := len(h.Versions) - 1
	for i, v := range h.Versions {
		mayLast := i == 0 || i == last || h.Versions[i-1].isSplit || h.Versions[i+1].isSplit
		if v.isDisputed || v.isSplit && mayLast {
			h.Disputed = append(h.Disputed, v)
		}
	}
}
