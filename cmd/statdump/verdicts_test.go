package main

import (
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// timed returns a folder of repeats on one process.
func timed(t *testing.T, seconds ...float64) string {
	files := map[string][]byte{}
	for i, s := range seconds {
		files[fmt.Sprint(i)] = made(t, "a.c", 1, 1, s)
	}
	return corpus.Folder(t, files)
}

func history(version string) string { return corpus.Testdata("cases/history/" + version) }

func TestMoreEvidenceDoesNotOpenTheGate(t *testing.T) {
	for _, sides := range [][2]string{
		{timed(t, 25, 10, 10.1, 9.9, 10.05), timed(t, 13, 13.1, 12.9, 13.05, 12.95)},
		{timed(t, 18, 19), timed(t, 40, 49)},
		{timed(t, 10, 12, 14), timed(t, 15, 21, 28)},
		{history("v1"), history("v3")},
	} {
		statdump.Run("compare", "--fail-slower", "5", sides[0], sides[1]).Want(t, 3)
	}
	steady := timed(t, 10, 10.1, 9.9, 10.05, 9.95)
	clitest.Contains(t, statdump.OK(t, "compare", "--fail-slower", "5", steady, timed(t, 10.01, 10.02, 25, 9.98, 9.97)),
		"far from that of the other repeats", "25.0 s")
}

func TestAnUnsureGate(t *testing.T) {
	gate := []string{"compare", "--fail-slower", "5", timed(t, 8, 10, 13), timed(t, 9, 11.5, 14)}
	clitest.Contains(t, statdump.Run(gate...).Want(t, 0, "unsure").Stdout, "more runs")
	statdump.Run(append(gate, "--fail-unsure")...).Want(t, 4)
	clitest.Contains(t, statdump.OK(t, append(gate, "--json")...), `"verdict":"unsure"`)
}

func TestBothOutputsGiveTheRulingOfAGateThatFails(t *testing.T) {
	for reason, sides := range map[string][2]string{
		"slower than the usual time":    {timed(t, 1, 2), timed(t, 1.4, 1.41)},
		"by 12.0%, and 5.0% is allowed": {timed(t, 1), timed(t, 1.12)},
	} {
		gate := []string{"compare", "--fail-slower", "5", sides[0], sides[1]}
		output := statdump.Run(gate...).Want(t, 3, reason).Stdout
		clitest.Contains(t, output, "Fails the gate: ", reason)
		clitest.Lacks(t, output, "Unsure")
		clitest.Contains(t, statdump.Run(append(gate, "--json")...).Want(t, 3).Stdout, `"gate":"fails"`)
		clitest.Contains(t, statdump.OK(t, "compare", sides[0], sides[1]), "Unsure: ")
	}
}

func TestHalfOfASideIsNotLeftOut(t *testing.T) {
	steady, split := timed(t, 1, 1.001, 1.002, 1.003, 1.004, 1.005), timed(t, 1.006, 1.007, 1.008, 2, 2.2, 2.5)
	gate := statdump.Run("compare", "--fail-slower", "5", "--fail-unsure", steady, split).Want(t, 4, "a third")
	clitest.Contains(t, gate.Stdout, "Unsure: B takes 50.0% more time", "but counted", "(2.50 s)")
	clitest.Lacks(t, gate.Stdout, "Left out", "within noise")
	history := statdump.OK(t, "trend", steady, steady, split, split)
	clitest.Contains(t, history, "Unsure about")
	clitest.Lacks(t, history, "No lasting change")
	slow := timed(t, 2, 2.001, 2.002, 2.003, 2.004, 2.005)
	for _, ends := range [][2]string{{steady, slow}, {slow, steady}} {
		history = statdump.OK(t, "trend", ends[0], ends[0], split, ends[1], ends[1])
		clitest.Contains(t, history, "1 lasting step", "(it is unsure which), the time goes from", "Unsure about")
	}
}

func TestASideWithTwoGroupsOfTimes(t *testing.T) {
	output := statdump.OK(t, "compare", timed(t, 1), timed(t, 1, 1.001, 1.002, 1.5, 1.501, 1.502))
	clitest.Contains(t, output, "(such as 1)", "(such as 4)", "give each group as a side of its own")
	clitest.Lacks(t, output, "use statdump compare")
}

func TestTheGateComparesLikeWithLike(t *testing.T) {
	study := func(factor float64) string {
		files := map[string][]byte{}
		for i := range 8 {
			processes := 1 << (i / 2)
			files[fmt.Sprint(i)] = made(t, "a.c", processes, 1, factor*(8+float64(i%2)/10)/float64(processes))
		}
		return corpus.Folder(t, files)
	}
	statdump.Run("compare", "--fail-slower", "5", study(1), study(2)).Want(t, 3)

	whole := made(t, "a.c", 1, 1, 10)
	crashed := corpus.Folder(t,
		map[string][]byte{"a.gz+": whole, "b.gz+": whole[:len(whole)-9], "c.gz+": whole[:len(whole)-19]})
	statdump.Run("compare", "--fail-slower", "5", timed(t, 10, 10.1), crashed).Want(t, 1)
}

func TestWhatElseChanged(t *testing.T) {
	clitest.Contains(t, statdump.OK(t, "compare", history("v2"), history("half-steps")), "count of iterations changed",
		"different amounts of work")
	clitest.Contains(t, statdump.OK(t, "compare", history("v4"), history("v5")), "The machine may be the cause",
		"hosts", "calibration")
	clitest.Lacks(t, statdump.OK(t, "compare", history("v2"), history("v3")), "machine may be")
}

func TestTrendFindsTheLastingStep(t *testing.T) {
	versions := []string{"trend", history("v1"), history("v2"), history("v3"), history("v4")}
	type step struct {
		Label, Source string
		Line          int
	}
	found := clitest.JSON[struct{ Steps []step }](t, statdump.OK(t, append(versions, "--json")...))
	clitest.Equal(t, []step{{"v3", "heat.f", 16}}, found.Steps)

	moved := statdump.OK(t, "trend", "--format", "csv", corpus.Path(t, "heat-s390x"),
		corpus.Testdata("cases/heat-moved-9-lines.sts.gz+"))
	rows, uses := corpus.Must(csv.NewReader(strings.NewReader(moved)).ReadAll())(t), map[string]int{}
	for _, row := range rows[1:] {
		uses[row[slices.Index(rows[0], "loop")]]++
	}
	clitest.Equal(t, []int{2}, slices.Compact(slices.Collect(maps.Values(uses))))

	spike := timed(t, 10, 10.1, 9.9, 15, 10.05, 9.95, 10.02)
	clitest.Contains(t, statdump.OK(t, "trend", spike), "0 lasting steps")
}

func TestNoiseOfRealRunsIsNoPartOfAStep(t *testing.T) {
	out := statdump.OK(t, "trend", history("v2"), history("v1"), history("v4"), history("v3"))
	clitest.Contains(t, out, "1 lasting step", "From v4 on")
	out = statdump.OK(t, "trend", history("v1"), history("v2"), history("half-steps"), history("v3"))
	clitest.Contains(t, out, "than one in the version before")
}

func TestAPageOfStudiesThatShareTheirGridsIsAHistory(t *testing.T) {
	study := func(seconds float64, counts ...int) string {
		files := map[string][]byte{}
		for i, processes := range slices.Repeat(counts, 2) {
			files[fmt.Sprint(i)] = made(t, "a.c", processes, 1, (seconds+float64(i)/100)/float64(processes))
		}
		return corpus.Folder(t, files)
	}
	clitest.Contains(t, pageOf(t, study(8, 1, 2), study(8.1, 1, 2), study(16, 1, 2)), "3 versions, 1 lasting step")
	clitest.Lacks(t, pageOf(t, study(8, 1, 2), study(8.1, 2, 4), study(8.2, 8, 16)), "3 versions")
}

func TestASweepAndAPlanNameACauseAsAdviceDoes(t *testing.T) {
	clitest.Contains(t, statdump.OK(t, "sweep", corpus.Testdata("studies/slab")), "113.1% B overhead")
	clitest.Contains(t, statdump.OK(t, "plan", corpus.Testdata("studies/lines")), "because of a pipeline at line 18")
}

func TestVersionsAreNoRepeats(t *testing.T) {
	clitest.Equal(t, 4, len(sweepOf(t, history("")).Programs))
}

func TestAStudyOpensWithItsBest(t *testing.T) {
	type row struct {
		Grid        []int
		BestOfCount bool `json:"best_of_count"`
		NearFastest bool `json:"near_fastest"`
	}
	seidel := corpus.Testdata("studies/seidel")
	rows := clitest.JSON[struct {
		Programs []struct{ Configurations []row }
	}](t, statdump.OK(t, "sweep", seidel, "--json", "--cores", "16"))
	var best, tied []string
	for _, r := range rows.Programs[0].Configurations {
		if r.BestOfCount {
			best = append(best, text.Join(r.Grid, "x"))
		}
		if r.NearFastest {
			tied = append(tied, text.Join(r.Grid, "x"))
		}
	}
	clitest.Equal(t, "[1x1 2x1 4x1 8x1 16x1] []", fmt.Sprint(best, tied))
	clitest.Contains(t, statdump.OK(t, "sweep", seidel, "--best"), "The best of each number of cores", "a pipeline",
		"still efficient")
}

func TestWeakScaling(t *testing.T) {
	weak := corpus.Testdata("studies/weak")
	for _, format := range []string{"text", "csv", "markdown", "latex", "json"} {
		statdump.Run("sweep", weak, "--format", format).Want(t, 0, "--weak")
	}
	result := statdump.Run("sweep", weak, "--weak").Want(t, 0)
	clitest.Contains(t, result.Stdout, "18 runs in 6 configurations", "133 ms 132–137 24.6 76.8%")
	clitest.Equal(t, "", result.Stderr)
	page := pageOf(t, weak, "--weak")
	clitest.Equal(t, 6, strings.Count(page, "dvm run "))
	clitest.Contains(t, page, "only for a problem of fixed size")
	clitest.Lacks(t, page, "may be different problem sizes", "To run the fastest")
}

func TestMeasuredRowsOverruleTheForecast(t *testing.T) {
	limit := func(seconds ...float64) string {
		files := map[string][]byte{}
		for i, s := range seconds {
			files[fmt.Sprint(i)] = made(t, "a.c", 1<<i, 1, s)
		}
		return statdump.OK(t, "sweep", corpus.Folder(t, files), "--forecast", "128")
	}
	clitest.Contains(t, limit(16, 8, 7.9, 7.8, 4, 2), "faster, up to the 32 that were run")
	clitest.Contains(t, limit(16, 8, 4, 2, 1.3, 1.1), "In the runs on more than 16 processes")
}

func TestARangeSaysHowOftenItHolds(t *testing.T) {
	const forecasts, estimates = "14 times in 20", "6 times in 7"
	stencil := corpus.Testdata("sweeps/stencil")
	clitest.Contains(t, statdump.OK(t, "sweep", stencil, "--forecast", "64"), forecasts)
	clitest.Lacks(t, statdump.OK(t, "sweep", stencil, "--forecast", "32"), forecasts)
	clitest.Contains(t, pageOf(t, stencil), forecasts, estimates)
	for _, format := range []string{"markdown", "latex"} {
		plot := filepath.Join(t.TempDir(), "f.svg")
		table := statdump.OK(t, "sweep", stencil, "--forecast", "64", "--format", format, "--plot", plot)
		clitest.Contains(t, table, "Forecast. On 64 processes: about", forecasts)
		clitest.Contains(t, string(corpus.Must(os.ReadFile(plot))(t)), forecasts)
	}
	clitest.Contains(t, statdump.OK(t, "plan", corpus.Testdata("studies/slab/4x4x2")), estimates)
	clitest.Lacks(t, statdump.OK(t, "plan", "--cores", "4", "--axes", "2"), estimates)
}

// BenchmarkTrend reports how many times longer a thousand versions take than a hundred.
func BenchmarkTrend(b *testing.B) {
	versions := func(count int) string {
		files := map[string][]byte{}
		for i := range count {
			f := corpus.Decode(b, "faults/uneven-loop/before/r1.gz+")
			f.Processes[0].Intervals[0].Times[0].Productive += float64(i) * 1e-9
			files[fmt.Sprint("v", i)] = corpus.Encode(b, f)
		}
		return corpus.Folder(b, files)
	}
	few, many := versions(100), versions(1000)
	var baseline, grown time.Duration
	for b.Loop() {
		baseline += statdump.Time(b, "trend", few)
		grown += statdump.Time(b, "trend", many)
	}
	b.ReportMetric(float64(grown)/float64(baseline), "x-time")
	b.ReportMetric(12, "x-target")
}

func TestAHistoryThatFallsInEveryVersionIsNoNoise(t *testing.T) {
	out := statdump.OK(t, "trend", timed(t, 4, 3, 2, 1.5, 1.2, 1))
	clitest.Contains(t, out, "1 drift", "from 4.00 s to 1.00 s (-75.0%)")
	clitest.Lacks(t, out, "No lasting change")
}

func TestVersionsFromAShellAreTakenByTheirNumbers(t *testing.T) {
	files := map[string][]byte{}
	for i, seconds := range []float64{1, 1.001, 1.002, 1.5, 1.501, 1.502} {
		files[fmt.Sprintf("v%d.gz+", 7+i)] = made(t, "a.c", 1, 1, seconds)
	}
	paths := corpus.Must(filepath.Glob(filepath.Join(corpus.Folder(t, files), "v*")))(t)
	r := statdump.Run(append([]string{"trend"}, paths...)...).Want(t, 0, "9 before 10")
	clitest.Contains(t, r.Stdout, "From v10.gz+ on", "(+50.0%)")
	clitest.Contains(t, pageOf(t, append(paths, "--trend")...), "From v10.gz", "D takes 50.0% more")

	slices.Reverse(paths) // no shell gives this order
	clitest.Contains(t, statdump.OK(t, append([]string{"trend"}, paths...)...), "From v12.gz+ on")
}

func TestTwiceTheTimeIsNotCalledNoise(t *testing.T) {
	out := statdump.OK(t, "compare", timed(t, 1, 1.01, 0.99), timed(t, 1.001, 2, 2.01))
	clitest.Contains(t, out, "Unsure: ", "too few or too far apart")
	clitest.Lacks(t, out, "which is within noise")
}

func TestTrendNamesAVersionOfAnotherProgram(t *testing.T) {
	other := corpus.Testdata("faults/redistribute/before")
	clitest.Contains(t, statdump.OK(t, "trend", history("v1"), history("v2"), other, corpus.Testdata(
		"faults/redistribute/after")), "looks like a different program")
	clitest.Lacks(t, statdump.OK(t, "trend", history("v1"), history("v2"), history("v3")), "different program")
}

func TestNoCauseIsGivenForAChangeWithinNoise(t *testing.T) {
	clitest.Lacks(t, statdump.OK(t, "compare", history("v1"), history("v2")), "machine may be")
}
