package trend_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/stats"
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
	clitest.Equal(t, "0 true", fmt.Sprint(len(h.Steps), h.Unsure != nil))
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
	clitest.Equal(t, true, singles(t, 1, 1.01, 0.99, 1, 1.02, 1, 0.99, 1, 1.2).Unsure != nil)
	clitest.Equal(t, true, singles(t, 1, 1, 1.5).Unsure != nil)
	clitest.Equal(t, false, singles(t, 1, 1.2, 0.9, 1.1, 0.85, 1.15, 0.9, 1, 1.2).Unsure != nil)
	clitest.Equal(t, false, singles(t, 1, 1, 1, 1.5, 1).Unsure != nil)
}

func TestNoiseSeldomLooksLikeAChange(t *testing.T) {
	const histories = 400
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{4, 8, 20} {
		alarms := 0
		for range histories {
			var seconds []float64
			for range count {
				seconds = append(seconds, math.Exp(0.03*random.NormFloat64()))
			}
			if h := singles(t, seconds...); !h.IsSteady() || h.Spikes != nil {
				alarms++
			}
		}
		if alarms > histories/10 {
			t.Errorf("%d of %d histories of %d versions", alarms, histories, count)
		}
	}
}

// told gives each change of a history with its versions, and then the spikes.
func told(h *trend.History) string {
	var all []string
	for _, s := range slices.Concat(h.Changes(), h.Unsure) {
		kind := map[[2]bool]string{{true, false}: "step", {true, true}: "drift"}[[2]bool{s.IsBacked, s.IsDrift}]
		all = append(all, fmt.Sprintf("%s %d-%d %+.0f%%", cmp.Or(kind, "unsure"), s.First, s.Last, 100*s.Change()))
	}
	for _, s := range h.Spikes {
		all = append(all, fmt.Sprint("spike ", s.Version))
	}
	return strings.Join(all, ", ")
}

func TestOnlyWhatHoldsIsALastingChange(t *testing.T) {
	for want, seconds := range map[string][]float64{
		"drift 1-9 +18%, unsure 10-10 +36%":         {10, 10.2, 10.4, 10.6, 10.8, 11, 11.2, 11.4, 11.6, 11.8, 16},
		"drift 1-3 -80%":                            {10, 5, 3, 2, 1.8, 1.7, 1.7, 1.7},
		"drift 1-5 -75%":                            {4, 3, 2.2, 1.5, 1.2, 1},
		"unsure 1-1 -50%":                           {2, 1, 1, 1, 1},
		"unsure 2-2 +15%":                           {1, 1, 1.15, 1.15},
		"step 2-2 +50%, step 4-4 -33%":              {1, 1, 1.5, 1.5, 1, 1},
		"step 4-4 +50%":                             {1, 1, 1, 1, 2, 1.5},
		"step 5-5 +100%, step 7-7 -50%, spike 2":    {1, 1, 2, 1, 1, 2, 2, 1, 1},
		"step 3-4 -75%, unsure 5-5 +292%":           {207, 211, 208, 99, 52, 204},
		"unsure 3-3 +50%, unsure 5-5 -33%, spike 4": {1, 1, 1, 1.5, 2.2, 1, 1, 1},
		"step 3-3 +100%, step 6-6 +50%":             {1, 1, 1, 2, 2, 2, 3, 3, 3},
		"drift 1-5 +50%, drift 6-10 -33%":           {1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.4, 1.3, 1.2, 1.1, 1},
		"step 3-3 -50%, unsure 1-1 -50%":            {10, 5, 5, 2.5, 2.5},
	} {
		clitest.Equal(t, want, told(singles(t, seconds...)))
	}
	// Lone spikes are common here.
	clitest.Equal(t, "spike 2, spike 5, spike 8, spike 11, spike 12",
		told(singles(t, 1, 1, 2, 1, 1, 2, 1, 1, 2, 1, 1, 2, 2, 1, 1)))
	// Repeats that agree are a measurement, and on a quiet machine they show a small step.
	clitest.Equal(t, "step 3-4 -60%, step 5-5 +150%", told(history(t, 9, 9, 9, 5, 3, 9)))
	clitest.Equal(t, "step 3-3 +5%", told(history(t, 1, 1, 1, 1.1, 1.1, 1.1)))
	// One bad night, with repeats.
	clitest.Equal(t, "unsure 6-6 +6%, spike 5", told(history(t, 9, 9.1, 8.9, 9, 9, 14, 9.6)))
}

func TestNoStepIsBackedThatCompareCallsUnsure(t *testing.T) {
	random, steps := rand.New(rand.NewPCG(11, 12)), 0
	for range 2000 {
		var versions []stats.Sample
		count, repeats := 3+random.IntN(6), 1+random.IntN(4)
		for i := range count {
			versions = append(versions, stats.SampleOf(make([]int, repeats), func(int) float64 {
				disturbance := []float64{1, 1, 1, 1.6}[random.IntN(4)]
				return (1 + 0.3*float64(2*i/count)) * disturbance * math.Exp(0.02*random.NormFloat64())
			}))
		}
		pool := func(r trend.Stretch) stats.Sample {
			return slices.Sorted(slices.Values(slices.Concat(versions[r.From:r.To]...)))
		}
		found := trend.Judge([][]stats.Sample{versions})[0].Findings
		if len(found) != 1 || !found[0].IsBacked || found[0].IsDrift {
			continue
		}
		steps++
		before, after := pool(found[0].Old), pool(found[0].New)
		if !(stats.Test{Noise: stats.NoiseOf(before, after)}).Of(before, after).Differs() {
			t.Errorf("%.2f", versions)
		}
	}
	if steps < 100 {
		t.Errorf("only %d steps", steps)
	}
}

func TestAnyTimesGiveChangesInOrderWithinTheHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 16))
	for range 5000 {
		versions, time := make([]stats.Sample, 2+random.IntN(20)), 1.0
		for i := range versions {
			time *= []float64{1, 1, 1, 1.1, 1.1, 0.9, 3, 0.3}[random.IntN(8)]
			versions[i] = stats.SampleOf(make([]int, 1+random.IntN(3)), func(int) float64 {
				if random.IntN(500) == 0 {
					return 0
				}
				return time * math.Exp(0.01*random.NormFloat64())
			})
		}
		end := 0
		for _, f := range trend.Judge([][]stats.Sample{versions})[0].Findings {
			if !slices.IsSorted([]int{1, f.Earliest, f.First, f.Last, f.Latest, len(versions) - 1}) ||
				f.IsBacked && f.First <= end {
				t.Fatalf("%.2f: %+v", versions, f)
			}
			end = f.Last
		}
	}
}

func TestAStepAmongAThousandVersionsIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	var versions []stats.Sample
	for _, time := range withNoise(random, ramp(random, 700, 1, 299, 1.05), 0.03) {
		versions = append(versions, stats.Sample{time})
	}
	found := slices.DeleteFunc(trend.Judge([][]stats.Sample{versions})[0].Findings,
		func(f trend.Finding) bool { return !f.IsBacked })
	if len(found) != 1 || found[0].Earliest > 700 || found[0].Latest < 700 || found[0].Latest > 720 {
		t.Errorf("%+v", found)
	}
}

func TestAVersionOnNeitherLevelDoesNotTakeTheBlame(t *testing.T) {
	for want, seconds := range map[string][]float64{
		"at 5, over 4 to 5": {1, 1, 1, 1, 1.4, 2.5, 2.5, 2.5},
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
	clitest.Equal(t, "0 1 true", fmt.Sprint(len(h.Steps), len(h.Drifts), h.Unsure != nil))
	h = singles(t, 1, 1.1, 1.2, 1.3, 1.4, 3, 1.6, 1.7, 1.8, 1.9)
	clitest.Equal(t, "0 1 1", fmt.Sprint(len(h.Steps), len(h.Drifts), len(h.Spikes)))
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

func TestTimesThatTakeTurnsMakeNoStep(t *testing.T) {
	clitest.Equal(t, 0, len(history(t, 1, 1, 1.6, 1, 1.6, 1, 1.6).Steps))
}

func TestARegressionThatIsPartlyMendedIsNoGain(t *testing.T) {
	clitest.Equal(t, "step 4-4 +100%, step 5-5 -35%", told(history(t, 1, 1, 1, 1, 3, 1.6, 1.6, 1.6)))
}
