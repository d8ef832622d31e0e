package trend

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
)

// A history is fitted with levels and lines, on the logarithms of its times. The scatter of the repeats gives each
// version a weight. The distances from the fit then show by what factor the versions vary more than that.

const (
	leastNoise = 0.015 // what there always is between one day and the next
	// A fit to a few versions can take their noise for levels, and leave little of it to measure. So a test counts
	// one more version, whose runs have the noise of a busy machine.
	busyNoise = 0.08
)

// scatter is the evidence on that factor.
type scatter struct{ squares, freedom float64 }

func (s scatter) plus(other scatter) scatter {
	return scatter{s.squares + other.squares, s.freedom + other.freedom}
}

func (s scatter) factor() float64 { return s.squares / s.freedom }

// series is the times of one setup.
type series struct {
	runs    []stats.Sample
	times   []float64
	isSplit []bool        // more than a third of the runs are far from the others
	points  []stats.Point // X is the version
	setups  int           // that are judged with it, itself included

	repeats     float64 // their degrees of freedom, which speak for a factor of 1
	leastFactor float64
	mostFactor  float64 // beyond it, versions whose repeats agree differ by more than any noise
	runsFactor  float64 // the share of a variance that the repeats alone explain; 0 without repeats
	caution     float64 // squares that a test adds to the guide's
	guide       scatter // from the repeats and the other setups
	own         scatter // about the pieces
	pieces      []stats.Piece
	spikes      []int // the versions that are in no piece
}

// fitAll takes the runs of each version of each setup.
func fitAll(setups [][]stats.Sample) (all []*series) {
	var pooled stats.Noise
	noises := make([]stats.Noise, len(setups))
	for i, runs := range setups {
		noises[i] = stats.NoiseOf(runs...)
		pooled = pooled.Plus(noises[i])
	}
	var total scatter
	for i, runs := range setups {
		s := newSeries(runs, noises[i], pooled)
		s.setups = len(setups)
		s.fit(scatter{})
		all, total = append(all, s), total.plus(s.own)
	}
	for _, s := range all {
		if len(all) > 1 {
			s.fit(scatter{total.squares - s.own.squares, total.freedom - s.own.freedom})
		}
	}
	return all
}

func newSeries(runs []stats.Sample, noise, pooled stats.Noise) *series {
	deviation, freedom := noise.Guided(pooled)
	s := &series{runs: runs, repeats: freedom, leastFactor: 1}
	if !pooled.Measured() { // the deviation is only assumed, so the versions may show less
		s.leastFactor = leastNoise * leastNoise / (leastNoise*leastNoise + deviation*deviation)
	}
	for i, all := range runs {
		steady, isSplit := noise.Steady(all), noise.IsSplit(all)
		variance := deviation*deviation/float64(len(steady)) + leastNoise*leastNoise
		busy := max(busyNoise*busyNoise-deviation*deviation, 0) / float64(len(steady))
		s.caution += busy / variance / float64(len(runs))
		if pooled.Measured() {
			s.runsFactor = max(s.runsFactor, 1-leastNoise*leastNoise/variance)
		}
		s.mostFactor = max(s.mostFactor, 1+busyNoise*busyNoise/variance)
		if isSplit {
			variance += all.VarianceOfMean()
		}
		s.times, s.isSplit = append(s.times, steady.Median()), append(s.isSplit, isSplit)
		s.points = append(s.points,
			stats.Point{X: float64(i), Y: math.Log(steady.GeometricMean()), Weight: 1 / variance})
	}
	if !noise.Measured() {
		s.mostFactor = math.Inf(1)
	}
	return s
}

// fit finds the pieces and the spikes. It takes the scatter of the other setups.
func (s *series) fit(others scatter) {
	// Repeats do not show what differs from day to day, and other setups may be steadier. So they count for little.
	const ofRepeats, ofOthers, priceOfAnEnd = 3, 4, 4
	guide := scatter{min(s.repeats, ofRepeats), min(s.repeats, ofRepeats)}.plus(others)
	borrowed := min(s.repeats, ofRepeats) + min(others.freedom, ofOthers)
	s.guide = scatter{borrowed * max(guide.factor(), s.leastFactor), borrowed}
	s.choosePieces(s.points)
	s.spikes = s.findSpikes() // only once, or each would lay the next version bare
	if s.spikes != nil {
		s.choosePieces(slices.DeleteFunc(slices.Clone(s.points),
			func(p stats.Point) bool { return slices.Contains(s.spikes, int(p.X)) }))
	}
	for i, p := range s.pieces {
		if !p.IsLevel() {
			s.pieces[i] = p.Trimmed(priceOfAnEnd * s.factor())
		}
	}
}

// choosePieces tries each size of noise, and takes the likeliest fit, at a price for each level and slope.
func (s *series) choosePieces(points []stats.Point) {
	price, least := 2*math.Log(float64(len(s.points)*s.setups))+5, math.Inf(1)
	for factor := s.leastFactor; ; factor *= 2 {
		pieces := stats.Pieces(points, price*factor)
		squares, terms := 0.0, float64(len(pieces))
		for _, p := range pieces {
			squares += p.Squares()
			if !p.IsLevel() {
				terms++
			}
		}
		count, all := s.guide.freedom+float64(len(points)), s.guide.squares+squares
		likeliest := min(max(all/count, s.leastFactor), s.mostFactor)
		if cost := count*math.Log(likeliest) + all/likeliest + price*terms; !(cost >= least) {
			least, s.pieces, s.own = cost, pieces, scatter{squares, float64(len(points)) - terms}
		}
		if terms == 1 {
			return
		}
	}
}

// factor returns by how much the variances exceed those of the weights.
func (s *series) factor() float64 {
	return max(s.guide.plus(s.own).plus(scatter{squares: s.caution}).factor(), s.leastFactor)
}

// exceeds is Student's test of a change with a variance from the weights, as one among some tries.
func (s *series) exceeds(change, variance float64, tries int) bool {
	test := stats.Test{Among: tries}
	// Where repeats and the versions on both sides of one change show a quiet machine, no more noise need be assumed.
	if s.runsFactor > 0 && len(s.pieces) == 2 && min(len(s.pieces[0].Points), len(s.pieces[1].Points)) > 1 &&
		change > test.Quantile(s.own.freedom)*math.Sqrt(max(s.own.factor(), s.runsFactor)*variance) {
		return true
	}
	return change > test.Quantile(s.guide.freedom+s.own.freedom)*math.Sqrt(s.factor()*variance)
}

// isMeasured reports whether a version has repeats, and they agree.
func (s *series) isMeasured(version int) bool { return len(s.runs[version]) > 1 && !s.isSplit[version] }

// tries counts the places for a step or a drift in all setups.
func (s *series) tries() int { return 2 * (len(s.points) - 1) * s.setups }

// moves reports whether the time goes in a direction from one figure to another, beyond noise.
func (s *series) moves(from, to stats.Point, direction float64, tries int) bool {
	return s.exceeds(direction*(to.Y-from.Y), 1/from.Weight+1/to.Weight, tries)
}

// rulesOut reports whether another account of the times, with that many more squares, is beyond noise.
func (s *series) rulesOut(moreSquares float64) bool {
	tries := min(len(s.points)/2, 10) // the fit has had its choice among the places nearby
	return moreSquares > 0 && s.exceeds(math.Sqrt(moreSquares), 1, tries)
}

// compared returns what `compare` says of the runs of two stretches, as one among some tries.
func (s *series) compared(old, later Stretch, tries int) stats.Change {
	pool := func(r Stretch) stats.Sample {
		return slices.Sorted(slices.Values(slices.Concat(s.runs[r.From:r.To]...)))
	}
	before, after := pool(old), pool(later)
	return stats.Test{Noise: stats.NoiseOf(before, after), Among: tries}.Of(before, after)
}
