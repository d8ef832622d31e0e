package trend_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

// ramp returns times that stay at 1, change by a factor in some uneven parts, and stay there.
func ramp(random *rand.Rand, before, parts, after int, factor float64) []float64 {
	sums := []float64{0}
	for i := range parts {
		sums = append(sums, sums[i]+1+random.Float64())
	}
	seconds := slices.Repeat([]float64{1}, before)
	for _, sum := range sums[1:] {
		seconds = append(seconds, math.Pow(factor, sum/sums[parts]))
	}
	return append(seconds, slices.Repeat([]float64{factor}, after)...)
}

func withNoise(random *rand.Rand, seconds []float64, noise float64) (noisy []float64) {
	for _, time := range seconds {
		noisy = append(noisy, time*math.Exp(noise*random.NormFloat64()))
	}
	return noisy
}

func TestAChangeHasTheSpanAndTheLevelsOfItsVersions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var wrong []string
	for range 1000 {
		before, parts, after := 2+random.IntN(8), 1+random.IntN(6), 2+random.IntN(8)
		factor := []float64{0.2, 0.5, 1.6, 2, 4}[random.IntN(5)]
		seconds := withNoise(random, ramp(random, before, parts, after, factor), 0.003)
		h := singles(t, seconds...)
		all := h.Changes()
		if len(all) == 0 {
			t.Errorf("%.2f: no change", seconds)
			continue
		}
		first, last := all[0], all[len(all)-1]
		isRight := first.Earliest <= before && before <= first.First &&
			last.Last < before+parts && before+parts-1 <= last.Latest &&
			math.Abs(first.Before-1) < 0.02 && math.Abs(last.After/factor-1) < 0.02
		for i, next := range all[1:] {
			isRight = isRight && next.Earliest <= all[i].Latest+1
		}
		if !isRight {
			wrong = append(wrong, fmt.Sprintf("%.2f: %s\n", seconds, told(h)))
		}
	}
	if len(wrong) > 10 {
		t.Error(wrong)
	}
}

func TestNoiseSeldomWidensAStep(t *testing.T) {
	const histories = 1000
	random, widened := rand.New(rand.NewPCG(5, 6)), 0
	for range histories {
		before := 4 + random.IntN(8)
		all := singles(t, withNoise(random, ramp(random, before, 1, 3+random.IntN(8), 1.4), 0.03)...).Changes()
		if len(all) != 1 || all[0].First != before || all[0].Last != before {
			widened++
		}
	}
	if widened > histories/10 {
		t.Errorf("%d of %d steps", widened, histories)
	}
}

// Any history of rises, falls and rests must be told so that the changes neither overlap nor misstate a time.
func TestChangesFollowOneAnotherAndHaveTheirVersionsTimes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 1000 {
		seconds := []float64{1}
		for range 2 + random.IntN(2) {
			factor, level := []float64{0.4, 0.7, 1.5, 2.5}[random.IntN(4)], seconds[len(seconds)-1]
			for _, time := range ramp(random, random.IntN(5), 1+random.IntN(8), random.IntN(4), factor) {
				seconds = append(seconds, level*time)
			}
		}
		seconds = withNoise(random, seconds, 0.003)
		end, h := 0, singles(t, seconds...)
		for _, s := range h.Changes() {
			isTrue := math.Abs(s.Before/seconds[s.Old.To-1]-1) < 0.1 &&
				math.Abs(s.After/seconds[s.New.From]-1) < 0.1
			if s.IsDrift {
				isTrue = math.Abs(s.Before/seconds[s.Version]-1) < 0.1 && math.Abs(s.After/seconds[s.Last]-1) < 0.1
			}
			if s.First <= end || !isTrue {
				t.Errorf("%.2f: over %d to %d, from %.2f to %.2f", seconds, s.First, s.Last, s.Before, s.After)
			}
			end = s.Last
		}
	}
}

func TestNoiseSeldomBreaksUpADrift(t *testing.T) {
	const histories = 200
	random, broken := rand.New(rand.NewPCG(9, 10)), 0
	for range histories {
		h := singles(t, withNoise(random, ramp(random, 1, 30, 0, 1.5), 0.05)...)
		if len(h.Drifts) != 1 || len(h.Steps) > 0 || h.Drifts[0].Last-h.Drifts[0].Version < 24 {
			broken++
		}
	}
	if broken > histories/5 {
		t.Errorf("%d of %d drifts", broken, histories)
	}
}

func TestASlopeIsToldInOnePieceUpToItsPeak(t *testing.T) {
	for want, seconds := range map[string][]float64{
		"9 to 17;":        {1, 1, 1, 1, 1, 1, 1, 1, 1, 1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.35, 1.4, 1.45},
		"1 to 6;7 to 12;": {1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.5, 1.4, 1.3, 1.2, 1.1, 1, 1, 1, 1},
	} {
		got := ""
		for _, s := range singles(t, seconds...).Changes() {
			got += fmt.Sprintf("%d to %d;", s.First, s.Last)
		}
		clitest.Equal(t, want, got)
	}
}
