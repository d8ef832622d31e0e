//go:build unix

package search_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// trying returns a search with one choice of the user's, which scales the time.
func trying(t *testing.T, runs int, factor float64, program func(r *mockdvm.Run)) *tuning {
	u := newTuning(t, runs, func(r *mockdvm.Run) {
		rowsPay(r)
		r.Seconds = math.Round(r.Seconds*4) / 4 // no noise
		if r.Values["OPT"] != "" {
			r.Seconds *= factor
		}
		program(r)
	})
	u.search.Tries = []edit.Change{{Kind: edit.Try, Variables: []dvm.Variable{{Name: "OPT", Value: "3"}}}}
	return u
}

func (u *tuning) count(passes func(r *mockdvm.Run) bool) int {
	return len(slices.DeleteFunc(slices.Clone(u.Runs), func(r *mockdvm.Run) bool { return !passes(r) }))
}

func isTry(r *mockdvm.Run) bool { return r.Values["OPT"] != "" }

func only(grids ...[]int) (all []dvm.Choice) {
	for _, grid := range grids {
		all = append(all, dvm.Choice{Grid: grid, Threads: 1})
	}
	return all
}

func TestADoubtfulGainIsRunAgain(t *testing.T) {
	for factor, want := range map[float64]int{1.2: 1, 0.98: 3} {
		u := trying(t, 30, factor, func(*mockdvm.Run) {})
		corpus.Must(u.do(t))(t)
		clitest.Equal(t, want, u.count(isTry))
	}
}

func TestOnlyALargeGainMovesTheGrid(t *testing.T) {
	for factor, want := range map[float64]bool{0.88: false, 0.5: true} {
		u := trying(t, 30, factor, func(*mockdvm.Run) {})
		clitest.Equal(t, "OPT=3 faster", verdicts(corpus.Must(u.do(t))(t)))
		clitest.Equal(t, want, u.count(func(r *mockdvm.Run) bool { return isTry(r) && !r.On("16x1") }) > 0)
	}
}

func TestMeasuredNoiseHidesASmallGain(t *testing.T) {
	u := trying(t, 30, 0.92, func(r *mockdvm.Run) {
		if !isTry(r) {
			r.Seconds *= []float64{0.7, 1, 1.4}[r.Number%3]
		}
	})
	u.search.Question.Candidates = only([]int{4, 4})
	lab := corpus.Must(lab.Open(t.Context(), u.options))(t)
	for range 5 {
		repeat := store.Request{Candidate: store.Candidate{Choice: only([]int{4, 4})[0]}, Purpose: store.Repeat}
		corpus.Check(t, lab.Submit(t.Context(), repeat))
	}
	lab.Close()
	clitest.Equal(t, "OPT=3 no_gain", verdicts(corpus.Must(u.do(t))(t)))
}

func TestAContestEndsIfItsHolderIsWrong(t *testing.T) {
	isBegun := false
	u := trying(t, 30, 0.98, func(r *mockdvm.Run) {
		isBegun = isBegun || isTry(r)
		if isBegun && !isTry(r) && r.On("16x1") {
			r.Output = "sum = 1.5\n"
		}
	})
	r := corpus.Must(u.do(t))(t)
	clitest.Equal(t, "[8 2] 0", fmt.Sprint(r.Best.Grid, len(r.Best.Variant)))
}

func TestAChangeNeedsARun(t *testing.T) {
	u := trying(t, 1, 0.5, func(*mockdvm.Run) {})
	clitest.Equal(t, "OPT=3 not_tried", verdicts(corpus.Must(u.do(t))(t)))
	clitest.Equal(t, 1, len(u.Runs))
}

func TestNoRunFollowsAnError(t *testing.T) {
	for last := 1; last <= 4; last++ {
		u := trying(t, 30, 0.98, func(r *mockdvm.Run) {
			if r.Number == last {
				r.Err = errors.New("the disk is full")
			}
		})
		u.search.Question.Candidates = only([]int{4, 4})
		_, err := u.do(t)
		clitest.Equal(t, fmt.Sprint(last, " the disk is full"), fmt.Sprint(len(u.Runs), " ", err))
	}
}

func TestTheProofTakesNoNeedlessRuns(t *testing.T) {
	clear := corpus.Must(newTuning(t, 40, rowsPay).do(t))(t)
	clitest.Equal(t, 3, len(clear.Proof.Before))
	u := newTuning(t, 40, nil)
	u.search.Question.Candidates = only([]int{4, 4})
	clitest.Equal(t, "true 1", fmt.Sprint(corpus.Must(u.do(t))(t).Proof == nil, len(u.Runs)))
}

func TestAResultIsCheckedOnlyOnAllowedGrids(t *testing.T) {
	u := newTuning(t, 20, func(r *mockdvm.Run) { r.Output = fmt.Sprintf("sum = %d.5\n", r.Grid[0]) })
	u.search.Question.Candidates = only([]int{4, 4}, []int{16, 1})
	corpus.Must(u.do(t))(t)
	clitest.Equal(t, 0, u.count(func(r *mockdvm.Run) bool { return r.On("1x1") }))
}

func TestAQueueMayBeLongerThanThePlan(t *testing.T) {
	u := newTuning(t, 6, rowsPay)
	u.options.Wait, u.search.Queue = true, 4
	u.search.Question.Candidates = only([]int{4, 4}, []int{16, 1})
	clitest.Equal(t, []int{16, 1}, corpus.Must(u.do(t))(t).Best.Grid)
}

func TestABuildThatNoLongerWorksEndsTheGrids(t *testing.T) {
	u, _ := building(t, 1, "?", rowsPay)
	u.search.Builds.Edits = nil
	corpus.Must(u.do(t))(t)
	corpus.Check(t, os.RemoveAll(u.Path("results/.work")))
	u.search.Runs, u.Shell = 20, func(job.Command) error { return job.ExitError("exit status 1") }
	u.do(t) // whatever it concludes, it must not build for every grid
	clitest.Equal(t, true, len(corpus.Must(filepath.Glob(u.Path("results/*/*.trial.json")))(t)) <= 7)
}

func TestABugIsNoLoss(t *testing.T) {
	a := search.Account{Remaining: &advice.Report{Items: []advice.Item{{Finding: advice.StaleEdges}, {Seconds: 2}}}}
	clitest.Equal(t, "1 2", fmt.Sprint(len(a.Bugs()), a.LargestLoss().Seconds))
}
