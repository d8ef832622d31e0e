package advice

import "github.com/dvmstat/dvmstat/internal/evidence/account"

func fixSerial(r *Report, it *Item, s site) {
	switch {
	case it.IsAllRepeated():
		it.offer(Fix{Action: OneProcess, Grid: []int{1}, Gain: unknown})
	case it.Rival == account.Pipeline:
		fixPipeline(r, it, s)
	case s.isLoop():
		it.offer(Fix{Action: MapAllAxes, Gain: unknown, Unseen: s.file == nil})
	case it.Rival == account.Overhead, s.file != nil && !s.isAllSerialLoops():
		it.offer(Fix{Action: Parallelize, Gain: unknown, Unseen: it.Rival == account.Overhead})
	default:
		it.offer(Fix{Action: Parallelize, Gain: it.Seconds, Unseen: s.file == nil})
	}
}

// isAllSerialLoops reports whether the place's repeated work lies in loops that the source shows, with no
// parallel loops beside them whose setting up counts too.
func (s site) isAllSerialLoops() bool {
	work, _ := s.file.SerialWork(s.Node)
	return work != nil && s.having("parallel") == nil
}

func fixSpareAxes(r *Report, it *Item, s site) {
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
