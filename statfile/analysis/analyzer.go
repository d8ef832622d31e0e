package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// Analyze computes the figures of a whole file. The Run shares the intervals of
// f, and starts its warnings with those of f. A file that statfile has read never
// gives an error; one built by hand may.
func Analyze(f *statfile.File) (*Run, error) {
	a := NewAnalyzer(f.Header)
	for _, p := range f.Processes {
		if err := a.Add(p); err != nil {
			return nil, err
		}
	}
	return a.Finish(f.Missing, f.Warnings)
}

// Analyzer computes the figures of a file one process at a time. It keeps each
// process's intervals, and of its events only the times that it must pair.
type Analyzer struct {
	run     *Run
	matcher matcher
	parts   [][]*part // by interval ID, then like its Members
	byRank  [][]part  // by process, then like its Intervals
	sorter  eventSorter
	odd     oddities
}

// part is a Member with what only the Analyzer needs of it.
type part struct {
	*Member
	parent *part // nil for the root
	series []series
	losses losses
}

// NewAnalyzer starts on a file with that header.
func NewAnalyzer(h statfile.Header) *Analyzer { return &Analyzer{run: &Run{Header: h}} }

var errFinished = errors.New("analysis: the Analyzer has finished")

// Add takes the next process. One whose Rank is not above that of the last, as in
// a file built by hand, counts as the next rank.
func (a *Analyzer) Add(p *statfile.Process) error {
	if a.run == nil {
		return errFinished
	}
	if err := checkIndexes(p); err != nil {
		return fmt.Errorf("analysis: process %d: %w", len(a.run.Processes), err)
	}
	kept := *p
	kept.Events = nil
	if n := len(a.run.Processes); n > 0 {
		kept.Rank = max(kept.Rank, a.run.Processes[n-1].Rank+1)
	}
	a.run.Processes = append(a.run.Processes, &kept)

	members, parts := make([]Member, len(p.Intervals)), make([]part, len(p.Intervals))
	ids := make([]int, len(p.Intervals))
	a.matcher.nextTree()
	for i := range members {
		m, parent := &members[i], statfile.None
		m.Process, m.Index = &kept, i
		m.measure(a.run.Generation)
		parts[i].Member = m
		if i > 0 {
			parent = ids[m.Record().Parent]
		}
		ids[i] = a.join(parent, &parts[i])
	}
	a.byRank = append(a.byRank, parts)
	measureLosses(parts)
	a.odd.inspect(&kept, p.Events, a.sorter.sort(p.Events, parts))
	return nil
}

func checkIndexes(p *statfile.Process) error {
	if p == nil || len(p.Intervals) == 0 {
		return errors.New("it has no root interval")
	}
	for i := 1; i < len(p.Intervals); i++ {
		if parent := p.Intervals[i].Parent; parent < 0 || parent >= i {
			return fmt.Errorf("the parent of interval %d is not an earlier interval", i)
		}
	}
	for i, e := range p.Events {
		if e.Interval < 0 || e.Interval >= len(p.Intervals) || e.Kind < 1 || e.Kind > 2*pairedKinds {
			return fmt.Errorf("the kind or the interval of event %d is out of range", i)
		}
	}
	return nil
}

// join puts a process's interval into the run's tree, and returns its ID.
func (a *Analyzer) join(parent int, p *part) int {
	r := p.Record()
	id, isNew := a.matcher.match(parent, site{r.Source, r.Line, r.Type, r.Expr})
	if isNew {
		iv := &Interval{ID: id, Source: r.Source, Line: r.Line, Type: r.Type, Expr: r.Expr}
		if parent != statfile.None {
			iv.Parent = a.run.Intervals[parent]
			iv.Level, iv.Parent.Children = iv.Parent.Level+1, append(iv.Parent.Children, iv)
		}
		a.run.Intervals, a.parts = append(a.run.Intervals, iv), append(a.parts, nil)
	}
	iv := a.run.Intervals[id]
	iv.Members, a.parts[id] = append(iv.Members, p.Member), append(a.parts[id], p)
	return id
}

func (iv *Interval) site() site { return site{iv.Source, iv.Line, iv.Type, iv.Expr} }

// Finish returns the Run, and ends the Analyzer's use. It takes what the file's
// reader knows at its end: the missing ranks and the warnings. Both may be nil.
func (a *Analyzer) Finish(missing []int, warnings []string) (*Run, error) {
	run := a.run
	if run == nil {
		return nil, errFinished
	}
	if len(run.Processes) == 0 {
		return nil, errors.New("analysis: there are no processes")
	}
	var pairer pairer
	for id, parts := range a.parts {
		if !pairer.pair(parts) {
			a.odd.unequal = append(a.odd.unequal, id)
		}
	}
	for _, parts := range a.byRank {
		addChildrenToParents(parts)
	}
	for _, iv := range run.Intervals {
		iv.sumMembers()
	}
	run.Findings = findLosses(run, a.parts)
	run.Missing, run.Warnings = missing, slices.Concat(warnings, a.odd.warnings(run))
	*a = Analyzer{}
	return run, nil
}

// addChildrenToParents completes the last interval first, since children follow
// their parents, but adds the children of each in stored order.
func addChildrenToParents(parts []part) {
	// 0 ends a list: the root is nobody's child.
	firstChild, nextSibling := make([]int, len(parts)), make([]int, len(parts))
	for i, p := range slices.Backward(parts) {
		for child := firstChild[i]; child != 0; child = nextSibling[child] {
			p.Times.addMeasured(&parts[child].Times)
			addOperations(&p.Operations, &parts[child].Operations)
		}
		for op := range p.Operations {
			p.Times.Synchronization += p.Operations[op].Synchronization
			p.Times.Variation += p.Operations[op].Variation
			p.Times.Overlap += p.Operations[op].Overlap
		}
		if parent := p.Record().Parent; i > 0 {
			nextSibling[i], firstChild[parent] = firstChild[parent], i
		}
	}
}

func (iv *Interval) sumMembers() {
	iv.Shared = !slices.ContainsFunc(iv.Members, func(m *Member) bool { return m.Record().Processors != int64(len(iv.Members)) })
	slowest := iv.largest(func(t *Times) float64 { return t.Execution })
	busiest := iv.largest(func(t *Times) float64 { return t.SystemCPU + t.UserCPU })
	var entries float64
	for _, m := range iv.Members {
		if t := &m.Times; iv.Shared {
			t.Idle = slowest - t.Execution
			t.Imbalance = max(busiest-t.SystemCPU-t.UserCPU, 0)
			t.Lost = t.InsufficientSystem + t.InsufficientUser + t.Communication + t.Idle
		}
		iv.Times.add(&m.Times)
		addOperations(&iv.Operations, &m.Operations)
		entries += m.Record().Entries
	}
	iv.Times.Execution, iv.Count = slowest, wholeCount(entries)
}

// Count returns Calls as a whole number. It is meant for an Interval's operations.
func (o OperationTimes) Count() int64 { return wholeCount(o.Calls) }

// wholeCount rounds a sum of shares up, but not for its rounding residue.
func wholeCount(shares float64) int64 {
	const largest = 1 << 62
	if math.IsNaN(shares) {
		return 0
	}
	return int64(max(-largest, min(math.Ceil(shares*(1-1e-9)), largest)))
}
