package verify

import (
	"math/bits"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Pair is two axes, from 0. One axis alone is a pair with itself.
type Pair [2]int

// uncut returns the pairs that no grid of some choices cuts.
func uncut(axes int, choices []dvm.Choice) (pairs []Pair) {
	cuts := func(c dvm.Choice, axis int) bool { return axis < len(c.Grid) && c.Grid[axis] > 1 }
	for b := range axes {
		for a := range b + 1 {
			if !slices.ContainsFunc(choices, func(c dvm.Choice) bool { return cuts(c, a) && cuts(c, b) }) {
				pairs = append(pairs, Pair{a, b})
			}
		}
	}
	return pairs
}

func onOneCore(axes int) dvm.Choice { return dvm.Choice{Threads: 1}.Padded(axes) }

// alongOne returns, for each axis, a grid that cuts only that: in three if it can, so that one process has two
// neighbours.
func alongOne(axes, cores int) (all []dvm.Choice) {
	for axis := range axes {
		c := onOneCore(axes)
		c.Grid[axis] = min(cores, 3)
		all = append(all, c)
	}
	return all
}

// squarest returns the grid of all cores that a user would take, since some programs fail only on many processes.
func squarest(axes, cores int) dvm.Choice {
	grid := slices.MinFunc(dvm.Grids(cores, axes), func(a, b []int) int { return slices.Max(a) - slices.Max(b) })
	return dvm.Choice{Grid: grid, Threads: 1}
}

// covering returns few grids that between them cut every pair of axes, as far as the cores allow. They cut in
// halves, since a small input has no room for more.
func covering(axes, cores int) (all []dvm.Choice) {
	most := min(bits.Len(uint(cores))-1, axes)
	for {
		var best *dvm.Choice
		left := len(uncut(axes, all))
		for set := range uint(1) << axes {
			c := onOneCore(axes)
			for axis := range axes {
				c.Grid[axis] += int(set >> axis & 1)
			}
			if now := len(uncut(axes, append(slices.Clip(all), c))); bits.OnesCount(set) == most && now < left {
				best, left = &c, now
			}
		}
		if best == nil {
			return all
		}
		all = append(all, *best)
	}
}

// choices returns what to run beside the reference, and how many of them are needed. The others only add a little.
func (v *Verification) choices(hasRegions bool) (all []dvm.Choice, needed int) {
	const most, mostThreads = 4, 4 // with the reference and its repeat, that makes six runs
	if v.Candidates != nil {
		return v.Candidates, len(v.Candidates)
	}
	if v.From != nil {
		all = append(all, v.From.Padded(v.Axes))
	}
	grids, threaded := covering(v.Axes, v.Cores), onOneCore(v.Axes)
	threaded.Threads = min(v.Cores, mostThreads)
	if hasRegions {
		grids = slices.Insert(grids, min(len(grids), most-1-len(all)), threaded)
	}
	needed = len(all) + len(grids)
	for _, c := range slices.Concat(grids, []dvm.Choice{squarest(v.Axes, v.Cores)}, alongOne(v.Axes, v.Cores)) {
		if len(all) < most && !slices.ContainsFunc(all, func(known dvm.Choice) bool { return known.Key() == c.Key() }) {
			all = append(all, c)
		}
	}
	return all, needed
}
