package html

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/outline"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// shownAdvice returns the items that a page has for a run.
func shownAdvice(d *wording.Diagnosis) []wording.Advice {
	const most = 12
	return d.Advice[:min(len(d.Advice), most)]
}

// lead is where an item of advice takes the reader.
type lead struct {
	Interval  int                 `json:"interval"`
	Line      int64               `json:"line,omitempty"` // of its first quote
	Figure    string              `json:"figure"`
	Ranks     []int               `json:"ranks"`
	Operation *statfile.Operation `json:"op,omitempty"`
}

func newLead(run *analysis.Run, a wording.Advice, sharers int) lead {
	const mostRanks = 2400 // over all runs; a longer list would mark no rank out
	l := lead{Interval: placeOf(a).ID, Figure: figureFor(run, a).name}
	if len(a.Ranks) <= mostRanks/sharers {
		l.Ranks = a.Ranks
	}
	if op, some := a.Cause.Operation(); some {
		l.Operation = &op
	}
	if len(a.Quotes) > 0 {
		l.Line = a.Quotes[0].Line
	}
	return l
}

// placeOf returns the root for an item that has no one place.
func placeOf(a wording.Advice) *outline.Node {
	iv := a.Largest
	for a.Interval == nil && iv.Parent != nil {
		iv = iv.Parent
	}
	return iv
}

// figureFor returns the figure in which an item's ranks stand out.
func figureFor(run *analysis.Run, a wording.Advice) figure {
	op, isOperation := a.Cause.Operation()
	switch {
	case a.Cause == account.IO && len(a.Ranks) > 0:
		return figure{"I/O", func(m *analysis.Member) float64 { return m.Times.IO }}
	case isOperation:
		return messagesOf(op)
	case a.Cause == account.Imbalance && a.Interval != nil && isUnevenItself(run.Intervals[a.Interval.ID]):
		return figure{"own work", func(m *analysis.Member) float64 { return m.Own.Execution - m.Own.Communication }}
	case a.Cause == account.Overhead:
		return figure{"runtime's work", func(m *analysis.Member) float64 { return m.Times.SystemCPU + m.Times.InsufficientSystem }}
	}
	switch a.Cause {
	case account.Serial, account.Grid:
		return serial
	case account.IdleThreads:
		return threads
	case account.GPUIdle:
		return gpuProductive
	case account.GPUCopies, account.GPUOther:
		return gpuLost
	}
	return work
}

// isUnevenItself reports whether an interval's children have no part in its imbalance,
// as the loops within a parallel one have, and tasks.
func isUnevenItself(iv *analysis.Interval) bool {
	isTask := func(child *analysis.Interval) bool { return len(child.Members) < len(iv.Members) }
	return len(iv.Children) > 0 && iv.Type != statfile.TypeParallel && !slices.ContainsFunc(iv.Children, isTask)
}

// busiest returns the figure that a verdict is about, and the interval that has the most of it itself.
func busiest(run *analysis.Run, v wording.Verdict) (figure, *analysis.Interval) {
	f, of := threads, func(iv *analysis.Interval) float64 { return iv.Times.ThreadsUser + iv.Times.ThreadsSystem }
	if v.OnGPUs {
		f, of = gpuProductive, func(iv *analysis.Interval) float64 { return iv.Times.GPUProductive }
	}
	var found *analysis.Interval
	var most float64
	for _, iv := range run.Intervals {
		own := of(iv)
		for _, child := range iv.Children {
			own -= of(child)
		}
		if own > most {
			found, most = iv, own
		}
	}
	return f, found
}

// figureOf returns the figure that a finding is about.
func figureOf(cause analysis.Cause) figure {
	switch {
	case cause == analysis.CauseSerial:
		return serial
	case cause == analysis.CauseImbalance:
		return work
	case cause >= analysis.CauseGPUCopies:
		return gpuLost
	}
	return communication
}
