package predict

import (
	"slices"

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
	Nothing
)

// lessonOf sets the fastest against the slowest on about as many cores or, failing that, against any.
func lessonOf(known []*repeats.Configuration) *Lesson {
	const notable, about = 1.15, 1.26
	if len(known) == 0 {
		return nil
	}
	fastest := slices.MinFunc(known, repeats.ByTime)
	slower := slices.DeleteFunc(slices.Clone(known), func(c *repeats.Configuration) bool {
		return c.Times.Median() < notable*fastest.Times.Median()
	})
	peers := slices.DeleteFunc(slices.Clone(slower), func(c *repeats.Configuration) bool {
		return float64(max(c.Cores(), fastest.Cores())) > about*float64(min(c.Cores(), fastest.Cores()))
	})
	l := &Lesson{Faster: fastest, Slower: fastest, Axis: Nothing}
	switch {
	case len(peers) > 0:
		l.Slower = slices.MaxFunc(peers, repeats.ByTime)
		l.Axis = mostGrown(fastest.Choice(), l.Slower.Choice())
	case len(slower) > 0:
		l.Slower, l.Axis = slices.MaxFunc(slower,
			func(a, b *repeats.Configuration) int { return a.Cores() - b.Cores() }), MoreCores
		if l.Slower.Cores() < fastest.Cores() {
			l.Axis = FewerCores
		}
	default:
		if losses := fastest.Pooled.Losses(); len(losses) > 0 {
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
