package trend

import (
	"fmt"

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
