// Package trend follows a program through its versions, and finds the changes that last.
package trend

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// History is the versions of a program, in order.
type History struct {
	Versions []*Version
	Loops    []*Loop // in the order in which they first appear; the first is the root
	Steps    []Step
	Drifts   []Drift
	// Disputed are the split versions on which it depends whether the time changed.
	Disputed []*Version
	// Latest is the last version against the one before, if it differs and is no step yet.
	Latest *compare.Comparison
	// Parting is the version from which on all are slower than all before, or all faster, though there is no step
	// and no drift. It is 0 if there is none.
	Parting int
	// Departures are looked for only if there is no Parting.
	Departures []Departure

	// Others are the histories of the versions' other setups, those that slow down first. They have no Others.
	Others []*History
	Lone   []*repeats.Configuration // those whose setup no other version has, unless they are among Versions

	least float64 // see leastPart
}

// Version is one file, or one folder of repeats.
type Version struct {
	*repeats.Configuration
	Time  float64 // the median, without the disturbed runs
	Parts []Part

	core       stats.Sample // the runs that lie together
	scatter    float64      // of their usual time, as a logarithm
	isSplit    bool         // more than a third do not
	isDisputed bool         // a change depends on whether those count
}

// Step is a lasting change.
type Step struct {
	Version       int     // the one that makes it, or the largest part of it
	First, Last   int     // the versions that have a part in it
	Before, After float64 // the levels
	// Earliest and Latest are the versions at which it may lie, if the far runs of split versions count.
	Earliest, Latest int
	Part             *Part    // the loop behind it; nil if none is timed
	In               *Version // that has the Part
	Seconds          float64  // by which its cost changed
	Cause            account.Cause
	Comparison       *compare.Comparison // of that version with the one before
}

// Change returns the share by which the time grew.
func (s Step) Change() float64 { return s.After/s.Before - 1 }

// Changes returns the steps and the drifts, in order.
func (h *History) Changes() []Step {
	all := slices.Clone(h.Steps)
	for _, d := range h.Drifts {
		all = append(all, d.Step)
	}
	slices.SortFunc(all, func(a, b Step) int { return a.First - b.First })
	return all
}

// follow takes one configuration of each version.
func follow(configurations []*repeats.Configuration) *History {
	h := &History{}
	noise := h.addVersions(configurations)
	h.followLoops()
	levels := h.levels(noise)
	bounds := slices.Concat([]int{0}, stats.Steps(levels), []int{len(h.Versions)})
	h.placeSteps(bounds)
	h.least = h.leastPart()
	h.findDrifts(bounds)
	for _, s := range h.spansAt(bounds) {
		h.takeStep(s)
	}
	h.listDisputed()
	if last := len(h.Versions) - 1; last > 0 && !h.isDrifting(last) &&
		!slices.ContainsFunc(h.Steps, func(s Step) bool { return s.Last == last }) {
		h.findLatest(levels, bounds[len(bounds)-2])
	}
	if h.Steps == nil && h.Drifts == nil && h.Disputed == nil {
		h.Parting = h.findParting(levels)
	}
	if h.Parting == 0 {
		h.findDepartures(levels, bounds)
	}
	return h
}

// takeStep adds the step of a span, unless it is small, or rests on far runs, or may not last.
func (h *History) takeStep(s span) {
	s = h.withLevels(s)
	at, change := h.largestIn(s), h.level(s.last, s.to)/h.level(s.from, s.first)-1
	if s.direction*change < leastStep || h.dispute(s.from, at, s.to) {
		return
	}
	if h.extendDrift(s, at) {
		return
	}
	step := h.step(s, at)
	// One version cannot show that a change lasts, but repeats and an edited loop speak for it.
	if s.first == len(h.Versions)-1 && (len(h.Versions[at].core) < 2 || step.Comparison.Sides[1].Machine != nil) {
		return
	}
	step.Earliest, step.Latest = h.disputeAround(s)
	h.Steps = append(h.Steps, step)
}

// leastStep is the share of the time below which a change is not reported.
const leastStep = 0.03

// leastDrift is the noise that there always is between one day and the next.
const leastDrift = 0.015

// addVersions returns the noise of their repeats.
func (h *History) addVersions(configurations []*repeats.Configuration) stats.Noise {
	noise := repeats.NoiseOf(configurations...)
	for _, c := range configurations {
		v := &Version{Configuration: c}
		h.Versions = append(h.Versions, v)
		v.Time, v.core, v.isSplit = noise.Steady(v.Times).Median(), noise.Core(v.Times), noise.IsSplit(v.Times)
		v.scatter = noise.Deviation() / math.Sqrt(float64(len(v.core)))
	}
	return noise
}

// levels gives each version the noise of its repeats, and that between one day and the next.
func (h *History) levels(noise stats.Noise) (levels []stats.Level) {
	const enoughVersions, medianDifference = 8, 0.954
	var differences []float64
	for i, v := range h.Versions[1:] {
		differences = append(differences, math.Abs(math.Log(v.usual()/h.Versions[i].usual())))
	}
	between := 0.0
	if len(h.Versions) >= enoughVersions {
		between = stats.Median(differences) / medianDifference
	}
	for _, v := range h.Versions {
		within := v.scatter
		if between > 0 && !noise.Measured() {
			within = 0
		}
		deviation := max(math.Hypot(within, leastDrift), between)
		low, high := v.extent()
		levels = append(levels, stats.Level{
			Low: math.Log(low), High: math.Log(high), Deviation: deviation, Weight: float64(min(len(v.core), 2)),
		})
	}
	return levels
}

// usual returns the time of the runs that lie together.
func (v *Version) usual() float64 { return v.core.Median() }

func (v *Version) shown() float64 { return v.Time }

func (h *History) level(from, to int) float64 { return h.levelBy((*Version).usual, from, to) }

func (h *History) levelBy(timeOf func(*Version) float64, from, to int) float64 {
	return stats.SampleOf(h.Versions[from:to], timeOf).Median()
}

// window is how many of the nearest versions give the level on one side of a change.
const window = 9

// around narrows the levels on the two sides of a version to the nearest versions.
func around(from, at, to int) (int, int) { return max(from, at-window), min(to, at+window) }

func (h *History) compareAt(version int) *compare.Comparison {
	before, after := h.Versions[version-1], h.Versions[version]
	sides := []compare.Input{{Path: before.Label, Runs: before.Runs}, {Path: after.Label, Runs: after.Runs}}
	return compare.Of(sides, stats.UsualTolerance)
}

// step describes that of a span, whose largest part is at a version.
func (h *History) step(over span, at int) Step {
	shown := (*Version).shown
	s := Step{
		Version: at, First: over.first, Last: over.last, Comparison: h.compareAt(at),
		Before: h.levelBy(shown, over.from, over.first), After: h.levelBy(shown, over.last, over.to),
	}
	if s.Comparison.TimesLoops(1) && !s.Comparison.Unrelated(1) {
		h.blame(&s, at, h.costs(over.from, over.first), h.costs(over.last, over.to))
	}
	return s
}

// blame finds the loop whose costs changed the most, and names it as a version or the one before has it.
func (h *History) blame(s *Step, at int, before, after map[*Loop]account.Costs) {
	direction := math.Copysign(1, s.Change())
	for _, v := range []*Version{h.Versions[at], h.Versions[at-1]} {
		for i, part := range v.Parts {
			var change account.Costs
			for cause := range change {
				change[cause] = direction * (after[part.Loop][cause] - before[part.Loop][cause])
			}
			if change.Sum() > direction*s.Seconds {
				s.Part, s.In, s.Seconds, s.Cause = &v.Parts[i], v, direction*change.Sum(), change.Largest()
			}
		}
	}
}

// costs returns the median of each loop's costs over some versions. It has none where it is absent.
func (h *History) costs(from, to int) map[*Loop]account.Costs {
	all := map[*Loop][]account.Costs{}
	for k, v := range h.Versions[from:to] {
		for _, part := range v.Parts {
			if all[part.Loop] == nil {
				all[part.Loop] = make([]account.Costs, to-from)
			}
			all[part.Loop][k] = part.Costs
		}
	}
	medians := map[*Loop]account.Costs{}
	for loop, costs := range all {
		var median account.Costs
		for cause := range median {
			median[cause] = stats.SampleOf(costs, func(c account.Costs) float64 { return c[cause] }).Median()
		}
		medians[loop] = median
	}
	return medians
}
