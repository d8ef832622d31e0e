//go:build unix

package search_test

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

type silent struct{}

func (silent) Starting(int, store.Request) {}
func (silent) Ended(*store.Trial)          {}
func (silent) NeedsAxes(int)               {}
func (silent) HasNoDirectives()            {}

// tuning is a search of 16 cores in two axes on a mock machine.
type tuning struct {
	*mockdvm.Machine
	options lab.Options
	search  search.Search
}

func newTuning(t testing.TB, runs int, program func(r *mockdvm.Run)) *tuning {
	m := mockdvm.New(t, nil)
	m.Program = program
	question := predict.Question{Space: predict.Space{Axes: 2, Cores: 16}}
	return &tuning{Machine: m, options: m.Options(), search: search.Search{Observer: silent{}, Runs: runs,
		Question: question}}
}

func (u *tuning) do(t testing.TB) (*search.Result, error) {
	lab := corpus.Must(lab.Open(t.Context(), u.options))(t)
	defer lab.Close()
	u.search.Lab = lab
	return u.search.Do(t.Context())
}

func (u *tuning) bans(t *testing.T) int {
	return len(corpus.Must(filepath.Glob(u.Path("results/*/*.failed")))(t))
}

// rowsPay is fastest on 16x1, at half the time of 4x4.
func rowsPay(r *mockdvm.Run) {
	r.Seconds = 16 / float64(r.Grid[0]*r.Grid[1]) * (1 + math.Log2(float64(r.Grid[1]))/2) * (1 +
		float64(r.Number%3)/500)
}

func TestTheWinnerIsConfirmedInTurns(t *testing.T) {
	u := newTuning(t, 20, rowsPay)
	r := corpus.Must(u.do(t))(t)
	clitest.Equal(t, "[4 4] [16 1] true 0.5", fmt.Sprintf("%v %v %v %.1f", u.Runs[0].Grid, r.Best.Grid, r.Proof.Holds(),
		-r.Proof.Change.Share))
	for i, run := range u.Runs[len(u.Runs)-6:] {
		clitest.Equal(t, true, run.On([]string{"4x4", "16x1"}[i%2]))
	}
	made := len(u.Runs)
	corpus.Must(u.do(t))(t)
	clitest.Equal(t, made, len(u.Runs))
}

func TestAColdFirstRunIsNoGain(t *testing.T) {
	r := corpus.Must(newTuning(t, 10, func(r *mockdvm.Run) {
		r.Seconds = 16 / float64(r.Grid[0]*r.Grid[1])
		if r.Number == 1 {
			r.Seconds *= 3
		}
	}).do(t))(t)
	clitest.Equal(t, "[4 4] false", fmt.Sprint(r.Best.Grid, r.Proof.Holds()))
}

func TestAWrongResultNeverWins(t *testing.T) {
	u := newTuning(t, 20, func(r *mockdvm.Run) {
		rowsPay(r)
		if r.Grid[0] > 4 {
			r.Output = "sum = 99.5\n"
		}
	})
	r := corpus.Must(u.do(t))(t)
	clitest.Equal(t, "true sum = 99.5 true", fmt.Sprintf("%v %v %v", r.Best.Grid[0] <= 4,
		r.DependsOnGrid().Difference.Found, r.Coverage.Reference.Cores() == 1))
}

func TestAWinnerThatIsWrongOnceIsDropped(t *testing.T) {
	seen := 0
	r := corpus.Must(newTuning(t, 30, func(r *mockdvm.Run) {
		rowsPay(r)
		if r.On("16x1") {
			seen++
			r.Output = fmt.Sprintf("sum = %d2.5\n", 1+seen/3)
		}
	}).do(t))(t)
	clitest.Equal(t, false, r.Best.Grid[0] == 16)
}

func TestABrokenLauncherBansNothing(t *testing.T) {
	u := newTuning(t, 20, func(r *mockdvm.Run) {
		if r.Number > 1 {
			r.Err = job.ExitError("exit status 1")
		}
	})
	r, err := u.do(t)
	failure, _ := errors.AsType[*search.FailureError](err)
	clitest.Equal(t, "true 4 3 0", fmt.Sprint(failure.HadWorked, len(u.Runs), len(r.Uncounted), u.bans(t)))
}

func TestABadGridIsBannedAndListed(t *testing.T) {
	u := newTuning(t, 20, func(r *mockdvm.Run) {
		rowsPay(r)
		if r.On("16x1") {
			r.Name = ""
		}
	})
	r := corpus.Must(u.do(t))(t)
	clitest.Equal(t, "[8 2] 1 1", fmt.Sprint(r.Best.Grid, len(r.Uncounted), u.bans(t)))
}

func TestACommandThatNeverWorksStopsTheSearch(t *testing.T) {
	u := newTuning(t, 20, func(r *mockdvm.Run) { r.Name = "" })
	_, err := u.do(t)
	clitest.Contains(t, fmt.Sprint(len(u.Runs), u.bans(t), err), "3 0 the first runs all failed")
}

func TestTheBudgetsHold(t *testing.T) {
	for runs := 1; runs < 13; runs += 3 {
		u := newTuning(t, runs, rowsPay)
		r := corpus.Must(u.do(t))(t)
		clitest.Equal(t, true, len(u.Runs) <= runs && r.Trials == len(u.Runs))
		clitest.Equal(t, runs >= 8, r.Proof != nil)
	}
	u := newTuning(t, 20, func(*mockdvm.Run) { time.Sleep(30 * time.Millisecond) })
	u.search.Time = 50 * time.Millisecond
	clitest.Equal(t, "true 1", fmt.Sprint(corpus.Must(u.do(t))(t).IsOutOfTime, len(u.Runs)))
}
