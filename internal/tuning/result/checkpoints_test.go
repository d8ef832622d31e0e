package result

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// writing gives a run some files, each with the state of one step.
func writing(t *testing.T, run *Run, states map[string]float64) *Run {
	own := *run
	own.Parts = own.Parts[:1:1]
	for _, name := range slices.Sorted(maps.Keys(states)) {
		content := strings.Repeat(fmt.Sprintf("%.6f\n", states[name]), 20)
		own.Parts = append(own.Parts, Part{Name: name, Hash: content, Path: corpus.Stored(t, "state", []byte(content))})
	}
	return &own
}

func TestTheLastFileOfASeriesIsComparedIfItHoldsTheEnd(t *testing.T) {
	for last, rejected := range map[float64][]int{9.5: {3}, 9.1: nil} {
		runs := runsOf(t, "ok", "ok", "ok", "ok")
		runs[0] = writing(t, runs[0], map[string]float64{"out4/u0": 3.5, "out4/u1": 9.5})
		runs[1] = writing(t, runs[1], map[string]float64{"out4/u0": 9.5})
		runs[2] = writing(t, runs[2], map[string]float64{"out8/u0": 9.5})
		runs[3] = writing(t, runs[3], map[string]float64{"out2/u0": 7.5})
		clocked := writing(t, runs[2], map[string]float64{"out8/u0": 1.5, "out8/u9": 5.5, "out8/u10": last})
		pairs := []Pair{{Usual: runs[2], Clocked: clocked, Rate: FastClock}}
		report := judged(t, Rules{Clocks: corpus.Must(ReadClocks(pairs, runs[0], Rules{}))(t)}, runs)
		clitest.Equal(t, rejected, slices.Sorted(maps.Keys(report.Differences)))
	}
}

func TestAFileThatStaysIsNoPartOfASeries(t *testing.T) {
	runs := runsOf(t, "ok", "ok", "ok")
	for i, sum := range []float64{9.5, 9.5, 7.5} {
		runs[i] = writing(t, runs[i], map[string]float64{"fort.10": sum, "fort.11": 1.5})
	}
	clocked := writing(t, runs[2], map[string]float64{"fort.10": 7.5, "fort.11": 1.5, "fort.20": 3.5})
	clocks := corpus.Must(ReadClocks([]Pair{{Usual: runs[2], Clocked: clocked, Rate: FastClock}}, runs[0], Rules{}))(t)
	clitest.Equal(t, 1, len(judged(t, Rules{Clocks: clocks}, runs).Differences))
}
