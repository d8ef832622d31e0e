// Package balance finds the weights with which DVM's blocks would share a run's work evenly.
package balance

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Answer is the weights for a configuration, or why there are none.
type Answer struct {
	*account.Account
	Runs     int
	Had      dvm.Weights
	Weights  dvm.Weights // those that it had, if they are declined
	Gain     float64     // seconds; of the best weights, even if they are declined
	Declined Reason

	Before, After []float64 // each rank's work; nil if there is no model
	SlowRanks     []int

	model *model
}

// Reason is why weights would not help.
type Reason uint8

// The reasons.
const (
	Helps        Reason = iota
	NoBlocks            // one process, or a run that DVM did not write
	NoRanks             // the input lacks some ranks' figures
	Even                // there is little to gain
	Noise               // the unevenness does not recur, or one run cannot show that it would
	Shape               // rectangular blocks cannot even it out
	Drifts              // the work moves from step to step
	MayDrift            // a sign of that, without the source
	OtherFormats        // the arrays are not distributed by BLOCK
	Language            // it is unknown, and the statements depend on it
)

// Of finds the weights for some repeats that ran with those given, or if they are nil with those
// that the runs are known to have had, or else with even ones.
func Of(runs *repeats.Repeats, had dvm.Weights, sources *source.Set) *Answer {
	if had == nil {
		had = runs.Pooled.Weights
	}
	a := &Answer{Account: runs.Pooled, Runs: len(runs.Poolable()), Had: had, Declined: unfit(runs.Pooled)}
	if a.Declined != Helps {
		return a
	}
	if had == nil {
		a.Had = dvm.EvenWeights(a.Grid)
	}
	a.model = newModel(a.Account, a.Had)
	a.Weights = a.model.best()
	a.Gain = max(a.model.gain(a.Weights), 0)
	a.Declined = cmp.Or(a.judgeGain(runs), a.judgeLoops(sources))
	if a.Declined != Helps {
		a.Weights = a.Had
	}
	a.Before, a.After = a.totals(a.Had), a.totals(a.Weights)
	for rank, factor := range a.model.slowness {
		if factor > 1 {
			a.SlowRanks = append(a.SlowRanks, rank)
		}
	}
	return a
}

func unfit(a *account.Account) Reason {
	switch {
	case a.Processes == 1 || a.ByRecorder:
		return NoBlocks
	case a.Lacks.Has(analysis.LacksRanks) || !a.FillsGrid() || phasesOf(a) == nil:
		return NoRanks
	case a.Language() == dvm.NoLanguage:
		return Language
	}
	return Helps
}

func (a *Answer) totals(w dvm.Weights) []float64 {
	totals := make([]float64, len(a.Ranks))
	for _, times := range a.model.times(w) {
		floats.Add(totals, times)
	}
	return totals
}

// judgeGain asks more of a single run, since weights can fit its noise. With repeats,
// those from one half must pay in the other.
func (a *Answer) judgeGain(runs *repeats.Repeats) Reason {
	const alone, clear = 0.1, 0.15
	least, uneven := account.Floor*a.Time, a.model.unevenness()
	switch {
	case uneven > clear*a.Time && a.Gain < uneven/4:
		return Shape
	case !(a.Gain >= least):
		return Even
	case a.Runs == 1 && a.Gain < alone*a.Time:
		return Noise
	case a.Runs == 1:
		return Helps
	}
	var halves [2][]*account.Account
	for i, run := range runs.Poolable() {
		halves[i%2] = append(halves[i%2], run)
	}
	one, other := newModel(repeats.New(halves[0]...).Pooled, a.Had), newModel(repeats.New(halves[1]...).Pooled, a.Had)
	if !(min(one.gain(other.best()), other.gain(one.best())) >= least) {
		return Noise
	}
	return Helps
}

// judgeLoops looks at the most uneven place.
func (a *Answer) judgeLoops(sources *source.Set) Reason {
	p := slices.MaxFunc(a.Places, func(p, q *account.Place) int {
		return cmp.Compare(p.Costs[account.Imbalance], q.Costs[account.Imbalance])
	})
	if len(a.SlowHosts) > 0 && p.Costs[account.Imbalance] < a.Gain/2 {
		return Helps
	}
	file := sources.Of(p.Node.Source)
	if file == nil && calls(p, statfile.OpRemote) && p.Node.Type == statfile.TypeParallel {
		return MayDrift
	}
	for _, d := range file.Directives(p.Node, "parallel") {
		if cut := sources.Program().Mapping(d); cut != nil && !cut.Plain {
			return OtherFormats
		}
		if program.Drifts(d) {
			return Drifts
		}
	}
	return Helps
}

// OnGrid returns what even blocks on another grid of as many processes would save. It is
// NaN if that cuts an axis which the run does not, since nothing is known of the work along it.
func (a *Answer) OnGrid(grid []int) float64 {
	for axis, size := range grid {
		if a.model == nil || size > 1 && a.Grid[axis] == 1 {
			return math.NaN()
		}
	}
	return a.model.gain(dvm.EvenWeights(grid))
}
