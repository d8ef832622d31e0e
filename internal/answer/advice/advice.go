// Package advice finds what caused the losses of one run, and what mending each
// cause should save. It gives facts; package wording makes sentences of them.
//
// DVM books time where it is spent, which is often not where it was caused. The
// method is one of accounting. Every rank holds its processor for the whole run, so
// the mean over ranks of all that they did, idling included, is the wall time. That
// mean is split by place and by kind (places.go). What ranks waited is then taken
// from where they waited, and charged to what made others late (waiting.go). Each
// second has one owner, so gains cannot add up to more than the run.
package advice

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/ledger"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Floor is the share of the run below which a loss is not worth anybody's day.
const Floor = 0.05

// Report is the advice on one run.
type Report struct {
	Run      *analysis.Run
	Judged   bool // false if the run's times are not numbers, or it took none
	Recorded bool // by statrec or package record, not by DVM
	HasLoops bool // some interval is a parallel loop

	Items   []Item   // the largest first
	Places  []*Place // in the order of the tree
	Threads Threads
	Devices Devices
}

// Item is one thing to change. Its times are wall-clock seconds.
type Item struct {
	Cause    Cause
	Interval *analysis.Interval // nil if no one place is to blame
	Seconds  float64            // the time concerned
	Gain     float64            // NaN if it cannot be estimated
	Ranks    []int              // those that stand out
	Hosts    []string

	Rival Cause // one that the file cannot tell from Cause, or Cause itself

	// An item that sums up small losses says in how many places, and names the largest.
	Places  int
	Largest *analysis.Interval

	// The evidence. Which fields are set depends on the cause.
	Factor   float64            // how many times more work, slower, or repeated
	WaitsAt  *analysis.Interval // where the others wait
	Calls    float64            // of the operation, or entries of the place
	Messages float64            // the operation's true cost
	Runtime  float64            // the runtime's work
	Waiting  float64            // that it causes
	Measures bool               // the overhead is mostly that of measuring
	Grid     []int              // a better one
	Cuts     []int              // the grid's dimensions, from 0, along which a pipeline runs
	Uneven   bool               // the threads ran, but unevenly
	Device   DeviceTimes
}

// Size returns the gain or, without one, the time concerned.
func (it Item) Size() float64 {
	if math.IsNaN(it.Gain) {
		return it.Seconds
	}
	return it.Gain
}

// Of advises on a run.
func Of(run *analysis.Run) *Report {
	r := &Report{Run: run, Recorded: run.Processes[0].Version == ledger.Version}
	r.HasLoops = slices.ContainsFunc(run.Intervals, isParallel)
	root := run.Root()
	r.Judged = r.wall() > 0 && text.Finite(root.Total()+root.Times.Productive()+root.Times.Unproductive())
	r.Threads, r.Devices = judgeThreads(run), judgeDevices(run)
	if !r.Judged {
		return r
	}
	slow := findSlowHosts(run)
	r.Places = measurePlaces(run, slow)
	for _, p := range r.Places {
		r.chargeOwnCosts(p)
		r.chargeThreads(p)
		r.chargeDevices(p)
	}
	r.chargeWaiting()
	r.list(slow)
	return r
}

func (r *Report) wall() float64 { return r.Run.Root().Times.Execution }

func isParallel(iv *analysis.Interval) bool { return iv.Type == statfile.TypeParallel }

// Leading returns the cause of the first item, and whether there is one.
func (r *Report) Leading() (Cause, bool) {
	if len(r.Items) == 0 {
		return 0, false
	}
	return r.Items[0].Cause, true
}
