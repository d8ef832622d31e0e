package result

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

// reports prints a line for each step, and then a result.
func reports(format string, steps ...int) string {
	var text strings.Builder
	for _, step := range steps {
		fmt.Fprintf(&text, format, step, 1/float64(step))
	}
	return text.String() + "\nsum 2.5\n"
}

func TestOnlyTheReportsOfTheSameStepsAreCompared(t *testing.T) {
	for _, format := range []string{"step %d eps %.5f\n", "\rit=%d e %.5f ", "%d %.5f\n", "done %d rows, e %.5f\n"} {
		fast := reports(format, 1, 2, 3, 4, 5, 6, 7, 8)
		wrong := strings.Replace(reports(format, 2, 4), "0.25", "0.35", 1)
		clitest.Equal(t, []int{4}, rejectedWithClocks(t, "", fast, reports(format, 2, 4, 6), reports(format, 3, 6),
			reports(format, 4, 8), reports(format), wrong))
	}
}

func TestAShareOfTheWorkIsNoStep(t *testing.T) {
	clitest.Equal(t, []int{3}, rejectedWithClocks(t, "", "10% e 0.9\n20% e 0.5\n30% e 0.3\nsum 2.5",
		"20% e 0.5\nsum 2.5", "20% e 0.4\nsum 2.5", "30% e 0.3\nsum 2.5", "30% e 0.3\nsum 3.5"))
}

func TestARunWithOtherStepsDiffersInItsReports(t *testing.T) {
	const format = "step %d eps %.5f\n"
	runs := runsOf(t, reports(format, 2, 4), reports(format, 1, 4), reports(format, 3))
	runs[0].Steps, runs[1].Steps, runs[2].Steps = 4, 4, 3
	rules := withClocks(t, Rules{}, runs[1], reports(format, 1, 2, 3, 4), FastClock)
	found := judged(t, rules, runs).Differences
	clitest.Equal(t, []bool{false, true}, []bool{found[1] != nil, found[2] != nil})
}

func TestSlowClocksShowReportsToo(t *testing.T) {
	const format = "step %d eps %.5f\n"
	runs := runsOf(t, reports(format, 2, 4), reports(format, 3))
	clitest.Equal(t, 0, len(judged(t, withClocks(t, Rules{}, runs[1], reports(format), SlowClock), runs).Differences))
}

func TestALineThatHasChangedItsWordsIsNoReport(t *testing.T) {
	clitest.Equal(t, []int{3}, rejectedWithClocks(t, "", "Tuesday: sum 2.5",
		"Monday: sum 2.5", "Monday: sum 2.5", "Monday: sum 2.5", "Monday: sum 3.5"))
}

func TestTheLastReportMayBeTheAnswer(t *testing.T) {
	for _, format := range []string{"t = %d.0 speed %v", "[%d/100] speed %v", "%d%% done, speed %v", "n=%d speed %v"} {
		report := func(step int, speed float64) string { return fmt.Sprintf(format+"\n", step, speed) }
		right := report(100, 959.25)
		fast := report(30, 1.5) + report(60, 7.5) + report(90, 9.5) + report(100, 2.5)
		clitest.Equal(t, []int{2},
			rejectedWithClocks(t, "", fast, right, report(40, 3.5)+right, report(100, 2.5), right))
	}
}

func TestAllLinesOfTheLastReportAreCompared(t *testing.T) {
	report := func(step, shocks int, probe float64) string {
		return fmt.Sprintf("--- step %d ---\nshocks %d\nprobe 0 %v\nprobe 1 %d.25\n", step, shocks, probe, step)
	}
	right := report(300, 0, 1.5)
	fast := report(70, 0, 0.5) + report(150, 0, 0.7) + report(220, 0, 0.9) + right
	clitest.Equal(t, []int{3, 4}, rejectedWithClocks(t, "", fast, report(90, 0, 0.6)+right, report(200, 0, 0.8)+right,
		right, report(300, 1, 1.5), report(300, 0, 6.5)))
}

func TestEachDotMayBeAReport(t *testing.T) {
	clitest.Equal(t, []int(nil), rejectedWithClocks(t, "", ".........\n2.5", "...\n2.5", "....\n2.5", "..\n2.5", "2.5"))
}

func TestATableMayHaveTheShapeOfTheReportsBeforeIt(t *testing.T) {
	const right, wrong = "1 0.25\n2 1.75\n3 0.50\n", "1 0.25\n2 0.07\n3 0.50\n"
	clitest.Equal(t, []int{3}, rejectedWithClocks(t, "", "1 9.5\n5 7.5\n9 3.5\n"+right,
		"7 4.5\n"+right, "3 8.5\n8 4.0\n"+right, right, "7 4.5\n"+wrong))
}

func TestTheAnswerMayLookLikeAReportWithNoStep(t *testing.T) {
	clitest.Equal(t, []int{3}, rejectedWithClocks(t, "", "[2.00 s] mean 7.5\n[5.00 s] mean 3.5\n[9.00 s] mean 1.489",
		"[0.50 s] mean 4.5\n[0.90 s] mean 1.489", "[0.30 s] mean 1.489", "[0.07 s] mean 1.489", "[0.05 s] mean 1.274"))
}
