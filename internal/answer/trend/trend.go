// Package trend follows a program through its versions, and finds the changes that last.
package trend

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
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
}

// Version is one file, or one folder of repeats.
type Version struct {
	*repeats.Configuration
	Others int     // configurations of it that are left out
	Time   float64 // the median, without the disturbed runs
	Parts  []Part

	core       stats.Sample // the runs that lie together
	scatter    float64      // of their usual time, as a logarithm
	isSplit    bool         // more than a third do not
	isDisputed bool         // a change depends on whether those count
}

// Step is a lasting change.
type Step struct {
	Version       int     // the first on the new level
	Before, After float64 // the levels
	// Earliest and Latest are the versions at which it may lie, if the far runs of split versions count.
	Earliest, Latest int
	Between          int      // the version beside it that has a part of the change; 0 if none has
	Part             *Part    // the loop behind it; nil if none is timed
	In               *Version // that has the Part
	Seconds          float64  // by which its cost changed
	Cause            account.Cause
	Comparison       *compare.Comparison // of that version with the one before
}

// Change returns the share by which the time grew.
func (s Step) Change() float64 { return s.After/s.Before - 1 }

// Of takes each version's label and runs, which must have no Flaw.
func Of(inputs []compare.Input) *History {
	h := &History{}
	noise := h.addVersions(inputs)
	h.followLoops()
	levels := h.levels(noise)
	bounds := slices.Concat([]int{0}, stats.Steps(levels), []int{len(h.Versions)})
	h.placeSteps(bounds)
	h.findDrifts(bounds)
	for i := 1; i < len(bounds)-1; i++ {
		if h.isDrifting(bounds[i]) {
			continue
		}
		from, to := around(bounds[i-1], bounds[i], bounds[i+1])
		if math.Abs(h.changeBy((*Version).usual, from, bounds[i], to)) < leastStep || h.dispute(from, bounds[i], to) {
			continue
		}
		step := h.step(from, bounds[i], to)
		if !h.meetDrifts(&step) {
			continue
		}
		// One version cannot show that a change lasts, but repeats and an edited loop speak for it.
		last := step.Version == len(h.Versions)-1
		unproven := last && (len(h.Versions[step.Version].core) < 2 || step.Comparison.Sides[1].Machine != nil)
		if !unproven {
			step.Earliest, step.Latest = h.disputeAround(from, step.Version, to)
			step.Between = h.between(step, levels)
			h.Steps = append(h.Steps, step)
		}
	}
	h.listDisputed()
	if last := len(h.Versions) - 1; last > 0 && !h.isDrifting(last) &&
		!slices.ContainsFunc(h.Steps, func(s Step) bool { return s.Version == last }) {
		h.findLatest(levels, bounds[len(bounds)-2])
	}
	if h.Steps == nil && h.Drifts == nil && h.Disputed == nil {
		h.Parting = h.findParting(levels)
	}
	for i := 1; i < len(bounds) && h.Parting == 0; i++ {
		h.findDepartures(levels, bounds[i-1], bounds[i])
	}
	return h
}

// leastStep is the share of the time below which a change is not reported.
const leastStep = 0.03

// leastDrift is the noise that there always is between one day and the next.
const leastDrift = 0.015

// addVersions takes of each the setup that most of them have, or else its fastest.
func (h *History) addVersions(inputs []compare.Input) stats.Noise {
	var programs []*repeats.Program
	var paths []string
	having := map[string]int{}
	for _, in := range inputs {
		p := repeats.NewProgram(in.Runs)
		programs, paths = append(programs, p), append(paths, in.Path)
		for _, c := range p.Configurations {
			having[c.Key()]++
		}
	}
	var chosen []*repeats.Configuration
	for i, label := range text.Differing(paths) {
		all := programs[i].Configurations
		c := slices.MaxFunc(all, func(a, b *repeats.Configuration) int {
			return cmp.Or(having[a.Key()]-having[b.Key()], a.Cores()-b.Cores())
		})
		c.Label = label
		chosen, h.Versions = append(chosen, c), append(h.Versions, &Version{Configuration: c, Others: len(all) - 1})
	}
	noise := repeats.NoiseOf(chosen...)
	for _, v := range h.Versions {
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
		low, high := v.span()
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

// around narrows the levels on the two sides of a version to the nearest versions.
func around(from, at, to int) (int, int) {
	const window = 9
	return max(from, at-window), min(to, at+window)
}

func (h *History) compareAt(version int) *compare.Comparison {
	before, after := h.Versions[version-1], h.Versions[version]
	sides := []compare.Input{{Path: before.Label, Runs: before.Runs}, {Path: after.Label, Runs: after.Runs}}
	return compare.Of(sides, stats.UsualTolerance)
}

// step describes the one at a version, between the levels that begin and end at two others.
func (h *History) step(from, at, to int) Step {
	shown := (*Version).shown
	s := Step{
		Version: at, Before: h.levelBy(shown, from, at), After: h.levelBy(shown, at, to), Comparison: h.compareAt(at),
	}
	if s.Comparison.TimesLoops(1) {
		h.blame(&s, at, h.costs(from, at), h.costs(at, to))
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
