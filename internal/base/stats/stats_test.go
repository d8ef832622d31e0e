package stats

import "testing"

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
		change := Test{Noise: NoiseOf(c.before, c.after), Tolerance: UsualTolerance}.Of(c.before, c.after)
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
