package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// dropTried takes back the fixes that a run of a search has already, and those that the search has tried.
func (r *Report) dropTried() {
	for i := range r.Items {
		it := &r.Items[i]
		offered, hindered := len(it.Fixes), len(it.Obstacles)
		it.Fixes = slices.DeleteFunc(it.Fixes, r.wasTried)
		if r.wereGridsTried() {
			it.Obstacles = slices.DeleteFunc(it.Obstacles, func(o Obstacle) bool { return o == GridUnknown })
		}
		hasLost := len(it.Fixes) < offered || len(it.Obstacles) < hindered
		if hasLost && len(it.Fixes) == 0 { // beside another fix, it would seem to be about that
			it.hinder(WasTried)
		}
		if len(it.Fixes) < offered {
			it.settleGain()
		}
	}
}

// wereGridsTried reports whether the search has run another grid of as many processes.
func (r *Report) wereGridsTried() bool {
	own := dvm.Choice{Grid: r.Grid}
	return slices.ContainsFunc(r.Tried, func(c store.Candidate) bool {
		return c.Processes() == own.Processes() && dvm.Choice{Grid: c.Grid}.Key() != own.Key()
	})
}

func (r *Report) wasTried(f Fix) bool {
	if f.Action == NoRegions && r.Record.HasNoRegions || f.Action == SetStages && r.Record.HasStages {
		return true
	}
	makesIt := func(c edit.Change) bool {
		switch f.Action {
		case NoRegions:
			return slices.Contains(c.Flags, "-noH")
		case SetStages:
			return c.Kind == edit.Stage
		case SetWeights:
			return c.Kind == edit.Weights
		}
		// Other edits may have moved its line.
		return f.Action == Patch && c.Kind == f.Change.Kind && c.Source == f.Change.Source &&
			slices.Equal(c.Names, f.Change.Names)
	}
	return slices.ContainsFunc(r.Tried, func(c store.Candidate) bool {
		if f.Grid != nil && f.Action != OneProcess {
			return c.Choice.Key() == dvm.Choice{Grid: f.Grid, Threads: c.Threads, DevicesEach: c.DevicesEach}.Key()
		}
		return slices.ContainsFunc(c.Variant, makesIt)
	})
}
