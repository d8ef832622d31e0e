package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func judge(before, after Sample) Change {
	return Test{Noise: NoiseOf(before, after), Tolerance: UsualTolerance}.Of(before, after)
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		before, after Sample
		want          Verdict
	}{
		{Sample{1, 1.02, 1.04}, Sample{1.2, 1.22, 1.25}, Slower},
		{Sample{1.2, 1.22, 1.25}, Sample{1, 1.02, 1.04}, Faster},
		{Sample{1, 1.02, 1.04}, Sample{1.5, 1.52, 9}, Slower},
		{Sample{1, 1.2, 1.4}, Sample{1.1, 1.3, 1.5}, Unsure},
		{Sample{1, 1, 1.01, 1.01, 2.5}, Sample{1, 1, 1, 1.01, 1.01}, Same},
	} {
		change := judge(c.before, c.after)
		if change.Verdict != c.want || change.Low >= change.Share || change.Share >= change.High {
			t.Errorf("%v against %v: %+v, want %v", c.after, c.before, change, c.want)
		}
		if c.want == Unsure && change.MoreRuns() < 2 {
			t.Errorf("%v against %v asks for %d more runs", c.after, c.before, change.MoreRuns())
		}
	}
}

func TestManyComparisonsWidenTheInterval(t *testing.T) {
	before, after := Sample{1, 1.02, 1.04}, Sample{1.1, 1.12, 1.14}
	test := Test{Noise: NoiseOf(before, after)}
	alone := test.Of(before, after)
	test.Among = 1000
	if among := test.Of(before, after); !alone.Differs() || among.Differs() {
		t.Errorf("alone %+v, among many %+v", alone, among)
	}
}

func TestNoVerdictRestsOnLeavingOutOverAThird(t *testing.T) {
	six, halfSlow := Sample{1, 1, 1, 1, 1, 1}, Sample{1, 1, 1, 2, 2.2, 2.5}
	for name, c := range map[string]struct {
		before, after Sample
		want, leaning Verdict
	}{
		"half are slow":           {six, halfSlow, Unsure, Same},
		"two of five":             {six, Sample{1, 1, 1, 2, 2.2}, Unsure, Same},
		"a slow and a fast one":   {six, Sample{0.5, 1, 1, 1, 2}, Unsure, Same},
		"just a third":            {six, Sample{1, 1, 1, 1, 2.2, 2.5}, Same, Same},
		"a gain in half the runs": {six.Scaled(1.3), halfSlow, Unsure, Faster},
		"one of two":              {Sample{1.3, 1.31}, Sample{1, 2}, Unsure, Faster},
		"slower, and some more":   {six, halfSlow.Scaled(1.2), Slower, Slower},
		"faster even with those":  {six.Scaled(4), halfSlow, Faster, Faster},
	} {
		got := judge(c.before, c.after)
		if got.Verdict != c.want || got.Leaning != c.leaning || got.IsDisputed() != (c.want == Unsure) {
			t.Errorf("%s: %+v", name, got)
		}
		mirrored := map[Verdict]Verdict{Faster: Slower, Slower: Faster, Same: Same, Unsure: Unsure}[c.want]
		if got := judge(c.after, c.before); got.Verdict != mirrored {
			t.Errorf("%s, the other way: %+v", name, got)
		}
	}
	if got := judge(six, halfSlow); math.Abs(got.Share-0.5) > 1e-9 || got.MoreRuns() != 3 {
		t.Errorf("the change is %v, and it asks for %d more runs", got.Share, got.MoreRuns())
	}
}

func TestAnEstimateLiesInItsInterval(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sample := func() Sample {
		return SampleOf(make([]int, 1+random.IntN(8)), func(int) float64 {
			time := math.Exp(0.05 * random.NormFloat64())
			if random.IntN(3) == 0 {
				time *= 0.5 + 2*random.Float64()
			}
			return time
		})
	}
	for range 5000 {
		before, after := sample(), sample()
		c := judge(before, after)
		for _, share := range []float64{c.Share, after.Median()/before.Median() - 1} {
			if share < c.Low-1e-9 || share > c.High+1e-9 {
				t.Fatalf("%v against %v: %v is outside %v to %v", after, before, share, c.Low, c.High)
			}
		}
	}
}
