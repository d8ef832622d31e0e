package analysis

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/internal/base/tree"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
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
// process's intervals, and of its events only the times that it must pair. To read
// a file, [ReadFile] and [Read] are simpler, and bound the memory.
type Analyzer struct {
	// OnCalls, if set, is given each process's calls during Add.
	OnCalls CallsFunc

	run     *Run
	matcher tree.Matcher[site]
	parts   [][]*part // by interval ID, then like its Members
	byRank  [][]part  // by process, then like its Intervals
	columns columns
	skips   bool // the figures that rest on stamps
	odd     oddities
	clocks  clocks
	counted struct { // against the memory limit
		intervals int
		log       int64
	}
}

type site = outline.Site

func siteOf(r *statfile.Interval) site {
	return site{Source: r.Source, Line: r.Line, Type: r.Type, Expr: r.Expr}
}

func (iv *Interval) site() site {
	return site{Source: iv.Source, Line: iv.Line, Type: iv.Type, Expr: iv.Expr}
}

// part is a Member with what only the Analyzer needs of it.
type part struct {
	*Member
	parent *part // nil for the root
	edges  Edges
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
	d, dealer := newDigest(p, len(p.Events)), newDealer(len(p.Intervals), len(p.Events), a.needs())
	dealer.deal(p.Events)
	d.dealt = dealer.finish()
	return a.add(d)
}

func (a *Analyzer) needs() needs { return needs{pairing: !a.skips, calls: a.OnCalls != nil} }

func (a *Analyzer) add(d *digest) error {
	ids := a.absorb(d)
	if a.OnCalls == nil {
		return nil
	}
	defer d.log.events.release()
	return a.OnCalls(d.process, d.log.calls(a.run.Intervals, ids))
}

// absorb adds a process to the run, and returns the run's ID for each of its intervals.
func (a *Analyzer) absorb(d *digest) (ids []int) {
	p := d.process
	if n := len(a.run.Processes); n > 0 {
		p.Rank = max(p.Rank, a.run.Processes[n-1].Rank+1)
	}
	a.run.Processes = append(a.run.Processes, p)
	if d.parts == nil {
		d.measure(a.run.Generation)
	}
	ids = a.matcher.Match(len(d.parts), func(i int) (int, site) {
		return p.Intervals[i].Parent, siteOf(&p.Intervals[i])
	})
	for i := range d.parts {
		a.join(ids, &d.parts[i])
	}
	a.byRank = append(a.byRank, d.parts)
	a.columns.add(&d.dealt, ids)
	a.run.Stamps.add(d.events, d.eventFacts)
	a.odd.add(p, d.oddities, d.eventFacts)
	a.clocks.facts = append(a.clocks.facts, d.eventFacts)
	return ids
}

// checkIndexes asks only what the analysis needs. Unlike Process.Validate, it takes
// a process that has parents but no other links.
func checkIndexes(p *statfile.Process) error {
	if p == nil || len(p.Intervals) == 0 {
		return errors.New("it has no root interval")
	}
	if i := tree.FirstOrphan(len(p.Intervals), func(i int) int { return p.Intervals[i].Parent }); i != tree.None {
		return fmt.Errorf("the parent of interval %d is not an earlier interval", i)
	}
	for i := range p.Events {
		if e := &p.Events[i]; e.Interval < 0 || e.Interval >= len(p.Intervals) || e.Kind < 1 || e.Kind >= kinds {
			return fmt.Errorf("the kind or the interval of event %d is out of range", i)
		}
	}
	return nil
}

// join puts a process's interval into the run's tree. It takes the IDs of them all.
func (a *Analyzer) join(ids []int, p *part) {
	r, id := p.Record(), ids[p.Index]
	if id == len(a.run.Intervals) {
		iv := &Interval{ID: id, Source: r.Source, Line: r.Line, EndLine: r.EndLine, Type: r.Type, Expr: r.Expr}
		if p.Index > 0 {
			iv.Parent = a.run.Intervals[ids[r.Parent]]
			iv.Level = iv.Parent.Level + 1
			iv.Parent.Children = append(iv.Parent.Children, iv)
		}
		a.run.Intervals, a.parts = append(a.run.Intervals, iv), append(a.parts, nil)
	}
	iv := a.run.Intervals[id]
	iv.EndLine = max(iv.EndLine, r.EndLine)
	iv.Edges = iv.Edges.with(p.edges)
	iv.Members, a.parts[id] = append(iv.Members, p.Member), append(a.parts[id], p)
}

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
	for _, iv := range run.Intervals {
		iv.settleSharing(len(missing))
	}
	for id, columns := range a.columns.byInterval {
		equal, iv := true, run.Intervals[id]
		for _, c := range columns {
			equal = c.settle(len(iv.Members)) && equal
		}
		if !equal {
			a.odd.unequal = append(a.odd.unequal, id)
		}
	}
	const leastShared = 2000 // intervals or stamps; fewer are done before a goroutine starts
	isLarge := int64(len(run.Intervals))*int64(len(a.byRank))+run.Stamps.Count/20 > leastShared
	parallel.Each(len(a.byRank), isLarge, func(i int) {
		a.columns.packed[i].pair(a.byRank[i])
		addChildrenToParents(a.byRank[i])
	})
	a.clocks.findLeads(run, &a.columns)
	parallel.Each(len(run.Intervals), isLarge, func(id int) { run.Intervals[id].sumMembers() })
	run.Findings = findLosses(run, a.parts)
	clockWarnings := a.clocks.warnings(run)
	run.Stamps.State = a.odd.stampState(run, len(clockWarnings) > 0)
	run.Missing = missing
	run.Warnings = slices.Concat(warnings, a.odd.warnings(run), clockWarnings)
	if a.skips {
		run.forgetStamps()
	}
	*a = Analyzer{}
	return run, nil
}
