package wording_test

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

func TestEveryPlaceThatWasLeftOutIsNamed(t *testing.T) {
	a := search.Account{Result: &search.Result{}}
	for i, word := range strings.Fields("a b c d e f g h") {
		a.Coverage.Exceptions = append(a.Coverage.Exceptions,
			result.Exception{Part: "log", Line: i + 1, Text: word + " 1.5", Reason: result.Time})
	}
	clitest.Contains(t, strings.Join(wording.LeftOut(a), "\n"), `Line 6 of log, "f 1.5"`,
		"Also line 7 of log, line 8 of log: ")
}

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
