package trend

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
)

// A change is found between two levels, but several versions in a row may make it. Its span is those, and no others.

// leastPart returns the change, as a logarithm, from which a version has a part in a larger one. The versions of a
// slope must not pass for noise, so it takes the less of two estimates that a slope hardly moves.
func (h *History) leastPart() float64 {
	// Of normal values, a third of the differences are below this many deviations, and their mean distance from the
	// median of each with its neighbours is a little over that many.
	const deviations, thirdDifference, meanSpike = 3, 0.609, 0.45
	logs := h.logTimes(0, len(h.Versions))
	if len(logs) < 3 {
		return leastDrift
	}
	spikes := 0.0
	for i, lasting := range withoutSpikes(logs) {
		spikes += math.Abs(logs[i]-lasting) / float64(len(logs)-2)
	}
	changes := stats.SampleOf(changesOf(logs), math.Abs)
	return max(deviations*min(changes[(len(changes)-1)/3]/thirdDifference, spikes/meanSpike), leastDrift)
}

// span is the versions that make a step, and the bounds of the levels before and after them.
type span struct {
	from, first, last, to int
	direction             float64
}

// spansAt takes the versions at which levels begin, with the end. It returns the span of each step outside the
// drifts. Steps in one direction are one, if what lies between them is a slope and no level.
func (h *History) spansAt(bounds []int) (spans []span) {
	for i := 1; i < len(bounds)-1; i++ {
		if h.isDrifting(bounds[i]) {
			continue
		}
		s := span{from: bounds[i-1], first: bounds[i], last: bounds[i], to: bounds[i+1]}
		from, to := around(s.from, s.first, s.to)
		s.direction = math.Copysign(1, h.changeBy((*Version).usual, from, s.first, to))
		if len(spans) == 0 || spans[len(spans)-1].to != s.first {
			spans = append(spans, h.widened(s))
			continue
		}
		before := &spans[len(spans)-1]
		s.from = before.last
		s = h.widened(s)
		before.to = s.first
		if s.direction == before.direction && s.first == before.last+1 && bounds[i]-bounds[i-1] > 1 {
			before.last, before.to = s.last, s.to
		} else {
			spans = append(spans, s)
		}
	}
	return spans
}

// widened adds the versions before a step that have left the old level, and those up to where the new one is reached.
func (h *History) widened(s span) span {
	const leastShare = 0.1 // of what the step's own version does
	least := max(h.least, leastShare*h.Versions[s.first].distance(h.Versions[s.first-1].Time))
	for !h.isDrifting(s.first-1) && isOnTheWay(h.before(s), -s.direction, least) {
		s.first--
	}
	for !h.isDrifting(s.last+1) && isOnTheWay(h.after(s), s.direction, least) {
		s.last++
	}
	isIdle := func(at int) bool { return h.Versions[at].distance(h.Versions[at-1].Time) < leastDrift }
	for s.first < s.last && isIdle(s.first) {
		s.first++
	}
	for s.first < s.last && isIdle(s.last) {
		s.last--
	}
	return s
}

// before returns the versions that give the level before a span, the nearest first.
func (h *History) before(s span) []*Version {
	versions := slices.Clone(h.Versions[max(s.from, s.first-window):s.first])
	slices.Reverse(versions)
	return versions
}

// after is like before.
func (h *History) after(s span) []*Version { return h.Versions[s.last:min(s.to, s.last+window)] }

// isOnTheWay reports whether the time moves on in a direction after the first of some versions: in most of the
// others, or in the next if the first is on no level with them.
func isOnTheWay(versions []*Version, direction, least float64) bool {
	if len(versions) < 2 || versions[0].isSplit {
		return false
	}
	leadOf := func(v *Version) float64 { return direction * math.Log(v.usual()/versions[0].Time) }
	leads := stats.SampleOf(versions[1:], leadOf)
	// A slope goes on, or turns at a peak. After a spike, the time stays where it was.
	goesOn := len(versions) > 2 && leadOf(versions[2]) > leadOf(versions[1])+least
	turns := leads[len(leads)/2] < -least || len(versions) > 3 && leadOf(versions[3]) < -least
	return leads[(len(leads)-1)/2] > least || leadOf(versions[1]) > least && (goesOn || turns)
}

// withLevels narrows the bounds of a span to the versions that give its two levels. Where those on one side
// have no level, the nearest stands alone, since their median would be a time from elsewhere.
func (h *History) withLevels(s span) span {
	before, after := h.before(s), h.after(s)
	s.from, s.to = s.first-len(before), s.last+len(after)
	if h.isDrifting(s.first-1) || !h.areLevel(before, s.first == s.last) {
		s.from = s.first - 1
	}
	if h.isDrifting(s.last+1) || !h.areLevel(after, s.first == s.last) {
		s.to = s.last + 1
	}
	return s
}

// areLevel reports whether the first of some versions is near their median. If it may be a spike, the
// next two can stand for it.
func (h *History) areLevel(versions []*Version, maySpike bool) bool {
	level := stats.SampleOf(versions, (*Version).usual).Median()
	isNear := func(v *Version) bool { return v.isSplit || v.distance(level) <= h.least }
	return isNear(versions[0]) || maySpike && len(versions) > 2 && isNear(versions[1]) && isNear(versions[2])
}

// largestIn returns the version of a span that changes the time the most.
func (h *History) largestIn(s span) int {
	return s.first + furthest(changesOf(h.logTimes(s.first-1, s.last+1)), s.direction)
}

// withoutLevelEnds narrows some versions to those over which the time moves. A first or last one that goes against
// the others is left out too.
func (h *History) withoutLevelEnds(from, to int) (int, int) {
	middle := (from + to) / 2
	direction := math.Copysign(1, h.changeBy((*Version).shown, from, middle, to))
	goesBack := func(earlier, later int) bool {
		return direction*math.Log(h.Versions[later].Time/h.Versions[earlier].Time) < -h.least
	}
	if to-from > 3 && goesBack(from, from+1) && goesBack(from, from+2) { // one neighbour alone may be a spike
		from++
	}
	if to-from > 3 && goesBack(to-2, to-1) && goesBack(to-3, to-1) {
		to--
	}
	logs := h.logTimes(from, to)
	from += h.levelAtStart(logs, direction)
	slices.Reverse(logs)
	return from, to - h.levelAtStart(logs, -direction)
}

// levelAtStart returns how many of some times repeat the first, before they move in a direction. A slow slope stays
// near its start for a while too, but no longer than it takes for each later stretch of that size.
func (h *History) levelAtStart(logs []float64, direction float64) (count int) {
	lasting := withoutSpikes(logs)
	lastWithin := func(reach float64) (last int) {
		for i, value := range lasting {
			if direction*(value-logs[0]) <= reach {
				last = i
			}
		}
		return last
	}
	near, far := lastWithin(h.least), lastWithin(3*h.least)
	if later := far - near; near > later && far < len(logs)-1 { // later is two such stretches
		count = near - later/2
	}
	// Beside a steep slope, a single change shows whether it is a part of it.
	changes := changesOf(logs)
	usual := direction * stats.Median(changes)
	for usual > h.least && count < len(changes) && math.Abs(changes[count]) < min(usual/timesUsual, leastStep) {
		count++
	}
	return count
}

// isSpread reports whether a version is within the span of a step, and on neither of its levels.
func (h *History) isSpread(version int) bool {
	return slices.ContainsFunc(h.Steps, func(s Step) bool { return s.First <= version && version < s.Last })
}
