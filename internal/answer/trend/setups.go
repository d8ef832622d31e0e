package trend

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// A version may be a study. Each of its setups has a history, since a change may show on one grid alone.

// Of takes each version's label and runs, which must have no Flaw. It returns the history of the setup that slows
// down the most, or else changes the most, or else is in the most versions.
func Of(inputs []compare.Input) *History {
	versions := configurationsOf(inputs)
	followed, lone := seriesOf(versions)
	times := make([][]stats.Sample, len(followed))
	for i, own := range followed {
		for _, c := range own {
			times[i] = append(times[i], c.Times)
		}
	}
	var all []*History
	for i, j := range Judge(times) {
		h, rest := follow(followed[i], j), followed[i]
		var studies [][]*repeats.Configuration
		for _, own := range versions {
			if len(rest) > 0 && slices.Contains(own, rest[0]) {
				rest, studies = rest[1:], append(studies, own)
			} else {
				h.Missing = append(h.Missing, own[0].Label)
			}
		}
		h.findJumps(studies)
		all = append(all, h)
	}
	slices.SortStableFunc(all, func(a, b *History) int {
		return cmp.Or(cmp.Compare(b.largestChange(1), a.largestChange(1)),
			cmp.Compare(b.largestChange(-1), a.largestChange(-1)), len(a.Missing)-len(b.Missing),
			cmp.Compare(b.largestSign(), a.largestSign()), b.Versions[0].Cores()-a.Versions[0].Cores())
	})
	all[0].Others, all[0].Lone = all[1:], lone
	return all[0]
}

// seriesOf returns the configurations of each setup that two versions have, and the others. It mixes setups only
// where like cannot be set against like: no setup is in two versions, or each takes over from the one before for good.
func seriesOf(versions [][]*repeats.Configuration) (series [][]*repeats.Configuration, lone []*repeats.Configuration) {
	all := slices.Concat(versions...)
	var keys []string
	bySetup := map[string][]*repeats.Configuration{}
	isRelay := len(all) == len(versions)
	for i, c := range all {
		key := c.Key()
		if bySetup[key] == nil {
			keys = append(keys, key)
		} else if all[i-1].Key() != key {
			isRelay = false
		}
		bySetup[key] = append(bySetup[key], c)
	}
	for _, key := range keys {
		if own := bySetup[key]; len(own) > 1 {
			series = append(series, own)
		} else {
			lone = append(lone, own[0])
		}
	}
	if series != nil && !isRelay {
		return series, lone
	}
	var largest []*repeats.Configuration
	for _, own := range versions {
		largest = append(largest,
			slices.MaxFunc(own, func(a, b *repeats.Configuration) int { return a.Cores() - b.Cores() }))
	}
	return [][]*repeats.Configuration{largest},
		slices.DeleteFunc(lone, func(c *repeats.Configuration) bool { return slices.Contains(largest, c) })
}

// configurationsOf returns those of each version, with its label.
func configurationsOf(inputs []compare.Input) (versions [][]*repeats.Configuration) {
	var paths []string
	for _, in := range inputs {
		paths = append(paths, in.Path)
	}
	for i, label := range text.Differing(paths) {
		own := repeats.NewProgram(inputs[i].Runs).Configurations
		for _, c := range own {
			c.Label = label
		}
		versions = append(versions, own)
	}
	return versions
}

// largestChange returns the size of the largest step or drift in a direction, as a logarithm.
func (h *History) largestChange(direction float64) (size float64) {
	for _, s := range h.Changes() {
		size = max(size, direction*math.Log1p(s.Change()))
	}
	return size
}

// largestSign returns the factor between the slowest and the fastest version, or 0 if nothing may be a change.
func (h *History) largestSign() float64 {
	if h.IsSteady() {
		return 0
	}
	fastest, slowest := h.Extremes()
	return slowest.Time / fastest.Time
}

// Extremes returns the versions with the least and the most time.
func (h *History) Extremes() (fastest, slowest *Version) {
	byTime := func(a, b *Version) int { return cmp.Compare(a.Time, b.Time) }
	return slices.MinFunc(h.Versions, byTime), slices.MaxFunc(h.Versions, byTime)
}

// IsSteady reports whether nothing is or may be a change, even a passing one.
func (h *History) IsSteady() bool {
	return len(h.Steps)+len(h.Drifts)+len(h.Unsure)+len(h.Spikes)+len(h.Jumps)+len(h.Disputed) == 0
}
