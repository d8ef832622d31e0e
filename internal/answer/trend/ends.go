package trend

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// A step needs a level that holds. These are the changes that have none, and must still not pass for noise.

// findLatest sets Latest if the last version is far from the one before, and from the level that begins at another.
// Two single runs say little of the noise, so that of the whole history counts too.
func (h *History) findLatest(levels []stats.Level, from int) {
	const deviations = 3
	last := len(h.Versions) - 1
	v, c := h.Versions[last], h.compareAt(last)
	// After a spike, the last version only returns to the usual.
	for h.isSpread(from) {
		from++
	}
	usual := h.level(min(from, last-1), last)
	isFarFrom := func(time float64) bool {
		return math.Abs(math.Log(v.Time/time)) > deviations*math.Hypot(levels[last].Deviation, levels[last-1].Deviation)
	}
	before := h.Versions[last-1]
	standsOut := !v.isSplit && !before.isSplit && isFarFrom(usual) && isFarFrom(before.Time)
	if (standsOut || c.Sides[1].Change.Differs()) && math.Abs(v.Time/usual-1) > account.Floor {
		h.Latest = c
	}
}

// findParting returns the version from which on all are slower than all before, or all faster, and beyond noise.
// Of several it prefers a clear change with a wide gap. It returns 0 if there is none with two versions on each side,
// or if the history ends as it began.
func (h *History) findParting(levels []stats.Level) (parting int) {
	const deviations = 2
	deviation := stats.SampleOf(levels, func(l stats.Level) float64 { return l.Deviation }).Median()
	var times []float64
	for _, v := range h.Versions {
		times = append(times, v.Time)
	}
	sorted := slices.Sorted(slices.Values(times))
	count, low, high := len(times), times[0], times[0]
	if math.Abs(math.Log(times[count-1]/times[0])) < deviations*deviation {
		return 0
	}
	best := 0.0
	for at := 2; at <= count-2; at++ {
		low, high = min(low, times[at-1]), max(high, times[at-1])
		if high >= sorted[at] && low <= sorted[count-1-at] { // those before are neither the fastest nor the slowest
			continue
		}
		// The halves of each side that lie farther off are left out, so that one odd version cannot decide.
		slow, fast := sorted[at:], sorted[:at]
		if high >= sorted[at] {
			slow, fast = sorted[count-at:], sorted[:count-at]
		}
		change := math.Log(slow[(len(slow)-1)/2] / fast[len(fast)/2])
		clearness := change / deviation / math.Sqrt(1/float64(at)+1/float64(count-at))
		score := clearness * math.Log(slow[0]/fast[len(fast)-1])
		if clearness > deviations && change >= leastStep && score > best {
			parting, best = at, score
		}
	}
	return parting
}

// AroundParting returns the versions between which the time moves, without those at the ends that repeat them.
func (h *History) AroundParting() (first, last *Version) {
	from, to := h.withoutLevelEnds(0, len(h.Versions))
	return h.Versions[min(from, h.Parting-1)], h.Versions[max(to-1, h.Parting)]
}
