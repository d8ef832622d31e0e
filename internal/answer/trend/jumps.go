package trend

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// leastJump is the share from which a difference between neighbours is told, whatever the fit makes of it.
const leastJump = 0.1

// findJumps takes all the configurations of each of the history's versions, since `compare` takes its noise from those.
func (h *History) findJumps(studies [][]*repeats.Configuration) {
	changes := slices.Concat(h.Steps, h.Drifts, h.Unsure)
	for at := 1; at < len(h.Versions); at++ {
		before, after := h.Versions[at-1].Times, h.Versions[at].Times
		if h.IsSpike(at-1) || h.IsSpike(at) || max(after.High()/before.Low(), before.High()/after.Low()) < 1+leastJump {
			continue
		}
		ofStudies := repeats.NoiseOf(slices.Concat(studies[at-1], studies[at])...)
		for _, noise := range []stats.Noise{stats.NoiseOf(before, after), ofStudies} {
			jump := beside(at, noise.Steady(before).Median(), noise.Steady(after).Median())
			if math.Abs(jump.Change()) >= leastJump && (stats.Test{Noise: noise}).Of(before, after).Differs() &&
				!slices.ContainsFunc(changes, func(s Step) bool { return s.includes(jump) }) {
				h.Jumps = append(h.Jumps, Step{Finding: jump})
				break
			}
		}
	}
}

// includes reports whether a jump is a part of a change: it lies in it, goes its way, and is not far larger.
func (f Finding) includes(jump Finding) bool {
	share := math.Log1p(jump.Change()) / math.Log1p(f.Change())
	return f.First <= jump.Version && jump.Version <= f.Last && 0 < share && share < 2
}

// beside describes a change from the version before.
func beside(at int, before, after float64) Finding {
	return Finding{
		Version: at, Base: at - 1, First: at, Last: at, Earliest: at, Latest: at,
		Old: Stretch{at - 1, at}, New: Stretch{at, at + 1}, Before: before, After: after,
	}
}
