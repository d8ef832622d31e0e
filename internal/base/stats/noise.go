package stats

import (
	"math"

	"golang.org/x/perf/benchmath"
)

// Verdict says whether a difference is more than noise.
type Verdict uint8

// The verdicts.
const (
	NoiseUnknown Verdict = iota
	WithinNoise
	BeyondNoise
)

// Differs judges two samples of times, at a confidence of 95%.
//
// It uses Welch's t-test on the logarithms, since noise grows with the time. A test of
// ranks could never tell three runs from three. One slow outlier can blind the t-test,
// so samples also differ if the gap between them is twice as wide as the narrower
// one. A single run is set against the interval in which the other side's next would fall.
func Differs(a, b Sample) Verdict {
	const alpha = 0.05
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b) < 2 || !(a.Low() > 0 && b.Low() > 0) || !(a.High()+b.High() < math.Inf(1)) {
		return NoiseUnknown
	}
	few, many := SampleOf(a, math.Log), SampleOf(b, math.Log)
	of := func(s Sample) *benchmath.Sample { return benchmath.NewSample(s, &benchmath.DefaultThresholds) }
	gap := max(few.Low()-many.High(), many.Low()-few.High())
	var differs bool
	switch {
	case few.Low() == few.High() && many.Low() == many.High():
		differs = gap > 0
	case len(few) == 1:
		mean := benchmath.AssumeNormal.Summary(of(many), 1-alpha)
		differs = math.Abs(few[0]-mean.Center) > (mean.Hi-mean.Center)*math.Sqrt(float64(len(many)+1))
	default:
		differs = benchmath.AssumeNormal.Compare(of(few), of(many)).P < alpha ||
			len(few) > 2 && gap > 2*min(few.High()-few.Low(), many.High()-many.Low())
	}
	switch {
	case differs:
		return BeyondNoise
	case len(few) == 1 && len(many) == 2: // too few to show anything
		return NoiseUnknown
	}
	return WithinNoise
}
