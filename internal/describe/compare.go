package describe

import (
	"fmt"
	"math"
	"slices"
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

// Roots is the first match of Compare, without the work of matching the rest.
func Roots(runs []NamedRun) analysis.Match {
	roots := make(analysis.Match, len(runs))
	for i, run := range runs {
		roots[i] = run.Root()
	}
	return roots
}

// Letter returns the short name of the run at that position: A to Z, then its number.
func Letter(i int) string {
	if i < 26 {
		return string(rune('A' + i))
	}
	return strconv.Itoa(i + 1)
}

// signed marks a formatted change that is a growth.
func signed(change string) string {
	if change[0] >= '0' && change[0] <= '9' && strings.ContainsAny(change, "123456789") {
		return "+" + change
	}
	return change
}

// points returns a change of a share in percentage points.
func points(change float64) string {
	if !(math.Abs(change) < 100) {
		return "n/a"
	}
	if math.Abs(change) < 0.0005 {
		return "0.0 pt"
	}
	return signed(strconv.FormatFloat(100*change, 'f', 1, 64)) + " pt"
}

// RunTable has a row for each run as a whole. Scaling efficiency is blank where
// the number of processes is that of the first run.
func RunTable(runs []NamedRun) Table {
	t := Table{Headings: []string{"", "<run", "processes", "time", "change", "eff.", "speed-up", "scaling"}}
	whole := Roots(runs)
	for i, run := range runs {
		var change, speedup, scaling string
		if i > 0 {
			change, speedup = signed(text.Percent(whole.TimeChange(i)/whole[0].Times.Execution)), text.Number(whole.Speedup(i))
		}
		if len(run.Processes) != len(runs[0].Processes) {
			scaling = text.Percent(whole.ScalingEfficiency(i))
		}
		t.Add(Letter(i), text.Escape(run.Name), strconv.Itoa(len(run.Processes)),
			text.Seconds(whole[i].Times.Execution), change, text.Percent(whole[i].Efficiency()), speedup, scaling)
	}
	return t
}

// PairTables sets a run, known by letter, against the first: the intervals that
// both have, those of the first alone, and those of the other alone.
func PairTables(first, other NamedRun, letter string) [3]Table {
	names, scaled := [2]string{Letter(0), letter}, len(first.Processes) != len(other.Processes)
	tables := [3]Table{{
		Title:    fmt.Sprintf("%s against %s: the whole run, then the largest changes (ids of %[2]s)", letter, names[0]),
		Headings: []string{"id", "<interval", names[0], letter, "change", "Δ eff.", "speed-up", "scaling"},
	}}
	changes, alone := &tables[0], tables[1:]
	if !scaled {
		changes.Headings = append(changes.Headings[:5], "eff. "+names[0], "eff. "+letter, "Δ eff.")
	}
	for i := range alone {
		alone[i] = Table{Title: fmt.Sprintf("Only in %s, not in %s", names[i], names[1-i]), Headings: []string{"id", "<interval", "time", "eff."}}
	}
	for _, m := range Compare(first, other) {
		if iv := m.Any(); m[0] == nil || m[1] == nil {
			alone[slices.Index(m, iv)].Add(fmt.Sprint(iv.ID), Label(iv), text.Seconds(iv.Times.Execution), text.Percent(iv.Efficiency()))
		} else {
			changes.Add(changeRow(m, scaled)...)
		}
	}
	return tables
}

func changeRow(m analysis.Match, scaled bool) []string {
	row := []string{fmt.Sprint(m[0].ID), Label(m[0]), text.Seconds(m[0].Times.Execution), text.Seconds(m[1].Times.Execution),
		signed(text.Seconds(m.TimeChange(1)))}
	if scaled {
		return append(row, points(m.EfficiencyChange(1)), text.Number(m.Speedup(1)), text.Percent(m.ScalingEfficiency(1)))
	}
	return append(row, text.Percent(m[0].Efficiency()), text.Percent(m[1].Efficiency()), points(m.EfficiencyChange(1)))
}
