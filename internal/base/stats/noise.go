package stats

import (
	"math"
	"slices"
)

// Noise grows with the time, so all of this works on logarithms. It comes in two kinds:
// a scatter of a few percent, and now and then a run that something else on the
// machine has disturbed. Those runs are set aside first, by a measure of the scatter
// that they cannot move. The others then give Student's interval. But where more than a
// third of the runs are far off, they may be the program's own doing, so they all count.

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
		squares, freedom := n.Core(s).deviations()
		n.squares += squares
		n.freedom += freedom
	}
	return n
}

// Steady returns a sample without its disturbed runs. If it is split, it is returned whole.
func (n Noise) Steady(s Sample) Sample {
	if core := n.Core(s); !areTooFew(core, s) {
		return core
	}
	return s
}

// IsSplit reports whether more than a third of a sample's runs are far from the others.
func (n Noise) IsSplit(s Sample) bool { return areTooFew(n.Core(s), s) }

func areTooFew(kept, all Sample) bool { return 3*len(kept) < 2*len(all) }

// Core returns the runs of a sample that lie together, however many are far from those.
func (n Noise) Core(s Sample) Sample {
	from, to := n.coreOf(s)
	return s[from:to]
}

func (n Noise) coreOf(s Sample) (from, to int) {
	const deviations, least, sure = 3, 1.2, 1.5 // the last two are factors
	to = len(s)
	if len(s) < 2 || !s.IsPositive() {
		return 0, to
	}
	factor, usual := max(math.Exp(deviations*n.robust), least), s[(len(s)-1)/2]
	if len(s) > 2 {
		factor = min(factor, sure)
	}
	for s[to-1] > usual*factor {
		to--
	}
	// Disturbance slows a run, so it takes more to call a fast one odd.
	if to > 3 && s[0] < usual/factor && s[1] >= usual/factor {
		from = 1
	}
	return from, to
}

// Deviation returns the scatter of one run, as the logarithm of a factor.
func (n Noise) Deviation() float64 {
	return math.Sqrt((n.squares + UsualNoise*UsualNoise) / (n.freedom + 1))
}

// Guided returns the scatter of one run and its degrees of freedom, as a Test has them. All is the noise of these
// samples and of others like them.
func (n Noise) Guided(all Noise) (deviation, freedom float64) {
	own := sums{squares: n.squares, freedom: n.freedom}
	others := Test{Noise: all}.othersThan(own)
	return own.deviation(others), own.freedom + others.freedom
}

// Plus pools the scatter of two kinds of samples. The result cannot set runs aside.
func (n Noise) Plus(other Noise) Noise {
	return Noise{squares: n.squares + other.squares, freedom: n.freedom + other.freedom}
}

// Measured reports whether there were enough repeats to speak of noise.
func (n Noise) Measured() bool { return n.freedom >= 2 }

// GeometricMean returns the mean that suits times. Unlike the median, it moves with every run.
func (s Sample) GeometricMean() float64 { return math.Exp(s.meanLog()) }

// VarianceOfMean returns that of the logarithm of GeometricMean, from the scatter of two runs or more.
func (s Sample) VarianceOfMean() float64 {
	squares, freedom := s.deviations()
	return squares / freedom / float64(len(s))
}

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
