package advice

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
)

// layout returns what is known of the grid's axes.
func (r *Report) layout() source.Layout {
	if r.knownLayout == nil {
		r.knownLayout = new(r.Sources.Layout(r.Language(), len(r.Grid)))
	}
	return *r.knownLayout
}

// otherGrids returns those of as many processes that cut only the first axes and pass a test.
func (r *Report) otherGrids(axes int, passes func(grid []int) bool) (grids [][]int) {
	const mostAxes = 4
	if !r.FillsGrid() || axes < 1 || axes > min(len(r.Grid), mostAxes) {
		return nil
	}
	for _, grid := range dvm.Grids(r.Processes, axes) {
		grid = append(grid, slices.Repeat([]int{1}, len(r.Grid)-axes)...)
		if !slices.Equal(grid, r.Grid) && passes(grid) {
			grids = append(grids, grid)
		}
	}
	return grids
}

// usedAxes returns how many axes are known to cut arrays: by the source, or else up to the last that the run cuts.
func (r *Report) usedAxes() int {
	if axes := r.layout().Axes; axes > 0 {
		return axes
	}
	axes := len(r.Grid)
	for axes > 1 && r.Grid[axes-1] == 1 {
		axes--
	}
	return axes
}

// leastEdges returns the grid that exchanges the least, or nil if there is none.
func (r *Report) leastEdges(grids [][]int) []int {
	if len(grids) == 0 {
		return nil
	}
	l := r.layout()
	return slices.MinFunc(grids, func(a, b []int) int { return cmp.Compare(l.Edges(a), l.Edges(b)) })
}

// sparesPipelines returns a test of whether a grid is sure to lengthen no pipeline.
func (r *Report) sparesPipelines() func(grid []int) bool {
	l := r.layout()
	unsure := l.Unsure || l.Dependent == nil &&
		slices.ContainsFunc(r.Places, func(p *account.Place) bool { return p.Edges.Pipelined() })
	return func(grid []int) bool {
		return !unsure && !slices.ContainsFunc(l.Dependent, func(axis int) bool {
			return sizeOf(grid, axis) > sizeOf(r.Grid, axis)
		})
	}
}

// useMeasuredGrids lets the user's own runs overrule a grid that was only reasoned out.
func (r *Report) useMeasuredGrids(it *Item) {
	dependsOnGrid := []account.Cause{account.Imbalance, account.Grid, account.Shadow, account.Pipeline}
	if r.Study == nil || r.Mixed != nil ||
		!slices.Contains(dependsOnGrid, it.Subject()) && it.Rival != account.Pipeline {
		return
	}
	rivals := slices.DeleteFunc(slices.Clone(r.Study.Configurations), func(c *repeats.Configuration) bool {
		return c.Processes != r.Processes || c.Threads != r.Threads || c.Devices != r.Devices
	})
	if len(rivals) < 2 {
		return
	}
	it.Fixes = slices.DeleteFunc(it.Fixes, func(f Fix) bool {
		proposed := r.Setup
		proposed.Grid = f.Grid
		return f.Grid != nil && slices.ContainsFunc(rivals, func(c *repeats.Configuration) bool {
			return c.Compare(proposed) == 0
		})
	})
	it.Obstacles = slices.DeleteFunc(it.Obstacles, func(o Obstacle) bool { return o == GridUnknown })
	best := slices.MinFunc(rivals, repeats.ByTime)
	if saved := r.Time - best.Times.Median(); saved > account.Floor*r.Time && best.Compare(r.Setup) != 0 {
		it.Fixes = slices.Insert(it.Fixes, 0, Fix{Action: MeasuredGrid, Grid: best.Grid, Gain: saved})
	} else {
		it.hinder(GridIsBest)
	}
}
