package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

func fixImbalance(r *Report, it *Item, s site) {
	// In C, a loop in a region has no interval, so its work shows in the place around it.
	hidesLoops := !r.HasLoops || s.language() == dvm.C && (s.file == nil || len(s.having("parallel")) > 0)
	if !s.isLoop() && !hidesLoops {
		it.offer(Fix{Action: EvenTasks, Gain: unknown})
		return
	}
	weights := r.Balance()
	if weights.Declined == balance.Helps {
		it.offer(Fix{Action: SetWeights, Gain: weights.Gain, Unseen: s.file == nil})
	} else {
		it.hinder(NoWeights)
	}
	if weights.Declined == balance.Helps && weights.SlowRanks == nil || weights.Declined == balance.Shape {
		offerEvenGrid(r, it)
	}
	if it.Rival == account.SlowHost && weights.SlowRanks != nil {
		it.offer(Fix{Action: LeaveHosts, Gain: unknown})
	}
}

// offerEvenGrid looks for an axis along which the work is even, and cuts only that.
func offerEvenGrid(r *Report, it *Item) {
	l, spares := r.layout(), r.sparesPipelines()
	best := Fix{Action: EvenGrid, Gain: max(2*account.Floor*r.Time, it.Seconds/2)}
	for _, grid := range r.otherGrids(r.usedAxes(),
		func(grid []int) bool { return slices.Max(grid) == r.Processes && spares(grid) }) {
		longerEdges := r.Total()[account.Shadow] * max(l.Edges(grid)/l.Edges(r.Grid)-1, 0)
		if gain := r.Balance().OnGrid(grid) - longerEdges; gain > best.Gain {
			best.Grid, best.Gain = grid, gain
		}
	}
	if best.Grid != nil {
		it.offer(best)
	}
}

func fixSlowHost(r *Report, it *Item, s site) {
	if weights := r.Balance(); weights.Declined == balance.Helps && weights.Gain > it.Seconds/2 {
		it.offer(Fix{Action: SetWeights, Gain: weights.Gain, Unseen: s.file == nil})
	}
	it.offer(Fix{Action: LeaveHosts, Gain: it.Seconds})
}
