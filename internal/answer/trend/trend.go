// Package trend follows a program through its versions, and finds the changes that last.
package trend

import (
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
	Drifts   []Step
	Unsure   []Step // what looks like a step or a drift, but fails a test
	Spikes   []Step // at the versions whose change the next one takes back; they count in no level
	Jumps    []Step // what else `compare` finds between neighbours, from leastJump on
	// Disputed are the versions with more than a third of their runs far off, if a change may depend on those.
	Disputed []*Version
	Missing  []string // the labels of the versions that lack its setup

	// Others are the histories of the versions' other setups, those that slow down first. They have no Others.
	Others []*History
	Lone   []*repeats.Configuration // those whose setup no other version has, unless they are among Versions
}

// Version is one file, or one folder of repeats.
type Version struct {
	*repeats.Configuration
	Time  float64 // the median, without the disturbed runs
	Parts []Part
}

// Step is a change, with what is behind it.
type Step struct {
	Finding
	Part       *Part    // the loop behind it; nil if none is timed, or the change is unsure
	In         *Version // that has the Part
	Seconds    float64  // by which its cost changed
	Cause      account.Cause
	Comparison *compare.Comparison // of its version with its base; nil for a drift
}

// Changes returns the steps and the drifts, in order.
func (h *History) Changes() []Step {
	all := slices.Concat(h.Steps, h.Drifts)
	slices.SortFunc(all, func(a, b Step) int { return a.First - b.First })
	return all
}

// follow takes one configuration of each version, and the judgement of their times.
func follow(configurations []*repeats.Configuration, j Judgement) *History {
	h := &History{}
	for i, c := range configurations {
		h.Versions = append(h.Versions, &Version{Configuration: c, Time: j.Times[i]})
	}
	h.followLoops()
	for _, at := range j.Spikes {
		f := beside(at, j.Times[at-1], j.Times[at])
		h.Spikes = append(h.Spikes, Step{Finding: f, Comparison: h.compareAt(f)})
	}
	for _, f := range j.Findings {
		h.add(Step{Finding: f})
	}
	for _, at := range j.Disputed {
		h.Disputed = append(h.Disputed, h.Versions[at])
	}
	return h
}

func (h *History) add(s Step) {
	at, hasLoops := s.Last, len(h.Loops) > 1
	if !s.IsDrift {
		at, s.Comparison = s.Version, h.compareAt(s.Finding)
		hasLoops = s.Comparison.TimesLoops(1) && !s.Comparison.Unrelated(1)
		// Repeats of the last version do not speak for a change if the machine may have slowed them all.
		s.IsBacked = s.IsBacked && (s.First < len(h.Versions)-1 || s.Comparison.Sides[1].Machine == nil)
	}
	if s.IsBacked && hasLoops {
		h.blame(&s, at, h.costs(s.Old), h.costs(s.New))
	}
	switch {
	case !s.IsBacked:
		h.Unsure = append(h.Unsure, s)
	case s.IsDrift:
		h.Drifts = append(h.Drifts, s)
	default:
		h.Steps = append(h.Steps, s)
	}
}

func (h *History) compareAt(f Finding) *compare.Comparison {
	before, after := h.Versions[f.Base], h.Versions[f.Version]
	sides := []compare.Input{{Path: before.Label, Runs: before.Runs}, {Path: after.Label, Runs: after.Runs}}
	return compare.Of(sides, stats.UsualTolerance)
}

// IsSpike reports whether a version counts in no level.
func (h *History) IsSpike(version int) bool {
	_, found := slices.BinarySearchFunc(h.Spikes, version, func(s Step, at int) int { return s.Version - at })
	return found
}
