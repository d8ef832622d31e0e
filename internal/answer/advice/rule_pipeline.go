package advice

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/directive"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
)

func mendPipeline(r *Report, it *Item, s site) {
	across, l := s.having("across"), r.layout()
	if len(across) == 0 || l.Unsure {
		it.hinder(GridUnknown)
		it.offer(Fix{Action: SetStages, Gain: unknown, Unseen: true})
		return
	}
	program := s.file.Program()
	var cut []int // the dependent axes of this place that the grid cuts
	for _, d := range across {
		axes, _ := program.Dependences(d)
		cut = append(cut, slices.DeleteFunc(axes, func(axis int) bool { return sizeOf(r.Grid, axis) == 1 })...)
	}
	if len(cut) == 0 {
		it.hinder(DependenceUncut)
		return
	}
	offerShorterPipeline(r, it, l, s.Entries)
	if d := across[0]; len(across) == 1 && !d.Has("stage") && hasUncutLoop(r.Grid, program, d) {
		const stagesPerRank = 4 // filling the pipeline then takes a fifth of its time
		staged := program.With(d, fmt.Sprintf("STAGE(%d)", stagesPerRank*sizeOf(r.Grid, cut[0])))
		it.offer(Fix{Action: SetStages, Gain: unknown, Line: d.Line, Edit: s.spell(staged)})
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
	if slices.Contains(r.Grid[:min(l.Axes, len(r.Grid))], 1) {
		return
	}
	// With every axis cut, a rank waits for whole blocks. Cutting one lets ranks go on in
	// stages, by default one for each iteration of the outer loop, and each with a small
	// message. Cutting the contiguous one keeps those stages long.
	const stageSeconds = 3e-6
	axis, gain := max(l.Contiguous, 0), unknown
	if len(l.Extents) == l.Axes && axis < l.Axes && l.Axes > 1 {
		stages := slices.Max(slices.Delete(slices.Clone(l.Extents), axis, axis+1))
		gain = it.Seconds - entries*stages*stageSeconds
	}
	if gain < account.Floor*r.Time {
		it.hinder(GridUnknown)
		return
	}
	for _, grid := range r.otherGrids(l.Axes, func(grid []int) bool { return sizeOf(grid, axis) == r.Processes }) {
		it.offer(Fix{Action: CutOneAxis, Grid: grid, Gain: gain})
	}
}

// hasUncutLoop reports whether a nest has a loop that the grid does not cut, which stages need.
func hasUncutLoop(grid []int, program *directive.Program, d *directive.Directive) bool {
	mapping := program.Mapping(d)
	if mapping == nil {
		return false
	}
	cutLoops := 0
	for _, axis := range mapping.Axes {
		cutLoops += min(sizeOf(grid, axis)-1, 1)
	}
	return cutLoops < len(program.Nest(d))
}
