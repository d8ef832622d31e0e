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

func TestALessonOnCoresQuotesTheBestGridOfItsCount(t *testing.T) {
	l := plan(t, map[string]float64{"8x1": 3, "4x2": 1.8, "2x4": 2.5, "4x4": 1}, predict.Space{}).Lesson
	clitest.Equal(t, "[4 2]", fmt.Sprint(l.Slower.Choice().Grid))
	l = plan(t, map[string]float64{"2x2": 1, "8x1": 2, "4x2": 1.08}, predict.Space{}).Lesson
	clitest.Equal(t, predict.Nothing, l.Axis)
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
		"65536x65536x65536":                 "cores",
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

func TestWhereMoreProcessesStopPaying(t *testing.T) {
	for want, lost := range map[int][]float64{0: {0, 0, 0, 0}, 4: {0, 0, 0, 1.5, 2}, 8: {3, 3, 3, 3}} {
		var runs []*account.Account
		for i, seconds := range lost { // beside 8 seconds of shared work
			f := corpus.Timed([]int{1 << i}, 1, 8/float64(int(1)<<i))
			for _, p := range f.Processes {
				p.Intervals[0].Times[0].Lost = seconds
			}
			runs = append(runs, made.Run(t, f))
		}
		series := repeats.NewProgram(runs).Series()[0]
		clitest.Equal(t, want, predict.OutlookOf(series, []int{32}).PaysUntil)
	}
}

func TestRivalsHaveTheSameProcessesAndGoByTheirRuns(t *testing.T) {
	e := predict.Evidence{Known: known(t, map[string]float64{"1x4": 1.2, "2x2": 1.3, "4x1": 1, "2x1": 0.5})}
	var grids [][]int
	for _, rival := range e.Rivals(made.Timed(t, []int{2, 2}, 1)[0].Setup, 9) {
		grids = append(grids, rival.Grid)
	}
	clitest.Equal(t, [][]int{{4, 1}, {1, 4}, {2, 2}}, grids)
}

func TestScatterWidensARange(t *testing.T) {
	width := func(seconds ...float64) float64 {
		e := predict.Evidence{Known: repeats.NewProgram(made.Timed(t, []int{4, 4}, seconds...)).Configurations}
		estimate := e.Estimates([]dvm.Choice{choice(t, "4x4")})[0]
		return estimate.High / estimate.Low
	}
	clitest.Equal(t, true, width(0.8, 0.9, 1, 1.1, 1.2) > 1.2*width(0.99, 0.995, 1, 1.005, 1.01))
}

func TestUnevenWorkMakesItsAxisExpensive(t *testing.T) {
	gap := func(busy float64) float64 {
		f := corpus.Timed([]int{2, 2}, 1, 1)
		f.Processes[0].Intervals[0].Times[0].Productive, f.Processes[1].Intervals[0].Times[0].Productive = busy, busy
		e := predict.Evidence{Known: repeats.NewProgram([]*account.Account{made.Run(t, f)}).Configurations}
		estimates := e.Estimates([]dvm.Choice{choice(t, "4x1"), choice(t, "1x4")})
		return estimates[0].Time / estimates[1].Time
	}
	clitest.Equal(t, true, gap(2) > 1.1*gap(1))
}

func TestCandidatesWithFewCoresAreTriedIfNoOthersAreLeft(t *testing.T) {
	e := predict.Evidence{Known: known(t, map[string]float64{"64": 1})}
	question := predict.Question{LeastEfficiency: 0.5}
	question.Candidates = []dvm.Choice{choice(t, "64"), choice(t, "1")}
	clitest.Equal(t, []int{1}, corpus.Must(e.Plan(question))(t).Next[0].Grid)
	clitest.Equal(t, 1, len(corpus.Must(predict.Evidence{}.Plan(question))(t).Next))
}
