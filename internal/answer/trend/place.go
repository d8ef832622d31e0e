package trend

import (
	"math"

	"github.com/dvmstat/dvmstat/internal/base/stats"
)

// A version that is far from both levels of a step fits either equally badly, so stats.Steps cannot place it.

// placeSteps moves the versions at which levels begin, so that each version beside a step is on the nearer level.
func (h *History) placeSteps(bounds []int) {
	for i := 1; i < len(bounds)-1; i++ {
		from, to := around(bounds[i-1], bounds[i], bounds[i+1])
		before, after := h.level(from, bounds[i]), h.level(bounds[i], to)
		for bounds[i]+1 < to && h.Versions[bounds[i]].leaves(after, before) {
			bounds[i]++
		}
		for bounds[i]-1 > from && h.Versions[bounds[i]-1].leaves(before, after) {
			bounds[i]--
		}
	}
}

// leaves reports whether a version is far from its own level, and nearer to another.
func (v *Version) leaves(own, other float64) bool {
	return !v.isSplit && v.isFarFrom(own) && v.distance(other) < v.distance(own)
}

// distance returns how far a time is from the version's, as a logarithm.
func (v *Version) distance(time float64) float64 { return math.Abs(math.Log(time / v.Time)) }

// isFarFrom reports whether a time differs from the version's beyond noise.
func (v *Version) isFarFrom(time float64) bool {
	const deviations = 3
	return v.distance(time) > deviations*math.Hypot(v.scatter, leastDrift)
}

// between returns the version beside a step that lies well between its levels, or 0 if there is none.
func (h *History) between(s Step, levels []stats.Level) int {
	const leastShare, deviations = 0.2, 3
	for _, at := range []int{s.Version, s.Version - 1} {
		v := h.Versions[at]
		share := math.Log(v.Time/s.Before) / math.Log(s.After/s.Before)
		isInside := min(share, 1-share) > leastShare && at < len(h.Versions)-1
		if isInside && !v.isSplit && min(v.distance(s.Before), v.distance(s.After)) > deviations*levels[at].Deviation {
			return at
		}
	}
	return 0
}

// IsGradual reports whether the step's own version makes less than a third of its change.
func (s Step) IsGradual() bool {
	return math.Log1p(s.Comparison.Sides[1].Change.Share)/math.Log1p(s.Change()) < 1.0/3
}
