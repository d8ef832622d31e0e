package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// onGPUs returns a run of two processes that spend half of it in kernels, and a fifth in copies of one kind.
func onGPUs(seconds float64, copies statfile.Metric) *statfile.File {
	f := corpus.Timed([]int{2}, 1, seconds)
	for _, p := range f.Processes {
		p.Devices, p.Intervals[0].DeviceMask = []statfile.Device{{Name: "GPU"}}, 1
		p.Intervals[0].Measures = []statfile.Measure{
			{Metric: copies, Count: 100, Sum: 1 << 20, Lost: seconds / 5},
			{Metric: statfile.MetricLoop, Count: 100, Sum: seconds / 2, Productive: seconds / 2},
		}
	}
	return f
}

func TestAShareIsOfTheRunThatIsShown(t *testing.T) {
	for _, seconds := range [][]float64{{1, 1.5}, {1, 3.5}, {1, 1.02, 1.04, 1.6, 1.62, 1.64}} {
		files := map[string][]byte{}
		for i, s := range seconds {
			files[fmt.Sprint(i)] = corpus.Encode(t, onGPUs(s, statfile.MetricGetActual))
		}
		folder := corpus.Folder(t, files)
		clitest.Contains(t, statdump.OK(t, folder), "GPUs: 50% of the time in kernels, 20% in copies")
		shown := clitest.JSON[struct {
			GPUs      struct{ Kernels float64 } `json:"device_use"`
			Intervals []struct{ Times struct{ Execution float64 } }
		}](t, statdump.OK(t, folder, "--json"))
		clitest.Equal(t, shown.Intervals[0].Times.Execution/2, shown.GPUs.Kernels)
	}
}

func TestRunsOfDifferentWorkAreNotPooled(t *testing.T) {
	output := statdump.OK(t, corpus.Public(t, "bt-gpu"))
	clitest.Contains(t, output, "54% of the time in kernels", "1.18 s of 15.6 s", "may be different problem sizes",
		"fastest of 4 configurations")
	clitest.Lacks(t, output, "34.2 s")
}

func TestAdviceOnCopiesGoesByWhatTheyAreFor(t *testing.T) {
	for copies, want := range map[statfile.Metric]string{
		statfile.MetricGetActual: "get_actual", statfile.MetricRegionInHtoD: "get_actual",
		statfile.MetricShadowDtoH: "100% is for shadow edges", statfile.MetricRemoteHtoD: "fetch all of it once",
		statfile.MetricRedistributionDtoD: "removing a redistribution",
	} {
		var words string
		for _, a := range adviceOn(t, corpus.Save(t, onGPUs(1, copies))).Advice {
			if a.Cause == "gpu_copies" {
				words = strings.ToLower(a.Evidence + " " + a.Remedy)
			}
		}
		clitest.Contains(t, words, want)
		clitest.Equal(t, want == "get_actual", strings.Contains(words, "actual"))
	}
	output := statdump.OK(t, corpus.Public(t, "bt-gpu/1x1x8-fast.sts.gz+"), "--all")
	clitest.Contains(t, output, "100% is for shadow edges")
	clitest.Lacks(t, output, "ACTUAL")
}

func TestAReportLeavesOutTheSameRanksAsItsFile(t *testing.T) {
	for _, seconds := range []float64{0.2, 2.8, 39.4, 5000.7} { // a report rounds them as if they were bytes
		f := onGPUs(seconds, statfile.MetricShadowDtoH)
		f.Processes[1].Intervals[0].Measures[1].Metric = statfile.MetricGetActual
		path := corpus.Save(t, f)
		for _, input := range []string{path, corpus.Stored(t, "a.txt", []byte(statdump.OK(t, "pa", path, "-")))} {
			clitest.Contains(t, statdump.OK(t, input, "--all"), "50% of the time in kernels", "rank 1 are left out")
		}
	}
}
