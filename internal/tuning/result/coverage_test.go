package result

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// outputsOf returns those of all runs. A format gets the step, its time and the minute in which its run began.
func outputsOf(head, format string, steps int) (all []string) {
	for run := range grids {
		output := head
		for step := range steps {
			output += fmt.Sprintf(format, step, seconds[run]/float64(100+step), run)
		}
		all = append(all, output)
	}
	return all
}

func TestTimesAndStampsAreNoValuesButWhatStandsBesideThemIs(t *testing.T) {
	for format, want := range map[string]bool{
		"step %[1]d: %.6[2]f s\n":             false,
		"%[1]d,%.6[2]f\n":                     false,
		"%[1]d,%.6[2]f,2.5\n":                 true,
		"[09:%02[3]d:05.25] step %[1]d\n":     false,
		"[09:%02[3]d:05] step %[1]d e 2.75\n": true,
	} {
		for _, steps := range []int{3, 50} {
			runs := runsOf(t, outputsOf("step,cost\n", format, steps)...)
			for _, run := range runs {
				run.Parts[0].Name = "log.csv"
			}
			j := NewJudge(runs[0], Rules{})
			report := corpus.Must(j.Review(runs))(t)
			if got := corpus.Must(j.HasValues(report))(t); got != want || len(report.Differences) > 0 {
				t.Errorf("%d of %q: values %v, differences %v", steps, format, got, report.Differences)
			}
		}
	}
}

func TestTimesExcuseNoOtherArrayOfTheirLine(t *testing.T) {
	for _, steps := range []int{100, 3000} {
		outputs := outputsOf(`{"cost": [`, "%.8[2]f, ", steps)
		for run := range outputs {
			value := "0.0036, "
			if run == 3 {
				value = "0.0031, "
			}
			plain := strings.Repeat("0.0036, ", steps/2)
			outputs[run] += `0.5], "u": [` + plain + value + plain + "0.5]}\n"
		}
		report := judged(t, Rules{}, runsOf(t, outputs...))
		clitest.Equal(t, []bool{true, true}, []bool{len(report.Differences) == 1, report.Differences[3] != nil})
	}
}

func TestAComputedPressureIsNoMemory(t *testing.T) {
	rules := Rules{Sources: ReadSources([]string{"common /a/ p\np = p + u(i)\nprint *, 'mean', p, ' mb'\n"})}
	runs := runsOf(t, "mean 960.5 mb", "mean 961.5 mb", "mean 1167.6 mb")
	clitest.Equal(t, 1, len(judged(t, rules, runs).Differences))
}

func TestResultsBetweenTheLinesOfTimesAreCompared(t *testing.T) {
	for _, from := range []int{2, 70} {
		outputs := make([]string, len(grids))
		for run := range outputs {
			for step := range 100 {
				value := 0.25
				if run == 3 && step >= from {
					value = 0.22
				}
				took := seconds[run] / float64(100+step)
				outputs[run] += fmt.Sprintf("%d %.3f\n%d %.8f\n", step, value, step, took)
			}
		}
		found := judged(t, Rules{}, runsOf(t, outputs...)).Differences
		clitest.Equal(t, []bool{true, true}, []bool{len(found) == 1, found[3] != nil})
	}
}
