package trend

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// A version may be a study. Each of its setups has a history, since a change may show on one grid alone.

// Of takes each version's label and runs, which must have no Flaw. Of the setups that all versions have, it
// returns the history of the one that slows down the most, or else changes the most. If there is none, it takes from
// each version the setup that most of them have.
func Of(inputs []compare.Input) *History {
	versions := configurationsOf(inputs)
	var keys []string
	bySetup := map[string][]*repeats.Configuration{}
	for _, c := range slices.Concat(versions...) {
		if bySetup[c.Key()] == nil {
			keys = append(keys, c.Key())
		}
		bySetup[c.Key()] = append(bySetup[c.Key()], c)
	}
	var usual []*repeats.Configuration
	isUsual := map[*repeats.Configuration]bool{}
	for _, own := range versions {
		c := slices.MaxFunc(own, func(a, b *repeats.Configuration) int {
			return cmp.Or(len(bySetup[a.Key()])-len(bySetup[b.Key()]), a.Cores()-b.Cores())
		})
		usual, isUsual[c] = append(usual, c), true
	}
	all := []*History{follow(usual)}
	var lone []*repeats.Configuration
	for _, key := range keys {
		switch own := bySetup[key]; {
		case !slices.ContainsFunc(own, func(c *repeats.Configuration) bool { return !isUsual[c] }):
		case len(own) == 1:
			lone = append(lone, own[0])
		default:
			all = append(all, follow(own))
		}
	}
	slices.SortStableFunc(all, func(a, b *History) int {
		return cmp.Or(cmp.Compare(b.largestChange(1), a.largestChange(1)),
			cmp.Compare(b.largestChange(-1), a.largestChange(-1)), cmp.Compare(b.largestSign(), a.largestSign()))
	})
	lead := slices.IndexFunc(all, func(h *History) bool { return len(h.Versions) == len(inputs) })
	h := all[lead]
	h.Others, h.Lone = slices.Delete(all, lead, lead+1), lone
	return h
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
	if h.IsSteady() && h.Latest == nil {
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

// IsSteady reports whether nothing is or may be a lasting change, apart from the Latest.
func (h *History) IsSteady() bool {
	return h.Steps == nil && h.Drifts == nil && h.Disputed == nil && h.Parting == 0 &&
		!slices.ContainsFunc(h.Departures, h.MayLast)
}
