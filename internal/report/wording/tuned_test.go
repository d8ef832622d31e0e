package wording_test

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

func TestAGainIsThatOfItsTwoTimes(t *testing.T) {
	p := &search.Proof{Before: stats.Sample{2, 2.1, 9}, After: stats.Sample{1, 1, 1}}
	p.Change = stats.Test{Noise: stats.NoiseOf(p.Before, p.After)}.Of(p.Before, p.After)
	clitest.Contains(t, wording.Gain(&search.Result{Plan: &predict.Plan{}, Proof: p}), "took 2.10 s", "took 1.00 s",
		"2.10 times as fast", "saves 52%")
}

func TestWeightsAreNotSaidToSlowAnotherGrid(t *testing.T) {
	d := search.Decision{
		Changes: store.Variant{{Kind: edit.Weights}}, Verdict: search.Slower, Before: 0.27, After: 0.319,
		Trial: &store.Trial{Outcome: store.Good},
	}
	d.Trial.Grid = []int{1, 4}
	clitest.Equal(t, "On the grid 1x4 a run took 319 ms with them, against 270 ms for the best until then.",
		wording.WhyDecided(d))
}

func TestTheSerialBuildIsNotBlamedForWhatItLacked(t *testing.T) {
	serial := store.Variant{{Kind: edit.Serial}}
	d := search.Decision{Changes: serial, Verdict: search.Slower, Before: 0.01, After: 0.1}
	clitest.Equal(t, "It took 100 ms, against 10.0 ms for the best parallel run.", wording.WhyDecided(d))

	flags := edit.Change{Kind: edit.Compiler, Additions: []dvm.Variable{{Name: "PCC", Value: "-O3"}}}
	r := &search.Result{Serial: &search.Serial{Seconds: 0.1, Parallel: 0.01}, All: []*store.Trial{{}}}
	r.Best.Variant, r.All[0].Variant = store.Variant{flags}, serial
	clitest.Contains(t, wording.AgainstSerial(r), "10.0 times as fast", "was not tried with -O3")
	r.All[0].Variant = serial.With(flags)
	clitest.Lacks(t, wording.AgainstSerial(r), "not tried")
	clitest.Equal(t, 1, len(r.Best.Variant))
}
