package sweep_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/made"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

func TestFastestCheapestAndEfficient(t *testing.T) {
	p := sweep.Of(slices.Concat(made.Timed(t, []int{1}, 8), made.Timed(t, []int{2}, 4.4), made.Timed(t, []int{4}, 2.5),
		made.Timed(t, []int{8}, 2)), sweep.Options{})[0]
	clitest.Equal(t, []int{8, 1, 4}, []int{p.Fastest.Processes, p.Cheapest.Processes, p.Efficient.Processes})
	clitest.Equal(t, "4.0 0.50", fmt.Sprintf("%.1f %.2f", p.Fastest.Speedup, p.Fastest.Efficiency))
	clitest.Equal(t, []bool{true, false}, []bool{p.LooksStrong, p.LooksWeak})
}

func TestWeakScaling(t *testing.T) {
	runs := []*account.Account{made.Timed(t, []int{1}, 1)[0], made.Timed(t, []int{4}, 1.25)[0]}
	for isWeak, want := range map[bool]string{true: "0.80 3.2 0.80", false: "0.20 0.8 0.20"} {
		p := sweep.Of(runs, sweep.Options{Weak: isWeak})[0]
		row, loop := p.Rows[1], p.Series[0].Loops()[0]
		clitest.Equal(t, want, fmt.Sprintf("%.2f %.1f %.2f", row.Efficiency, row.Speedup, loop.Scaling))
		clitest.Equal(t, true, p.LooksWeak)
	}
}

func TestATieNeedsEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		best, other []float64
		ties        bool
	}{
		"close repeats":   {[]float64{0.97, 1, 1.03}, []float64{0.98, 1.01, 1.04}, true},
		"distant repeats": {[]float64{0.99, 1, 1.01}, []float64{1.11, 1.12, 1.13}, false},
		"single runs":     {[]float64{1}, []float64{1.01}, false},
	} {
		t.Run(name, func(t *testing.T) {
			runs := slices.Concat(made.Timed(t, []int{4, 1}, c.best...), made.Timed(t, []int{2, 2}, c.other...))
			count := sweep.Of(runs, sweep.Options{})[0].Counts[0]
			clitest.Equal(t, []bool{c.ties, !c.ties}, []bool{count.Worst.NearBest, count.Differs})
		})
	}
}

func TestTheSerialLoopLimitsScaling(t *testing.T) {
	series := sweep.Of(made.Stored(t, "sweeps/serial"), sweep.Options{})[0].Series[0]
	clitest.Equal(t, account.Serial, series.Limits[0].Cause)
	clitest.Equal(t, series.Limits[0].Place.Line, series.Worst().Place.Line)
}

func TestABaselineIsTheReference(t *testing.T) {
	p := sweep.Of(made.Timed(t, []int{4}, 1), sweep.Options{Baseline: made.Timed(t, []int{1}, 3)})[0]
	clitest.Equal(t, "3.0 0.75", fmt.Sprintf("%.1f %.2f", p.Rows[0].Speedup, p.Rows[0].Efficiency))
}

func TestWhatScalesHasNoLimit(t *testing.T) {
	runs := slices.Concat(made.Timed(t, []int{1}, 4), made.Timed(t, []int{2}, 2), made.Timed(t, []int{4}, 1))
	series := sweep.Of(runs, sweep.Options{})[0].Series[0]
	clitest.Equal(t, "0 true", fmt.Sprint(len(series.Limits), series.Worst() == nil))
}

func TestWorkThatGrowsIsACause(t *testing.T) {
	rows := sweep.Of(slices.Concat(made.Timed(t, []int{1}, 4), made.Timed(t, []int{4}, 2)), sweep.Options{})[0].Rows
	clitest.Equal(t, "work_growth", rows[1].CauseKey())
}

func TestAStudyNamesItsCausesAsTheSourceSettlesThem(t *testing.T) {
	runs := made.Stored(t, "sweeps/serial")
	asOverhead := func(c *repeats.Configuration) *account.Account {
		settled := *c.Pooled
		settled.Places = nil
		for _, p := range c.Pooled.Places {
			own := *p
			own.Costs[account.Overhead] += p.Costs[account.Serial]
			own.Costs[account.Serial] = 0
			settled.Places = append(settled.Places, &own)
		}
		return &settled
	}
	told := func(o sweep.Options) (causes []account.Cause, seconds float64) {
		o.Forecast = []int{64}
		p := sweep.Of(runs, o)[0]
		forecast := p.Series[0].Forecasts()[0]
		return []account.Cause{p.Fastest.Cause, p.Series[0].Limits[0].Cause, forecast.Dominant[0].Cause}, forecast.Time
	}
	recorded, seconds := told(sweep.Options{})
	settled, same := told(sweep.Options{Settled: asOverhead})
	clitest.Equal(t, slices.Repeat([]account.Cause{account.Serial}, 3), recorded)
	clitest.Equal(t, slices.Repeat([]account.Cause{account.Overhead}, 3), settled)
	clitest.Equal(t, seconds, same)
}
