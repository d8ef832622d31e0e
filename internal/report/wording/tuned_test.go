package wording_test

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
)

func TestAGainIsThatOfItsTwoTimes(t *testing.T) {
	p := &search.Proof{Before: stats.Sample{2, 2.1, 9}, After: stats.Sample{1, 1, 1}}
	p.Change = stats.Test{Noise: stats.NoiseOf(p.Before, p.After)}.Of(p.Before, p.After)
	clitest.Contains(t, wording.Gain(&search.Result{Plan: &predict.Plan{}, Proof: p}), "took 2.10 s", "took 1.00 s",
		"2.10 times as fast", "saves 52%")
}
