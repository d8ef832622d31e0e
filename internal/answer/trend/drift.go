package trend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dvmstat/dvmstat/internal/base/stats"
)

// Drift is a change that is spread over many versions. It goes from the time of its Version to that of its Last.
type Drift struct {
	Step
	Jump int // the version that alone makes a third of it or more; 0 if none does

	from, to int // the bounds of the levels that it stands for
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
	if byLine/(count-2) > byLevels/max(count-2*float64(len(bounds)-1), 1) ||
		math.Abs(math.Expm1(slope*(count-1))) < leastStep {
		return false
	}
	d, isOne := h.driftOver(from, to)
	if !isOne || d.Change()*slope < 0 {
		return false
	}
	h.addDrift(d)
	return true
}

// driftOver describes the drift between two bounds, and reports whether enough of one is left without its level ends.
func (h *History) driftOver(from, to int) (d Drift, isOne bool) {
	const fewestVersions = 4
	d.from, d.to = from, to
	from, to = h.withoutLevelEnds(from, to)
	if to-from < fewestVersions {
		return d, false
	}
	d.Version, d.First, d.Last, d.Earliest, d.Latest = from, from+1, to-1, from+1, to-1
	d.Before, d.After, d.Jump = h.Versions[from].Time, h.Versions[to-1].Time, h.jump(from, to)
	if ends := min((to-from)/4, window); len(h.Loops) > 1 {
		h.blame(&d.Step, to-1, h.costs(from, from+ends), h.costs(to-ends, to))
	}
	return d, math.Abs(d.Change()) >= leastStep && !h.dispute(from, (from+to)/2, to)
}

// addDrift lets no version count in two. Drifts that share a level are one, or else they part where the time turns.
func (h *History) addDrift(d Drift) {
	last := len(h.Drifts) - 1
	if last < 0 || h.Drifts[last].to <= d.from {
		h.Drifts = append(h.Drifts, d)
		return
	}
	before := h.Drifts[last]
	parts := [][2]int{{before.from, d.to}}
	if before.Change()*d.Change() < 0 {
		logs := h.logTimes(d.from, before.to)
		turn := d.from + furthest(logs, before.Change())
		parts = [][2]int{{before.from, turn + 1}, {turn, d.to}}
	} else if before.Last < d.Version { // the time rests between them
		parts = [][2]int{{before.from, before.Last + 1}, {before.Last, d.to}}
	}
	h.Drifts = h.Drifts[:last]
	for _, part := range parts {
		if d, isOne := h.driftOver(part[0], part[1]); isOne {
			h.Drifts = append(h.Drifts, d)
		}
	}
}

// extendDrift adds a span to a drift that it touches, if its largest part is like the changes of that drift. It
// reports whether it did.
func (h *History) extendDrift(s span, largest int) bool {
	const alike = 2
	for i, d := range h.Drifts {
		each := s.direction * math.Log1p(d.Change()) / float64(d.Last-d.Version)
		if d.Version != s.last && d.Last != s.first-1 ||
			h.Versions[largest].distance(h.Versions[largest-1].Time) > alike*each {
			continue
		}
		if longer, isOne := h.driftOver(min(d.Version, s.first-1), max(d.Last, s.last)+1); isOne {
			h.Drifts[i] = longer
			return true
		}
	}
	return false
}

// furthest returns the position of the largest value or, for a negative direction, of the least.
func furthest(values []float64, direction float64) int {
	if direction < 0 {
		return slices.Index(values, slices.Min(values))
	}
	return slices.Index(values, slices.Max(values))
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

// withoutSpikes gives each value the median of it and its neighbours.
func withoutSpikes(values []float64) []float64 {
	lasting := slices.Clone(values)
	for i := 1; i < len(values)-1; i++ {
		lasting[i] = stats.Median(values[i-1 : i+2])
	}
	return lasting
}

// jump returns the version of a stretch that makes a third of its change or more, and stands out from the other
// changes. It returns 0 if there is none.
func (h *History) jump(from, to int) int {
	logs := h.logTimes(from, to)
	total, changes := logs[len(logs)-1]-logs[0], changesOf(withoutSpikes(logs))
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
