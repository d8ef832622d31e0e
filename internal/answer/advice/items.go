package advice

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

func (r *Report) item(loss account.Loss) Item {
	cause, largest := loss.Cause, loss.Largest()
	it := Item{Cause: cause, Rival: cause, Places: len(loss.Places), Largest: largest.Node, Seconds: loss.Seconds}
	op, isOperation := cause.Operation()
	for _, p := range loss.Places {
		if p.Devices != nil {
			it.Device.Add(*p.Devices, 1)
		}
		if !isOperation {
			it.Calls += p.Entries
		} else if p.Operations != nil {
			o := p.Operations[op]
			it.Calls, it.Messages, it.Runtime, it.Waiting = it.Calls+o.Calls, it.Messages+o.Messages, it.Runtime+o.Runtime, it.Waiting+o.Waiting
		}
	}
	it.Gain = it.Seconds
	if cause == account.GPUIdle || cause == account.GPUOther && it.Device.Unknown > it.Device.Other {
		it.Gain = math.NaN()
	}
	// A place that has nearly all of a sum is to blame for it.
	if largest.Costs[cause] > 0.8*it.Seconds && len(r.Outline) > 1 && cause.HasPlace() {
		it.Interval = largest.Node
	}
	r.addEvidence(&it, largest)
	return it
}

func (r *Report) addEvidence(it *Item, p *account.Place) {
	// A cluster's network takes far less than this to reduce a few numbers.
	const slowCall = 0.0005
	profiles := cmp.Or(p.Profiles, &account.Profiles{})
	switch it.Cause {
	case account.Imbalance:
		it.Ranks, it.Factor = profiles.Work.Leaders()
		it.WaitsAt = profiles.WaitsAt
		if _, filled := r.HostsOf(it.Ranks); filled && r.Witnesses < 2 {
			it.Rival = account.SlowHost
		}
	case account.SlowHost:
		it.Ranks = r.RanksOn(slices.Collect(maps.Keys(r.SlowHosts)))
		it.Factor = slices.Max(append(slices.Collect(maps.Values(r.SlowHosts)), 1))
	case account.Serial:
		if !r.HasLoops && !r.ByRecorder && len(r.Grid) > 1 && slices.Max(r.Grid[1:]) > 1 {
			it.Rival = account.Grid
		}
	case account.Grid:
		it.Factor = p.Copies
		if used, fits := r.UsedAxes(p.Copies); fits {
			it.Grid = squareGrid(r.Processes, used, len(r.Grid))
		}
		if !r.HasLoops {
			it.Rival = account.Serial
		}
	case account.Reduction:
		if r.Processes > 1 && it.Messages > slowCall*it.Calls {
			it.Rival = account.Imbalance
		}
	case account.Shadow:
		if p.Pipelined {
			it.Rival = account.Pipeline
		}
	case account.Pipeline:
		it.Ranks, it.Factor = profiles.Shadow.Leaders()
		_, it.Cuts = profiles.Shadow.Slope(r.Grid)
	case account.IO:
		if ranks, factor := profiles.IO.Leaders(); factor > 1.5 {
			it.Ranks = ranks
		}
	case account.Overhead:
		it.Measures = p.Measuring > p.Costs[account.Overhead]/2
	case account.IdleThreads:
		it.Uneven = p.UnevenThreads
	}
	it.Hosts, _ = r.HostsOf(it.Ranks)
}

// squareGrid spreads the processes as evenly as it can over the first dimensions.
func squareGrid(processes, used, dimensions int) []int {
	grid := slices.Repeat([]int{1}, dimensions)
	var factors []int
	for factor := 2; processes > 1; factor++ {
		for ; processes%factor == 0; processes /= factor {
			factors = append(factors, factor)
		}
	}
	for _, factor := range slices.Backward(factors) {
		grid[slices.Index(grid, slices.Min(grid[:used]))] *= factor
	}
	slices.Sort(grid[:used])
	slices.Reverse(grid[:used])
	return grid
}
