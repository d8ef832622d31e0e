package predict

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Rival is one grid of a number of processes.
type Rival struct {
	// Made without its own runs; its figures are NaN if the others are too few or too many for that.
	Estimate
	Measured *repeats.Configuration // nil if it was not run
}

// Rivals returns grids with the processes, threads and GPUs of a setup, the fastest first:
// those that were run and, up to most in all, the likeliest of the others.
func (e Evidence) Rivals(like account.Setup, most int) (rivals []Rival) {
	const fewestKnown, mostKnown = 4, 120 // each run grid costs a fit of its own
	differs := func(c dvm.Choice) bool {
		return c.Processes() != like.Processes || c.Threads != max(like.Threads, 1) ||
			c.DevicesEach != like.DevicesEach()
	}
	space, layout := Space{Cores: like.Cores(), Threads: []int{max(like.Threads, 1)}}, e.layout(0)
	untried, _ := space.choices(e.Known, layout.Axes) // with too many to list, only those that were run are shown
	untried = slices.DeleteFunc(untried, differs)
	for _, c := range slices.SortedStableFunc(slices.Values(e.Known), repeats.ByTime) {
		choice := c.Choice()
		if differs(choice) || len(rivals) == most {
			continue
		}
		key := choice.Key()
		untried = slices.DeleteFunc(untried, func(other dvm.Choice) bool { return other.Key() == key })
		rival := Rival{
			Estimate: Estimate{Choice: choice, Time: math.NaN(), Low: math.NaN(), High: math.NaN()}, Measured: c,
		}
		if len(e.Known) >= fewestKnown && len(e.Known) <= mostKnown {
			rival.Estimate = e.without(c).Estimates([]dvm.Choice{choice})[0]
		}
		rivals = append(rivals, rival)
	}
	estimates := slices.SortedStableFunc(slices.Values(e.Estimates(untried)), byTime)
	for _, estimate := range estimates[:min(len(estimates), most-len(rivals))] {
		rivals = append(rivals, Rival{Estimate: estimate})
	}
	slices.SortStableFunc(rivals, func(a, b Rival) int { return cmp.Compare(a.bestKnownTime(), b.bestKnownTime()) })
	return rivals
}

func byTime(a, b Estimate) int { return cmp.Compare(a.Time, b.Time) }

func (e Evidence) without(c *repeats.Configuration) Evidence {
	e.Known = slices.DeleteFunc(slices.Clone(e.Known), func(other *repeats.Configuration) bool { return other == c })
	return e
}

func (r Rival) bestKnownTime() float64 {
	if r.Measured != nil {
		return r.Measured.Times.Median()
	}
	return r.Time
}
