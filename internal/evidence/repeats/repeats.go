// Package repeats groups runs into programs and configurations, and pools the
// evidence of each group. A single run is a group of one.
package repeats

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
)

// Repeats is several runs of the same thing.
type Repeats struct {
	Label string // the part of its path that tells it from the others
	Runs  []*account.Account
	Times stats.Sample

	Typical *account.Account // the one with the median time, or the faster of two
	// Pooled is the typical run's account, with what recurs in the others: the median of each
	// cost and of each rank's work, and the hosts that are slow in most.
	Pooled *account.Account
}

// New pools some runs, of which there must be one at least.
func New(runs ...*account.Account) *Repeats {
	byTime := slices.SortedStableFunc(slices.Values(runs), func(a, b *account.Account) int {
		return cmp.Compare(a.Time, b.Time)
	})
	r := &Repeats{Runs: runs, Times: stats.SampleOf(runs, timeOf), Typical: byTime[(len(runs)-1)/2]}
	r.Pooled = r.pool()
	return r
}

func timeOf(run *account.Account) float64 { return run.Time }

// Names returns the names of some runs.
func Names(runs []*account.Account) (names []string) {
	for _, run := range runs {
		names = append(names, run.Name)
	}
	return names
}

// Alike returns the runs whose intervals are those of the typical one.
func (r *Repeats) Alike() []*account.Account {
	same := func(a, b *outline.Node) bool {
		return a == b || a.Place == b.Place && a.Expr == b.Expr && a.Level == b.Level
	}
	return slices.DeleteFunc(slices.Clone(r.Runs), func(run *account.Account) bool {
		return !slices.EqualFunc(run.Outline, r.Typical.Outline, same)
	})
}

// Within parts the runs into those in the range of some times, and the others.
func (r *Repeats) Within(times stats.Sample) (inside, outside []*account.Account) {
	for _, run := range r.Runs {
		if run.Time < times.Low() || run.Time > times.High() {
			outside = append(outside, run)
		} else {
			inside = append(inside, run)
		}
	}
	return inside, outside
}

// NoiseOf pools the noise of configurations, since each has few runs.
func NoiseOf(configurations ...*Configuration) stats.Noise {
	samples := make([]stats.Sample, len(configurations))
	for i, c := range configurations {
		samples[i] = c.Times
	}
	return stats.NoiseOf(samples...)
}
