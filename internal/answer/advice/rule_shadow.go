package advice

import (
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

func fixShadow(r *Report, it *Item, s site) {
	if s.Edges.Across {
		fixPipeline(r, it, s)
		return
	}
	// Packing takes about as long as sending, unless the links are slow.
	const slowLinks, slowCall = 10, 0.001
	inFlight := it.Messages + it.Waiting
	if inFlight > slowLinks*it.Runtime && it.Runtime > 0 && inFlight > slowCall*it.Calls && r.Form == "" {
		it.offer(Fix{Action: CheckNetwork, Gain: unknown})
	} else if !offerSmallerEdges(r, it, s) {
		it.hinder(GridUnknown)
	}
	if s.Edges.Overlapped() || len(s.having("shadow_start", "shadow_wait")) > 0 {
		it.hinder(AlreadyOverlaps)
	}
}

// offerSmallerEdges scales the cost by the edges that a rank would exchange. Without the
// arrays' extents, only one thing is sure enough: that the contiguous dimension is expensive to cut.
func offerSmallerEdges(r *Report, it *Item, s site) bool {
	const sure = 0.6 // of the edges at most
	l, spares := r.layout(), r.sparesPipelines()
	grid := r.leastEdges(r.otherGrids(r.usedAxes(), func(grid []int) bool {
		return spares(grid) && (l.Extents != nil || sizeOf(r.Grid, l.Contiguous) > 1 && sizeOf(grid, l.Contiguous) == 1)
	}))
	if grid == nil || r.Total()[account.Imbalance] > it.Seconds/2 {
		return false
	}
	left := l.Edges(grid) / l.Edges(r.Grid)
	gain := it.Seconds * (1 - left)
	if left > sure || gain < 2*account.Floor*r.Time {
		return false
	}
	it.offer(Fix{Action: SmallerEdges, Grid: grid, Gain: gain, Unseen: s.file == nil})
	return true
}
