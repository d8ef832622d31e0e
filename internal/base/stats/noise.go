package stats

import (
	"math"
	"slices"
)

// Noise grows with the time, so all of this works on logarithms. It comes in two kinds:
// a scatter of a few percent, and now and then a run that something else on the
// machine has disturbed. Those runs are set aside first, by a measure of the scatter
// that they cannot move. The others then give Student's interval.

// UsualNoise is the scatter that is assumed until runs show another. It counts as one more run.
const UsualNoise = 0.03

// Noise is how much repeats differ. The zero value knows of no runs.
type Noise struct {
	robust  float64 // a standard deviation from the closest pairs of runs
	squares float64 // of the steady runs' deviations
	freedom float64
}

// NoiseOf pools samples, each of repeats of one thing.
func NoiseOf(samples ...Sample) (n Noise) {
	// A third of the differences of normal values lie below this many standard deviations.
	const third, reach = 0.609, 8
	var differences []float64
	for _, s := range samples {
		for i := 0; i < len(s) && s.IsPositive(); i++ {
			for step := range min(i, reach) { // spread over the sample, if it is long
				differences = append(differences, math.Log(s[i]/s[step*i/min(i, reach)]))
			}
		}
	}
	if len(differences) == 1 { // two runs cannot judge each other
		differences[0] = math.Inf(1)
	}
	slices.Sort(differences)
	if len(differences) > 0 {
		n.robust = differences[(len(differences)-1)/3] / third
	}
	for _, s := range samples {
		squares, freedom := n.Steady(s).deviations()
		n.squares += squares
		n.freedom += freedom
	}
	return n
}

// Steady returns a sample without its disturbed runs, which are the fewer.
func (n Noise) Steady(s Sample) Sample {
	const deviations, least, sure = 3, 1.2, 1.5 // the last two are factors
	if len(s) < 2 || !s.IsPositive() {
		return s
	}
	factor, usual := max(math.Exp(deviations*n.robust), least), s[(len(s)-1)/2]
	if len(s) > 2 {
		factor = min(factor, sure)
	}
	for s.High() > usual*factor {
		s = s[:len(s)-1]
	}
	// Disturbance slows a run, so it takes more to call a fast one odd.
	for len(s) > 3 && s.Low() < usual/factor && s[1] >= usual/factor {
		s = s[1:]
	}
	return s
}

// Deviation returns the scatter of one run, as the logarithm of a factor.
func (n Noise) Deviation() float64 {
	return math.Sqrt((n.squares + UsualNoise*UsualNoise) / (n.freedom + 1))
}

// Measured reports whether there were enough repeats to speak of noise.
func (n Noise) Measured() bool { return n.freedom >= 2 }

func (s Sample) meanLog() (mean float64) {
	for _, v := range s {
		mean += math.Log(v) / float64(len(s))
	}
	return mean
}

func (s Sample) deviations() (squares, freedom float64) {
	if !s.IsPositive() {
		return 0, 0
	}
	mean := s.meanLog()
	for _, v := range s {
		squares += math.Pow(math.Log(v)-mean, 2)
	}
	return squares, float64(len(s) - 1)
}

// AssumedNoise is that of a run until repeats show it. Start-up and the system weigh more in a short one.
func AssumedNoise(seconds float64) float64 {
	const short, ofShortRuns = 0.5, 0.08
	if seconds < short {
		return ofShortRuns
	}
	return UsualNoise
}
