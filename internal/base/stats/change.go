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
	// 0.2 is a fifth slower. The interval holds Share, and also the change in the median of all runs.
	Share, Low, High float64
	Verdict          Verdict
	Measured         bool // the interval rests on repeats, and not just on UsualNoise
	// Leaning is the verdict of the runs that lie together. Where that takes leaving out more
	// than a third of a sample, and the others do not bear it out, Verdict is Unsure.
	Leaning Verdict

	isMixed   bool    // the parts of a mean disagree
	lacking   int     // steady runs that would bring the far ones of each sample down to a third
	byCore    float64 // the change in the medians of the runs that lie together, as a logarithm
	deviation float64
	runs      float64 // a side, as if both had as many
	pairs     int
	test      Test
}

// Differs reports whether the change is beyond noise.
func (c Change) Differs() bool { return c.Verdict == Slower || c.Verdict == Faster }

// IsDisputed reports whether the verdict is unsure because too many runs are far from the others.
func (c Change) IsDisputed() bool { return c.lacking > 0 && c.Verdict != c.Leaning }

// AsMixed returns a mean change whose parts disagree. It is not Same, since they only cancel out, and more runs would
// not alter that.
func (c Change) AsMixed() Change {
	c.Verdict, c.Leaning, c.isMixed = Unsure, Unsure, true
	return c
}

// IsMixed reports whether the verdict is unsure because the parts of a mean disagree.
func (c Change) IsMixed() bool { return c.isMixed }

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
	c := Change{Verdict: Unsure, Leaning: Unsure, test: t, pairs: len(pairs)}
	for _, pair := range pairs {
		if !pair[0].IsPositive() || !pair[1].IsPositive() {
			c.Share, c.Low, c.High = pair[1].Median()/pair[0].Median()-1, math.NaN(), math.NaN()
			c.byCore = math.Log1p(c.Share)
			return c
		}
	}
	count := float64(len(pairs))
	var core, lowest, highest sums // the last two take back the far runs of a split sample that pull their way
	var bySteady, byAll float64    // the changes in the medians
	for _, pair := range pairs {
		for i, s := range pair {
			weight := float64(2*i-1) / count
			from, to := t.Noise.coreOf(s)
			steady, ends := s[from:to], [2]Sample{s[from:to], s[from:to]}
			core.add(steady, weight)
			c.byCore += float64(weight * math.Log(steady.Median()))
			if areTooFew(steady, s) {
				c.lacking = max(c.lacking, 2*len(s)-3*len(steady))
				steady, ends = s, [2]Sample{s[from:], s[:to]}
			}
			lowest.add(ends[i], weight)
			highest.add(ends[1-i], weight)
			bySteady += float64(weight * math.Log(steady.Median()))
			byAll += float64(weight * math.Log(s.Median()))
		}
	}
	others := t.othersThan(core)
	low, high := t.interval(core, others)
	low, high = min(low, c.byCore), max(high, c.byCore)
	c.Leaning = t.verdict(low, high)
	if c.lacking > 0 {
		least, _ := t.interval(lowest, others)
		_, most := t.interval(highest, others)
		low, high = min(low, least), max(high, most)
	}
	low, high = min(low, bySteady, byAll), max(high, bySteady, byAll)
	c.Share, c.Low, c.High = math.Expm1(bySteady), math.Expm1(low), math.Expm1(high)
	c.Verdict, c.Measured = t.verdict(low, high), t.Noise.Measured()
	c.deviation, c.runs = core.deviation(others), 2/(core.weights*count)
	return c
}

// sums are what an interval needs of some samples. They are of logarithms.
type sums struct {
	change, weights  float64
	squares, freedom float64
}

func (u *sums) add(s Sample, weight float64) {
	squares, freedom := s.deviations()
	u.change += float64(weight * s.meanLog())
	u.weights += weight * weight / float64(len(s))
	u.squares += squares
	u.freedom += freedom
}

func (u sums) deviation(others sums) float64 {
	return math.Sqrt((u.squares + others.squares) / (u.freedom + others.freedom))
}

// othersThan returns what the noise knows beside some samples.
func (t Test) othersThan(own sums) sums {
	// Other configurations are a guide to these, but may be steadier or less so.
	const mostBorrowed = 12
	variance, borrowed := UsualNoise*UsualNoise, 1.0
	if freedom := t.Noise.freedom - own.freedom; freedom >= 1 {
		variance = (max(t.Noise.squares-own.squares, 0) + variance) / (freedom + 1)
		borrowed = min(freedom+1, mostBorrowed)
	}
	return sums{squares: borrowed * variance, freedom: borrowed}
}

// interval returns Student's, as logarithms.
func (t Test) interval(own, others sums) (low, high float64) {
	reach := t.Quantile(own.freedom+others.freedom) * own.deviation(others) * math.Sqrt(own.weights)
	return own.change - reach, own.change + reach
}

// verdict takes an interval as logarithms.
func (t Test) verdict(low, high float64) Verdict {
	switch {
	case low > 0:
		return Slower
	case high < 0:
		return Faster
	case max(high, -low) <= math.Log1p(t.Tolerance):
		return Same
	}
	return Unsure
}

// Quantile returns how many standard errors a change must exceed, if the noise has some degrees of freedom.
func (t Test) Quantile(freedom float64) float64 {
	key := [2]float64{freedom, float64(max(t.Among, 1))}
	quantiles.Lock()
	defer quantiles.Unlock()
	if quantiles.known[key] == 0 {
		quantiles.known[key] = quantileAmong(freedom, key[1])
	}
	return quantiles.known[key]
}

// quantileAmong allows for some changes that are judged together. With one degree of freedom the noise is only
// assumed, and Student's far tail would stand for a noise that no machine has. The normal tail widens it then.
func quantileAmong(freedom, count float64) float64 {
	const tail = 0.025
	student, normal := distuv.StudentsT{Sigma: 1, Nu: freedom}, distuv.UnitNormal
	if freedom > 1 {
		return student.Quantile(1 - tail/count)
	}
	return student.Quantile(1-tail) * normal.Quantile(1-tail/count) / normal.Quantile(1-tail)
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
	if c.isMixed {
		return MostRuns
	}
	size := math.Abs(c.byCore)
	return c.runsToReach(max(size, math.Log1p(c.test.Tolerance)-size))
}

// MoreRunsToClear is MoreRuns for whether the change exceeds the tolerance.
func (c Change) MoreRunsToClear() int {
	return c.runsToReach(math.Abs(c.byCore - math.Log1p(c.test.Tolerance)))
}

func (c Change) runsToReach(reach float64) int {
	for more := max(c.lacking, 1); more < MostRuns; more += 1 + more/10 {
		all := math.Round(c.runs+float64(more)) * float64(c.pairs)
		if c.test.Quantile(max(2*(all-float64(c.pairs)), 0)+1)*c.deviation*math.Sqrt(2/all) < reach {
			return more
		}
	}
	return MostRuns
}
