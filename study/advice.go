package study

import (
	"math"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Advice is one loss, and what can be done about it.
type Advice struct {
	Cause    string // a key of statdump's JSON, such as "imbalance"
	Source   string // empty, and Line 0, if no one place is to blame
	Line     int64
	Seconds  float64 // what it costs, and so the most that a fix can save
	Gain     float64 // what the best fix should save
	Evidence string  // for people, as is Remedy
	Remedy   string
	Fixes    []Fix // the likeliest first; there may be none
}

// Fix is a change that applies to the program.
type Fix struct {
	Kind string // "weights", "grid", "edit", "flag" or "host"
	Text string
	Gain float64
	Grid []int  // where it names one
	Diff string // a unified diff for the folder of the sources, if statdump patch makes this edit
}

// Advise says what to change, the largest loss first. The runs must be of one program. Of
// repeats it keeps what recurs, and of several configurations it takes the fastest.
func (r *Runs) Advise() ([]Advice, error) {
	evidence, err := r.evidence()
	if err != nil {
		return nil, err
	}
	var all []Advice
	for _, a := range wording.Diagnose(advice.Of(evidence), nil).Advice {
		out := Advice{
			Cause: a.Key(), Seconds: a.Seconds, Gain: a.Gain, Evidence: a.Evidence, Remedy: a.Remedy(),
		}
		out.Source, out.Line = a.Where()
		for _, f := range a.Fixes {
			out.Fixes = append(out.Fixes,
				Fix{Kind: f.Action.Kind(), Text: f.Text(), Gain: f.Gain, Grid: slices.Clone(f.Grid), Diff: f.Diff})
		}
		all = append(all, out)
	}
	return all, nil
}

// Balance is the weights that even out a run's work, or why there are none.
type Balance struct {
	Weights    [][]float64 // for each axis of the grid, the widths of its slices
	Statements string      // of usr.par, that set them for the program's language
	Gain       float64
	Declined   string // the reason, if the rest is empty
}

// Balance finds weights for the runs that [Runs.Advise] would take. It is given the content
// of the usr.par that they ran with, or nil if their blocks were even.
func (r *Runs) Balance(usrPar []byte) (Balance, error) {
	evidence, err := r.evidence()
	if err != nil {
		return Balance{}, err
	}
	var had dvm.Weights
	file, err := dvm.ParseParFile("usr.par", usrPar)
	if run := evidence.Repeats.Typical; err == nil && run.FillsGrid() {
		had, err = file.Weights(run.Grid, run.Language())
	}
	if err != nil {
		return Balance{}, err
	}
	a := balance.Of(evidence.Repeats, had, evidence.Sources)
	if a.Declined != balance.Helps {
		return Balance{Gain: math.NaN(), Declined: wording.WhyNoWeights(a)}, nil
	}
	return Balance{Weights: a.Weights, Statements: strings.Join(wording.Statements(a), "\n"), Gain: a.Gain}, nil
}
