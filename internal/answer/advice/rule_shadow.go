package advice

import (
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/directive"
)

func mendShadow(r *Report, it *Item, s site) {
	if s.Edges.Across {
		mendPipeline(r, it, s)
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
	renewals := s.having("shadow_renew")
	switch {
	case s.Edges.Overlapped() || len(s.having("shadow_start", "shadow_wait")) > 0:
		it.hinder(AlreadyOverlaps)
	case !s.language().IsFortran() || inFlight < it.Seconds/3: // packing cannot be overlapped
	case s.file == nil && !r.ThreadUse.Timed && r.Devices == 0:
		it.offer(Fix{Action: OverlapEdges, Gain: unknown, Unseen: true})
	case len(renewals) == 1 && !renewals[0].InRegion:
		arrays, _ := renewals[0].Clause("shadow_renew")
		waiting := directive.Without(renewals[0], "shadow_renew") + ", SHADOW_WAIT edges"
		it.offer(Fix{
			Action: OverlapEdges, Gain: unknown, Line: renewals[0].Line,
			Edit: s.spell("SHADOW_GROUP edges("+arrays+")", "SHADOW_START edges", waiting),
		})
	}
}

// offerSmallerEdges scales the cost by the edges that a rank would exchange. Without the
// arrays' extents, only one thing is sure enough: that the contiguous dimension is dear to cut.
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
