package result

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// withClocks adds to some rules that a run has printed something else with other clocks.
func withClocks(t *testing.T, rules Rules, usual *Run, printed string, rate float64) Rules {
	clocked := *usual
	clocked.Parts = []Part{{Name: Output, Path: corpus.Stored(t, "out", []byte(printed))}}
	more := corpus.Must(ReadClocks([]Pair{{Usual: usual, Clocked: &clocked, Rate: rate}}, usual, rules))(t)
	rules.Clocks = append(rules.Clocks, more...)
	return rules
}

// rejectedWithClocks takes the program's code, what the third run prints with fast clocks, and the outputs of all. That
// run has one core.
func rejectedWithClocks(t *testing.T, code, fast string, outputs ...string) []int {
	var rules Rules
	if code != "" {
		rules.Sources = ReadSources([]string{code})
	}
	runs := runsOf(t, outputs...)
	runs[2].Choice.Grid = []int{1}
	return slices.Sorted(maps.Keys(judged(t, withClocks(t, rules, runs[2], fast, FastClock), runs).Differences))
}

func TestOtherClocksTellTimesFromResults(t *testing.T) {
	const timed = "t = clock();\nprintf(\"melting time %g\", t);\n"
	for _, c := range []struct {
		name, code, fast, outputs string
		rejected                  []int
	}{
		{"a coarse timer", "", "halo 14.31", "halo 0.02|halo 0.02|halo 0.14|halo 0.00", nil},
		{"one that shows nothing", "", "halo 0.03", "halo 0.02|halo 0.02|halo 0.00", nil},
		{"a rate", "", "0.3", "29.5|29.5|31.0|700.2", nil},
		{"what is left of a time", "", "idle -14.2", "idle 0.0041|idle 0.0042|idle -0.1590|idle 0.0530", nil},
		{"a ratio", "", "t 9.0 q 1.71", "t 0.1 q 1.00|t 0.1 q 1.00|t 0.1 q 1.13", nil},
		{"a new seed", "", "t 9.0 pi 1.573", "t 0.1 pi 3.141|t 0.1 pi 3.143|t 0.1 pi 1.571", []int{2}},
		{"a ratio with no time", "", "q 1.71", "q 1.00|q 1.00|q 1.13", []int{2}},
		{"another unit", "", "e 2.5 in 3.1 s", "e 2.5 in 9 ms|e 2.5 in 9 ms|e 2.5 in 31 ms|e 3.5 in 9 ms", []int{3}},
		{"stars", "", "t ******", "t 1.20|t 1.20|t 31.40|t ******", nil},
		{"touching fields", "", "A*****165.76  2.50", "A 0.04  0.03  2.50|A 0.04  0.03  2.50|A 0.02  0.14  2.50|" +
			"A10.09111.01  2.50|A 0.02  0.01  3.50", []int{4}},
		{"a rate over no time", "", "0.4 MB/s", "39.2 MB/s|39.2 MB/s|inf MB/s", nil},
		{"a bar", "", "io 9.10 ####", "io 0.30 #########|io 0.30 #########|io 0.10 #######", nil},
		{"a bar of a result", "", "n 0.10 ####", "n 0.10 #########|n 0.10 #########|n 0.10 #######", []int{2}},
		{"chosen words", "", "slowest: io", "slowest: core|slowest: core|slowest: halo", nil},
		{"a result that follows the time", timed, "melting time 6.10",
			"melting time 4.00|melting time 4.00|melting time 6.10|melting time 3.40", []int{2, 3}},
		{"a result beside a time", "", "m 0.335 took 612.0", "m 0.218 took 4.0|m 0.218 took 4.0|m 0.335 took 6.1",
			[]int{2}},
		{"a time above results", "", "310.0\n2.5\n7.5", "1.0\n2.5\n7.5|1.0\n2.5\n7.5|3.0\n2.5\n7.5|1.5\n2.5\n9.5",
			[]int{3}},
		{"chance", "srand(time(0));\nt = clock();\nq = rand();\nprintf(\"error %g\", q);\n", "error 0.001\nt 90.0",
			"error 0.031\nt 1.0|error 0.030\nt 1.0|error 0.932\nt 1.0", []int{2}},
	} {
		got := rejectedWithClocks(t, c.code, c.fast, strings.Split(c.outputs, "|")...)
		if !slices.Equal(got, c.rejected) {
			t.Errorf("%s: runs %v are rejected, not %v", c.name, got, c.rejected)
		}
	}
}

func TestThreadsMayBeWhatHasChangedANumber(t *testing.T) {
	runs := runsOf(t, "t 0.1 q 1.00", "t 0.1 q 1.00", "t 0.1 q 1.13")
	runs[2].Choice.Threads = 4
	report := judged(t, withClocks(t, Rules{}, runs[2], "t 9.0 q 1.71", FastClock), runs)
	clitest.Equal(t, []bool{true, true}, []bool{report.Differences[2] != nil, report.IsUnsettled})
}

func TestOnlyOneCoreTellsARatioOfTimesFromGarbage(t *testing.T) {
	for alone, isWrong := range map[string]bool{"ratio 2.52": true, "imbalance 1.00": false, "error 0.00": true} {
		label := strings.Fields(alone)[0]
		runs := runsOf(t, "t 0.1 "+alone, "t 0.1 "+alone, "t 0.1 "+label+" 3.75")
		runs[0].Choice.Grid = []int{1}
		rules := withClocks(t, Rules{}, runs[2], "t 9.0 "+label+" 18.8", FastClock)
		clitest.Equal(t, true, judged(t, rules, runs).IsUnsettled)
		report := judged(t, withClocks(t, rules, runs[0], "t 9.0 "+alone, FastClock), runs)
		clitest.Equal(t, isWrong, report.Differences[2] != nil)
	}
	runs := runsOf(t, "q 2.52", "q 2.52", "q 18.8")
	clitest.Equal(t, 1, len(judged(t, withClocks(t, Rules{}, runs[2], "q 5.4e+32", FastClock), runs).Differences))
}

func TestABinaryFileMayHaveTheTimeOfEachStep(t *testing.T) {
	file := func(took, factor float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float64 {
			return []float64{took, factor}[min(i%4, 1)] * math.Sqrt(float64(i+2))
		})
	}
	clitest.Equal(t, []int{3}, rejectedWithClocks(t, "", file(71.3, 1.1),
		file(0.25, 1.1), file(0.26, 1.1), file(0.71, 1.1), file(0.3, 1.2)))
}

func TestACheckpointMayBeReplacedWheneverAClockSaysSo(t *testing.T) {
	state := func(step float64) Part {
		content := encoded(binary.LittleEndian, 0, func(i int) float64 { return math.Sin(float64(i) + step) })
		return Part{Name: "restart.bin", Hash: fmt.Sprint(step), Path: corpus.Stored(t, "restart", []byte(content))}
	}
	runs := runsOf(t, "sum 2.5", "sum 2.5")
	runs[0].Choice.Grid = []int{1}
	clocked := *runs[0]
	for i, run := range []*Run{runs[0], runs[1], &clocked} {
		run.Parts = []Part{run.Parts[0], state(float64(i))}
	}
	clocks := corpus.Must(ReadClocks([]Pair{{Usual: runs[0], Clocked: &clocked, Rate: FastClock}}, runs[0], Rules{}))(t)
	report := judged(t, Rules{Clocks: clocks}, runs)
	clitest.Equal(t, []Exception{{Part: "restart.bin", Reason: Periodic}}, report.Exceptions)
}

func TestALongColumnOfTimesHidesNoResults(t *testing.T) {
	table := func(took, last float64) string {
		var text strings.Builder
		for step := range 200 {
			fmt.Fprintf(&text, "%d %.4f\n", step, took)
		}
		return fmt.Sprintf("%s200 %.4f\n", text.String(), last)
	}
	clitest.Equal(t, []int{3}, rejectedWithClocks(t, "", table(30, 0.5),
		table(0.1, 0.5), table(0.1, 0.5), table(0.3, 0.5), table(0.3, 0.7)))
}

func TestOtherClocksShowATimeInABinaryFile(t *testing.T) {
	file := func(took float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float64 {
			if i == 0 {
				return took
			}
			return math.Sin(float64(i))
		})
	}
	clitest.Equal(t, []int(nil), rejectedWithClocks(t, "", file(71.3), file(0.25), file(0.25), file(0.71)))
	clitest.Equal(t, []int{2}, rejectedWithClocks(t, "", file(6.1), file(4), file(4), file(6.1)))
}

func TestOnlyWhatChanceCouldNotDoNeedsNoOtherClocks(t *testing.T) {
	for outputs, unproved := range map[string]int{"4.00 4.04 6.10": 0, "4.0 4.0 6.1": 1} {
		clitest.Equal(t, unproved, len(judged(t, Rules{}, runsOf(t, strings.Fields(outputs)...)).Unproved))
	}
}

func TestAClockMayDecideThatAFileIsWritten(t *testing.T) {
	runs := runsOf(t, "sum 2.5", "sum 2.5")
	checkpoint := func(name string) Part { return Part{Name: name, Path: corpus.Stored(t, name, []byte("1.5"))} }
	runs[0].Parts = append(runs[0].Parts, checkpoint("state7.dat"))
	clocked := *runs[1]
	clocked.Parts = []Part{runs[1].Parts[0], checkpoint("state1.dat"), checkpoint("state2.dat")}
	clocks := corpus.Must(ReadClocks([]Pair{{Usual: runs[1], Clocked: &clocked, Rate: FastClock}}, runs[0], Rules{}))(t)
	report := judged(t, Rules{Clocks: clocks}, runs)
	clitest.Equal(t, []Exception{{Part: "state7.dat", Reason: Periodic}}, report.Exceptions)
	clitest.Equal(t, 0, len(report.Differences))

	runs[1].Candidate = "another"
	later := Part{Name: "state7.dat", Hash: "other", Path: corpus.Stored(t, "later", []byte("9.5"))}
	runs[1].Parts = append(runs[1].Parts, later)
	clitest.Equal(t, 0, len(judged(t, Rules{Clocks: clocks}, runs).Differences))
}

func TestATimeThatRepeatsIsNothingToCompare(t *testing.T) {
	runs := runsOf(t, "halo 0.00")
	judge := NewJudge(runs[0], withClocks(t, Rules{}, runs[0], "halo 0.30", FastClock))
	clitest.Equal(t, []string(nil), corpus.Must(judge.Compared(&Report{}))(t))
}

func TestEachProcessMayPrintItsOwnTime(t *testing.T) {
	runs := runsOf(t, "solve 0.031 s\nsum 2.5", "solve 0.018 s\nsolve 0.019 s\nsum 2.5",
		"solve 0.017 s\nsolve 0.016 s\nsum 3.5")
	for i, processes := range []int{1, 2, 2} {
		runs[i].Choice.Grid = []int{processes}
	}
	rules := withClocks(t, Rules{}, runs[1], "solve 1.9 s\nsolve 2.7 s\nsum 2.5", FastClock)
	clitest.Equal(t, []int{2}, slices.Sorted(maps.Keys(judged(t, rules, runs).Differences)))
}

func TestTheTimesOfALongLineExcuseNoResultInIt(t *testing.T) {
	row := func(middle, time string) string {
		return strings.Repeat("6.125 ", 100) + middle + strings.Repeat(" 6.125", 99) + strings.Repeat(" "+time, 200)
	}
	clitest.Equal(t, []int{3}, rejectedWithClocks(t, "", row("6.125", "1.300"), row("6.125", "0.011"),
		row("6.125", "0.012"), row("6.125", "0.013"), row("6.725", "0.014")))
}
