package html

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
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
	Lines     []int64             `json:"lines,omitempty"` // to change, in the interval's source
	Figure    string              `json:"figure"`
	Ranks     []int               `json:"ranks"`
	Operation *statfile.Operation `json:"op,omitempty"`
	Note      string              `json:"note,omitempty"` // if the item is about more than this interval, or this run
}

func newLead(d *wording.Diagnosis, a wording.Advice, sharers int) lead {
	const mostRanks = 2400 // over all runs; a longer list would mark no rank out
	const mostLines = 40
	l := lead{Interval: placeOf(a).ID, Figure: figureFor(d, a).name, Lines: a.Lines[:min(len(a.Lines), mostLines)]}
	if count := intervalsOf(d, a); count > 1 {
		l.Note = fmt.Sprintf("The advice is about all %d intervals of this line together. This is the longest of "+
			"them.", count)
	}
	if runs := len(d.Repeats.Runs); runs > 1 && shownProfile(d, a) != nil {
		l.Note = strings.TrimSpace(fmt.Sprintf("%s The advice takes the median of %d runs. These are the times of "+
			"this run alone.", l.Note, runs))
	}
	if len(a.Ranks) <= mostRanks/sharers {
		l.Ranks = a.Ranks
	}
	if op, some := a.Cause.Operation(); some {
		l.Operation = &op
	}
	return l
}

// placeOf returns where an item's ranks stand out, or the root for one that has no such place.
func placeOf(a wording.Advice) *outline.Node {
	iv := a.Largest
	for a.Interval == nil && !hasProfile(a) && iv.Parent != nil {
		iv = iv.Parent
	}
	return iv
}

func hasProfile(a wording.Advice) bool { return a.Profile != nil && len(a.Ranks) > 0 }

// shownProfile returns an item's times as the run that is shown has them, or nil. The median of
// the repeats would not fit that run's other figures.
func shownProfile(d *wording.Diagnosis, a wording.Advice) account.Profile {
	if !hasProfile(a) {
		return nil
	}
	for _, p := range d.Shown.Places {
		if p.Node.Place == a.Largest.Place && p.Profiles != nil {
			return p.Profiles.Of(a.Cause)
		}
	}
	return nil
}

var profileNames = map[account.Cause]string{
	account.Imbalance: "own work", account.Pipeline: "own waiting for edges", account.IO: "own I/O",
}

// intervalsOf returns how many intervals an item's place has.
func intervalsOf(d *wording.Diagnosis, a wording.Advice) (count int) {
	for _, n := range d.Outline {
		if isAbout(a, n) {
			count++
		}
	}
	return count
}

// figureFor returns the figure in which an item's ranks stand out: if it has them, the very times that it
// rests on. Otherwise it is the nearest to its cause that the interval has.
func figureFor(d *wording.Diagnosis, a wording.Advice) figure {
	if profile := shownProfile(d, a); profile != nil {
		name := profileNames[a.Cause]
		if count := intervalsOf(d, a); count > 1 {
			name += fmt.Sprintf(", Σ of %d intervals", count)
		}
		return figure{name, func(m *analysis.Member) float64 { return profile[m.Process.Rank] }}
	}
	candidates := []figure{usualFigureFor(a.Cause)}
	if _, isOperation := a.Cause.Operation(); isOperation && a.Runtime > a.Messages+a.Waiting {
		candidates = slices.Insert(candidates, 0, runtimeWork)
	} else if isOperation {
		candidates = append(candidates, communication)
	}
	for _, f := range candidates {
		if slices.ContainsFunc(d.Run.Intervals[placeOf(a).ID].Members,
			func(m *analysis.Member) bool { return f.of(m) > 0 }) {
			return f
		}
	}
	return work
}

var runtimeWork = figure{"runtime's work", func(m *analysis.Member) float64 {
	return m.Times.SystemCPU + m.Times.InsufficientSystem + m.Times.IO
}}

func usualFigureFor(cause account.Cause) figure {
	if op, isOperation := cause.Operation(); isOperation {
		return messagesOf(op)
	}
	switch cause {
	case account.Overhead:
		return runtimeWork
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

// opening is the item of advice with which an interval's ranks are shown, until the reader chooses one.
type opening struct {
	Item   int    `json:"item"`
	Figure string `json:"figure"`
}

// openingOf takes the first item that is about an interval, or about one within it and shows in it too.
// It is given the figure of each item.
func openingOf(iv *analysis.Interval, node *outline.Node, items []wording.Advice, figures []figure) *opening {
	for position, a := range items {
		if isAbout(a, node) {
			return &opening{Item: position, Figure: figures[position].name}
		}
		if f := usualFigureFor(a.Cause); len(a.Ranks) > 0 && liesWithin(placeOf(a), node) && f.setsApart(a.Ranks, iv) {
			return &opening{Item: position, Figure: f.name}
		}
	}
	return nil
}

// isAbout takes all the intervals of a line for the place of an item.
func isAbout(a wording.Advice, n *outline.Node) bool { return n.Place == placeOf(a).Place }

func liesWithin(inner, outer *outline.Node) bool {
	const farthest = 64 // levels; a deep chain must not take quadratic time
	for i := 0; inner != nil && inner.ID != outer.ID && i < farthest; i++ {
		inner = inner.Parent
	}
	return inner != nil && inner.ID == outer.ID
}

// setsApart reports whether some ranks have clearly more of a figure than the mean of an interval's members.
func (f figure) setsApart(ranks []int, iv *analysis.Interval) bool {
	var all, theirs float64
	for _, m := range iv.Members {
		all += f.of(m) / float64(len(iv.Members))
		if _, named := slices.BinarySearch(ranks, m.Process.Rank); named {
			theirs += f.of(m) / float64(len(ranks))
		}
	}
	return theirs-all > iv.Times.Execution/50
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
