package ingest

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// assembly is a run being made of a document's sheets.
type assembly struct {
	*document
	run     *analysis.Run
	byRank  map[int]*statfile.Process
	byLevel [][]*analysis.Interval
	left    map[*analysis.Member]float64 // of its time, after the children so far
	ranks   []int                        // of all processes
}

func (b *document) assemble() (*analysis.Run, error) {
	a := &assembly{document: b, byRank: map[int]*statfile.Process{}, left: map[*analysis.Member]float64{}}
	a.run = &analysis.Run{
		Header: statfile.Header{Grid: b.grid, Generation: statfile.DVMH22}, Processes: b.processes, Missing: b.missing,
	}
	for _, p := range b.processes {
		a.byRank[p.Rank], a.ranks = p, append(a.ranks, p.Rank)
	}
	for _, s := range b.sheets {
		if err := a.add(s); err != nil {
			return nil, err
		}
	}
	a.equip()
	a.run.Lacks, a.run.Warnings, a.run.Stamps.State = a.lacks|analysis.LacksRecords, b.warnings, a.stampState()
	if a.run.StoppedEarly() {
		a.run.Warnings = append(a.run.Warnings, "the run stopped early, so its figures cover only a part of it")
	}
	analysis.FromFigures(a.run)
	return a.run, nil
}

func (a *assembly) add(s *sheet) error {
	iv := &s.interval
	iv.ID = len(a.run.Intervals)
	if iv.Level > len(a.byLevel) || (iv.Level == 0) != (iv.ID == 0) {
		return errorAt(s.place, "no earlier interval can hold one of level %d", iv.Level)
	}
	if s.members < 1 || s.members > len(a.ranks) || iv.ID == 0 && s.members < len(a.ranks) {
		return errorAt(s.place, "it has %d processors, but the run has %d", s.members, len(a.ranks))
	}
	if err := a.memory.hold(int64(s.members-len(s.columns)) * memberMemory); err != nil {
		return err
	}
	among := a.ranks
	if iv.Level > 0 {
		iv.Parent = a.parentOf(s)
		if iv.Parent == nil {
			return errorAt(s.place, "no earlier interval of level %d has its processors and its time", iv.Level-1)
		}
		iv.Parent.Children, among = append(iv.Parent.Children, iv), ranksOf(iv.Parent)
	}
	ranks := s.ranks(among)
	if len(ranks) != s.members || slices.ContainsFunc(ranks, func(rank int) bool { return a.byRank[rank] == nil }) {
		return errorAt(s.place, "its tables name other processors than the %d that it has", s.members)
	}
	for _, rank := range ranks {
		a.join(s, a.byRank[rank])
	}
	if iv.Level == len(a.byLevel) {
		a.byLevel = append(a.byLevel, nil)
	}
	a.run.Intervals, a.byLevel[iv.Level] = append(a.run.Intervals, iv), append(a.byLevel[iv.Level], iv)
	return nil
}

func ranksOf(iv *analysis.Interval) (ranks []int) {
	for _, m := range iv.Members {
		ranks = append(ranks, m.Process.Rank)
	}
	return ranks
}

// parentOf finds a sheet's parent. A report gives only levels, and lists intervals in
// the order in which they were first entered. So it is the latest interval one level
// up that has the sheet's ranks, and on each of them enough time left. Where the sheet
// is too short for its time to tell, one that begins above its line goes first.
func (a *assembly) parentOf(s *sheet) (latest *analysis.Interval) {
	const farthest = 256
	iv, candidates := &s.interval, a.byLevel[s.interval.Level-1]
	reach := min(len(candidates), farthest)
	if a.depthFirst {
		reach = 1
	}
	for _, parent := range slices.Backward(candidates[len(candidates)-reach:]) {
		if !a.canHold(parent, s) {
			continue
		}
		latest = cmp.Or(latest, parent)
		if !a.agree(iv.Times.Execution, 0, 2) || parent.Source != iv.Source {
			break
		}
		if parent.Line <= iv.Line {
			return parent
		}
	}
	return latest
}

func (a *assembly) canHold(parent *analysis.Interval, s *sheet) bool {
	fits := func(seconds, room float64) bool {
		return a.depthFirst || !(seconds > room) || a.agree(seconds, room, len(parent.Children)+2)
	}
	for rank, c := range s.columns {
		if m := parent.Member(rank); m == nil || c.recorded && !fits(c.times.Execution, a.left[m]) {
			return false
		}
	}
	return s.members <= len(parent.Members) && fits(s.interval.Times.Execution, parent.Times.Execution)
}

// ranks returns a sheet's members. Those that no table names are taken to be neighbours of the others.
func (s *sheet) ranks(among []int) []int {
	known := map[int]struct{}{}
	maps.Copy(known, s.extremes)
	for rank := range s.columns {
		known[rank] = struct{}{}
	}
	first := 0
	if len(known) > 0 {
		first, _ = slices.BinarySearch(among, slices.Min(slices.Collect(maps.Keys(known))))
	}
	for i := 0; i < len(among) && len(known) < s.members; i++ {
		known[among[(first+i)%len(among)]] = struct{}{}
	}
	ranks := slices.Sorted(maps.Keys(known))
	return slices.DeleteFunc(ranks, func(rank int) bool {
		_, found := slices.BinarySearch(among, rank)
		return !found
	})
}

// join makes a process a member of a sheet's interval.
func (a *assembly) join(s *sheet, p *statfile.Process) {
	iv, c := &s.interval, cmp.Or(s.columns[p.Rank], &column{})
	m := &analysis.Member{Process: p, Index: len(p.Intervals), Times: c.times, Operations: c.operations}
	switch {
	case len(a.ranks) == 1 && !c.recorded:
		m.Times, m.Operations = iv.Times, iv.Operations
	case !c.recorded:
		a.lacks |= analysis.LacksRanks
		m.Times = unrecordedTimes()
	}
	for op := range m.Operations {
		if len(a.ranks) > 1 && (!c.recorded || a.lacks.Has(analysis.LacksRankOperations)) {
			m.Operations[op] = unrecordedOperation()
		}
		m.Operations[op].Calls = iv.Operations[op].Calls / float64(s.members)
	}
	record := statfile.Interval{
		Source: iv.Source, Line: iv.Line, EndLine: iv.EndLine, Type: iv.Type, Expr: iv.Expr, Level: iv.Level,
		Parent: statfile.None, Processors: 1, Entries: float64(iv.Count) / float64(s.members),
		Threads: c.threads, Measures: c.measures,
	}
	if iv.Shared {
		record.Processors = int64(s.members)
	}
	if iv.Parent != nil {
		above := iv.Parent.Member(p.Rank)
		record.Parent = above.Index
		a.left[above] -= m.Times.Execution
	}
	for _, d := range c.devices {
		record.DeviceMask |= 1 << d.Number
		if !slices.ContainsFunc(p.Devices, func(own statfile.Device) bool { return own.Number == d.Number }) {
			p.Devices = append(p.Devices, d)
		}
	}
	p.Intervals, p.Threads = append(p.Intervals, record), max(p.Threads, c.threadsAll)
	iv.Members, a.left[m] = append(iv.Members, m), m.Times.Execution
}

// equip gives the processes the threads and the devices that no table lists in full.
func (a *assembly) equip() {
	root, amount := a.run.Root(), a.sheets[0].threads
	var listed int
	var threadTime float64
	for _, m := range root.Members {
		listed += m.Process.Threads
		for _, t := range m.Threads() {
			threadTime += t.User + t.System
		}
	}
	if math.IsNaN(threadTime) || !a.agree(threadTime, root.Times.ThreadsUser+root.Times.ThreadsSystem, 2*amount+2) {
		a.lacks |= analysis.LacksThreads
	}
	if root.Times.GPUProductive+root.Times.GPULost > 0 && a.run.Devices() == 0 {
		a.lacks |= analysis.LacksDevices
	}
	for _, m := range root.Members {
		p := m.Process
		if listed < amount {
			p.Threads = max(p.Threads, amount/len(root.Members))
		}
		if a.lacks.Has(analysis.LacksDevices) && m.Times.GPUProductive+m.Times.GPULost != 0 {
			p.Devices = []statfile.Device{{ID: -1}} // it has one at least
		}
		slices.SortFunc(p.Devices, func(x, y statfile.Device) int { return x.Number - y.Number })
	}
}

func (a *assembly) stampState() analysis.StampState {
	switch t := a.run.Root().Times; {
	case a.partial:
		return analysis.StampsPartial
	case t.Synchronization == 0 && t.Variation == 0 && t.Overlap == 0:
		return analysis.StampsAbsent
	}
	return analysis.StampsSound
}
