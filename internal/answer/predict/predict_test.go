package predict_test

import (
	"fmt"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/made"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// known returns runs on grids such as "4x2", with one time each.
func known(t *testing.T, seconds map[string]float64) []*repeats.Configuration {
	var runs []*account.Account
	for grid, time := range seconds {
		runs = append(runs, made.Timed(t, choice(t, grid).Grid, time)...)
	}
	if runs == nil {
		return nil
	}
	return repeats.NewProgram(runs).Configurations
}

func choice(t *testing.T, grid string) dvm.Choice { return *corpus.Must(predict.ParseChoice(grid))(t) }

func plan(t *testing.T, seconds map[string]float64, space predict.Space) *predict.Plan {
	return corpus.Must(predict.Evidence{Known: known(t, seconds)}.Plan(predict.Question{Space: space}))(t)
}

func TestTheBaselineComesFirst(t *testing.T) {
	for want, c := range map[string]struct {
		seconds map[string]float64
		space   predict.Space
	}{
		"[4 4]":   {nil, predict.Space{Cores: 16, Axes: 2}},
		"[2 2 2]": {map[string]float64{"8x1x1": 1}, predict.Space{}},
		"[1 16]":  {nil, predict.Space{Cores: 16, Axes: 2, From: new(choice(t, "1x16"))}},
	} {
		clitest.Equal(t, want, fmt.Sprint(plan(t, c.seconds, c.space).Next[0].Grid))
	}
}

func TestAFailureIsNoFastRun(t *testing.T) {
	e := predict.Evidence{Known: known(t, map[string]float64{"4x4": 1, "2x8": 1.05})}
	neighbour := []dvm.Choice{choice(t, "8x2")}
	before := e.Estimates(neighbour)[0].Time
	e.Failed = []dvm.Choice{choice(t, "16x1")}
	if after := e.Estimates(neighbour)[0].Time; after <= before {
		t.Errorf("the estimate for 8x2 went from %v to %v when 16x1 failed", before, after)
	}
	for _, next := range corpus.Must(e.Plan(predict.Question{Batch: 100}))(t).Next {
		clitest.Lacks(t, fmt.Sprint(next.Grid), "[16 1]")
	}
}

func TestTheBestIsTheFastestThatWasMeasured(t *testing.T) {
	p := plan(t, map[string]float64{"16x1": 1.3, "8x2": 0.99, "4x4": 1.02, "2x8": 1, "1x16": 1.01}, predict.Space{})
	clitest.Equal(t, "[8 2] 0.99", fmt.Sprintf("%v %.2f", p.Best.Grid, p.Best.Time))
}

func TestLessons(t *testing.T) {
	for name, c := range map[string]struct {
		seconds map[string]float64
		want    int
	}{
		"an expensive axis": {map[string]float64{"4x1": 1, "2x2": 1.3, "1x4": 1.8}, 1},
		"one noisy pair": {
			map[string]float64{"8x1": 1, "1x8": 1.5, "4x1": 2.2, "2x2": 2.1, "1x4": 2}, predict.Nothing,
		},
		"more cores help": {map[string]float64{"1": 4, "2": 2, "4": 1}, predict.FewerCores},
		"a flat end":      {map[string]float64{"1": 4, "4": 1.01, "8": 1}, predict.EnoughCores},
		"too many cores":  {map[string]float64{"2": 1, "8": 2}, predict.MoreCores},
	} {
		t.Run(name, func(t *testing.T) { clitest.Equal(t, c.want, plan(t, c.seconds, predict.Space{}).Lesson.Axis) })
	}
}

func TestForecasts(t *testing.T) {
	forecast := func(seconds map[string]float64, count int) *predict.Outlook {
		series := (&repeats.Program{Configurations: known(t, seconds)}).Series()[0]
		return predict.OutlookOf(series, []int{count})
	}
	ideal := map[string]float64{"1": 8, "2": 4, "4": 2, "8": 1}
	f := forecast(ideal, 16).Forecasts[0]
	clitest.Equal(t, "0.50 true", fmt.Sprintf("%.2f %v", f.Time, f.Low < 0.45 && f.High > 0.55))
	for want, o := range map[predict.Reason]*predict.Outlook{
		predict.Measured:     forecast(ideal, 4),
		predict.TooFar:       forecast(ideal, 128),
		predict.TooFewCounts: forecast(map[string]float64{"1": 8, "2": 4}, 4),
		predict.WorkGrows:    forecast(map[string]float64{"1": 1, "2": 1, "4": 1}, 8),
	} {
		clitest.Equal(t, []predict.Reason{want}, []predict.Reason{o.Declined[0].Reason})
	}
}

func TestCandidates(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF4x2 2 # a note\r\n\r\n8X1\n": "[4 2] 2",
		"4x0":                               `list: line 1: "4x0" is not a grid`,
		"4\n4 2 1":                          "list: line 2:",
		"# none":                            "list lists no candidate",
	} {
		all, err := predict.ParseCandidates("list", []byte(text))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(all[0].Grid, all[0].Threads)
		}
		clitest.Contains(t, got, want)
	}
}
