package table

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/label"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Roots is the first match of analysis.Compare, without the work of matching the rest.
func Roots(runs []*analysis.Run) analysis.Match {
	roots := make(analysis.Match, len(runs))
	for i, run := range runs {
		roots[i] = run.Root()
	}
	return roots
}

// Runs has a row for each run as a whole. Scaling efficiency is blank where
// the number of processes is that of the first run.
func Runs(runs []*analysis.Run) Table {
	t := New("", Mark.Columns(""), Name.Columns("run"), Count.Columns("processes"), Seconds.Columns("time"),
		ShareChange.Columns("change"), Share.Columns("eff."), Number.Columns("speed-up"), Share.Columns("scaling"))
	whole := Roots(runs)
	for i, run := range runs {
		change, speedup, scaling := Words(""), Words(""), Words("")
		if i > 0 {
			change, speedup = Of(whole.TimeChange(i)/whole[0].Times.Execution), Of(whole.Speedup(i))
		}
		if len(run.Processes) != len(runs[0].Processes) {
			scaling = Of(whole.ScalingEfficiency(i))
		}
		t.Add(Words(label.Letter(i)), Words(text.Escape(run.Name)), Of(len(run.Processes)),
			Of(whole[i].Times.Execution), change, Of(whole[i].Efficiency()), speedup, scaling)
	}
	return t
}

// Pair sets a run, known by letter, against the first: the intervals that
// both have, those of the first alone, and those of the other alone.
func Pair(first, other *analysis.Run, letter string) [3]Table {
	names, scaled := [2]string{label.Letter(0), letter}, len(first.Processes) != len(other.Processes)
	last := slices.Concat(Points.Columns("Δ eff."), Number.Columns("speed-up"), Share.Columns("scaling"))
	if !scaled {
		last = slices.Concat(Share.Columns("eff. "+names[0], "eff. "+letter), Points.Columns("Δ eff."))
	}
	tables := [3]Table{New(fmt.Sprintf("%s against %s: the whole run, then the largest changes (ids of %[2]s)", letter, names[0]),
		Count.Columns("id"), Name.Columns("interval"), Seconds.Columns(names[0], letter), SecondsChange.Columns("change"), last)}
	changes, alone := &tables[0], tables[1:]
	for i := range alone {
		alone[i] = New(fmt.Sprintf("Only in %s, not in %s", names[i], names[1-i]), Count.Columns("id"), Name.Columns("interval"), Seconds.Columns("time"), Share.Columns("eff."))
	}
	for _, m := range analysis.Compare(first, other) {
		if iv := m.Any(); m[0] == nil || m[1] == nil {
			alone[slices.Index(m, iv)].Add(Of(iv.ID), Words(iv.String()), Of(iv.Times.Execution), Of(iv.Efficiency()))
		} else {
			changes.Add(changeRow(m, scaled)...)
		}
	}
	return tables
}

func changeRow(m analysis.Match, scaled bool) []Cell {
	row := []Cell{Of(m[0].ID), Words(m[0].String()), Of(m[0].Times.Execution), Of(m[1].Times.Execution), Of(m.TimeChange(1))}
	if scaled {
		return append(row, Of(m.EfficiencyChange(1)), Of(m.Speedup(1)), Of(m.ScalingEfficiency(1)))
	}
	return append(row, Of(m[0].Efficiency()), Of(m[1].Efficiency()), Of(m.EfficiencyChange(1)))
}
