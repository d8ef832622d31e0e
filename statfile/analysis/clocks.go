package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/recording/ledger"
	"github.com/dvmstat/dvmstat/statfile"
)

// Stamps come from each host's wall clock, which may be off or may be set during the
// run. Three things cannot be true, and each is tested with room to spare:
//
//   - A process's stamps go back, or span more time than it ran.
//   - There is no one moment at which all processes can have started. Each started
//     before its first stamp, and no longer before its last than it ran.
//   - A process leaves a reduction before another has left the one before it, and
//     does so nearly every time. That finds small offsets in long runs.
type clocks struct {
	facts []eventFacts    // by process
	leads map[int]float64 // by rank, from the longest column of reductions that cannot be true
}

const (
	leastStep   = 0.001 // seconds; clocks are adjusted by less
	leastOffset = 0.25  // seconds; processes start about this far apart
)

func (c *clocks) findLeads(run *Run, all *columns) {
	const leastCalls = 8
	var longest *column
	for id, columns := range all.byInterval {
		for _, col := range columns {
			if col.early.Load() && witnessesClocks(col.kind) && run.Intervals[id].Shared &&
				len(col.latest) >= leastCalls && (longest == nil || len(col.latest) >= len(longest.latest)) {
				longest = col
			}
		}
	}
	c.leads = map[int]float64{}
	for i := 0; longest != nil && i < len(run.Processes); i++ {
		all.packed[i].each(func(s *series, own stamps, steps []int32) {
			if s.column == longest {
				var figures OperationTimes
				longest.pair(&figures, own, steps)
				c.leads[run.Processes[i].Rank] = figures.Variation / float64(len(longest.latest))
			}
		})
	}
}

func (c *clocks) warnings(run *Run) (list []string) {
	const consequence = ", so synchronization, variation, overlap and the timeline cannot be trusted"
	var back, forward []*statfile.Process
	var mostBack, mostForward float64
	earliest, latest, offsets := never, math.Inf(1), map[int]float64{}
	// The tasks of a recording start whenever they like, and a stopped run has not recorded all its time.
	startTogether := run.Processes[0].Version != ledger.Version && !run.StoppedEarly()
	for i, m := range run.Root().Members {
		facts, ran := c.facts[i], m.Times.Execution+m.Times.RealSync
		excess := facts.last - facts.first - ran
		switch {
		case facts.first > facts.last:
		case facts.stepBack > leastStep:
			back, mostBack = append(back, m.Process), max(mostBack, facts.stepBack)
		case excess > leastOffset+ran/10 && startTogether:
			forward, mostForward = append(forward, m.Process), max(mostForward, excess)
		case startTogether:
			earliest, latest = max(earliest, facts.last-ran), min(latest, facts.first)
			offsets[m.Process.Rank] = (facts.last - ran + facts.first) / 2
		}
	}
	if back != nil {
		list = append(list, "the clock of "+whose(back)+" stepped back by about "+text.Seconds(mostBack)+consequence)
	}
	if forward != nil {
		list = append(list, "the clock of "+whose(forward)+" jumped ahead by "+text.Seconds(mostForward)+" or more"+
			consequence)
	}
	if !(earliest-latest > leastOffset+run.Root().Times.Execution/50) {
		clear(offsets)
		for rank, lead := range c.leads {
			offsets[rank] = -lead
		}
	}
	if odd := oddClocks(run, offsets); odd != "" && list == nil && startTogether {
		list = append(list, odd+consequence)
	}
	return list
}

// oddClocks parts the processes into those ahead and those behind, and names the fewer.
// It returns "" if a host is on both sides, since a host has one clock.
func oddClocks(run *Run, offsets map[int]float64) string {
	if len(offsets) == 0 {
		return ""
	}
	all := slices.Collect(maps.Values(offsets))
	least, most := slices.Min(all), slices.Max(all)
	var ahead, behind []*statfile.Process
	isAhead := map[string]bool{}
	for _, p := range run.Processes {
		offset, known := offsets[p.Rank]
		side := offset > (least+most)/2
		switch was, seen := isAhead[p.Host]; {
		case !known:
			continue
		case seen && was != side && p.Host != "":
			return ""
		case side:
			ahead = append(ahead, p)
		default:
			behind = append(behind, p)
		}
		isAhead[p.Host] = side
	}
	switch gap := text.Seconds(most - least); {
	case ahead == nil:
		return ""
	case len(behind) < len(ahead):
		return "the clock of " + whose(behind) + " is about " + gap + " behind that of " + whose(ahead)
	default:
		return "the clock of " + whose(ahead) + " is about " + gap + " ahead of that of " + whose(behind)
	}
}

func whose(processes []*statfile.Process) string {
	var hosts text.Distinct
	var ranks []int
	for _, p := range processes {
		hosts.Add(cmp.Or(p.Host, "an unnamed host"))
		ranks = append(ranks, p.Rank)
	}
	return hosts.List(3) + " (" + text.Ranks(ranks) + ")"
}
