package trend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dvmstat/dvmstat/internal/base/stats"
)

// Drift is a change that is spread over many versions. Its Version is the first of them.
type Drift struct {
	Step
	Last int
	Jump int // the version that alone makes a third of it or more; 0 if none does
}

// findDrifts takes the versions at which levels begin, with the end. Levels that rise one after another, or
// fall, are a drift if a straight line fits their versions at least as well as those levels do.
func (h *History) findDrifts(bounds []int) {
	rises := func(i int) bool { return h.level(bounds[i], bounds[i+1]) > h.level(bounds[i-1], bounds[i]) }
	for first := 1; first < len(bounds)-1; {
		end := first + 1
		for end < len(bounds)-1 && rises(end) == rises(first) {
			end++
		}
		first = h.findDriftsWithin(bounds, first, end)
	}
}

// findDriftsWithin tries the longest stretch of steps from the first, and then shorter ones. It returns
// the next step to begin at.
func (h *History) findDriftsWithin(bounds []int, first, end int) int {
	const mostSteps = 64 // that are tried one by one
	for last := end; last > first && (last == end || end-first <= mostSteps); last-- {
		levels := bounds[first-1 : last+1]
		if h.takeDrift(levels) || h.takeDriftBeforeLast(levels) {
			return last
		}
	}
	return first + 1
}

// takeDrift reports whether the levels between some bounds are one.
func (h *History) takeDrift(bounds []int) bool {
	const enoughVersions = 8 // for the fit alone to tell a line from a step
	from, to := bounds[0], bounds[len(bounds)-1]
	if to-from < enoughVersions && !h.movesSteadily(from, to) {
		return false
	}
	var positions, logs []float64
	var byLevels, byLine float64
	for i, start := range bounds[:len(bounds)-1] {
		level := h.level(start, bounds[i+1])
		for at := start; at < bounds[i+1]; at++ {
			positions, logs = append(positions, float64(at)), append(logs, math.Log(h.Versions[at].usual()))
			byLevels += math.Abs(math.Log(h.Versions[at].usual() / level))
		}
	}
	intercept, slope := stat.LinearRegression(positions, logs, nil, false)
	for i, at := range positions {
		byLine += math.Abs(logs[i] - intercept - slope*at)
	}
	// Each level can fit the noise of its own versions, which the line cannot.
	count := float64(to - from)
	d := Drift{Last: to - 1, Jump: h.jump(from, to), Step: Step{
		Version: from,
		Before:  h.Versions[from].near(math.Exp(intercept + slope*float64(from))),
		After:   h.Versions[to-1].near(math.Exp(intercept + slope*float64(to-1))),
	}}
	if byLine/(count-2) > byLevels/max(count-2*float64(len(bounds)-1), 1) || math.Abs(d.Change()) < leastStep {
		return false
	}
	if h.dispute(from, (from+to)/2, to) {
		return false
	}
	if window := min((to-from)/4, 9); len(h.Loops) > 1 {
		h.blame(&d.Step, to-1, h.costs(from, from+window), h.costs(to-window, to))
	}
	h.Drifts = append(h.Drifts, d)
	return true
}

// movesSteadily reports whether some versions all change the time in one direction, and none makes half of the change.
func (h *History) movesSteadily(from, to int) bool {
	logs := h.logTimes(from, to)
	total := logs[len(logs)-1] - logs[0]
	return len(logs) > 1 && !slices.ContainsFunc(changesOf(logs), func(change float64) bool {
		share := change / total
		return !(0 < share && share < 0.5)
	})
}

// takeDriftBeforeLast is takeDrift without the last version of the history, if that breaks away from the others.
func (h *History) takeDriftBeforeLast(bounds []int) bool {
	end, last := len(bounds)-1, len(h.Versions)-1
	if bounds[end] <= last || bounds[end-1] == last {
		return false
	}
	changes := stats.SampleOf(changesOf(h.logTimes(bounds[0], last)), math.Abs)
	if h.Versions[last].distance(h.Versions[last-1].Time) < timesUsual*changes.Median() {
		return false
	}
	return h.takeDrift(slices.Concat(bounds[:end], []int{last}))
}

// meetDrifts makes a step begin where a drift before it ends, and end where one after it begins, since a drift has
// no level. It reports whether a step is left.
func (h *History) meetDrifts(s *Step) bool {
	direction, met := math.Copysign(1, s.Change()), false
	for _, d := range h.Drifts {
		if d.Last == s.Version-1 {
			s.Before, met = d.After, true
		}
		if d.Version == s.Version {
			s.After, met = d.Before, true
		}
	}
	if met && s.Part != nil {
		s.Part, s.In, s.Seconds = nil, nil, 0
		h.blame(s, s.Version, h.costs(s.Version-1, s.Version), h.costs(s.Version, s.Version+1))
	}
	return !met || direction*s.Change() >= leastStep
}

// near returns a fitted time if the version's own is within noise of it, and otherwise its own.
func (v *Version) near(fitted float64) float64 {
	if v.isFarFrom(fitted) {
		return v.Time
	}
	return fitted
}

// timesUsual is the factor by which a change stands out from the others of a drift.
const timesUsual = 4

func (h *History) logTimes(from, to int) (logs []float64) {
	for _, v := range h.Versions[from:to] {
		logs = append(logs, math.Log(v.Time))
	}
	return logs
}

// changesOf returns the difference of each value from the one before.
func changesOf(values []float64) (changes []float64) {
	for i, value := range values[1:] {
		changes = append(changes, value-values[i])
	}
	return changes
}

// jump returns the version of a stretch that makes a third of its change or more, and stands out from the other
// changes. It returns 0 if there is none.
func (h *History) jump(from, to int) int {
	logs := h.logTimes(from, to)
	lasting := slices.Clone(logs) // without the spikes
	for i := 1; i < len(logs)-1; i++ {
		lasting[i] = stats.Median(slices.Clone(logs[i-1 : i+2]))
	}
	total, changes := logs[len(logs)-1]-logs[0], changesOf(lasting)
	for i := range changes {
		changes[i] *= math.Copysign(1, total) // positive in the direction of the whole
	}
	largest := slices.Max(changes)
	if largest < math.Abs(total)/3 || largest < timesUsual*stats.SampleOf(changesOf(logs), math.Abs).Median() {
		return 0
	}
	return from + 1 + slices.Index(changes, largest)
}

func (h *History) isDrifting(version int) bool {
	return slices.ContainsFunc(h.Drifts, func(d Drift) bool { return d.Version < version && version <= d.Last })
}
