package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"
)

// Verdict is what an interval says of a change.
type Verdict uint8

// The verdicts, the most reassuring first.
const (
	Faster Verdict = iota
	Same           // the interval holds no change, and none beyond the tolerance
	Unsure
	Slower
)

// String returns the verdict as JSON has it.
func (v Verdict) String() string { return [...]string{"faster", "same", "unsure", "slower"}[v] }

// Change is by how much one time exceeds another. Its shares are NaN if a time has no logarithm.
type Change struct {
	Share, Low, High float64 // 0.2 is a fifth slower
	Verdict          Verdict
	Measured         bool // the interval rests on repeats, and not just on UsualNoise

	deviation float64
	runs      float64 // a side, as if both had as many
	pairs     int
	test      Test
}

// Differs reports whether the change is beyond noise.
func (c Change) Differs() bool { return c.Verdict == Slower || c.Verdict == Faster }

// Test says how to judge a change.
type Test struct {
	Noise     Noise   // of these samples and any others like them
	Tolerance float64 // the share below which a change is of no concern
	Among     int     // how many changes are judged together; one false alarm in 20 is allowed for all
}

// UsualTolerance is the one for a user who names none.
const UsualTolerance = 0.05

// Of judges two samples.
func (t Test) Of(before, after Sample) Change { return t.OfAll([][2]Sample{{before, after}}) }

// OfAll judges the mean change of several pairs of samples, each a time before and after.
func (t Test) OfAll(pairs [][2]Sample) Change {
	c := Change{Verdict: Unsure, test: t, pairs: len(pairs)}
	count := float64(len(pairs))
	var byMedians, byMeans, weights, squares, freedom float64
	for _, pair := range pairs {
		for i, s := range pair {
			if !s.IsPositive() {
				c.Share, c.Low, c.High = pair[1].Median()/pair[0].Median()-1, math.NaN(), math.NaN()
				return c
			}
			s, sign := t.Noise.Steady(s), float64(2*i-1)
			byMedians += sign * math.Log(s.Median()) / count
			byMeans += sign * s.meanLog() / count
			weights += 1 / float64(len(s)) / (count * count)
			own, ownFreedom := s.deviations()
			squares, freedom = squares+own, freedom+ownFreedom
		}
	}
	// Other configurations are a guide to these, but may be steadier or less so.
	const mostBorrowed = 12
	variance, borrowed := UsualNoise*UsualNoise, 1.0
	if others := t.Noise.freedom - freedom; others >= 1 {
		variance, borrowed = (max(t.Noise.squares-squares, 0)+variance)/(others+1), min(others+1, mostBorrowed)
	}
	c.deviation, c.runs = math.Sqrt((squares+borrowed*variance)/(freedom+borrowed)), 2/(weights*count)
	reach := t.quantile(freedom+borrowed) * c.deviation * math.Sqrt(weights)
	c.Share, c.Measured = math.Expm1(byMedians), t.Noise.Measured()
	c.Low, c.High = math.Expm1(min(byMeans-reach, byMedians)), math.Expm1(max(byMeans+reach, byMedians))
	switch {
	case c.Low > 0:
		c.Verdict = Slower
	case c.High < 0:
		c.Verdict = Faster
	case c.High <= t.Tolerance && 1/(1+c.Low)-1 <= t.Tolerance:
		c.Verdict = Same
	}
	return c
}

func (t Test) quantile(freedom float64) float64 {
	const alpha = 0.05
	key := [2]float64{freedom, float64(max(t.Among, 1))}
	quantiles.Lock()
	defer quantiles.Unlock()
	if quantiles.known[key] == 0 {
		quantiles.known[key] = distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - alpha/2/key[1])
	}
	return quantiles.known[key]
}

// quantiles saves a search for each of thousands of loops.
var quantiles = struct {
	sync.Mutex
	known map[[2]float64]float64
}{known: map[[2]float64]float64{}}

// MostRuns is the largest result of MoreRuns.
const MostRuns = 1000

// MoreRuns returns how many more runs on each side would settle the change, if it and
// the noise stay as they look now: the interval must then clear zero, or fit the tolerance.
func (c Change) MoreRuns() int {
	size := math.Abs(math.Log1p(c.Share))
	return c.runsToReach(max(size, math.Log1p(c.test.Tolerance)-size))
}

// MoreRunsToClear is MoreRuns for whether the change exceeds the tolerance.
func (c Change) MoreRunsToClear() int {
	return c.runsToReach(math.Abs(math.Log1p(c.Share) - math.Log1p(c.test.Tolerance)))
}

func (c Change) runsToReach(reach float64) int {
	for more := 1; more < MostRuns; more += 1 + more/10 {
		all := math.Round(c.runs+float64(more)) * float64(c.pairs)
		if c.test.quantile(max(2*(all-float64(c.pairs)), 0)+1)*c.deviation*math.Sqrt(2/all) < reach {
			return more
		}
	}
	return MostRuns
}
