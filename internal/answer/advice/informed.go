package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
)

// informed returns an account with what only the source can settle: which loops are pipelines.
func informed(a *account.Account, sources *source.Set) *account.Account {
	if sources == nil || len(sources.Files) == 0 {
		return a
	}
	settled := *a
	settled.Places = nil
	var dearest *account.Place // of the true pipelines
	var echoes []*account.Place
	for _, original := range a.Places {
		p := new(*original)
		settled.Places = append(settled.Places, p)
		s := site{Place: p, file: sources.Of(p.Node.Source)}
		if s.file == nil || p.Costs.Sum() < a.Time/1000 {
			continue
		}
		across := s.having("across")
		if len(across) == 0 {
			if s.isLoop() {
				move(p, account.Pipeline, p, account.Shadow)
			}
			continue
		}
		p.Edges.Across = true
		if s.isLoop() && across[0].InRegion { // its waiting is booked as repeated work
			move(p, account.Serial, p, account.Pipeline)
		}
		axes, known := s.file.Program().Dependences(across[0])
		switch {
		case !known || len(across) > 1:
		case !slices.ContainsFunc(axes, func(axis int) bool { return sizeOf(a.Grid, axis) > 1 }):
			p.Edges.Piecewise = false
			move(p, account.Pipeline, p, account.Shadow)
			if len(axes) > 0 && !across[0].Has("shadow_renew") {
				echoes = append(echoes, p)
			}
		case s.isLoop():
			move(p, account.Shadow, p, account.Pipeline)
			if dearest == nil || p.Costs[account.Pipeline] > dearest.Costs[account.Pipeline] {
				dearest = p
			}
		}
	}
	// A loop whose dependence is not cut only waits for the ranks that leave a pipeline late.
	for _, p := range echoes {
		if dearest != nil {
			move(p, account.Shadow, dearest, account.Pipeline)
		}
	}
	return &settled
}

func move(from *account.Place, was account.Cause, to *account.Place, is account.Cause) {
	to.Costs[is] += from.Costs[was]
	from.Costs[was] = 0
}

// sizeOf allows for a grid that was given without its last axes.
func sizeOf(grid []int, axis int) int {
	if axis < 0 || axis >= len(grid) {
		return 1
	}
	return grid[axis]
}
