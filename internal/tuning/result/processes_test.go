package result

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestTheLinesOfProcessesMayComeInAnyOrder(t *testing.T) {
	var inTurn, mixed string
	for material := range 20 {
		line := fmt.Sprintf("material %d loaded\n", material)
		inTurn, mixed = inTurn+line, mixed+strings.Repeat(line, 16)
	}
	for _, name := range []string{Output, Errors} {
		runs := runsOf(t, strings.Repeat(inTurn, 16)+"sum 1.5", mixed+"sum 1.5", strings.Repeat(inTurn, 8)+"sum 1.5",
			mixed+"sum 2.5")
		for _, run := range runs {
			run.Parts[0].Name = name
		}
		if got := judged(t, Rules{}, runs).Differences; len(got) != 1 || got[3] == nil {
			t.Errorf("%s: rejected %v", name, got)
		}
	}
}

func TestACountOfNoNaNIsNone(t *testing.T) {
	for output, isFound := range map[string]bool{"NaN values: 0": false, "NaN values: 10": true, "eps NaN": true} {
		clitest.Equal(t, isFound, corpus.Must(FirstNaN(runsOf(t, output)[0], Rules{}))(t) != nil)
	}
}

func TestCoarseTimesAreNoLinesOfProcesses(t *testing.T) {
	steps := func(times ...string) (output string) {
		for step, took := range times {
			output += fmt.Sprintf("step %d\ntook %s s\n", step, took)
		}
		return output
	}
	runs := runsOf(t, steps("0.02", "0.02", "0.05"), steps("0.07", "0.02", "0.02"))
	runs[0].Choice.Grid, runs[1].Choice.Grid = []int{2}, []int{2}
	clitest.Equal(t, 0, len(judged(t, Rules{}, runs).Differences))
}

func TestTheCountOfAWarningIsAResult(t *testing.T) {
	for times, differences := range map[int]int{36: 0, 18: 0, 50: 1} {
		usual := strings.Repeat("not converged\n", 36)
		runs := runsOf(t, usual, usual, strings.Repeat("not converged\n", times))
		for _, run := range runs {
			run.Parts[0].Name = Errors
		}
		clitest.Equal(t, differences, len(judged(t, Rules{}, runs).Differences))
	}
}
