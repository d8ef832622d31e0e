// Package advice says what to change in a program. It gives facts; package wording
// makes sentences of them. Each rule_ file has the fixes for one kind of loss.
package advice

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Report is the advice on a run, or on its repeats.
type Report struct {
	*account.Account
	Evidence
	Items   []Item  // the largest first
	Erratic float64 // seconds of unevenness that do not recur from run to run

	// Mixed is the runs that were given, if they are not all repeats. The advice is then on those that are.
	Mixed *repeats.Repeats
	// IsTooShort says that the run did too little work for its losses to mean anything.
	IsTooShort bool
	HasNoEdits bool // its source was read, and allows no safe edit

	weights     func() *balance.Answer
	knownLayout *source.Layout
}

// Evidence is what advice is drawn from. Only Repeats must be set.
type Evidence struct {
	Repeats *repeats.Repeats
	Sources *source.Set
	Study   *repeats.Program  // the user's other runs, with these among them
	Tried   []store.Candidate // by a search, whose results are shown beside the advice
}

// Item is one thing to change. Its times are wall-clock seconds.
type Item struct {
	Finding   Finding
	Cause     account.Cause
	Interval  *outline.Node // nil if no one place is to blame
	Seconds   float64       // what it costs, and so the most that a fix can save
	Low, High float64       // that cost over the repeats
	Gain      float64       // of the best fix; NaN if it is unknown
	Ranks     []int         // those that stand out
	Hosts     []string

	Rival account.Cause // one that the file cannot tell from Cause, or Cause itself
	// IsGuess says that the cost is the runtime's, and that the input does not show it to be for this operation.
	IsGuess bool

	Fixes     []Fix      // the likeliest first
	Obstacles []Obstacle // to the fixes that one would expect

	// An item that sums up small losses says in how many places, and names the largest.
	Places  int
	Largest *outline.Node

	// The evidence. Which fields are set depends on the cause.
	Factor   float64         // how many times more work, slower, or repeated
	Profile  account.Profile // the times in Largest by which Ranks stand out
	WaitsAt  *outline.Node   // where the others wait
	Calls    float64         // of the operation, or entries of the place
	Messages float64         // the operation's true cost
	Runtime  float64         // the runtime's work
	Waiting  float64         // that it causes
	Measures bool            // the overhead is mostly that of measuring
	Uneven   bool            // the threads ran, but unevenly
	SetsUp   bool            // the overhead is mostly that of setting up loops and regions
	Device   account.DeviceTimes
	Bug      program.StaleRead
	Code     []program.SerialCode // that may explain it, the longest first

	places []*account.Place
}

// Finding is what an item is about.
type Finding uint8

// The findings.
const (
	Loss               Finding = iota // to its Cause
	NothingDistributed                // a loss to serial work, which is all the work
	SlowCode                          // useful work that an edit makes faster
	StaleEdges                        // a bug
	NoDirectives                      // like NothingDistributed, but there is no parallel loop either
)

// IsAllRepeated reports whether the item is that every process does all the work.
func (it Item) IsAllRepeated() bool {
	return it.Finding == NothingDistributed || it.Finding == NoDirectives
}

// Key returns the item's cause as programs read it.
func (it Item) Key() string {
	switch it.Finding {
	case SlowCode:
		return "slow_code"
	case StaleEdges:
		return "stale_edges"
	}
	return it.Cause.String()
}

// Subject returns what a fix must change. It is the cause or, for GPU copies, what they are for.
func (it Item) Subject() account.Cause {
	if it.Cause != account.GPUCopies {
		return it.Cause
	}
	purpose, _ := it.Device.CopiesFor()
	return purpose
}

// Where returns the line that the item is about. The source is empty if no one place is to blame.
func (it Item) Where() (source string, line int64) {
	switch {
	case it.Finding == StaleEdges:
		return it.Bug.Directive.File.Name, it.Bug.Directive.Line()
	case it.Culprit() != nil:
		return it.Culprit().File.Name, it.Culprit().Line()
	case it.Interval != nil:
		return it.Interval.Source, it.Interval.Line
	}
	return "", 0
}

// Culprit returns the one statement to which the item is due, if that calls the runtime for each element.
func (it Item) Culprit() *program.SerialCode {
	if len(it.Code) != 1 || !callsRuntime(it.Code[0]) || it.Cause != account.Serial && it.Cause != account.IO {
		return nil
	}
	return &it.Code[0]
}

// Of advises on some repeats.
func Of(e Evidence) *Report {
	var mixed *repeats.Repeats
	if like := e.Repeats.LikeTypical(); like != e.Repeats {
		mixed, e.Repeats = e.Repeats, like
	}
	r := &Report{Account: Settled(e.Repeats.Pooled, e.Sources), Evidence: e, Mixed: mixed}
	r.weights = sync.OnceValue(func() *balance.Answer { return balance.Of(e.Repeats, nil, e.Sources) })
	r.IsTooShort = isTooShort(e.Repeats.Pooled)
	if !r.IsTooShort {
		r.findLosses()
		r.offerEdits()
		r.dropTried()
	}
	r.reportBugs()
	return r
}

// isTooShort reports whether start-up and the system's noise outweigh all the work of a run.
func isTooShort(a *account.Account) bool {
	const instant, brief, littleWork = 0.002, 0.1, 0.001 // seconds
	work := a.Total()[account.Useful] * float64(a.Processes)
	return a.Judged && !a.ByRecorder && (a.Time < instant || a.Time < brief && work < littleWork)
}

func (r *Report) findLosses() {
	for _, loss := range r.Losses() {
		if !r.recurs(loss) {
			r.Erratic += loss.Seconds
			continue
		}
		it := r.item(loss)
		r.findFixes(&it, loss.Largest())
		r.Items = append(r.Items, it)
	}
}

// Given returns the runs that advice was asked for.
func (r *Report) Given() *repeats.Repeats { return cmp.Or(r.Mixed, r.Repeats) }

// Balance returns the weights for the runs, or why none would help.
func (r *Report) Balance() *balance.Answer { return r.weights() }

// recurs reports whether the same ranks are late in run after run, where that matters.
func (r *Report) recurs(loss account.Loss) bool {
	switch {
	case len(r.Repeats.Runs) == 1:
		return true
	case loss.Cause == account.SlowHost:
		return len(r.SlowHosts) > 0
	case loss.Cause != account.Imbalance || r.Lacks.Has(analysis.LacksRanks):
		return true
	}
	lead := 0.0
	for _, p := range loss.Places {
		if p.Profiles == nil {
			continue
		}
		leaders, _ := p.Profiles.Work.Leaders()
		lead += r.leastLead(slices.Index(r.Places, p), leaders)
	}
	return lead >= max(account.Floor*r.Time, loss.Seconds/3)
}

// leastLead returns by how much some ranks pass the mean in a place, in the run where that is least.
func (r *Report) leastLead(place int, ranks []int) float64 {
	least := math.Inf(1)
	for _, run := range r.Repeats.Poolable() {
		f := run.Places[place].Profiles
		if f == nil || len(ranks) == 0 || len(f.Work) != len(r.Ranks) {
			return 0
		}
		least = min(least, f.Work.LeadOf(ranks))
	}
	return max(least, 0)
}
