package advice_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/made"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

func TestWhyNoGridShortensAPipeline(t *testing.T) {
	const across = "across(a[1:1][1:1])"
	cube := strings.NewReplacer("[block][block]", "[block][block][block]", "[100][100]", "[9][9][9]",
		"a[i][j])", "a[i][j][0])", "[1:1])", "[1:1][1:1])").Replace(c(across))
	long := strings.ReplaceAll(c(across), "100", "99999")
	all, unknown := advice.AllAxesDepend, advice.GridUnknown
	for name, want := range map[string]struct {
		source    string
		grid      []int
		obstacles []advice.Obstacle
	}{
		"one axis is cut":      {c(across), []int{16, 1}, []advice.Obstacle{all}},
		"three dimensions":     {cube, []int{2, 2, 2}, []advice.Obstacle{all, unknown}},
		"too many stages":      {long, []int{4, 4}, []advice.Obstacle{all, unknown}},
		"too few axes":         {c("across(a[1:1][0:0])"), []int{16}, []advice.Obstacle{unknown}},
		"an unknown array":     {c("across(z[1:1][1:1])"), []int{4, 4}, []advice.Obstacle{unknown}},
		"no dependence is cut": {c("across(a[1:1][0:0])"), []int{1, 16}, []advice.Obstacle{advice.DependenceUncut}},
	} {
		t.Run(name, func(t *testing.T) {
			it := fixture{"a.c", want.source, account.Pipeline, want.grid}.advise(t)
			clitest.Equal(t, want.obstacles, it.Obstacles)
			clitest.Lacks(t, offered(it), "grid")
			clitest.Equal(t, name == "no dependence is cut", it.Cause == account.Shadow)
		})
	}
}

func TestWhatIsPaidOnceGetsNoFix(t *testing.T) {
	for _, cause := range []account.Cause{account.IO, account.Redistribution} {
		it := fixture{"a.c", c(""), cause, []int{2, 1}}.report(t, func(run *account.Account) {
			for op := range run.Places[0].Operations {
				run.Places[0].Operations[op].Calls = 1
			}
		}).Items[0]
		clitest.Equal(t, []advice.Obstacle{advice.PaidOnce}, it.Obstacles)
	}
}

func TestAFixThatTheSourceDoesNotShowSaysSo(t *testing.T) {
	it := fixture{"a.c", c(""), account.Remote, []int{2, 1}}.advise(t)
	clitest.Equal(t, true, it.Fixes[0].Unseen)
}

func TestUnevenWorkKeepsAGridForSmallerEdgesAway(t *testing.T) {
	r := fixture{"a.c", c("shadow_renew(b)"), account.Shadow, []int{1, 16}}.report(t, func(run *account.Account) {
		costs := &run.Places[0].Costs
		costs[account.Imbalance], costs[account.Useful] = 0.3, 0.2
	})
	clitest.Equal(t, "", offered(r.Items[0]))
}

func TestEditsOfOneExpensivePlaceShareAnItem(t *testing.T) {
	source := strings.Replace(fortran("shadow_renew(b)", "a(i,j) = 0"), "(j,i) on", "(i,j) on", 1)
	source = strings.Replace(source, "do j = 1, 100\ndo i = 1, 100", "do i = 1, 100\ndo j = 1, 100", 1)
	for name, want := range map[string]struct {
		alter func(run *account.Account)
		edits []int
	}{
		"expensive": {func(run *account.Account) { run.Places[0].Costs = account.Costs{account.Useful: 1} }, []int{2}},
		"cheap":     {func(run *account.Account) { run.Places[0].Costs = account.Costs{account.Useful: 0.01} }, nil},
		"not timed": {func(run *account.Account) { run.Places[0].Node = run.Outline[2] }, []int{0}},
	} {
		var edits []int
		for _, it := range (fixture{"a.f90", source, account.Overhead, []int{2, 1}}).report(t, want.alter).Items {
			edits = append(edits, len(it.Edits()))
		}
		if !slices.Equal(edits, want.edits) {
			t.Errorf("%s: the items have %v edits, want %v", name, edits, want.edits)
		}
	}
}

func TestOneGridIsNotCalledTheBestOfThoseRun(t *testing.T) {
	run := made.Uneven(t, 3, 1, 1, 1)
	r := advice.Of(advice.Evidence{Repeats: repeats.New(run), Study: repeats.NewProgram([]*account.Account{run})})
	clitest.Equal(t, false, slices.Contains(r.Items[0].Obstacles, advice.GridIsBest))
}

func TestUnevenWorkOutsideLoopsGetsNoWeights(t *testing.T) {
	r := fixture{"a.f90", fortran("private(x)", ""), account.Imbalance, []int{2, 1}}.report(t,
		func(run *account.Account) { run.Places[0].Node = run.Outline.Root() })
	clitest.Equal(t, advice.EvenTasks, r.Items[0].Fixes[0].Action)
}

func TestAllLossesOfAProgramThatDistributesNothingAreOne(t *testing.T) {
	source := "int main() {\n#pragma dvm parallel(1)\nfor (int i = 0; i < 9; i++); }"
	it := fixture{"a.c", source, account.Shadow, []int{2, 2}}.advise(t)
	clitest.Equal(t, advice.NothingDistributed, it.Finding)
}

func TestRepeatedWorkInAParallelLoopIsNoSettingUp(t *testing.T) {
	it := fixture{"a.c", c(""), account.Serial, []int{2, 1}}.advise(t)
	clitest.Equal(t, account.Serial, it.Rival)
}

func TestSettingUpIsNoWrongGridWhereTheArraysUseAllAxes(t *testing.T) {
	for want, grid := range map[account.Cause][]int{account.Overhead: {4, 2}, account.Grid: {4, 2, 2}} {
		r := fixture{"a.c", c(""), account.Grid, grid}.report(t, func(run *account.Account) {
			run.Outline, run.HasLoops, run.LoopEntries = run.Outline[:1], false, 10000
			run.Outline[0].Children, run.Places[0].Node = nil, run.Outline[0]
		})
		clitest.Equal(t, want, r.Items[0].Cause)
	}
}

func TestOnlyAnItemWithNoFixLeftSaysThatTheSearchTriedIt(t *testing.T) {
	e := fixture{"a.f90", fortran("across(a(1:1,0:0))", "a(i,j) = a(i-1,j)"), account.Pipeline,
		[]int{16, 1}}.report(t, func(*account.Account) {}).Evidence
	all := advice.Of(e).Items[0].Fixes
	clitest.Equal(t, 2, len(all))
	for i, f := range all {
		tried := store.Candidate{Variant: store.Variant{{Kind: edit.Stage}}}
		if f.Grid != nil {
			tried = store.Candidate{}
			tried.Grid = f.Grid
		}
		e.Tried = append(e.Tried, tried)
		it := advice.Of(e).Items[0]
		clitest.Equal(t, len(all)-i-1, len(it.Fixes))
		clitest.Equal(t, i == len(all)-1, slices.Contains(it.Obstacles, advice.WasTried))
	}
}

func TestOnlyASearchOfSeveralGridsSettlesWhetherAnotherIsBetter(t *testing.T) {
	long := strings.ReplaceAll(c("across(a[1:1][1:1])"), "100", "99999")
	e := fixture{"a.c", long, account.Pipeline, []int{4, 4}}.report(t, func(*account.Account) {}).Evidence
	for i, want := range []advice.Obstacle{advice.GridUnknown, advice.WasTried} {
		var tried store.Candidate
		tried.Grid = []int{4 >> i, 4 << i}
		e.Tried = append(e.Tried, tried)
		clitest.Equal(t, []advice.Obstacle{advice.AllAxesDepend, want}, advice.Of(e).Items[0].Obstacles)
	}
}

func TestGridsOfOtherSizesDoNotSettleWhetherAnotherIsBetter(t *testing.T) {
	long := strings.ReplaceAll(c("across(a[1:1][1:1])"), "100", "99999")
	e := fixture{"a.c", long, account.Pipeline, []int{4, 4}}.report(t, func(*account.Account) {}).Evidence
	for _, grid := range [][]int{{4, 4}, {1, 1}, {2, 1}} {
		var tried store.Candidate
		tried.Grid = grid
		e.Tried = append(e.Tried, tried)
	}
	clitest.Equal(t, []advice.Obstacle{advice.AllAxesDepend, advice.GridUnknown}, advice.Of(e).Items[0].Obstacles)
}
