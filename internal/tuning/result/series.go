package result

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// series is one number in all runs, or the mean of a column. An explanation of it must hold for every run:
// one wrong value may look like a time by chance, but the right values of the other runs then do not.
type series struct {
	example      *cell
	index        int
	label        string
	heading      string
	reference    *Run
	sources      Sources
	isOfClock    bool // the sources print only times in its line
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

func (s *series) observe(run *Run, col *column) {
	same := s.example.gap
	same.found, same.widest = same.expected, 0
	o := observation{run: run, gap: same}
	switch {
	case col == nil:
	case s.isWhole:
		o.gap, o.cell = col.total, &col.cells[0]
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
	return o.widest <= reach*s.spread(s.reference.Candidate)
}

// mayVary reports whether the repeats so far may have been close, or equal, only by chance.
func (s *series) mayVary() bool {
	return s.spread(s.reference.Candidate) > 0 || s.movesWith(measured, 1) || s.movesWith(measured, -1) ||
		s.mayBeTimer() || s.mayBeBareTimer() || memoryWords().MatchString(s.label)
}

func (s *series) variesWidely() bool {
	const wide, residue = 0.01, 1e-12
	spread := s.spread(s.reference.Candidate)
	return spread > wide*math.Abs(s.example.expected) && spread > residue
}

// clock gives a time of each run, and the unit of its last digit.
type clock func(run *Run) (seconds, unit float64)

func measured(run *Run) (seconds, unit float64) { return run.Seconds, 0 }
func elapsed(run *Run) (seconds, unit float64)  { return run.Elapsed, 0 }

func (s *series) asClock() clock {
	return func(run *Run) (seconds, unit float64) {
		o := s.observations[slices.IndexFunc(s.observations, func(o observation) bool { return o.run.ID == run.ID })]
		return o.found, o.unit
	}
}

// followsRun returns what the runs' own configurations and times show the number to be, or "".
func (s *series) followsRun() Reason {
	const finestTimer = 1e-4 // whose readings may repeat
	varies := s.variesLikeTime()
	// Two values with few digits follow any clock, give or take one step.
	mayRepeat := s.isCoarse() && s.fitsInRuns(1) && s.observations[0].unit >= finestTimer &&
		(s.hasValues(3) && !s.isOfProcesses() || s.mayBeTimer())
	switch {
	case s.isSetting():
		return Setting
	case !s.all(func(o observation) bool { return o.found >= 0 && o.expected >= 0 }):
		return ""
	case s.isTheTime(measured), s.isTheTime(elapsed):
		return Time
	case s.growsWithEachRun():
		return Counter
	case s.varies(0) && memoryWords().MatchString(s.label):
		return Memory
	case s.sources.hasChance && !s.sources.readsClock:
		return ""
	case (varies || mayRepeat) && s.movesWith(measured, 1):
		return Time
	case varies && s.movesWith(measured, -1), s.isRateOf([]clock{measured}):
		return Rate
	case varies && s.mayBeTimer(), s.mayBeBareTimer() && s.variesWithReference(),
		s.isOfClock && (varies || s.isCoarse() && s.fitsInRuns(perSecond(s.label))):
		return Timer
	}
	return ""
}

func (s *series) isSetting() bool {
	figures := func(c dvm.Choice) []int {
		return append([]int{c.Processes(), c.Threads, c.Cores(), c.DevicesEach}, c.Padded(dvm.MostAxes).Grid...)
	}
	for i := range figures(s.reference.Choice) {
		if s.all(func(o observation) bool {
			return (o.unit == 0 || o.unit == 1) && o.found == float64(figures(o.run.Choice)[i])
		}) {
			return true
		}
	}
	return false
}

// growsWithEachRun reports whether the number does, whatever the run's configuration.
func (s *series) growsWithEachRun() bool {
	const fewest = 4
	inTurn := slices.SortedFunc(slices.Values(s.observations), func(a, b observation) int {
		return a.run.ID - b.run.ID
	})
	return s.spread(s.reference.Candidate) > 0 && s.hasValues(fewest) &&
		slices.IsSortedFunc(inTurn, func(a, b observation) int { return cmp.Compare(a.found, b.found) })
}

// isTheTime reports whether the number is what a clock shows, in some usual unit.
func (s *series) isTheTime(c clock) bool {
	slack := 0.02
	if s.variesLikeTime() || s.isCoarse() {
		slack = 0.15
	}
	return slices.ContainsFunc([]float64{1, 1e3, 1e6}, func(scale float64) bool {
		return s.all(func(o observation) bool {
			seconds, _ := c(o.run)
			return math.Abs(o.found-scale*seconds) <= slack*scale*seconds+s.rounding(o, scale*seconds)
		})
	})
}

// rounding allows for the last digit, but not in a run so short that any 0 or 1 would pass, unless the words are
// those of a timer.
func (s *series) rounding(o observation, expected float64) float64 {
	if unit := cmp.Or(o.unit, 1); expected >= 2*unit {
		return unit
	}
	if s.mayBeTimer() {
		return o.unit
	}
	return 0
}

// isCoarse reports whether the number has so few digits that a time could repeat exactly.
func (s *series) isCoarse() bool {
	const mostSteps = 1000
	return s.all(func(o observation) bool {
		unit := o.unit
		if unit == 0 {
			unit = 1
		}
		return o.found <= mostSteps*unit
	})
}

// isOfProcesses reports whether their count alone decides the number, as it does a sum that is not reduced.
func (s *series) isOfProcesses() bool {
	values := map[int]float64{}
	return s.all(func(o observation) bool {
		known, isKnown := values[o.run.Choice.Processes()]
		values[o.run.Choice.Processes()] = o.found
		return !isKnown || known == o.found
	})
}

func (s *series) hasValues(least int) bool {
	values := map[float64]bool{}
	for _, o := range s.observations {
		values[o.found] = true
	}
	return len(values) >= least
}

// movesWith reports whether the number changes as a power of a clock does: at least half as much, and at
// most twice. A timer leaves out some of the run, so the two are seldom equal.
func (s *series) movesWith(c clock, power float64) bool {
	const least, most = 0.05, 0.25
	before, _ := c(s.reference)
	noise, isShown := least, false
	isNamed := s.isOfClock || s.mayBeTimer()
	if s.sources.hasChance && !isNamed { // a random result varies too, and its share falls as the time does
		return false
	}
	for _, o := range s.observations {
		if seconds, _ := c(o.run); o.run.Candidate == s.reference.Candidate {
			wanted := power * math.Log(seconds/before)
			noise = max(noise, 3*math.Abs(o.movement()-wanted))
			if math.Abs(wanted) > 2*least && 5*(math.Abs(o.movement())+o.unit/o.expected) < math.Abs(wanted) &&
				!isNamed {
				return false // a repeat took longer, and it stayed
			}
		}
	}
	noise = min(noise, most)
	fits := s.all(func(o observation) bool {
		seconds, _ := c(o.run)
		wanted, moved := power*math.Log(seconds/before), o.movement()
		slack := noise + o.unit/(o.found+o.unit/2) + o.unit/(o.expected+o.unit/2)
		isShown = isShown || math.Abs(wanted) > 2*noise || o.run.Candidate != s.reference.Candidate && o.cell != nil
		return moved >= min(wanted/2, 2*wanted)-slack && moved <= max(wanted/2, 2*wanted)+slack
	})
	return fits && isShown
}

// isInverseOf reports whether the number times a clock's time is the same in all runs.
func (s *series) isInverseOf(c clock) bool {
	const slack = 0.02
	before, unitBefore := c(s.reference)
	return s.all(func(o observation) bool {
		seconds, unit := c(o.run)
		rounding := unit/seconds + unitBefore/before + o.unit/o.found + o.unit/o.expected
		return math.Abs(math.Log(o.found*seconds/(o.expected*before))) <= slack+rounding
	})
}

// isRateOf reports whether the number is some work over the time of a clock. Unless it varies, two values could
// be so by chance.
func (s *series) isRateOf(clocks []clock) bool {
	isUneven := s.hasValues(3) && (!s.isOfProcesses() || rateWords().MatchString(s.label))
	return (s.variesLikeTime() || isUneven) && s.all(func(o observation) bool { return o.found > 0 }) &&
		slices.ContainsFunc(clocks, func(c clock) bool {
			return s.all(func(o observation) bool {
				seconds, unit := c(o.run)
				return seconds > unit
			}) && s.isInverseOf(c)
		})
}
