package ingest

import (
	"math"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func (b *document) fillSheet(s *sheet, in viewerInterval, joined bool) error {
	id := in.ID
	if id == nil || id.Type < 1 || id.Type > statfile.TypeUser || !(math.Abs(id.Entries) < 1e18) {
		return errorAt(s.place, `its "id" is missing, or has no known type "t" or no count "nenter"`)
	}
	iv := &s.interval
	*iv = analysis.Interval{
		Source: id.Source, Line: id.Line, EndLine: id.EndLine, Level: int(id.Level), Type: id.Type, Expr: id.Expr,
		Count: int64(math.Ceil(id.Entries * (1 - 1e-9))), Times: timesOf(in.Times),
	}
	for op := range iv.Operations {
		iv.Operations[op] = unrecordedOperation()
		if op < len(in.Operations) {
			iv.Operations[op].Calls = in.Operations[op].get("ncall")
			for _, f := range operationFigures {
				*f.of(&iv.Operations[op]) = in.Operations[op].get(f.key)
			}
		}
	}
	threads := in.Times.get("threadsOfAllProcs")
	if threads > 0 && threads <= statfile.MaxThreads*float64(len(in.Ranks)) {
		s.threads = int(min(threads, math.MaxInt32/4))
	}
	shortest, longest := math.Inf(1), math.Inf(-1)
	for _, rank := range membersOf(in) {
		c := s.column(rank)
		c.fill(in.Ranks[rank])
		if len(b.processes) == 1 {
			c.operations = iv.Operations
		}
		shortest, longest = min(shortest, c.times.Execution), max(longest, c.times.Execution)
	}
	s.members = len(s.columns)
	// Only a shared interval has lost time, and there any difference between ranks is some.
	hasNoLoss := iv.Times.Unproductive() == 0 && !(shortest < longest)
	iv.Shared = iv.Times.Lost != 0 || hasNoLoss && !joined
	if joined {
		iv.Times.Execution = longest
	}
	if math.IsNaN(iv.Times.Execution) && !math.IsNaN(longest) || !b.agree(longest, iv.Times.Execution, 1) {
		return errorAt(s.place, `its "exec_time" is not the largest of those in "proc_times"; it is cut or edited`)
	}
	return nil
}

func timesOf(in viewerFigures) (t analysis.Times) {
	for _, f := range figures {
		*f.of(&t) = in.get(f.key)
	}
	return t
}

// membersOf returns the ranks that have an interval. The others stand in its list
// with zeros, and only its total time tells how many of those belong to it.
func membersOf(in viewerInterval) (ranks []int) {
	var idle []int
	for rank, r := range in.Ranks {
		if r.figures.get("exec_time") != 0 {
			ranks = append(ranks, rank)
		} else {
			idle = append(idle, rank)
		}
	}
	members := math.Round(in.Times.get("sys_time") / in.Times.get("exec_time"))
	if !text.Finite(members) {
		members = in.Times.get("nproc")
	}
	for len(idle) > 0 && float64(len(ranks)) < members {
		ranks, idle = append(ranks, idle[0]), idle[1:]
	}
	return ranks
}

func (c *column) fill(r viewerRank) {
	c.recorded, c.times = true, timesOf(r.figures)
	c.times.Overlap = math.NaN() // the library leaves it wrong
	c.threadsAll = min(len(r.Threads), statfile.MaxThreads)
	for thread, t := range r.Threads[:c.threadsAll] {
		if t.User != 0 || t.System != 0 {
			c.threads = append(c.threads, statfile.ThreadTime{Thread: thread, User: t.User, System: t.System})
		}
	}
	for number, d := range r.Devices[:min(len(r.Devices), layout.Devices)] {
		c.devices = append(c.devices, statfile.Device{Number: number, ID: -1, Name: d.Name})
		for slot, m := range d.Metrics {
			if m.Count > 0 {
				c.measures = append(c.measures, statfile.Measure{
					Device: number, Metric: statfile.Generation(len(d.Metrics)).Metric(slot), Count: m.Count,
					Productive: m.Productive, Lost: m.Lost, Min: m.Min, Mean: m.Mean, Max: m.Max, Sum: m.Sum,
				})
			}
		}
	}
}
