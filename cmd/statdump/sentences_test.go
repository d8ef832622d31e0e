package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func pageOf(t *testing.T, args ...string) string {
	return statdump.Run(append([]string{"html", "-o", "-"}, args...)...).Want(t, 0).Stdout
}

func TestAPageWithoutTheSourcePromisesNoFix(t *testing.T) {
	page := pageOf(t, corpus.Testdata("faults/remote-access/before"))
	clitest.Contains(t, page, "may find that none is safe")
	clitest.Lacks(t, page, "lines to change")
}

func TestWeakScalingOfLoops(t *testing.T) {
	clitest.Contains(t, statdump.OK(t, "sweep", "--weak", corpus.Testdata("studies/weak")),
		"scales worst, with a scaling efficiency of")
	clitest.Contains(t, pageOf(t, "--weak", corpus.Testdata("studies/weak")), `"84.`)
	clitest.Contains(t, statdump.OK(t, "sweep", "--weak", corpus.Testdata("studies/slab")),
		"seems to have a fixed size")
}

func TestTwoLevelsAreNoRepeats(t *testing.T) {
	output := statdump.OK(t, corpus.Testdata("balance/tilt"), "--all")
	clitest.Contains(t, output, "are not repeats", "statdump compare")
	clitest.Lacks(t, output, "50.7 ms waiting")
	clitest.Lacks(t, statdump.OK(t, corpus.Testdata("balance/even")), "not repeats")
}

func TestFiguresAloneNameNoGuess(t *testing.T) {
	for name, guess := range map[string]string{"collectives-amd64.viewer.json": "redistribution",
		"heat-s390x.pa-l1.txt": "io"} {
		for _, a := range adviceOn(t, corpus.Testdata("expected/"+name)).Advice {
			clitest.Equal(t, false, a.Cause == guess)
		}
	}
	clitest.Lacks(t, statdump.OK(t, corpus.Public(t, "bt-gpu/2x2x2.sts.gz+"), "--findings"), "in GPU copies")
}

func TestWeightsStartFromThoseBesideTheRuns(t *testing.T) {
	files := map[string][]byte{}
	for i := 1; i <= 3; i++ {
		files[fmt.Sprint("r", i, ".gz+")] = corpus.Read(t, fmt.Sprint("balance/ramp/before/r", i, ".gz+"))
	}
	clitest.Contains(t, pageOf(t, corpus.Folder(t, files)), "assumes that the run had blocks of equal size")
	files["usr.par"] = []byte("CoordWeightSign=1; CoordWeightList2=4,1,1,1,1,1,1,1;")
	folder := corpus.Folder(t, files)
	clitest.Contains(t, pageOf(t, folder), "the usr.par beside it")
	clitest.Equal(t, statdump.OK(t, "balance", "--json", folder, "--par", filepath.Join(folder, "usr.par")),
		statdump.OK(t, "balance", "--json", folder))
}

func TestADriftIsNamedAsOne(t *testing.T) {
	versions := map[string][]byte{}
	for v := range 30 {
		seconds := math.Pow(1.01, float64(v)) * (1 + 0.002*math.Sin(float64(7*v)))
		versions[fmt.Sprintf("v%02d.gz+", v)] = corpus.Encode(t, corpus.Timed([]int{2}, 1, seconds))
	}
	clitest.Contains(t, statdump.OK(t, "trend", corpus.Folder(t, versions)), "0 lasting steps, 1 drift",
		"about +1.0% in each", "(+33.")
}

func TestAReportBelowAJobsLogIsRead(t *testing.T) {
	for _, lines := range []int{9, 5000} {
		log := strings.Repeat("step done, residual 0.5\n", lines) +
			string(corpus.Read(t, "expected/heat-s390x.pa.txt")) + "job ended\n"
		clitest.Contains(t, statdump.OK(t, corpus.Folder(t, map[string][]byte{"slurm-1.out": []byte(log)})), "grid 2x2")
	}
}

func TestAPageReplacesNoInput(t *testing.T) {
	for name, content := range map[string][]byte{"a.txt": corpus.Read(t, "expected/heat-s390x.pa.txt"),
		"heat.fdv": []byte("end")} {
		path := corpus.Stored(t, name, content)
		statdump.Run("html", "-o", path, corpus.Path(t, "heat-s390x")).Want(t, 1, "is not overwritten")
		clitest.Equal(t, content, corpus.Must(os.ReadFile(path))(t))
	}
}

func TestAPageOfManyCopies(t *testing.T) {
	copies, run := map[string][]byte{}, corpus.Encode(t, corpus.Timed([]int{2}, 1, 1))
	for i := range 300 {
		copies[fmt.Sprint(i, ".gz+")] = run
	}
	folder := corpus.Folder(t, copies)
	for _, paths := range [][]string{{folder}, corpus.Must(filepath.Glob(filepath.Join(folder, "*")))(t)} {
		page := pageOf(t, paths...)
		clitest.Contains(t, page, "0.gz+", "What should I change?")
		clitest.Lacks(t, page, "300 runs")
	}
}

func TestPaLikeThatOf2024(t *testing.T) {
	run := corpus.Path(t, "threads-amd64")
	clitest.Contains(t, statdump.OK(t, "pa", run, "-", "-j"), `"p_heading"`)
	clitest.Equal(t, statdump.OK(t, "pa", run, "-"), statdump.Run("pa", run, "-", "-t", "1").Want(t, 0,
		"--threads").Stdout)
	clitest.Contains(t, statdump.OK(t, "pa", run, "-", "--threads", "1"), "Thread[0001]")
}

func TestThePageOfASearchHasItsSummaryAndItsCommand(t *testing.T) {
	folder := corpus.Folder(t, map[string][]byte{
		"stattune.json":    []byte(`{"version":2,"command":["launch","{grid}","./solver"]}`),
		"summary.json":     []byte(`{"title":"2 runs made","paragraphs":[{"kind":"verdict","text":"Twice as fast."}]}`),
		"1-t1/001.sts.gz+": made(t, "a.c", 1, 1, 2),
		"2-t1/002.sts.gz+": made(t, "a.c", 2, 1, 1),
	})
	clitest.Contains(t, pageOf(t, folder), "Twice as fast.", "launch 2 ./solver")
}

func TestTheRankThatWaitsLeastCameLast(t *testing.T) {
	const last = "rank 103 (node25) came last to the reductions"
	uneven := corpus.Testdata("cases/uneven-128.sts.gz+")
	clitest.Contains(t, statdump.OK(t, uneven, "--interval", "4"), last, "1.73 ms against 20.0 ms on rank 0",
		"synchronization 50.0 ms variation")
	clitest.Contains(t, pageOf(t, uneven), last)
	split := corpus.Path(t, "split-amd64") // its two groups of ranks reduce apart
	clitest.Lacks(t, statdump.OK(t, split, "--interval", "0", "--interval", "2"), "came last")
}
