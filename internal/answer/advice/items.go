package advice

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func (r *Report) item(loss account.Loss) Item {
	cause, largest := loss.Cause, loss.Largest()
	it := Item{Cause: cause, Rival: cause, Places: len(loss.Places), Largest: largest.Node, Seconds: loss.Seconds,
		places: loss.Places}
	op, isOperation := cause.Operation()
	for _, p := range loss.Places {
		if p.Devices != nil {
			it.Device.Add(*p.Devices, 1)
		}
		if !isOperation {
			it.Calls += p.Entries
		} else if p.Operations != nil {
			o := p.Operations[op]
			it.Calls += o.Calls
			it.Messages += o.Messages
			it.Runtime += o.Runtime
			it.Waiting += o.Waiting
		}
	}
	if parts := it.Messages + it.Runtime + it.Waiting; parts > 0 { // they are those of the typical run
		scale := it.Seconds / parts
		it.Messages, it.Runtime, it.Waiting = it.Messages*scale, it.Runtime*scale, it.Waiting*scale
	}
	it.Low, it.High = r.rangeOf(loss)
	// A place that has nearly all of a sum is to blame for it.
	if largest.Costs[cause] > 0.8*it.Seconds && len(r.Outline) > 1 && cause.HasPlace() {
		it.Interval = largest.Node
	}
	if cause == account.Serial && (r.layout().DistributesNothing || r.IsSequential()) {
		it.Finding, it.Interval, it.Low, it.High = NothingDistributed, nil, it.Seconds, it.Seconds
		if r.IsSequential() {
			it.Finding = NoDirectives
		}
		return it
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
		it.Profile = profiles.Work
		it.Ranks, it.Factor = it.Profile.Leaders()
		it.WaitsAt = profiles.WaitsAt
		if _, filled := r.HostsOf(it.Ranks); filled && r.LongLoops < 2 {
			it.Rival = account.SlowHost
		}
	case account.SlowHost:
		it.Ranks = r.RanksOn(slices.Collect(maps.Keys(r.SlowHosts)))
		it.Factor = slices.Max(append(slices.Collect(maps.Values(r.SlowHosts)), 1))
	case account.Serial:
		mayHaveSpareAxis := r.layout().Axes == 0 || r.layout().Axes < len(dvm.CutAxes(r.Grid))
		if !r.HasLoops && !r.ByRecorder && len(r.Grid) > 1 && slices.Max(r.Grid[1:]) > 1 && mayHaveSpareAxis {
			it.Rival = account.Grid
		}
		if r.maySetUp(it, p) {
			it.Rival = account.Overhead
		}
		// A report cannot show ACROSS, whose waiting in a region is recorded as repeated work.
		if p.Edges.Across || r.Form != "" && p.Node.Type == statfile.TypeParallel &&
			r.Sources.Of(p.Node.Source) == nil {
			it.Rival = account.Pipeline
		}
	case account.Grid:
		it.Factor = p.Copies
		if !r.HasLoops {
			it.Rival = account.Serial
		}
	case account.Reduction:
		if r.Processes > 1 && it.Messages > slowCall*it.Calls {
			it.Rival = account.Imbalance
		}
	case account.Shadow:
		if p.Edges.Pipelined() {
			it.Rival = account.Pipeline
		}
	case account.Pipeline:
		it.Profile = profiles.Shadow
		it.Ranks, it.Factor = it.Profile.Leaders()
	case account.IO:
		if ranks, factor := profiles.IO.Leaders(); factor > 1.5 {
			it.Ranks, it.Profile = ranks, profiles.IO
		}
	case account.Overhead:
		it.Measures, it.SetsUp = p.Measuring > p.Costs[account.Overhead]/2, p.SettingUp > p.Costs[account.Overhead]/2
	case account.IdleThreads:
		it.Uneven = p.UnevenThreads
	}
	switch _, isOperation := it.Cause.Operation(); {
	case r.Form == "" || it.Rival != it.Cause:
	case it.Cause == account.Imbalance && p.Profiles != nil &&
		profiles.Useful.LeadOf(it.Ranks) < profiles.Work.LeadOf(it.Ranks)/2: // it may be an operation's work
		it.Rival = account.Overhead
	case isOperation && it.Cause != account.IO && it.Runtime > it.Seconds/2:
		// Figures do not say what else than input and output the runtime worked for.
		it.Rival, it.IsGuess = account.Overhead, true
	case it.Cause == account.Overhead && r.Lacks.Has(analysis.LacksRankOperations) &&
		p.Node.Type >= statfile.TypeSequential:
		it.Rival = account.Redistribution
	}
	it.Hosts, _ = r.HostsOf(it.Ranks)
}

// slowestSetUp is the most seconds that the runtime takes to set up one loop.
const slowestSetUp = 100e-6

// maySetUp reports whether the runtime's setting up of loops and regions could take as long as some repeated work.
func (r *Report) maySetUp(it *Item, p *account.Place) bool {
	if r.ByRecorder || p.Node.Type == statfile.TypeParallel ||
		r.Form == "" && it.Seconds > slowestSetUp*r.LoopEntries {
		return false
	}
	file := r.Sources.Of(p.Node.Source)
	if file == nil {
		return r.Form == "" || it.Rival == it.Cause // a report does not count the loops that have no interval
	}
	return !site{Place: p, file: file}.hasSerialCode()
}

// rangeOf returns the least and the most that a loss costs in the repeats.
func (r *Report) rangeOf(loss account.Loss) (low, high float64) {
	concerned := map[*account.Place]bool{}
	for _, p := range loss.Places {
		concerned[p] = true
	}
	costs := stats.SampleOf(r.Repeats.Poolable(), func(run *account.Account) (seconds float64) {
		for i, p := range run.Places {
			if concerned[r.Places[i]] {
				seconds += p.Costs[loss.Cause] + underOtherName(p, loss.Cause) + r.setUpIn(i, p, loss.Cause)
			}
		}
		return seconds
	})
	// The source may have moved costs here from elsewhere, so only their spread counts.
	return max(loss.Seconds+costs.Low()-costs.Median(), 0), loss.Seconds + costs.High() - costs.Median()
}

// setUpIn returns the part of one run's repeated work that the source has shown to be overhead.
func (r *Report) setUpIn(position int, p *account.Place, cause account.Cause) float64 {
	if cause == account.Overhead && r.Places[position].SettingUp > 0 {
		return p.Costs[account.Serial] + p.Costs[account.Grid]
	}
	return 0
}

// underOtherName returns a place's cost under the other name that one run or another may give a cause.
func underOtherName(p *account.Place, cause account.Cause) float64 {
	switch cause {
	case account.Shadow:
		return p.Costs[account.Pipeline]
	case account.Pipeline:
		return p.Costs[account.Shadow]
	}
	return 0
}
