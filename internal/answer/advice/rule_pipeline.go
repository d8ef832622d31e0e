package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/cost"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

func fixPipeline(r *Report, it *Item, s site) {
	across, l := s.having("across"), r.layout()
	if len(across) == 0 || l.Unsure {
		it.hinder(GridUnknown)
		it.offer(Fix{Action: SetStages, Gain: unknown, Unseen: true})
		return
	}
	if isCut, _ := s.dependsAlongCut(r.Grid); !isCut {
		it.hinder(DependenceUncut)
		return
	}
	offerShorterPipeline(r, it, l, s.Entries)
	if slices.ContainsFunc(across, func(d *syntax.Directive) bool { return s.program.TakesStages(d, r.Grid) }) {
		it.offer(Fix{Action: SetStages, Gain: unknown})
	}
}

func offerShorterPipeline(r *Report, it *Item, l source.Layout, entries float64) {
	isFree := func(grid []int) bool {
		return !slices.ContainsFunc(l.Dependent, func(axis int) bool { return sizeOf(grid, axis) > 1 })
	}
	if grid := r.leastEdges(r.otherGrids(l.Axes, isFree)); grid != nil {
		if it.Seconds > 2*account.Floor*r.Time {
			it.offer(Fix{Action: SpareDependence, Grid: grid, Gain: it.Seconds})
		}
		return
	}
	if len(l.Dependent) < l.Axes {
		it.hinder(GridUnknown)
		return
	}
	it.hinder(AllAxesDepend)
	if l.Axes > 2 { // in three dimensions, cutting only one can take twice as long
		it.hinder(GridUnknown)
		return
	}
	if slices.Contains(r.Grid[:min(l.Axes, len(r.Grid))], 1) {
		return
	}
	// With every axis cut, a rank waits for whole blocks. Cutting one lets ranks go on in
	// stages, by default one for each iteration of the outer loop, and each with a small
	// message. Cutting the contiguous one keeps those stages long.
	axis, gain := max(l.Contiguous, 0), unknown
	if len(l.Extents) == l.Axes && axis < l.Axes && l.Axes > 1 {
		stages := slices.Max(slices.Delete(slices.Clone(l.Extents), axis, axis+1))
		gain = it.Seconds - cost.Stages(entries, stages)
	}
	if gain < account.Floor*r.Time {
		it.hinder(GridUnknown)
		return
	}
	for _, grid := range r.otherGrids(l.Axes, func(grid []int) bool { return sizeOf(grid, axis) == r.Processes }) {
		it.offer(Fix{Action: CutOneAxis, Grid: grid, Gain: gain})
	}
}
