package repeats_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/made"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/statfile"
)

func TestTheTypicalRunHasTheMedianTime(t *testing.T) {
	for want, seconds := range map[float64][]float64{2: {3, 1, 2}, 1: {4, 1}} {
		clitest.Equal(t, want, repeats.New(made.Timed(t, []int{2}, seconds...)...).Typical.Time)
	}
}

func TestPoolingKeepsWhatRecurs(t *testing.T) {
	r := repeats.New(made.Uneven(t, 2, 1, 1), made.Uneven(t, 2, 3, 1), made.Uneven(t, 2, 1, 2.5))
	clitest.Equal(t, account.Profile{2, 1, 1}, r.Pooled.Places[0].Profiles.Useful)
}

func TestTwoLevelsAreNoRepeats(t *testing.T) {
	for name, c := range map[string]struct {
		seconds []float64
		levels  int
	}{
		"two clear groups":  {[]float64{1, 1.01, 1.02, 1.6, 1.61, 1.62}, 2},
		"one disturbed run": {[]float64{1, 1.01, 1.02, 1.03, 1.6}, 0},
		"a small gap":       {[]float64{1, 1.01, 1.1, 1.11}, 0},
		"wide noise":        {[]float64{1, 1.3, 1.7, 2.2}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			clitest.Equal(t, c.levels, len(repeats.New(made.Timed(t, []int{2}, c.seconds...)...).Doubt().Levels))
		})
	}
}

func TestTrialsOfOneBuildAreRepeatsWhateverTheirTimes(t *testing.T) {
	runs := made.Timed(t, []int{2}, 1, 1.01, 2, 2.01)
	for _, run := range runs {
		run.Record.Origin = "a search"
	}
	r := repeats.New(runs...)
	clitest.Equal(t, "0 0 4", fmt.Sprint(len(r.Doubt().Levels), r.Doubt().Factor, len(r.LikeTypical().Runs)))
	runs[3].Record.Origin = ""
	clitest.Equal(t, 2, len(r.LikeTypical().Runs))
}

func TestWhatMakesAnotherProgram(t *testing.T) {
	usual := made.Loops(t, 100, 1, 1)
	edited, renamed := made.Loops(t, 100, 1, 1), corpus.Tree(1, 3, corpus.Siblings)
	usual.Edition, edited.Edition = "before", "after"
	renamed.Processes[0].Intervals[0].Source = "other.c"
	for name, c := range map[string]struct {
		other    *account.Account
		programs int
	}{
		"another time":      {made.Loops(t, 100, 2, 2), 1},
		"a few more steps":  {made.Loops(t, 103, 1, 1), 1},
		"fewer timed loops": {made.Loops(t, 100, 2), 1},
		"twice the steps":   {made.Loops(t, 200, 1, 1), 2},
		"another text":      {edited, 2},
		"another source":    {made.Run(t, renamed), 2},
	} {
		t.Run(name, func(t *testing.T) {
			clitest.Equal(t, c.programs, len(repeats.ByProgram([]*account.Account{usual, c.other})))
		})
	}
}

func TestOnlyAFewRunsCanBeCutShort(t *testing.T) {
	for want, entries := range map[int][]float64{1: {100, 100, 3}, 0: {100, 100, 100, 100, 3, 3, 3}} {
		var runs []*account.Account
		for _, count := range entries {
			run := made.Loops(t, count, 1)
			run.Processes = 2 // one process with no entries would pass for a sequential build
			runs = append(runs, run)
		}
		repeats.MarkShort(runs)
		clitest.Equal(t, want, len(slices.DeleteFunc(runs, func(run *account.Account) bool { return run.Flaw == "" })))
	}
	clitest.Equal(t, "", repeats.CutShort(made.Loops(t, 50, 1), made.Loops(t, 100, 1)))
}

func TestASeriesHasTheFastestGridOfEachCount(t *testing.T) {
	p := repeats.NewProgram(slices.Concat(made.Timed(t, []int{1, 1}, 4), made.Timed(t, []int{4, 1}, 2),
		made.Timed(t, []int{2, 2}, 1), made.Timed(t, []int{1, 4}, 3)))
	best := p.Series()[0].Best
	clitest.Equal(t, "2 [2 2]", fmt.Sprint(len(best), best[1].Grid))
}

func TestTheStoreKeepsToItsMemory(t *testing.T) {
	store, runs := repeats.Store{MaxMemory: 1}, made.Timed(t, []int{2}, 1, 2)
	corpus.Check(t, store.Add(runs[0]))
	clitest.Equal(t, true, errors.Is(store.Add(runs[1]), statfile.ErrMemory))
}

func TestTheMainDifferenceIsOfTheCauseThatGrowsMost(t *testing.T) {
	faster, slower := made.Loops(t, 10, 1, 1, 1), made.Loops(t, 10, 1.4, 1.3, 1.5)
	slower.Places[3].Costs = account.Costs{account.Useful: 1, account.Shadow: 0.5}
	all := repeats.Differences(repeats.NewConfiguration([]*account.Account{faster}),
		repeats.NewConfiguration([]*account.Account{slower}))
	clitest.Equal(t, "useful work 1, shadow edges 3", fmt.Sprintf("%s %d, %s %d", all[0].Cause.Title(),
		all[0].Place.Line, all[1].Cause.Title(), all[1].Place.Line))
}
