package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

type planned struct {
	Candidates int
	Best       *estimate
	Next       []estimate
	Learnt     string
}

type estimate struct {
	Grid            []int
	Threads         int
	Time, Low, High *float64
	Command         string
}

func planOf(t *testing.T, args ...string) planned {
	t.Helper()
	return clitest.JSON[planned](t, statdump.OK(t, append([]string{"plan", "--json"}, args...)...))
}

func TestAPlanFromNoRuns(t *testing.T) {
	p := planOf(t, t.TempDir(), "--cores", "32", "--source", corpus.Testdata("studies/lines"))
	first := estimate{Grid: []int{2, 4, 4}, Threads: 1, Command: "DVMH_NUM_THREADS=1 dvm run 2 4 4 ./lines"}
	clitest.Equal(t, planned{Candidates: 56, Next: []estimate{first}}, p)
	clitest.Equal(t, []int{8, 1, 1},
		planOf(t, "--cores", "8", "--axes", "1", "--source", corpus.Testdata("studies/slab")).Next[0].Grid)
	statdump.Run("plan", "--axes", "2").Want(t, 2, "--cores")
	statdump.Run("plan", "--cores", "8").Want(t, 2, "--axes")
	statdump.Run("plan", "--cores", "720720", "--axes", "7").Want(t, 1, "over 100000")
}

func TestAPlanLearns(t *testing.T) {
	runs := []string{corpus.Testdata("studies/slab/1x4x4"), corpus.Testdata("studies/slab/16x1x1"), "--next", "3"}
	p := planOf(t, runs...)
	clitest.Equal(t, []int{1, 4, 4}, p.Best.Grid)
	clitest.Contains(t, p.Learnt, "More processes along axis 1 make it slower, because of shadow edges at line 17")
	grids := map[string]bool{}
	for _, e := range p.Next {
		grids[fmt.Sprint(e.Grid)] = *e.Low < *e.Time && *e.Time < *e.High && dvm.Size(e.Grid) <= 16
	}
	clitest.Equal(t, []bool{true, true, true}, slices.Collect(maps.Values(grids)))
	clitest.Equal(t, p, planOf(t, runs[1], runs[0], "--next", "3"))

	clitest.Contains(t, statdump.OK(t, "plan", corpus.Testdata("studies/seidel")), "Best so far: 32x1",
		"unlikely to find a faster")
	clitest.Equal(t, []int{2, 1},
		planOf(t, corpus.Testdata("studies/seidel"), "--goal", "cost", "--efficiency", "68").Best.Grid)
}

func TestCloseLeadersAreRepeated(t *testing.T) {
	run := func(seconds float64, grid ...int) []byte { return corpus.Encode(t, corpus.Timed(grid, 1, seconds)) }
	candidates := corpus.Stored(t, "list", []byte("\uFEFF# allowed\r\n2x1 1\r\n\r\n1X2\r\n"))
	near := corpus.Folder(t, map[string][]byte{"a": run(0.100, 2, 1), "b": run(0.101, 1, 2)})
	clitest.Contains(t, statdump.OK(t, "plan", near, "--candidates", candidates), "noise may decide their order")
	far := corpus.Folder(t, map[string][]byte{"a": run(0.1, 2, 1), "b": run(0.3, 1, 2)})
	clitest.Equal(t, []estimate{}, planOf(t, far, "--candidates", candidates).Next)
	statdump.Run("plan", "--candidates", corpus.Stored(t, "list", []byte("2x1\n4x0 2"))).Want(t, 1, "list: line 2")
}

// BenchmarkPlan chooses among 10,000 candidates from 200 runs, beside the reading of those runs.
func BenchmarkPlan(b *testing.B) {
	var candidates strings.Builder
	files := map[string][]byte{}
	for i := range 10_000 {
		grid, threads := []int{1 + i%10, 1 + i/10%10, 1 + i/100%10}, 1+i/1000
		fmt.Fprintln(&candidates, text.Join(grid, "x"), threads)
		if i%49 == 0 && len(files) < 200 {
			files[fmt.Sprint(i)] = corpus.Encode(b,
				corpus.Timed(grid, threads, 1+float64(grid[0])/float64(dvm.Size(grid)*threads)))
		}
	}
	dir, list := corpus.Folder(b, files), corpus.Stored(b, "list", []byte(candidates.String()))
	var reading, planning time.Duration
	for b.Loop() {
		reading += statdump.Time(b, "plan", dir, "--cores", "1")
		planning += statdump.Time(b, "plan", dir, "--candidates", list)
	}
	b.ReportMetric(float64(planning)/float64(reading), "x-reading")
	b.ReportMetric((planning-reading).Seconds()/float64(b.N), "s-beyond")
	b.ReportMetric(1, "s-target")
}
