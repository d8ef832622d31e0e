package main

import (
	"archive/tar"
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

type swept struct {
	Skipped  []struct{ Path, Reason string }
	Programs []struct {
		Warnings       []string
		Configurations []struct {
			Grid              []int
			Threads, Runs     int
			Median, Speedup   float64
			Fastest, Cheapest bool
		}
		Forecast []struct{ Processes, Threads int }
	}
}

func sweepOf(t *testing.T, args ...string) swept {
	t.Helper()
	return clitest.JSON[swept](t, statdump.OK(t, append([]string{"sweep", "--json"}, args...)...))
}

// made returns a run that takes that many seconds, all of them useful.
func made(t *testing.T, source string, processes, threads int, seconds float64) []byte {
	f := corpus.Tree(processes, 1, corpus.Chain)
	f.Generation = statfile.DVMH22
	for _, p := range f.Processes {
		p.Threads, p.Intervals[0].Source, p.Intervals[0].Times = threads, source, statfile.Matrix{{Productive: seconds}}
	}
	return corpus.Encode(t, f)
}

func TestSweepGroupsAndSkips(t *testing.T) {
	whole := made(t, "a.c", 4, 1, 3)
	dir := corpus.Folder(t, map[string][]byte{
		"x/1": made(t, "a.c", 1, 1, 8), "x/2": made(t, "a.c", 1, 1, 9), "y/3": made(t, "a.c", 1, 1, 13), "4": whole,
		"5": made(t, "a.c", 4, 2, 2), "6": made(t, "b.c", 2, 1, 1),
		"z/sts.gz+": nil, "cut": whole[:len(whole)-9], "notes.txt": []byte("12 runs\n"),
		"stopped": corpus.Named(t, "aborted-amd64").Bytes(t),
	})
	s := sweepOf(t, dir)
	clitest.Equal(t, "[{[1] 1 3 9 1 false true} {[4] 1 1 3 3 false false} {[4] 2 1 2 4.5 true false}]",
		fmt.Sprint(s.Programs[0].Configurations))
	clitest.Equal(t, []int{2, 3}, []int{len(s.Programs), len(s.Skipped)})
	clitest.Contains(t, fmt.Sprint(s.Skipped), "truncated", "empty", "stopped early")
	clitest.Lacks(t, statdump.Run("sweep", dir).Want(t, 0, "skipped", "sts.gz+").Stderr, "notes.txt")

	baseline := corpus.Folder(t, map[string][]byte{"sequential": made(t, "a.c", 1, 1, 6)})
	clitest.Equal(t, 2.0, sweepOf(t, dir, "--baseline", baseline).Programs[0].Configurations[1].Speedup)
	statdump.Run("sweep", dir, "--baseline", dir).Want(t, 1, "one program in one configuration")
	statdump.Run("sweep", corpus.Folder(t, map[string][]byte{"notes": nil})).Want(t, 1, "no statistics file")
}

func TestSweepWarnsOfProblemSizes(t *testing.T) {
	dir := corpus.Folder(t, map[string][]byte{"small": made(t, "a.c", 2, 1, 1), "large": made(t, "a.c", 2, 1, 4)})
	clitest.Contains(t, fmt.Sprint(sweepOf(t, dir).Programs[0].Warnings), "different problem sizes",
		"large does 4.00 times the work of small")
	dir = corpus.Folder(t, map[string][]byte{
		"small": made(t, "a.c", 2, 1, 1), "large": made(t, "a.c", 2, 1, 4), "alone": made(t, "a.c", 1, 1, 8),
	})
	clitest.Contains(t, statdump.OK(t, "sweep", dir), "2.50 s (the median of small and 1 more). Do not rely on it")
	dir = corpus.Folder(t, map[string][]byte{
		"r1": made(t, "a.c", 2, 1, 1), "r10": made(t, "a.c", 2, 1, 1.1), "alone": made(t, "a.c", 1, 1, 8),
	})
	clitest.Contains(t, statdump.OK(t, "sweep", dir), "1.05 s (the median of r1 and 1 more).")
	clitest.Equal(t, []string{}, sweepOf(t, corpus.Testdata("sweeps/stencil")).Programs[0].Warnings)
}

func TestForecastsDeclineThinData(t *testing.T) {
	series := func(threads int, seconds ...float64) string {
		files := map[string][]byte{}
		for i, s := range seconds {
			files[fmt.Sprint(i)] = made(t, "a.c", 1<<i, threads, s)
		}
		return corpus.Folder(t, files)
	}
	ideal := series(1, 8, 4, 2, 1)
	for words, args := range map[string][]string{
		"On 16 processes: about 500 ms": {ideal, "--forecast", "16"},
		"too far from the runs":         {ideal, "--forecast", "4096"},
		"has the measured time":         {ideal, "--forecast", "4"},
		"runs on only 2":                {series(1, 8, 4), "--forecast", "16"},
		"different problem sizes":       {series(1, 8, 8, 8), "--forecast", "16"},
	} {
		clitest.Contains(t, statdump.OK(t, append([]string{"sweep"}, args...)...), words)
	}
	clitest.Equal(t, "[{16 1} {16 2}]",
		fmt.Sprint(sweepOf(t, ideal, series(2, 4, 2, 1), "--forecast", "16").Programs[0].Forecast))
	statdump.Run("sweep", ideal, "--forecast", "0").Want(t, 2, "whole number")
}

func TestSweepForAPaper(t *testing.T) {
	const name = `=a_b|<i>&%$.c`
	dir := corpus.Folder(t,
		map[string][]byte{"1": made(t, name, 1, 1, 8), "2": made(t, name, 2, 1, 5), "3": made(t, name, 2, 4, 2)})
	svg := filepath.Join(t.TempDir(), "plot.svg")
	clitest.Contains(t, statdump.OK(t, "sweep", dir, "--format", "latex"),
		`=a\_b\textbar{}\textless{}i\textgreater{}\&\%\$.c`, `80.0\%`)
	clitest.Contains(t, statdump.OK(t, "sweep", dir, "--format", "markdown"), `=a\_b\|&lt;i&gt;&amp;%\$.c`,
		"| 2 | 1 | 1 | 5.00 s |")
	rows := corpus.Must(csv.NewReader(strings.NewReader(statdump.OK(t, "sweep", dir, "--format", "csv", "--plot",
		svg))).ReadAll())(t)
	clitest.Equal(t, []string{"'" + name, "2", "2x1", "2", "1", "0", "1", "5.0"}, rows[2][:8])

	var plot struct {
		Texts []string `xml:"g>g>text"`
	}
	corpus.Check(t, xml.Unmarshal(corpus.Must(os.ReadFile(svg))(t), &plot))
	clitest.Contains(t, strings.Join(plot.Texts, " "), name+": time", "speed-up", "ideal", "1 thread", "4 threads",
		"logarithmic")
}

func TestCompareSurvivesAnEdit(t *testing.T) {
	output := statdump.OK(t, "compare", "--all", corpus.Path(t, "heat-s390x"),
		corpus.Testdata("cases/heat-moved-9-lines.sts.gz+"))
	clitest.Contains(t, output, "heat.fdv:29→38 PAR", "heat.fdv:38→47 PAR", "noise is unknown")
	clitest.Lacks(t, output, "Only in", "different program")
	statdump.Run("compare", corpus.Path(t, "heat-s390x"), corpus.Path(t, "split-amd64")).Want(t, 0, "different program")
}

func TestGate(t *testing.T) {
	base, slow := corpus.Testdata("cases/gate-base.sts.gz+"), corpus.Testdata("cases/gate-slow.sts.gz+")
	statdump.Run("compare", "--fail-slower", "10", base, slow).Want(t, 3, "prog.f:23 PAR")
	statdump.Run("compare", "--fail-slower", "300", base, slow).Want(t, 0)
	statdump.Run("compare", "--fail-slower", "10", slow, base).Want(t, 0)
	statdump.Run("compare", "--fail-slower", "10", base, corpus.Path(t, "aborted-amd64")).Want(t, 1, "cannot be judged")

	repeats := func(seconds ...float64) string {
		files := map[string][]byte{}
		for _, s := range seconds {
			files[fmt.Sprint(s)] = made(t, "a.c", 1, 1, s)
		}
		return corpus.Folder(t, files)
	}
	clitest.Contains(t, statdump.OK(t, "compare", "--fail-slower", "5", repeats(8, 10, 13), repeats(9, 11.5, 14)),
		"15.0% more time than A, which is within noise")
	statdump.Run("compare", "--fail-slower", "5", repeats(9.9, 10, 10.1), repeats(11.4, 11.5, 11.6)).Want(t, 3,
		"by 15.0%")
}

func TestScalingCountsCores(t *testing.T) {
	dir := corpus.Folder(t, map[string][]byte{"a": made(t, "a.c", 2, 1, 8), "b": made(t, "a.c", 2, 4, 4)})
	clitest.Contains(t, statdump.OK(t, "compare", filepath.Join(dir, "a"), filepath.Join(dir, "b")), "2.00 50.0%")
}

func TestAPageOfManyRuns(t *testing.T) {
	files := map[string][]byte{}
	for i := range 120 {
		files[fmt.Sprint(i)] = made(t, "a.c", 1<<(i%4), 1, 8/float64(int(1)<<(i%4))+float64(i)/1000)
	}
	page := statdump.OK(t, "html", "-o", "-", corpus.Folder(t, files))
	clitest.Contains(t, page, "a.c: 120 runs in 4 configurations", "All 120 runs count, and 4 are here in full",
		"On 16 processes: about")

	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	corpus.Check(t, errors.Join(w.AddFS(os.DirFS(corpus.Folder(t, files))), w.Close()))
	clitest.Contains(t, statdump.Pipe(archive.Bytes(), "html", "-o", "-", "-").Want(t, 0).Stdout,
		"All 120 runs count, and 4 are here in full")
}

// BenchmarkSweep reads a thousand runs with default buffers.
func BenchmarkSweep(b *testing.B) {
	const runs = 1000
	content, files := corpus.Named(b, "heat-amd64").Bytes(b), map[string][]byte{}
	for i := range runs {
		files[fmt.Sprint(i, "/sts.gz+")] = content
	}
	dir, baseline := corpus.Folder(b, files), runs*corpus.InflateBaseline(b, content)
	for b.Loop() {
		statdump.Time(b, "sweep", dir)
	}
	corpus.ReportSpeedup(b, baseline, 300)
}
