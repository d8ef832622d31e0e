package describe

import (
	"math"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Compare is analysis.Compare for named runs.
func Compare(named ...NamedRun) []analysis.Match {
	runs := make([]*analysis.Run, len(named))
	for i, r := range named {
		runs[i] = r.Run
	}
	return analysis.Compare(runs...)
}

// Letter returns the short name of the run at that position: A to Z, then its number.
func Letter(i int) string {
	if i < 26 {
		return string(rune('A' + i))
	}
	return strconv.Itoa(i + 1)
}

// Signed marks a formatted change that is a growth.
func Signed(change string) string {
	if change[0] >= '0' && change[0] <= '9' && strings.ContainsAny(change, "123456789") {
		return "+" + change
	}
	return change
}

// Points returns a change of a share in percentage points.
func Points(change float64) string {
	if !(math.Abs(change) < 100) {
		return "n/a"
	}
	if math.Abs(change) < 0.0005 {
		return "0.0 pt"
	}
	return Signed(strconv.FormatFloat(100*change, 'f', 1, 64)) + " pt"
}

// RunRows returns a row for each run as a whole: its letter, name, processes, time,
// change in time, efficiency, speed-up and scaling efficiency. The last is blank
// where the number of processes is that of the first run.
func RunRows(runs []NamedRun) (rows [][]string) {
	whole := make(analysis.Match, len(runs))
	for i, run := range runs {
		whole[i] = run.Root()
		var change, speedup, scaling string
		if i > 0 {
			change, speedup = Signed(text.Percent(whole.TimeChange(i)/whole[0].Times.Execution)), text.Number(whole.Speedup(i))
		}
		if len(run.Processes) != len(runs[0].Processes) {
			scaling = text.Percent(whole.ScalingEfficiency(i))
		}
		rows = append(rows, []string{Letter(i), text.Escape(run.Name), strconv.Itoa(len(run.Processes)),
			text.Seconds(whole[i].Times.Execution), change, text.Percent(whole[i].Efficiency()), speedup, scaling})
	}
	return rows
}
