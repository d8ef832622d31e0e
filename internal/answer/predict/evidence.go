package predict

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

// Evidence is what predictions are drawn from. All of it may be missing.
type Evidence struct {
	Known    []*repeats.Configuration // of one program
	Sources  *source.Set
	Failed   []dvm.Choice // they gave no time
	Settings Settings
	Command  []string // that starts the program, if it is known
}

// Launcher returns how to start the program.
func (e Evidence) Launcher() launch.Launcher {
	var runs []*account.Account
	for _, c := range e.Known {
		runs = append(runs, c.Typical)
	}
	switch {
	case len(e.Command) > 0:
		return launch.New(e.Command).WithRuns(runs)
	case len(runs) > 0:
		return launch.Usual(runs[0].Outline.Root().Source).WithRuns(runs)
	case e.Sources != nil && len(e.Sources.Files) > 0:
		return launch.Usual(e.Sources.Files[0].Name)
	}
	return launch.Usual("")
}

// fittedModel is a model that is fitted to the evidence.
type fittedModel struct {
	*gaussianModel
	noise float64 // of one run
}

// Estimate is a configuration's time. Its figures are NaN before any run.
type Estimate struct {
	dvm.Choice
	Time, Low, High float64
	Runs            int // that it has had
}

func (e Evidence) layout(axes int) source.Layout {
	language := dvm.NoLanguage
	if p := e.Sources.Program(); p != nil {
		language = p.Language()
	} else if len(e.Known) > 0 {
		language = e.Known[0].Typical.Language()
	}
	return e.Sources.Layout(language, axes)
}

func (e Evidence) noise() float64 {
	if noise := repeats.NoiseOf(e.Known...); noise.Measured() {
		return max(noise.Deviation(), stats.UsualNoise/3)
	}
	if len(e.Known) == 0 {
		return stats.UsualNoise
	}
	return stats.AssumedNoise(slices.MinFunc(e.Known, repeats.ByTime).Times.Median())
}

// learn fits the model for some choices.
func (e Evidence) learn(choices []dvm.Choice) *fittedModel {
	const mostKnown = 400 // the fastest; the work grows with the cube
	known := slices.SortedStableFunc(slices.Values(e.Known), repeats.ByTime)
	known = known[:min(len(known), mostKnown)]
	k := &fittedModel{noise: e.noise()}
	var observations []observation
	for _, c := range known {
		observations = append(observations, observation{
			Choice: c.Choice(), value: math.Log(c.Times.Median()),
			variance: k.noise * k.noise / float64(len(c.Runs)),
		})
	}
	axes, cores := 0, 0
	for _, c := range choices {
		axes, cores = max(axes, len(c.Grid)), max(cores, c.Cores())
	}
	for _, o := range observations {
		axes, cores = max(axes, len(o.Grid)), max(cores, o.Cores())
	}
	axes = min(axes, dvm.MostAxes)
	prior := newPrior(known, e.layout(axes), axes, cores, cmp.Or(e.Settings, Usual))
	if len(known) > 0 { // a failure is a hint that its neighbours are no good either
		const vague = 0.25
		slowest := observations[len(known)-1].value
		for _, c := range e.Failed[:min(len(e.Failed), mostKnown)] {
			observations = append(observations, observation{Choice: c, value: slowest + vague, variance: vague * vague})
		}
	}
	k.gaussianModel = newGaussianModel(prior, axes, cores, observations)
	return k
}

// estimate gives a range that one run should fall in about six times in seven.
func (k *fittedModel) estimate(b *prediction) Estimate {
	const deviations = 1.5
	if len(k.observed) == 0 {
		return Estimate{Choice: b.Choice, Time: math.NaN(), Low: math.NaN(), High: math.NaN()}
	}
	reach := deviations * math.Sqrt(b.doubt+k.noise*k.noise)
	return Estimate{
		Choice: b.Choice, Time: math.Exp(b.mean), Low: math.Exp(b.mean - reach), High: math.Exp(b.mean + reach),
	}
}

// Estimates returns the model's time for each of some choices, whether they were run or not.
func (e Evidence) Estimates(choices []dvm.Choice) (all []Estimate) {
	k := e.learn(choices)
	for _, c := range choices {
		all = append(all, k.estimate(k.predict(c)))
	}
	return all
}
