package advice

import "github.com/dvmstat/dvmstat/internal/evidence/account"

func mendSerial(r *Report, it *Item, s site) {
	switch {
	case it.Rival == account.Pipeline:
		mendPipeline(r, it, s)
	case s.isLoop():
		it.offer(Fix{Action: MapAllAxes, Gain: unknown, Unseen: s.file == nil})
	case s.file != nil && len(s.file.SerialLoops(s.Node)) == 0: // it is in a procedure, or in no loop at all
		it.offer(Fix{Action: Parallelize, Gain: unknown})
	default:
		it.offer(Fix{Action: Parallelize, Gain: it.Seconds, Unseen: s.file == nil})
	}
}

func mendSpareAxes(r *Report, it *Item, s site) {
	used, fits := r.UsedAxes(s.Copies)
	if known := r.layout().Axes; known > 0 && known < len(r.Grid) {
		used, fits = known, true
	}
	grid := r.leastEdges(r.otherGrids(used, func([]int) bool { return fits }))
	switch {
	case grid == nil:
		it.offer(Fix{Action: MapAllAxes, Gain: unknown, Unseen: s.file == nil})
	case r.sparesPipelines()(grid):
		it.offer(Fix{Action: UseAllAxes, Grid: grid, Gain: it.Seconds})
	default:
		it.offer(Fix{Action: UseAllAxes, Grid: grid, Gain: unknown})
	}
}
