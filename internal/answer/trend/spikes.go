package trend

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
)

// findSpikes returns the versions that the fit is better without, in order. No two are neighbours, unless lone ones
// are so common that chance would put two in a row.
func (s *series) findSpikes() (spikes []int) {
	const fewestCommon, chance = 3, 0.05
	var lone, pairs []int
	for i := 1; i < len(s.pieces)-1; i++ {
		p := s.pieces[i]
		if len(p.Points) > 2 || !s.isSpike(s.pieces[i-1].Tail(), p, s.pieces[i+1].Head()) {
			continue
		}
		if at := int(p.Head().X); len(p.Points) == 1 {
			lone = append(lone, at)
		} else if s.points[at].Y > s.points[at-1].Y && !s.isMeasured(at) { // disturbance slows a run
			pairs = append(pairs, at)
		}
	}
	isFree := func(from, to int) bool { return !slices.Contains(spikes, from-1) && !slices.Contains(spikes, to+1) }
	slices.SortStableFunc(lone, func(a, b int) int { return cmp.Compare(s.oddness(b), s.oddness(a)) })
	for _, at := range lone {
		if isFree(at, at) {
			spikes = append(spikes, at)
		}
	}
	if count := len(spikes); count >= fewestCommon && float64(count*count) > chance*float64(len(s.points)) {
		for _, at := range pairs {
			if isFree(at, at+1) && at+3 < len(s.points) {
				spikes = append(spikes, at, at+1)
			}
		}
	}
	slices.Sort(spikes)
	return spikes
}

// isSpike reports whether a piece is beyond both its neighbours, and need not stay in the fit. It must stay if the time
// does not come back, and its repeats agree or it is the level that the last version left.
func (s *series) isSpike(before stats.Point, p stats.Piece, after stats.Point) bool {
	rise, fall, gap := p.Head().Y-before.Y, p.Tail().Y-after.Y, after.Y-before.Y
	if rise*fall <= 0 {
		return false
	}
	comesBack := 3*math.Abs(gap) < min(math.Abs(rise), math.Abs(fall)) ||
		math.Abs(gap) < 3*math.Sqrt(s.factor()*(1/before.Weight+1/after.Weight))
	overshoots := gap*rise > 0 && math.Abs(fall) < math.Abs(gap)
	return comesBack || !s.isMeasured(int(p.Head().X)) && (overshoots || int(after.X) < len(s.points)-1)
}

// oddness returns how far a version is from the median of those around it.
func (s *series) oddness(at int) float64 {
	const reach = 2
	around := s.points[max(at-reach, 0):min(at+reach+1, len(s.points))]
	return math.Abs(s.points[at].Y - stats.SampleOf(around, func(p stats.Point) float64 { return p.Y }).Median())
}
