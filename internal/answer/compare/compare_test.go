package compare_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/made"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

func of(first, other []*account.Account) *compare.Comparison {
	return compare.Of([]compare.Input{{Path: "a", Runs: first}, {Path: "b", Runs: other}}, stats.UsualTolerance)
}

func TestVerdictsAndTheGate(t *testing.T) {
	grid, usual := []int{2}, []float64{1, 1.01, 0.99}
	for name, c := range map[string]struct {
		first, other []float64
		differs      bool
		gate         compare.Outcome // for 10%
	}{
		"the same":             {usual, []float64{1.005, 1, 0.995}, false, compare.Passes},
		"faster":               {usual, []float64{0.8, 0.81, 0.79}, true, compare.Passes},
		"slower, within limit": {usual, []float64{1.06, 1.07, 1.05}, true, compare.Passes},
		"slower":               {usual, []float64{1.3, 1.31, 1.29}, true, compare.Fails},
		"one disturbed run":    {append(usual, 1), []float64{1, 1.01, 0.99, 1, 3}, false, compare.Passes},
		"too noisy to know":    {[]float64{0.8, 1, 1.2}, []float64{0.85, 1.08, 1.3}, false, compare.Unsure},
		"single runs, apart":   {[]float64{1}, []float64{1.12}, false, compare.Fails},
	} {
		t.Run(name, func(t *testing.T) {
			got := of(made.Timed(t, grid, c.first...), made.Timed(t, grid, c.other...))
			clitest.Equal(t, c.differs, got.Sides[1].Change.Differs())
			clitest.Equal(t, c.gate, got.Gate(1, 0.1).Outcome)
		})
	}
}

func TestTheGateTrustsNoBrokenRun(t *testing.T) {
	flawed := made.Timed(t, []int{2}, 0.1)
	flawed[0].Flaw = "it stopped early"
	clitest.Equal(t, compare.Unjudged, of(made.Timed(t, []int{2}, 1), flawed).Gate(1, 0.1).Outcome)
	for crashed, want := range map[int]compare.Outcome{0: compare.Passes, 1: compare.Unsure, 3: compare.Unjudged} {
		sides := []compare.Input{
			{Runs: made.Timed(t, []int{2}, 1, 1.01, 0.99)},
			{Runs: made.Timed(t, []int{2}, 0.9, 0.91, 0.89), Crashed: crashed},
		}
		clitest.Equal(t, want, compare.Of(sides, stats.UsualTolerance).Gate(1, 0.1).Outcome)
	}
}

// withLoops returns three runs, whose first loop takes about these seconds and whose others take one.
func withLoops(t *testing.T, loops int, seconds float64) (runs []*account.Account) {
	for _, noise := range []float64{0.97, 1, 1.03} {
		times := slices.Repeat([]float64{1}, loops)
		times[0] = seconds * noise
		runs = append(runs, made.Loops(t, 10, times...))
	}
	return runs
}

func TestManyLoopsNeedALargerChange(t *testing.T) {
	for loops, want := range map[int]bool{1: true, 200: false} {
		c := of(withLoops(t, loops, 1), withLoops(t, loops, 1.12))
		clitest.Equal(t, want, c.Matches[1].Sides[1].Change.Differs())
	}
}

func TestTheLoopThatChangedIsNamed(t *testing.T) {
	c := of(withLoops(t, 3, 1), withLoops(t, 3, 2))
	culprits := c.Sides[1].Culprits
	clitest.Equal(t, "1 1 1.00", fmt.Sprintf("%d %d %.2f", len(culprits), culprits[0].Any().Line, culprits[0].Seconds))
	clitest.Equal(t, 0, len(c.Sides[1].Recounts))
	fewerSteps := of([]*account.Account{made.Loops(t, 10, 1)}, []*account.Account{made.Loops(t, 5, 0.5)})
	clitest.Equal(t, 1, len(fewerSteps.Sides[1].Recounts))
}

func TestStudiesArePairedByConfiguration(t *testing.T) {
	first := slices.Concat(made.Timed(t, []int{1}, 2), made.Timed(t, []int{2}, 1), made.Timed(t, []int{4}, 0.6))
	other := slices.Concat(made.Timed(t, []int{2}, 1), made.Timed(t, []int{4}, 0.6), made.Timed(t, []int{8}, 0.4))
	s := of(first, other).Sides[1]
	clitest.Equal(t, []int{2, 1, 8}, []int{len(s.Pairs), s.Unpaired[0][0].Processes, s.Unpaired[1][0].Processes})
}

func TestTheGateOnStudies(t *testing.T) {
	study := func(seconds ...float64) (runs []*account.Account) {
		for i, time := range seconds {
			runs = append(runs, made.Timed(t, []int{1 << i}, time, time*1.01, time*0.99)...)
		}
		return runs
	}
	first := study(1, 1, 1, 1, 1, 1)
	for seconds, want := range map[float64]compare.Outcome{1.3: compare.Fails, 1.11: compare.Unsure} {
		ruling := of(first, study(1, 1, 1, 1, 1, seconds)).Gate(1, 0.1)
		clitest.Equal(t, fmt.Sprint(want, 32), fmt.Sprint(ruling.Outcome, ruling.Pair.Other.Processes))
	}
	clitest.Equal(t, compare.Unjudged, of(first, made.Timed(t, []int{3}, 1)).Gate(1, 0.1).Outcome)
}

func TestOneSideAloneShowsItsFastest(t *testing.T) {
	runs := slices.Concat(made.Timed(t, []int{1}, 2), made.Timed(t, []int{2}, 1))
	clitest.Equal(t, 2, compare.Of([]compare.Input{{Runs: runs}}, stats.UsualTolerance).Sides[0].Typical.Processes)
}

func TestASlowerMachineSlowsEveryLongLoop(t *testing.T) {
	for name, c := range map[string]struct {
		after []float64
		want  bool
	}{
		"all but a short one": {[]float64{1.3, 1.3, 0.001}, true},
		"one of two":          {[]float64{1.6, 1, 0.001}, false},
		"with a new one":      {[]float64{1.3, 1.3, 0.001, 1}, false},
	} {
		got := of([]*account.Account{made.Loops(t, 10, 1, 1, 0.001)}, []*account.Account{made.Loops(t, 10, c.after...)})
		if (got.Sides[1].Machine != nil) != c.want {
			t.Errorf("%s: the machine is %v", name, got.Sides[1].Machine)
		}
	}
}

func TestALoopThatWasEditedIsNoSignOfTheMachine(t *testing.T) {
	before, after := made.Loops(t, 10, 1, 1), made.Loops(t, 10, 1.3, 1.3)
	before.Outline[2].EndLine, after.Outline[2].EndLine = 5, 9
	clitest.Equal(t, true, of([]*account.Account{before}, []*account.Account{after}).Sides[1].Machine == nil)
}

func TestTheGateWhereManyRunsAreFarOff(t *testing.T) {
	steady, halfSlow := []float64{1, 1, 1, 1, 1, 1}, []float64{1, 1, 1, 2, 2.2, 2.5}
	slower := []float64{1.2, 1.2, 1.2, 1.2, 1.2}
	for name, c := range map[string]struct {
		first, other []float64
		want         compare.Outcome
	}{
		"half of the new runs":        {steady, halfSlow, compare.Unsure},
		"two of five new runs":        {steady, halfSlow[:5], compare.Unsure},
		"slower than half of the old": {halfSlow, slower, compare.Unsure},
		"slower than most of the old": {halfSlow[:5], slower, compare.Fails},
		"slower than one of two":      {[]float64{1, 2}, []float64{1.3, 1.3}, compare.Fails},
		"slower than six of ten":      {append(steady, 2, 2, 2, 2), slower, compare.Unsure},
		"no slower than any":          {halfSlow, steady, compare.Passes},
	} {
		t.Run(name, func(t *testing.T) {
			got := of(made.Timed(t, []int{2}, c.first...), made.Timed(t, []int{2}, c.other...))
			clitest.Equal(t, stats.Unsure, got.Sides[1].Change.Verdict)
			clitest.Equal(t, c.want, got.Gate(1, 0.05).Outcome)
			clitest.Equal(t, 0, len(got.Sides[0].Disturbed)+len(got.Sides[1].Disturbed))
		})
	}
}

func TestOneSplitConfigurationMakesTheGateUnsure(t *testing.T) {
	var first, other []*account.Account
	for processes := 1; processes <= 40; processes++ {
		first = append(first, made.Timed(t, []int{processes}, 1, 1.01, 1.01, 1.02)...)
		seconds := []float64{0.9, 0.91, 0.91, 0.92}
		if processes == 7 {
			seconds = []float64{1, 1.01, 2, 2.1}
		}
		other = append(other, made.Timed(t, []int{processes}, seconds...)...)
	}
	ruling := of(first, other).Gate(1, 0.05)
	clitest.Equal(t, compare.Unsure, ruling.Outcome)
	clitest.Equal(t, 7, ruling.Pair.Other.Processes)
}

func TestSingleRunsOfAStudyShowAConfigurationThatDoubles(t *testing.T) {
	study := func(seconds ...float64) (runs []*account.Account) {
		for i, time := range seconds {
			runs = append(runs, made.Timed(t, []int{1 << i}, time)...)
		}
		return runs
	}
	c := of(study(1, 1, 1, 1), study(2.2, 1, 1, 0.45))
	level := c.Sides[1].Pairs[1]
	clitest.Equal(t, "-50% to +99%", fmt.Sprintf("%+.0f%% to %+.0f%%", 100*level.Low, 100*level.High))
	clitest.Equal(t, compare.Fails, c.Gate(1, 0.05).Outcome)
}
