package trend

import "math"

// Steps are looked for among the runs of each version that lie together. Where the others are
// more than a third, they must not be needed to make a step, and must not be able to hide one.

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
	withAll := h.changeBy((*Version).withAllRuns, from, at, to)
	if math.Copysign(1, usual)*withAll >= min(math.Abs(usual)/2, leastStep) {
		return false
	}
	for _, v := range h.Versions[from:to] {
		v.isDisputed = v.isDisputed || v.isSplit
	}
	return true
}

// disputeAround marks the split versions next to a step, which may be on either level. It returns the
// first and the last version that may begin the new one.
func (h *History) disputeAround(at int) (earliest, latest int) {
	earliest, latest = at, at
	for earliest > 1 && h.Versions[earliest-1].isSplit {
		earliest--
	}
	for latest < len(h.Versions)-1 && h.Versions[latest].isSplit {
		latest++
	}
	for _, v := range h.Versions[earliest:latest] {
		v.isDisputed = true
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
