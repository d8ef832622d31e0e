package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDiffers(t *testing.T) {
	for _, c := range []struct {
		a, b Sample
		want Verdict
	}{
		{Sample{1}, Sample{9}, NoiseUnknown},
		{Sample{1, 1.02, 1.04}, Sample{1.2, 1.22, 1.25}, BeyondNoise},
		{Sample{1, 1.02, 1.04}, Sample{1.5, 1.52, 9}, BeyondNoise}, // one outlier
		{Sample{1, 1.2, 1.4}, Sample{1.1, 1.3, 1.5}, WithinNoise},
		{Sample{1.05}, Sample{1, 1.02, 1.04}, WithinNoise},
		{Sample{2}, Sample{1, 1.02, 1.04}, BeyondNoise},
		{Sample{1, 1}, Sample{1, 1}, WithinNoise},
		{Sample{0, 0}, Sample{1, 1}, NoiseUnknown},
	} {
		if got, reverse := Differs(c.a, c.b), Differs(c.b, c.a); got != c.want || reverse != c.want {
			t.Errorf("%v and %v: %v and in reverse %v, want %v", c.a, c.b, got, reverse, c.want)
		}
	}
}

func TestNoiseIsSeldomTakenForAChange(t *testing.T) {
	const trials = 2000
	random, alarms := rand.New(rand.NewPCG(1, 2)), 0
	three := func() Sample {
		return SampleOf(make([]int, 3), func(int) float64 { return math.Exp(random.NormFloat64() / 20) })
	}
	for range trials {
		if Differs(three(), three()) == BeyondNoise {
			alarms++
		}
	}
	if alarms > trials*6/100 {
		t.Errorf("%d false alarms in %d", alarms, trials)
	}
}
