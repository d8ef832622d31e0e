package result

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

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
	const startUp = 0.1 // no program sees most of a shorter run, so only chance makes a number equal that time
	mayBeElapsed := varies || s.reference.Elapsed > startUp || s.mayBeTimer()
	// Two values with few digits follow any clock, give or take one step.
	hasNoClock := s.sources.isKnown && !s.sources.readsClock || s.isOfNoClock()
	mayRepeat := !hasNoClock && s.isCoarse() && s.fitsInRuns(1) && s.observations[0].unit >= finestTimer &&
		(s.hasValues(3) && !s.isOfProcesses() || s.mayBeTimer() && (!s.isOfProcesses() || s.isPlainlyTimer()))
	isNegative := !s.all(func(o observation) bool { return o.found >= 0 && o.expected >= 0 })
	switch {
	case s.isSetting():
		return Setting
	case isNegative && varies && s.mayBeOfClock() && s.isPlainlyTimer() && s.mayBeTimer():
		return Timer // what is left of one time after another
	case isNegative:
		return ""
	case s.origin != steady && (varies || !s.isOfNoClock()) &&
		(s.isTheTime(measured) || mayBeElapsed && s.isTheTime(elapsed)):
		return Time
	case s.growsWithEachRun():
		return Counter
	case s.isOfNoClock() && !s.sources.readsClock && !s.sources.readsSystem && !s.sources.sharesNames:
		return ""
	case s.varies(0) && memoryWords().MatchString(s.label) && (!s.isOfNoClock() || s.sources.readsSystem):
		return Memory
	case s.origin == steady, s.sources.hasChance && (!s.sources.readsClock || s.isOfNoClock()):
		return ""
	case (varies || mayRepeat) && s.movesWith(measured, 1) && (!s.isOfNoClock() || s.fitsInRuns(1) || s.mayBeTimer()):
		return Time
	case varies && s.movesWith(measured, -1), s.isRateOf([]clock{measured}):
		return Rate
	case s.isOfNoClock() && (!s.isPlainlyTimer() || s.repeatsExactly()): // a clock may have ways that were not followed
		return ""
	case varies && s.mayBeTimer(), s.mayBeBareTimer() && s.variesWithReference():
		return Timer
	}
	return ""
}

func (s *series) isSetting() bool {
	figures := func(c dvm.Choice) []int {
		return append([]int{c.Processes(), c.Threads, c.Cores(), c.DevicesEach}, c.Padded(dvm.MostAxes).Grid...)
	}
	isWhole := s.example.unit == 0 || s.example.unit == 1 || s.example.Kind == InBinary
	for i := range figures(s.reference.Choice) {
		isFigure := func(o observation) bool { return o.found == float64(figures(o.run.Choice)[i]) }
		if isWhole && !s.isComputed && s.all(isFigure) {
			return true
		}
	}
	return slices.ContainsFunc(s.observations, func(o observation) bool {
		return slices.ContainsFunc(o.run.Variables, s.isChoiceOf)
	})
}

// isChoiceOf reports whether the number is the value of a variable in each run that has one, and stays in the others.
func (s *series) isChoiceOf(chosen dvm.Variable) bool {
	return s.all(func(o observation) bool {
		i := slices.IndexFunc(o.run.Variables, func(v dvm.Variable) bool { return v.Name == chosen.Name })
		if i < 0 {
			return o.cell == nil
		}
		value, err := strconv.ParseFloat(o.run.Variables[i].Value, 64)
		return err == nil && value == o.found
	})
}

// growsWithEachRun reports whether the number does, whatever the run's configuration.
func (s *series) growsWithEachRun() bool {
	const fewest = 4
	inTurn := slices.SortedFunc(slices.Values(s.observations), func(a, b observation) int {
		return a.run.ID - b.run.ID
	})
	for i, o := range inTurn[1:] {
		least := 0.0
		if o.unit > 0 { // only a clock's reading has a fraction, and a few other numbers may be in order by chance
			least = min(o.run.Seconds, inTurn[i].run.Seconds) / 2
		}
		if o.found < inTurn[i].found+least {
			return false
		}
	}
	return s.spread(s.reference.Candidate) > 0 && s.hasValues(fewest)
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

// isSurelyTheTime reports whether chance could not have made the number equal to what DVM has measured.
func (s *series) isSurelyTheTime() bool {
	const fewestSteps, slack = 100, 0.05
	return s.all(func(o observation) bool {
		return o.unit > 0 && o.found >= fewestSteps*o.unit && math.Abs(o.found-o.run.Seconds) <= slack*o.run.Seconds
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

const mostCoarseSteps = 1000

// isCoarse reports whether the number has so few digits that a time could repeat exactly.
func (s *series) isCoarse() bool {
	return s.all(func(o observation) bool {
		unit := o.unit
		if unit == 0 {
			unit = 1
		}
		return o.found <= mostCoarseSteps*unit
	})
}

// isOfProcesses reports whether their count decides the number, as it does a sum that is not reduced: it alone, or
// better than the runs' times do.
func (s *series) isOfProcesses() bool {
	values, isExact := map[int]float64{}, true
	var byShare, byTime, byRate float64 // how far it is from following each
	for _, o := range s.observations {
		count := o.run.Choice.Processes()
		known, isKnown := values[count]
		values[count], isExact = o.found, isExact && (!isKnown || known == o.found)
		byShare += math.Abs(o.movement() + math.Log(float64(count)/float64(s.reference.Choice.Processes())))
		byTime += math.Abs(o.movement() - math.Log(o.run.Seconds/s.reference.Seconds))
		byRate += math.Abs(o.movement() + math.Log(o.run.Seconds/s.reference.Seconds))
	}
	return isExact || len(values) > 1 && byShare < min(byTime, byRate)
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
	isNamed := s.mayBeTimer()
	if s.sources.hasChance && !isNamed { // a random result varies too, and its share falls as the time does
		return false
	}
	for _, o := range s.observations {
		if seconds, _ := c(o.run); o.run.Candidate == s.reference.Candidate {
			wanted := power * math.Log(seconds/before)
			noise = max(noise, 3*math.Abs(o.movement()-wanted))
			if math.Abs(wanted) > 2*least && 5*(math.Abs(o.movement())+o.unit/o.expected) < math.Abs(wanted) &&
				(!isNamed || !s.variesLikeTime()) {
				return false // a repeat took longer, and it stayed
			}
		}
	}
	noise = min(noise, most)
	// Then nothing but its movement speaks for it. Sources that leave its origin in doubt may mean a model's time.
	isBare := (!isNamed || s.sources.isKnown) && !s.variesLikeTime()
	fits := s.all(func(o observation) bool {
		seconds, _ := c(o.run)
		wanted, moved := power*math.Log(seconds/before), o.movement()
		slack := noise + o.unit/(o.found+o.unit/2) + o.unit/(o.expected+o.unit/2)
		if isBare {
			slack -= noise
		}
		isShown = isShown || math.Abs(wanted) > 2*noise ||
			!isBare && o.run.Candidate != s.reference.Candidate && o.cell != nil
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
	const clearly = 0.1
	hasMoved := !s.all(func(o observation) bool { return math.Abs(o.movement()) < clearly })
	isUneven := s.hasValues(3) && (hasMoved && !s.isOfProcesses() || rateWords().MatchString(s.label))
	isPositive := s.all(func(o observation) bool { return o.found > 0 })
	return s.origin != steady && (s.variesLikeTime() || isUneven) && isPositive &&
		slices.ContainsFunc(clocks, func(c clock) bool {
			return s.all(func(o observation) bool {
				seconds, unit := c(o.run)
				return seconds > unit
			}) && s.isInverseOf(c)
		})
}
