package plot

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Blocks draws the ranks' blocks as they were and as the weights make them, shaded by their work.
// Of a grid that cuts more than two axes it shows the two longest, and the busiest rank behind each block.
func Blocks(a *balance.Answer) string {
	const side, margin, gap = 240, 44, 72
	axes := make([]int, len(a.Grid))
	for i := range axes {
		axes[i] = i
	}
	slices.SortStableFunc(axes, func(i, k int) int { return a.Grid[k] - a.Grid[i] })
	axes = axes[:min(len(axes), 2)]
	slices.Sort(axes)

	d := &drawing{}
	fmt.Fprintf(d, `<svg viewBox="0 0 %d %d" role="img" aria-label="The blocks before and after the weights">`, width,
		side+2*margin)
	d.WriteString(`<g font-family="sans-serif" font-size="13" fill="currentColor">`)
	for i, state := range []blocks{
		{title: "Before", weights: a.Had, work: a.Before},
		{title: "After", weights: a.Weights, work: a.After},
	} {
		state.grid, state.axes, state.most = a.Grid, axes, slices.Max(a.Before)
		state.draw(d, float64(margin+i*(side+gap)), margin, side)
	}
	legend := fmt.Sprintf("Axis %d runs down", axes[0]+1)
	if len(axes) > 1 {
		legend += fmt.Sprintf(", and axis %d across", axes[1]+1)
	}
	d.text(margin, margin+side+26, "start", legend+". A stronger colour is more work.")
	return d.String() + "</g></svg>"
}

// blocks is one side of the picture.
type blocks struct {
	title      string
	grid, axes []int
	weights    dvm.Weights
	work       []float64 // by rank
	most       float64
}

func (b blocks) draw(d *drawing, x, y, side float64) {
	d.text(x, y-12, "start", b.title+": the busiest works "+text.Seconds(slices.Max(b.work)))
	rows, columns := b.weights.Cuts(b.axes[0]), []float64{0, 1}
	if len(b.axes) > 1 {
		columns = b.weights.Cuts(b.axes[1])
	}
	busiest := make([]float64, (len(rows)-1)*(len(columns)-1))
	for rank, work := range b.work {
		cell := 0
		for _, axis := range b.axes {
			cell = cell*b.grid[axis] + dvm.Coordinate(b.grid, rank, axis)
		}
		busiest[cell] = max(busiest[cell], work)
	}
	for cell, work := range busiest {
		row, column := cell/(len(columns)-1), cell%(len(columns)-1)
		fmt.Fprintf(d, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s" fill-opacity="%.2f" `,
			x+side*columns[column], y+side*rows[row], side*(columns[column+1]-columns[column]),
			side*(rows[row+1]-rows[row]),
			colour(1), min(work/b.most, 1))
		fmt.Fprintf(d, `stroke="currentColor" stroke-width="0.5"><title>%s</title></rect>`, text.Seconds(work))
	}
}
