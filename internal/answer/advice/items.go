package advice

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// list makes an item of each charge above the floor. Smaller charges of one cause
// make one item together, as do all those of a cause that no one place is to blame for.
func (r *Report) list(slow slowHosts) {
	floor := Floor * r.wall()
	for cause := range Causes {
		var rest []*Place
		var sum float64
		for _, p := range r.Places {
			switch charge := p.Charged[cause]; {
			case charge >= floor && cause != SlowHost && cause != Grid:
				r.Items = append(r.Items, r.item(cause, []*Place{p}, slow))
			case charge > 0:
				rest, sum = append(rest, p), sum+charge
			}
		}
		if sum >= floor {
			r.Items = append(r.Items, r.item(cause, rest, slow))
		}
	}
	slices.SortStableFunc(r.Items, func(a, b Item) int { return cmp.Compare(b.Size(), a.Size()) })

	// Only negative times in the file can make the parts larger than the whole.
	left := r.wall()
	for i := range r.Items {
		if it := &r.Items[i]; !math.IsNaN(it.Gain) {
			it.Gain = min(it.Gain, left)
			left -= it.Gain
		}
	}
}

func (r *Report) item(cause Cause, places []*Place, slow slowHosts) Item {
	largest := slices.MaxFunc(places, func(a, b *Place) int { return cmp.Compare(a.Charged[cause], b.Charged[cause]) })
	it := Item{Cause: cause, Rival: cause, Places: len(places), Largest: largest.Interval}
	op, isOperation := cause.Operation()
	for _, p := range places {
		it.Seconds += p.Charged[cause]
		it.Device.add(p.devices, 1)
		if isOperation {
			o := p.operations[op]
			it.Calls, it.Messages, it.Runtime, it.Waiting = it.Calls+p.calls(op), it.Messages+o.cost, it.Runtime+o.runtime, it.Waiting+o.caused
		} else {
			it.Calls += p.entries()
		}
	}
	it.Gain = it.Seconds
	if cause == GPUIdle || cause == GPUOther && it.Device.Unknown > it.Device.Other {
		it.Gain = math.NaN()
	}
	// A place that has nearly all of a sum is to blame for it.
	if largest.Charged[cause] > 0.8*it.Seconds && len(r.Run.Intervals) > 1 && cause != SlowHost && cause != Grid {
		it.Interval = largest.Interval
	}
	r.addEvidence(&it, largest, slow)
	return it
}

func (r *Report) addEvidence(it *Item, p *Place, slow slowHosts) {
	// A cluster's network takes far less than this to reduce a few numbers.
	const slowCall = 0.0005
	switch it.Cause {
	case Imbalance:
		work := p.profile(works)
		it.Ranks, it.Factor = work.leaders()
		it.WaitsAt = r.whereOthersWait(work)
		if _, filled := r.hostsOf(it.Ranks); filled && len(loopPaces(r.Run)) < 2 {
			it.Rival = SlowHost
		}
	case SlowHost:
		it.Ranks = r.ranksOn(slices.Collect(maps.Keys(slow.factors)))
		it.Factor = slices.Max(slices.Collect(maps.Values(slow.factors)))
	case Serial:
		if !r.HasLoops && !r.Recorded && len(r.Run.Grid) > 1 && slices.Max(r.Run.Grid[1:]) > 1 {
			it.Rival = Grid
		}
	case Grid:
		it.Factor = p.copies()
		if used, fits := r.spareDimensions(p); fits {
			it.Grid = squareGrid(len(r.Run.Processes)+len(r.Run.Missing), used, len(r.Run.Grid))
		}
		if !r.HasLoops {
			it.Rival = Serial
		}
	case Reduction:
		if len(r.Run.Processes) > 1 && it.Messages > slowCall*it.Calls {
			it.Rival = Imbalance
		}
	case Shadow:
		if p.hasAcross() {
			it.Rival = Pipeline
		}
	case Pipeline:
		waits := p.waits(statfile.OpShadow)
		it.Ranks, it.Factor = waits.leaders()
		_, it.Cuts = waits.slope(r.Run.Grid)
	case IO:
		if ranks, factor := p.profileOf(func(s *analysis.Split) float64 { return s.Runtime[statfile.OpIO] }).leaders(); factor > 1.5 {
			it.Ranks = ranks
		}
	case Overhead:
		it.Measures = p.measuring > p.Charged[Overhead]/2
	case IdleThreads:
		it.Uneven = p.unevenThreads
	}
	it.Hosts, _ = r.hostsOf(it.Ranks)
}
