package trend

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// Departure is some versions in a row that are far from their level, and too few for a step.
type Departure struct {
	First, Last int
	Time, Level float64
}

// findDepartures takes the versions at which levels begin, with the end.
func (h *History) findDepartures(levels []stats.Level, bounds []int) {
	for _, s := range h.Changes() {
		bounds = append(bounds, s.First, s.Last)
	}
	slices.Sort(bounds)
	for i, to := range bounds[1:] {
		h.findDeparturesWithin(levels, bounds[i], to)
	}
}

// findDeparturesWithin looks between two steps. One version alone counts only as the first of the history: elsewhere
// it is a spike, or the Latest.
func (h *History) findDeparturesWithin(levels []stats.Level, from, to int) {
	const deviations, fewestVersions = 3, 3
	if to-from < fewestVersions {
		return
	}
	level := stats.SampleOf(h.Versions[from:to], (*Version).usual)[(to-from-1)/2] // a time that a version had
	sideOf := func(at int) float64 {
		v := h.Versions[at]
		change := math.Log(v.usual() / level)
		reach := max(deviations*math.Sqrt2*levels[at].Deviation, account.Floor)
		if math.Abs(change) <= reach || v.isSplit || h.isSpread(at) || h.isDrifting(at) || h.isDrifting(at+1) {
			return 0
		}
		return math.Copysign(1, change)
	}
	for first := from; first < to; {
		end := first + 1
		for end < to && sideOf(end) == sideOf(first) {
			end++
		}
		if sideOf(first) != 0 && (first == 0 || end-first > 1) {
			d := Departure{First: first, Last: end - 1, Time: h.level(first, end), Level: level}
			h.Departures = append(h.Departures, d)
		}
		first = end
	}
}

// MayLast reports whether a departure is at an end of the history, so that nothing shows it to be passing.
func (h *History) MayLast(d Departure) bool { return d.First == 0 || d.Last == len(h.Versions)-1 }
