package trend

import "math"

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

// IsGradual reports whether the step's own version makes less than a third of its change.
func (s Step) IsGradual() bool {
	return math.Log1p(s.Comparison.Sides[1].Change.Share)/math.Log1p(s.Change()) < 1.0/3
}
