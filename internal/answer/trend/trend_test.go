package trend_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/made"
)

// history has three runs of each version, in which the second loop takes these seconds and the first takes one.
func history(t *testing.T, seconds ...float64) *trend.History {
	var versions []compare.Input
	for i, time := range seconds {
		version := compare.Input{Path: fmt.Sprint("v", i)}
		for _, noise := range []float64{0.995, 1, 1.005} {
			version.Runs = append(version.Runs, made.Loops(t, 10, noise, time*noise))
		}
		versions = append(versions, version)
	}
	return trend.Of(versions)
}

func TestStepsAndDrifts(t *testing.T) {
	var creeping []float64
	for version := range 30 {
		creeping = append(creeping, 2*math.Pow(1.01, float64(version))-1)
	}
	for want, seconds := range map[string][]float64{
		"":                                      {1, 1, 1, 1, 1, 1},
		"step at 3: +25% in line 2;":            {1, 1, 1, 1.5, 1.5, 1.5},
		"step at 2: -25% in line 2;":            {1, 1, 0.5, 0.5, 0.5, 0.5},
		"drift from 0 to 29: +33% in line 2;":   creeping,
		"step at 4: +50% in line 2;":            {1, 1, 1, 1, 2, 2, 2, 2, 2, 2},
		"step at 2: +25% in line 2; step at 5:": {1, 1, 1.5, 1.5, 1.5, 1, 1, 1},
	} {
		h, got := history(t, seconds...), ""
		for _, s := range h.Steps {
			got += fmt.Sprintf("step at %d: %+.0f%% in line %d; ", s.Version, 100*s.Change(), s.Part.Node.Line)
		}
		for _, d := range h.Drifts {
			got += fmt.Sprintf("drift from %d to %d: %+.0f%% in line %d; ", d.Version, d.Last, 100*d.Change(),
				d.Part.Node.Line)
		}
		clitest.Contains(t, got, want)
		clitest.Equal(t, strings.Count(want, ":"), len(h.Steps)+len(h.Drifts))
	}
}

func TestSmallAndPassingChangesAreNoSteps(t *testing.T) {
	for _, seconds := range [][]float64{{1, 1, 1, 1.04, 1.04, 1.04}, {1, 1, 1, 1.5, 1, 1, 1}} {
		clitest.Equal(t, 0, len(history(t, seconds...).Steps))
	}
}

func TestOneRunCannotShowThatAChangeLasts(t *testing.T) {
	var versions []compare.Input
	for i, seconds := range []float64{1, 1, 1, 1, 2} {
		versions = append(versions, compare.Input{Path: fmt.Sprint(i), Runs: made.Timed(t, []int{2}, seconds)})
	}
	h := trend.Of(versions)
	clitest.Equal(t, "0 true", fmt.Sprint(len(h.Steps), h.Latest != nil))
}

func TestAFewVersionsThatAreEachAStepAreNoDrift(t *testing.T) {
	clitest.Equal(t, 0, len(history(t, 1, 1.2, 1.42, 1.66, 1.93, 2.22).Drifts))
}

func TestNoStepRestsOnLeavingOutOverAThird(t *testing.T) {
	kinds := map[rune][]float64{
		'1': {1, 1, 1, 1, 1, 1}, '+': {1.3, 1.3, 1.3, 1.3, 1.3, 1.3}, '4': {4, 4, 4, 4, 4, 4},
		'h': {1, 1, 1, 2, 2.2, 2.5}, 'f': {1, 1, 1, 2, 2.2}, 't': {1, 1, 1, 1, 2.2, 2.5},
		'w': {1, 1, 1, 4, 4, 4}, '2': {2.2, 2.2, 2.2}, '3': {2.7, 2.7, 2.7}, 'b': {0.8, 0.8, 0.8, 1.15, 1.15, 1.15},
	}
	for versions, want := range map[string]string{
		"111hh": "0 steps, unsure 3 4", "111ff": "0 steps, unsure 3 4", "111tt": "0 steps, unsure",
		"11h11": "0 steps, unsure", "1111h": "0 steps, unsure 4", "hh+++": "0 steps, unsure 0 1",
		"++hh": "0 steps, unsure 2 3", "tt+++": "1 steps, unsure", "11h1444": "1 steps, unsure",
		"11h44": "1 steps, unsure 2", "44h11": "1 steps, unsure 2", "11t44": "1 steps, unsure",
		"ww22": "0 steps, unsure 0 1", "ww33": "0 steps, unsure 0 1", "11bb": "0 steps, unsure 2 3",
		"hh44": "1 steps, unsure 0 1",
	} {
		var inputs []compare.Input
		for i, kind := range versions {
			inputs = append(inputs, compare.Input{Path: fmt.Sprint(i), Runs: made.Timed(t, []int{2}, kinds[kind]...)})
		}
		h := trend.Of(inputs)
		got := fmt.Sprint(len(h.Steps), " steps, unsure")
		for _, v := range h.Disputed {
			got += " " + v.Label
		}
		if got != want {
			t.Errorf("%s: %s, want %s", versions, got, want)
		}
	}
}

func TestAStepIsPlacedWhereAllRunsAreOnTheNewLevel(t *testing.T) {
	for want, split := range map[string][]float64{"2 2": {2, 2, 2, 4, 4.4, 5}, "2 3": {1, 1, 1, 2, 2, 2}} {
		var inputs []compare.Input
		for i, seconds := range [][]float64{{1, 1, 1}, {1, 1, 1}, split, {2, 2, 2}, {2, 2, 2}} {
			inputs = append(inputs, compare.Input{Path: fmt.Sprint(i), Runs: made.Timed(t, []int{2}, seconds...)})
		}
		step := trend.Of(inputs).Steps[0]
		clitest.Equal(t, want, fmt.Sprint(step.Earliest, step.Latest))
	}
}

func TestASplitVersionDoesNotBreakTheLevelAroundIt(t *testing.T) {
	var inputs []compare.Input
	before, after := []float64{1, 1, 1}, []float64{1.5, 1.5, 1.5}
	for i, seconds := range [][]float64{before, before, after, {1, 1, 1, 2, 2.2, 2.5}, after} {
		inputs = append(inputs, compare.Input{Path: fmt.Sprint(i), Runs: made.Timed(t, []int{2}, seconds...)})
	}
	got := ""
	for _, s := range trend.Of(inputs).Steps {
		got += fmt.Sprintf("%d to %d: %+.0f%%;", s.Earliest, s.Latest, 100*s.Change())
	}
	clitest.Equal(t, "2 to 2: +50%;", got)
}

// singles has one run of each version.
func singles(t *testing.T, seconds ...float64) *trend.History {
	var versions []compare.Input
	for i, time := range seconds {
		versions = append(versions, compare.Input{Path: fmt.Sprint(i), Runs: made.Timed(t, []int{2}, time)})
	}
	return trend.Of(versions)
}

func TestTheLastVersionIsJudgedByTheNoiseOfAll(t *testing.T) {
	clitest.Equal(t, true, singles(t, 1, 1.01, 0.99, 1, 1.02, 1, 0.99, 1, 1.2).Latest != nil)
	clitest.Equal(t, true, singles(t, 1, 1, 1.5).Latest != nil)
	clitest.Equal(t, false, singles(t, 1, 1.2, 0.9, 1.1, 0.85, 1.15, 0.9, 1, 1.2).Latest != nil)
	clitest.Equal(t, false, singles(t, 1, 1, 1, 1.5, 1).Latest != nil)
}

func TestAChangeWithNoSteadyLevelIsNoNoise(t *testing.T) {
	clitest.Equal(t, 3, singles(t, 4, 3, 2.2, 1.5, 1.2, 1).Parting)
	clitest.Equal(t, 4, singles(t, 1, 1, 1, 1, 1.3, 1.6).Parting)
	clitest.Equal(t, 3, history(t, 3, 2.2, 2.8, 2, 1.4, 1.8, 1.2, 1).Parting)
	clitest.Equal(t, 0, singles(t, 1, 1.001, 1.002, 1.003, 1.004, 1.5).Parting)
	clitest.Equal(t, 0, singles(t, 1, 1, 1.3, 1.6, 1, 1).Parting)
}

func TestNoiseSeldomLooksLikeAChange(t *testing.T) {
	const histories = 100
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{4, 8, 20} {
		alarms := 0
		for range histories {
			var seconds []float64
			for range count {
				seconds = append(seconds, math.Exp(0.03*random.NormFloat64()))
			}
			if h := singles(t, seconds...); h.Parting > 0 || h.Latest != nil || h.Departures != nil {
				alarms++
			}
		}
		if alarms > histories/10 {
			t.Errorf("%d of %d histories of %d versions", alarms, histories, count)
		}
	}
}

func TestADriftHasTheTimesOfItsVersions(t *testing.T) {
	for want, seconds := range map[string][]float64{
		"10.0 to 2.7, jump at 1": {9, 4, 3.5, 3, 2.6, 2.2, 2, 1.7},
		"5.0 to 1.1, jump at 0":  {4, 3.2, 2.3, 1.7, 1.1, 0.4, 0.1, 0.1, 0.1},
	} {
		d := history(t, seconds...).Drifts[0]
		clitest.Equal(t, want, fmt.Sprintf("%.1f to %.1f, jump at %d", d.Before, d.After, d.Jump))
	}
}

func TestVersionsArePartedAtAGapAndOnlyIfTheChangeStays(t *testing.T) {
	clitest.Equal(t, 4, singles(t, 1, 1.01, 1.02, 1.03, 2, 1.5).Parting)
	clitest.Equal(t, 0, singles(t, 1.01, 1, 0.99, 2, 2.02, 1.02).Parting)
}

func TestVersionsThatAreTooFewForAStepAreNamed(t *testing.T) {
	for want, seconds := range map[string][]float64{
		"0 to 0: 2.0 against 1.0, true;":  {2, 1, 1, 1, 1},
		"0 to 0: 1.0 against 2.0, true;":  {1, 2, 2, 2, 2, 2, 2, 2, 2, 2},
		"0 to 0: 10.0 against 5.1, true;": {10, 5, 5.1, 2.5, 2.4},
		"2 to 3: 1.5 against 1.0, false;": {1, 1.01, 1.5, 1.5, 1, 1.01},
		"3 to 5: 1.3 against 1.0, false;": {1, 1.01, 0.99, 1.3, 1.2, 1.4, 1},
		"":                                {1.05, 1, 2, 1, 1, 2, 1, 1, 2},
	} {
		h, got := singles(t, seconds...), ""
		for _, d := range h.Departures {
			got += fmt.Sprintf("%d to %d: %.1f against %.1f, %t;", d.First, d.Last, d.Time, d.Level, h.MayLast(d))
		}
		clitest.Equal(t, want, got)
	}
}

func TestAVersionOnNeitherLevelDoesNotTakeTheBlame(t *testing.T) {
	for want, seconds := range map[string][]float64{
		"at 5, over 4 to 5": {1, 1, 1, 1, 1.14, 2.5, 2.5, 2.5},
		"at 4, over 4 to 4": {1, 1, 1, 0.5, 2, 2, 2},
		"at 3, over 3 to 3": {1, 1, 1, 3, 2, 2, 2},
		"at 4, over 3 to 4": {10, 10, 10, 5, 2, 2, 2},
		"at 3, over 3 to 4": {10, 10, 10, 4, 2, 2, 2},
	} {
		step := singles(t, seconds...).Steps[0]
		clitest.Equal(t, want, fmt.Sprintf("at %d, over %d to %d", step.Version, step.First, step.Last))
	}
}

func TestAStepBesideADriftMeetsItsEnd(t *testing.T) {
	h := singles(t, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1, 1)
	clitest.Equal(t, h.Drifts[0].After, h.Steps[0].Before)
	h = singles(t, 2, 2, 2, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8)
	clitest.Equal(t, h.Drifts[0].Before, h.Steps[0].After)
}

func TestOneOddVersionNeitherHidesADriftNorMakesIt(t *testing.T) {
	h := singles(t, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1)
	clitest.Equal(t, "0 1 true", fmt.Sprint(len(h.Steps), len(h.Drifts), h.Latest != nil))
	clitest.Equal(t, 0, singles(t, 1, 1.1, 1.2, 1.3, 1.4, 3, 1.6, 1.7, 1.8, 1.9).Drifts[0].Jump)
}

func TestNoiseBetweenVersionsIsNoPartOfAStep(t *testing.T) {
	step := singles(t, 1, 1.08, 0.95, 1.05, 0.94, 1, 1.13, 1.6, 1.5, 1.68, 1.55, 1.65).Steps[0]
	clitest.Equal(t, "7 7", fmt.Sprint(step.First, step.Last))
}

func TestSteadyGrowthOfAFewVersionsBlamesNoOne(t *testing.T) {
	for want, seconds := range map[string][]float64{
		"0 steps, 0 to 4: 1.0 to 1.4": {1, 1.1, 1.2, 1.3, 1.4},
		"0 steps, 0 to 6: 1.0 to 1.6": {1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6},
		"1 steps, 0 to 5: 1.0 to 2.0": {1, 1.2, 1.4, 1.6, 1.8, 2, 1, 1},
		"1 steps":                     {1, 1.02, 1.04, 1.2, 1.23, 1.25},
	} {
		h := singles(t, seconds...)
		got := fmt.Sprint(len(h.Steps), " steps")
		for _, d := range h.Drifts {
			got += fmt.Sprintf(", %d to %d: %.1f to %.1f", d.Version, d.Last, d.Before, d.After)
		}
		clitest.Equal(t, want, got)
	}
}

func TestAStepOnASlopeIsGradual(t *testing.T) {
	hill := singles(t, 1, 1, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.5, 1.4, 1.3, 1.2, 1.1)
	clitest.Equal(t, true, hill.Steps[0].IsGradual())
	clitest.Equal(t, false, singles(t, 2, 2, 2, 1, 1, 1).Steps[0].IsGradual())
}
