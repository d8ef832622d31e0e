package terminal

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/describe"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Comparison sets each run against the first. Unless all is set, it shortens long lists.
func (s Screen) Comparison(runs []describe.NamedRun, all bool) {
	s.table(table{headings: []string{"", "<run", "processes", "time", "change", "eff.", "speed-up", "scaling"}, rows: describe.RunRows(runs)})
	for i, run := range runs {
		for _, w := range run.Warnings {
			s.warnings([]string{describe.Letter(i) + ": " + w})
		}
	}
	for i := 1; i < len(runs); i++ {
		s.comparePair(runs[0], runs[i], describe.Letter(i), all)
	}
}

func (s Screen) comparePair(first, other describe.NamedRun, letter string, all bool) {
	const mostChanges, mostAlone = 12, 5
	names, scaled := [2]string{describe.Letter(0), letter}, len(first.Processes) != len(other.Processes)
	changes := table{headings: []string{"id", "<interval", names[0], letter, "change", "eff.", "speed-up", "scaling"}}
	if !scaled {
		changes.headings = slices.Concat(changes.headings[:5], []string{"eff. " + names[0], "eff. " + letter, "change"})
	}
	var alone [2]table
	for _, m := range describe.Compare(first, other) {
		if iv := m.Any(); m[0] == nil || m[1] == nil {
			alone[slices.Index(m, iv)].add(fmt.Sprint(iv.ID), describe.Label(iv), text.Seconds(iv.Times.Execution), text.Percent(iv.Efficiency()))
		} else {
			changes.add(changeRow(m, scaled)...)
		}
	}
	show := func(title string, t table, most int) {
		if len(t.rows) == 0 {
			return
		}
		s.heading(title)
		rest := len(t.rows) - most
		if !all && rest > 0 {
			t.rows = t.rows[:most]
			defer s.line(s.paint(dim, fmt.Sprintf("… %d more; --all shows them", rest)))
		}
		s.table(t)
	}
	show(fmt.Sprintf("%s against %s: the whole run, then the largest changes (ids of %[2]s)", letter, names[0]), changes, mostChanges)
	for i, t := range alone {
		t.headings = []string{"id", "<interval", "time", "eff."}
		show(fmt.Sprintf("Only in %s, not in %s", names[i], names[1-i]), t, mostAlone)
	}
}

func changeRow(m analysis.Match, scaled bool) []string {
	row := []string{fmt.Sprint(m[0].ID), describe.Label(m[0]), text.Seconds(m[0].Times.Execution), text.Seconds(m[1].Times.Execution),
		describe.Signed(text.Seconds(m.TimeChange(1)))}
	if scaled {
		return append(row, describe.Points(m.EfficiencyChange(1)), text.Number(m.Speedup(1)), text.Percent(m.ScalingEfficiency(1)))
	}
	return append(row, text.Percent(m[0].Efficiency()), text.Percent(m[1].Efficiency()), describe.Points(m.EfficiencyChange(1)))
}
