package trend

import (
	"fmt"
	"math"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
)

// Loop is an interval through all the versions that have it, wherever edits have moved it.
type Loop struct {
	Name string // what it was first called, and a number if another was called so before
}

// Part is a loop in one version.
type Part struct {
	Loop  *Loop
	Node  *outline.Node
	Time  float64       // the median, children included
	Costs account.Costs // of the place that it stands for, if it is the first of one
}

// followLoops aligns each version with the last one before it that times its loops.
func (h *History) followLoops() {
	var previous *Version
	names := map[string]int{}
	for _, v := range h.Versions {
		o, runs := v.Typical.Outline, v.Alike()
		v.Parts = make([]Part, len(o))
		if previous != nil {
			for _, m := range outline.Align(previous.Typical.Outline, o) {
				if m[0] != nil && m[1] != nil {
					v.Parts[m[1].ID].Loop = previous.Parts[m[0].ID].Loop
				}
			}
		}
		for id, n := range o {
			part := &v.Parts[id]
			part.Node = n
			part.Time = stats.SampleOf(runs,
				func(run *account.Account) float64 { return run.Figures[id].Time }).Median()
			if part.Loop == nil {
				part.Loop = h.newLoop(n.String(), names)
			}
		}
		for _, p := range v.Pooled.Places {
			v.Parts[p.First].Costs = p.Costs
		}
		v.Parts[0].Time = v.Time
		if previous == nil || len(o) > 1 {
			previous = v
		}
	}
}

func (h *History) newLoop(name string, taken map[string]int) *Loop {
	taken[name]++
	if taken[name] > 1 {
		name += fmt.Sprint(" #", taken[name])
	}
	loop := &Loop{Name: name}
	h.Loops = append(h.Loops, loop)
	return loop
}

// blame finds the loop whose costs changed the most, and names it as a version or the one before has it.
func (h *History) blame(s *Step, at int, before, after map[*Loop]account.Costs) {
	direction := math.Copysign(1, s.Change())
	for _, v := range []*Version{h.Versions[at], h.Versions[s.Old.To-1]} {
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

// costs returns the median of each loop's costs over some versions, but for the spikes. It has none where it is absent.
func (h *History) costs(r Stretch) map[*Loop]account.Costs {
	var versions []*Version
	for at := r.From; at < r.To; at++ {
		if !h.IsSpike(at) {
			versions = append(versions, h.Versions[at])
		}
	}
	all := map[*Loop][]account.Costs{}
	for k, v := range versions {
		for _, part := range v.Parts {
			if all[part.Loop] == nil {
				all[part.Loop] = make([]account.Costs, len(versions))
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
