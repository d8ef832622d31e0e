package terminal

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/describe"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Intervals shows some intervals in full: figures, ranks, operations, threads and devices.
func (s Screen) Intervals(run describe.NamedRun, intervals []*analysis.Interval) {
	s.introduce(run)
	for _, iv := range intervals {
		s.heading(fmt.Sprintf("Interval %d: %s", iv.ID, describe.Label(iv)))
		if iv.Parent != nil {
			s.wrap(plain, "within ", describe.Path(run.Run, iv.Parent))
		}
		s.wrap(plain, "", fmt.Sprintf("Entered %s, on %s", text.Count(iv.Count, "time"), text.Count(len(iv.Members), "process")))
		s.headline(iv)
		if !iv.Shared {
			s.wrap(dim, "", "Its processes did not run it together, so idle, imbalance and lost time are 0 by definition.")
		}
		s.section(describe.FigureTable(iv))
		s.section(rankTable(iv))
		s.section(describe.OperationTable(iv))
		s.section(describe.ThreadTable(iv))
		for _, t := range describe.DeviceTables(iv) {
			s.section(t)
		}
	}
}

func rankTable(iv *analysis.Interval) describe.Table {
	t := describe.Table{Headings: []string{"rank", "<host", "time", "productive", "serial", "comm.", "idle", "imbalance"}}
	for _, m := range iv.Members {
		split := describe.SplitOf(m.Times)
		t.Add(fmt.Sprint(m.Process.Rank), describe.Host(m.Process), text.Seconds(m.Times.Execution), text.Seconds(split.Productive),
			text.Seconds(split.Serial), text.Seconds(split.Communication), text.Seconds(split.Idle), text.Seconds(m.Times.Imbalance))
	}
	return t
}
