package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
)

// Settled returns an account with what only the source can tell: which loops are pipelines,
// and whether repeated work is the program's or the runtime's.
func Settled(a *account.Account, sources *source.Set) *account.Account {
	if sources.Program() == nil {
		return a
	}
	settled := *a
	settled.Places = nil
	var sites []site
	for _, original := range a.Places {
		s := site{Place: new(*original), file: sources.Of(original.Node.Source), program: sources.Program()}
		settled.Places = append(settled.Places, s.Place)
		if s.file != nil && s.Costs.Sum() >= a.Time/1000 {
			sites = append(sites, s)
		}
	}
	if sources.Program().DistributesNothing() || isSequentialProgram(a, sources.Program()) {
		gatherCopies(settled.Places)
		return &settled
	}
	settlePipelines(sites, a.Grid)
	usesAllAxes := sources.Program().Axes() >= len(dvm.CutAxes(a.Grid))
	for _, s := range sites {
		// Setting up may happen to take as long as the copies on a spare axis would.
		if usesAllAxes && !a.HasLoops && s.Costs[account.Grid] <= slowestSetUp*a.LoopEntries {
			move(s.Place, account.Grid, s.Place, account.Serial)
		}
		switch {
		case s.isLoop() || a.ByRecorder:
		case s.isOnlyRuntimeCalls():
			move(s.Place, account.Useful, s.Place, account.Serial)
		case s.Costs[account.Serial] > 0 && s.onlySetsUp():
			s.SettingUp = s.Costs[account.Serial]
			move(s.Place, account.Serial, s.Place, account.Overhead)
		}
	}
	return &settled
}

// gatherCopies makes one loss of all that comes of every process doing everything.
func gatherCopies(places []*account.Place) {
	for _, p := range places {
		for _, cause := range []account.Cause{
			account.Serial, account.Grid, account.Pipeline, account.Shadow, account.Imbalance,
		} {
			move(p, cause, places[0], account.Serial)
		}
	}
}

// onlySetsUp reports whether the code that every rank runs alike here can only be the runtime's. DVM's
// compiler puts the setting up of loops and regions into the program, where it is recorded as the program's work.
func (s site) onlySetsUp() bool {
	_, mayHideMore := s.file.SerialWork(s.Node)
	return !mayHideMore && s.having("across") == nil && !s.hasSerialCode()
}

func settlePipelines(sites []site, grid []int) {
	var largest *account.Place // of the true pipelines
	var followers []*account.Place
	for _, s := range sites {
		p, across := s.Place, s.having("across")
		if len(across) == 0 {
			if s.isLoop() {
				move(p, account.Pipeline, p, account.Shadow)
			}
			continue
		}
		p.Edges.Across = true
		isCut, isKnown := s.dependsAlongCut(grid)
		work, _ := s.file.SerialWork(s.Node)
		if across[0].InRegion() && (s.isLoop() || work == nil) { // its waiting may be recorded as repeated work
			move(p, account.Serial, p, account.Pipeline)
		}
		switch axes, _ := s.program.Dependences(across[0]); {
		case !isKnown:
		case !isCut:
			p.Edges.Piecewise = false
			move(p, account.Pipeline, p, account.Shadow)
			if len(axes) > 0 && !across[0].Has("shadow_renew") && s.isLoop() {
				followers = append(followers, p)
			}
		case s.isLoop() || s.having("shadow_renew") == nil:
			move(p, account.Shadow, p, account.Pipeline)
			if largest == nil || p.Costs[account.Pipeline] > largest.Costs[account.Pipeline] {
				largest = p
			}
		}
	}
	// A loop whose dependence is not cut only waits for the ranks that leave a pipeline late.
	for _, p := range followers {
		if largest != nil {
			move(p, account.Shadow, largest, account.Pipeline)
		}
	}
}

// dependsAlongCut reports whether ranks wait in turn in some loop of the place.
func (s site) dependsAlongCut(grid []int) (isCut, isKnown bool) {
	for _, d := range s.having("across") {
		axes, known := s.program.Dependences(d)
		if !known {
			return false, false
		}
		isCut = isCut || slices.ContainsFunc(axes, func(axis int) bool { return sizeOf(grid, axis) > 1 })
	}
	return isCut, true
}

func move(from *account.Place, was account.Cause, to *account.Place, is account.Cause) {
	seconds := from.Costs[was]
	from.Costs[was] = 0
	to.Costs[is] += seconds
}

// sizeOf allows for a grid that was given without its last axes.
func sizeOf(grid []int, axis int) int {
	if axis < 0 || axis >= len(grid) {
		return 1
	}
	return grid[axis]
}
