// Package advice says what to change in a program. It gives facts; package wording
// makes sentences of them.
package advice

import (
	"math"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/outline"
)

// Report is the advice on a run, or on its repeats.
type Report struct {
	*account.Account
	Items []Item // the largest first
}

// Item is one thing to change. Its times are wall-clock seconds.
type Item struct {
	Cause    account.Cause
	Interval *outline.Node // nil if no one place is to blame
	Seconds  float64       // the time concerned
	Gain     float64       // NaN if it cannot be estimated
	Ranks    []int         // those that stand out
	Hosts    []string

	Rival account.Cause // one that the file cannot tell from Cause, or Cause itself

	// An item that sums up small losses says in how many places, and names the largest.
	Places  int
	Largest *outline.Node

	// The evidence. Which fields are set depends on the cause.
	Factor   float64       // how many times more work, slower, or repeated
	WaitsAt  *outline.Node // where the others wait
	Calls    float64       // of the operation, or entries of the place
	Messages float64       // the operation's true cost
	Runtime  float64       // the runtime's work
	Waiting  float64       // that it causes
	Measures bool          // the overhead is mostly that of measuring
	Grid     []int         // a better one
	Cuts     []int         // the grid's dimensions, from 0, along which a pipeline runs
	Uneven   bool          // the threads ran, but unevenly
	Device   account.DeviceTimes
}

// Size returns the gain or, without one, the time concerned.
func (it Item) Size() float64 {
	if math.IsNaN(it.Gain) {
		return it.Seconds
	}
	return it.Gain
}

// Of advises on some repeats.
func Of(runs *repeats.Repeats) *Report {
	r := &Report{Account: runs.Pooled}
	left := r.Time
	for _, loss := range r.Losses() {
		it := r.item(loss)
		if !math.IsNaN(it.Gain) {
			it.Gain = min(it.Gain, left)
			left -= it.Gain
		}
		r.Items = append(r.Items, it)
	}
	return r
}
