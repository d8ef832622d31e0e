package wording_test

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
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
