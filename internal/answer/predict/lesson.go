package predict

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Lesson is the clearest thing that the runs show: why one configuration is slower than another.
type Lesson struct {
	Faster, Slower *repeats.Configuration // the same one if there is no pair, and then Why is its largest loss
	Axis           int                    // that the slower cuts more, from 0; or one of the constants
	Why            *repeats.Difference    // may be nil
}

// What else the slower may have more of.
const (
	MoreThreads = -1 - iota
	MoreCores
	FewerCores
	EnoughCores        // the "slower" is as fast, with the fewest cores
	NothingDistributed // the source shows that; the lesson has no runs
	Nothing
)

// lessonOf sets the fastest against the slowest on about as many cores or, failing that, against the best
// of another number of cores. The noise is that of one run.
func lessonOf(known []*repeats.Configuration, noise float64) *Lesson {
	const notable, about = 1.15, 1.26
	if len(known) == 0 {
		return nil
	}
	fastest := slices.MinFunc(known, repeats.ByTime)
	if fewest := fewestCoresThatTie(known, fastest); fewest != nil {
		return &Lesson{Faster: fastest, Slower: fewest, Axis: EnoughCores}
	}
	isWithinNoise := withinNoiseOf(fastest, known)
	slower := slices.DeleteFunc(slices.Clone(known), func(c *repeats.Configuration) bool {
		doubt := noise * math.Sqrt(1/float64(len(c.Runs))+1/float64(len(fastest.Runs)))
		return c.Times.Median() < max(notable, math.Exp(2*doubt))*fastest.Times.Median() || isWithinNoise(c)
	})
	peers := slices.DeleteFunc(slices.Clone(slower), func(c *repeats.Configuration) bool {
		return float64(max(c.Cores(), fastest.Cores())) > about*float64(min(c.Cores(), fastest.Cores()))
	})
	// One bad grid says nothing about its number of cores.
	counts := slices.DeleteFunc(slower, func(c *repeats.Configuration) bool { return !isBestOfItsCores(c, known) })
	l := &Lesson{Faster: fastest, Slower: fastest, Axis: Nothing}
	switch {
	case len(peers) > 0:
		l.Slower = slices.MaxFunc(peers, repeats.ByTime)
		l.Axis = mostGrown(fastest.Choice(), l.Slower.Choice())
		if l.Axis >= 0 && !isCostlyThroughout(known, l.Axis) {
			l.Axis = Nothing
		}
	case len(counts) > 0:
		l.Slower, l.Axis = slices.MaxFunc(counts,
			func(a, b *repeats.Configuration) int { return a.Cores() - b.Cores() }), MoreCores
		if l.Slower.Cores() < fastest.Cores() {
			l.Axis = FewerCores
		}
	default:
		if losses := fastest.Settled().Losses(); len(losses) > 0 {
			l.Why = &repeats.Difference{
				Place: losses[0].Largest().Node, Cause: losses[0].Cause, Seconds: losses[0].Seconds,
			}
		}
		return l
	}
	if differences := repeats.Differences(fastest, l.Slower); len(differences) > 0 && !fastest.Typical.ByRecorder {
		l.Why = &differences[0]
	}
	return l
}

func isBestOfItsCores(c *repeats.Configuration, known []*repeats.Configuration) bool {
	return !slices.ContainsFunc(known, func(other *repeats.Configuration) bool {
		return other.Cores() == c.Cores() && repeats.ByTime(other, c) < 0
	})
}

// withinNoiseOf returns a test of whether repeats fail to show that a configuration is slower than the
// fastest. It is that of a sweep, so that the two agree.
func withinNoiseOf(fastest *repeats.Configuration, known []*repeats.Configuration) func(*repeats.Configuration) bool {
	test := stats.Test{Noise: repeats.NoiseOf(known...)}
	for _, c := range known {
		if c != fastest && c.Cores() == fastest.Cores() {
			test.Among++
		}
	}
	return func(c *repeats.Configuration) bool {
		return test.Noise.Measured() && !test.Of(fastest.Times, c.Times).Differs()
	}
}

// fewestCoresThatTie returns the configuration with the fewest cores that is about as fast as the fastest,
// or nil unless some run has had twice its cores in vain.
func fewestCoresThatTie(known []*repeats.Configuration, fastest *repeats.Configuration) *repeats.Configuration {
	ties := slices.DeleteFunc(slices.Clone(known), func(c *repeats.Configuration) bool {
		return c.Times.Median() > (1+stats.UsualTolerance)*fastest.Times.Median()
	})
	byCores := func(a, b *repeats.Configuration) int { return cmp.Or(a.Cores()-b.Cores(), repeats.ByTime(a, b)) }
	if fewest := slices.MinFunc(ties, byCores); slices.MaxFunc(ties, byCores).Cores() >= 2*fewest.Cores() {
		return fewest
	}
	return nil
}

// isCostlyThroughout reports whether, of the pairs of runs on equal cores, the one that cuts an axis more
// is the slower in three of four.
func isCostlyThroughout(known []*repeats.Configuration, axis int) bool {
	agreeing, pairs := 0, 0
	for _, a := range known {
		for _, b := range known {
			if a.Cores() == b.Cores() && a.Threads == b.Threads && a.Choice().Size(axis) > b.Choice().Size(axis) {
				pairs++
				agreeing += max(repeats.ByTime(a, b), 0)
			}
		}
	}
	return 4*agreeing >= 3*pairs
}

func mostGrown(from, to dvm.Choice) int {
	axis, most := Nothing, 1.0
	if growth := float64(to.Threads) / float64(from.Threads); growth > most {
		axis, most = MoreThreads, growth
	}
	for i, size := range to.Grid {
		if growth := float64(size) / float64(from.Size(i)); growth > most {
			axis, most = i, growth
		}
	}
	return axis
}
