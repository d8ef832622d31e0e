package result

import (
	"math"
	"slices"
)

// series is one number in all runs, or the mean of a column. An explanation of it must hold for every run:
// one wrong value may look like a time by chance, but the right values of the other runs then do not.
type series struct {
	context
	example      *cell
	key          columnKey
	reference    *Run
	sources      Sources
	observations []observation
	isWhole      bool // it is a column
	isSparse     bool // and its repeats differ in so few lines that they say nothing of the others
}

type observation struct {
	run *Run
	gap
	cell *cell // nil if it agrees with the reference
}

// movement returns the logarithm of the change. A time that is printed as 0 is up to half a unit.
func (o observation) movement() float64 {
	return math.Log(max(o.found, o.unit/2) / max(o.expected, o.unit/2))
}

// observe leaves out of a whole column the lines that are judged alone.
func (s *series) observe(run *Run, col *column, alone []int) {
	same := s.example.gap
	same.found, same.widest, same.widestShare = same.expected, 0, 0
	o := observation{run: run, gap: same}
	switch {
	case col == nil:
	case s.isWhole:
		if total, first := col.totalWithout(alone); first != nil {
			o.gap, o.cell = total, first
		}
	default:
		for i := range col.cells { // a line with very many numbers may have several
			if c := &col.cells[i]; c.line == s.example.line && c.widest > o.widest {
				o.gap, o.cell = c.gap, c
			}
		}
	}
	s.observations = append(s.observations, o)
}

// coarsen finds the true step of a clock that is printed with more decimals than it has, as whole seconds may be.
func (s *series) coarsen() {
	const fewestZeros = 1e3 // fewer may be there by chance
	isSeconds := timeWords().MatchString(s.label) && !countWords().MatchString(s.label)
	for _, step := range []float64{1, 0.01, 0.001} {
		isOnStep := func(o observation) bool {
			rest := math.Abs(math.Remainder(o.found, step))
			return o.unit == 0 && isSeconds && step == 1 ||
				o.unit > 0 && rest < o.unit/2 && (step == 1 && o.unit < 1 || step >= fewestZeros*o.unit)
		}
		if s.all(isOnStep) {
			for i := range s.observations {
				s.observations[i].unit = step
			}
		}
	}
}

func (s *series) all(holds func(o observation) bool) bool {
	return !slices.ContainsFunc(s.observations, func(o observation) bool { return !holds(o) })
}

// spread returns the widest gap between a candidate's runs and the reference. That of the reference's own
// candidate is how much the number varies by itself.
func (s *series) spread(candidate string) (widest float64) {
	for _, o := range s.observations {
		if o.run.Candidate == candidate && !s.isSparse {
			widest = max(widest, o.widest)
		}
	}
	return widest
}

// repeatsExactly reports whether the reference's repeats agree in more digits than those of a timer would.
func (s *series) repeatsExactly() bool {
	isRepeat := func(o observation) bool {
		return o.run.Candidate == s.reference.Candidate && o.run.ID != s.reference.ID
	}
	return slices.ContainsFunc(s.observations, isRepeat) && s.spread(s.reference.Candidate) == 0 &&
		s.example.expected > 1000*s.example.unit
}

// variesLikeTime reports whether repeats of some candidate differ by more than any rounding.
func (s *series) variesLikeTime() bool { return s.varies(leastVariation) }

const leastVariation = 1e-6

func (s *series) varies(least float64) bool {
	first := map[string]observation{}
	for _, o := range s.observations {
		known, isRepeat := first[o.run.Candidate]
		if !isRepeat {
			first[o.run.Candidate] = o
		} else if math.Abs(o.found-o.expected-known.found+known.expected) > least*math.Abs(o.found) {
			return !s.isSparse || o.run.Candidate != s.reference.Candidate
		}
	}
	return false
}

// isNearRepeats allows for the few repeats, whose range is far less than that of many would be.
func (s *series) isNearRepeats(o observation) bool {
	const reach = 10
	const reachInColumn, leastShare = 100, 0.01 // whose small values must not get the noise of its large ones
	share := leastShare
	for _, repeat := range s.observations {
		if repeat.run.Candidate == s.reference.Candidate {
			share = max(share, repeat.widestShare)
		}
	}
	return o.widest <= reach*s.spread(s.reference.Candidate) && o.widestShare <= reachInColumn*share
}

// mayVary reports whether the repeats so far may have been close, or equal, only by chance.
func (s *series) mayVary() bool {
	if s.origin == steady {
		return s.spread(s.reference.Candidate) > 0 || memoryWords().MatchString(s.label)
	}
	return s.spread(s.reference.Candidate) > 0 || s.movesWith(measured, 1) || s.movesWith(measured, -1) ||
		s.mayBeTimer() || s.mayBeBareTimer() || memoryWords().MatchString(s.label)
}

func (s *series) variesWidely() bool {
	const wide = 0.01
	spread := s.spread(s.reference.Candidate)
	return spread > wide*math.Abs(s.example.expected) && spread > residue
}

// isRace reports whether repeats differ by far more than rounding, though the sources show neither a clock nor chance.
func (s *series) isRace() bool {
	const wide, smallest = 0.1, 1e-3 // a smaller number may be a residual
	size := math.Abs(s.example.expected)
	return s.isOfNoClock() && !s.sources.hasChance && s.example.unit > 0 && size > smallest &&
		s.spread(s.reference.Candidate) > wide*size
}
