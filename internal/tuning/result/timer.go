package result

import (
	"math"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// The timer of one part of a program need not move with the whole. It varies between repeats and fits in the
// run's time, but so does any small noisy number. That evidence is therefore enough only with the words of a timer,
// or if nothing but a clock can make the program's numbers vary.
var (
	timeWords = text.Pattern(`((^|[^a-z]|cpu|wall|run|exec|total|comm|calc|step|loop|dv|w)time|` +
		`\bt_|\b(cpu|wall)\b|(\b|_)ms\b|elapsed|seconds|took|duration|\([mu]?s(ec)?\)|время)[^#]*#|` +
		`#\W*([mun]?s|[mu]?secs?|(milli)?seconds?|м?сек\pL*|(мк?)?с)($|[^\pL\d_])`)
	countWords    = text.Pattern(`(step|iter)\w*\W*#\W*($|[^\Ws])`)
	milliWords    = text.Pattern(`(\b|_)ms|milli|мс`)
	microWords    = text.Pattern(`(\b|_)(usec|us\b|micro)|мкс`)
	estimateWords = text.Pattern(`\b(eta|left|remaining)\W*#\W*s`)
	rateWords     = text.Pattern(`flop|op/s|[kmg]i?b/s|lups`)
	workPerSecond = text.Pattern(`(\pL{4}|\b(it|pts|ops))(/s(ec)?\b| per sec)`)
	nanoWords     = text.Pattern(`(\b|_)(ns(ec)?\b|nano)`)
	memoryWords   = text.Pattern(`#\W*[kmg]i?b($|[^a-z/])|memory|\bmem\b|rss|памят|page.?faults|context.switches`)
)

func (s *series) mayBeTimer() bool {
	words := s.label
	if s.variesLikeTime() || s.mayBeOfClock() { // a heading may as well be about the time of a model
		words += " " + s.heading + " #"
	}
	isRate := rateWords().MatchString(words) || s.mayBeOfClock() && workPerSecond().MatchString(words)
	return isRate || timeWords().MatchString(words) && s.fitsInRuns(perSecond(words))
}

var (
	// These end with the name of a time, or begin with it, or give its unit.
	plainTimer = text.Pattern(`(time|timer|\bwall|elapsed|seconds|took|время)\W*(\w{1,3}\W*)?#|` +
		`^\W*(time (of|for|in|spent)|время)|` +
		`#\W*([mu]?s|[mu]?secs?|seconds?|м?сек\pL*|с)($|[^\pL\d_])`)
	modelsTime = text.Pattern(`\bat (\w+ )?time`)
)

func (s *series) isPlainlyTimer() bool {
	isHeaded := s.mayBeOfClock() && timeWords().MatchString(s.heading+" #")
	return isHeaded || plainTimer().MatchString(s.label) && !modelsTime().MatchString(s.label)
}

func (s *series) mayBeOfClock() bool { return s.sources.readsClock && !s.isOfNoClock() }

// perSecond returns how many of the units that some words name a second has.
func perSecond(words string) float64 {
	switch {
	case milliWords().MatchString(words):
		return 1e3
	case microWords().MatchString(words):
		return 1e6
	case nanoWords().MatchString(words):
		return 1e9
	}
	return 1
}

// mayBeBareTimer needs no words. One thread does the same in each run, unless the program draws random numbers.
func (s *series) mayBeBareTimer() bool {
	const shortest = 1e-8
	c := s.reference.Choice
	isTime := func(o observation) bool { return o.found == 0 || o.found > shortest }
	return s.sources.readsClock && !s.sources.hasChance && c.Threads <= 1 && c.DevicesEach == 0 && s.all(isTime) &&
		s.fitsInRuns(1)
}

func (s *series) variesWithReference() bool {
	return s.spread(s.reference.Candidate) > leastVariation*math.Abs(s.example.expected)
}

// fitsInRuns allows for timers that add up the threads, or the processes.
// An early estimate of the time left may be too high.
func (s *series) fitsInRuns(scale float64) bool {
	const overestimate = 10
	if s.mayBeOfClock() && estimateWords().MatchString(s.label) {
		scale *= overestimate
	}
	return s.all(func(o observation) bool {
		return math.Abs(o.found) <= scale*max(o.run.Elapsed, o.run.Seconds)*float64(o.run.Choice.Cores())+o.unit
	})
}

// isShare reports whether the number varies, and is a percentage in every run.
func (s *series) isShare() bool {
	return s.isPercentage() && s.variesLikeTime() &&
		s.all(func(o observation) bool { return o.found >= 0 && o.found <= 100 })
}
