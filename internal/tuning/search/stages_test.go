//go:build unix

package search_test

import (
	"os"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/statfile"
)

// withPipeline gives a search a usr.par, and a source with ACROSS in a region.
func (u *tuning) withPipeline(t *testing.T) {
	const pipeline = `#pragma dvm array distribute[block][block]
float a[9][9];
int main() {
#pragma dvm region
#pragma dvm parallel([i][j] on a[i][j]) across(a[1:1][1:1])
for (int i = 0; i < 9; i++) for (int j = 0; j < 9; j++);
}`
	folder := corpus.Folder(t, map[string][]byte{"a.c": []byte(pipeline)})
	sources := (&source.Library{MaxMemory: 1 << 30, Given: []string{folder}}).All()
	corpus.Check(t, os.WriteFile(u.Path("usr.par"), []byte("StatBufLength=9;"), 0o666))
	u.search.Sources = func(store.Variant, *account.Account) *source.Set { return sources }
	u.search.Parameters = corpus.Must(dvm.ParseParFile("usr.par", nil))(t)
}

func TestWhichStagesAreTried(t *testing.T) {
	for want, grid := range map[string][]int{
		"AcrossGroupNumber=8 surpassed; AcrossGroupNumber=16 faster": {16, 1},
		"AcrossGroupNumber=8 faster":                                 {4, 4}, // no dimension is left for stages
	} {
		u := newTuning(t, 30, func(r *mockdvm.Run) { scale(r, map[string]float64{"Number=8": 0.7, "Number=16": 0.5}) })
		u.withPipeline(t)
		u.search.Question.Candidates = only(grid)
		clitest.Equal(t, want, verdicts(corpus.Must(u.do(t))(t)))
	}
}

func TestWhenThreadsAreTried(t *testing.T) {
	for _, c := range []struct {
		mayAdd, areGranted bool
		messages           float64 // seconds, beside one of work
		want               string
	}{
		{true, true, 1, "2 threads surpassed; 4 threads no_slower"},
		{true, false, 1, "2 threads failed"},
		{true, true, 0.1, ""},
		{false, true, 1, ""},
	} {
		u := newTuning(t, 40, func(r *mockdvm.Run) {
			if !c.areGranted {
				r.Threads = 1
			}
			r.Seconds = 16 / float64(r.Grid[0]*r.Threads)
			r.Alter = func(f *statfile.File) {
				for _, p := range f.Processes {
					p.Intervals[0].Times = append(p.Intervals[0].Times, statfile.Cell{
						Row: statfile.GroupWaitShadow, Column: statfile.GroupMessagePassing, Calls: 1,
						Lost: c.messages / float64(min(r.Threads, 2)),
					})
				}
			}
		})
		u.withPipeline(t)
		u.search.Parameters, u.search.MayAddThreads = nil, c.mayAdd
		u.search.Question.Axes = 1
		clitest.Equal(t, c.want, verdicts(corpus.Must(u.do(t))(t)))
	}
}

func TestNothingIsTriedWithoutARunOfACandidate(t *testing.T) {
	u := trying(t, 30, 0.5, func(r *mockdvm.Run) { r.Grid = []int{2, 2} })
	u.withPipeline(t)
	u.search.Question.Candidates, u.search.MayAddThreads = only([]int{4, 4}), true
	clitest.Equal(t, "AcrossGroupNumber=8 not_tried; OPT=3 not_tried", verdicts(corpus.Must(u.do(t))(t)))
}
