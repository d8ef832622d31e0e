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
		s.section(figureTable(iv))
		s.section(rankTable(iv))
		operations := table{headings: []string{"<operation"}, rows: describe.OperationRows(iv)}
		for _, f := range describe.OperationFigures {
			operations.headings = append(operations.headings, f.Label)
		}
		s.section(operations)
		s.threadsAndDevices(iv)
	}
}

func (s Screen) section(t table) {
	if len(t.rows) > 0 {
		s.line("")
		s.table(t)
	}
}

func figureTable(iv *analysis.Interval) table {
	t := table{headings: []string{"<time", "all ranks", "least", "on rank", "most", "on rank"}}
	for _, f := range describe.Figures {
		least, most, sum := iv.Members[0], iv.Members[0], 0.0
		for _, m := range iv.Members {
			v := f.Of(&m.Times)
			if sum += v; v < f.Of(&least.Times) {
				least = m
			} else if v > f.Of(&most.Times) {
				most = m
			}
		}
		if sum != 0 || f.Key == "lost" || f.Key == "productive" {
			t.add(f.Label, text.Seconds(sum), text.Seconds(f.Of(&least.Times)), fmt.Sprint(least.Process.Rank),
				text.Seconds(f.Of(&most.Times)), fmt.Sprint(most.Process.Rank))
		}
	}
	return t
}

func rankTable(iv *analysis.Interval) table {
	t := table{headings: []string{"rank", "<host", "time", "productive", "serial", "comm.", "idle", "imbalance"}}
	for _, m := range iv.Members {
		split := describe.SplitOf(m.Times)
		t.add(fmt.Sprint(m.Process.Rank), describe.Host(m.Process), text.Seconds(m.Times.Execution), text.Seconds(split.Productive),
			text.Seconds(split.Serial), text.Seconds(split.Communication), text.Seconds(split.Idle), text.Seconds(m.Times.Imbalance))
	}
	return t
}

func (s Screen) threadsAndDevices(iv *analysis.Interval) {
	threads := table{headings: []string{"rank", "thread", "user", "system"}}
	for _, m := range iv.Members {
		threads.rows = append(threads.rows, describe.ThreadRows(m)...)
	}
	s.section(threads)
	for _, m := range iv.Members {
		for _, device := range describe.DeviceTables(m) {
			s.heading(device.Title)
			s.table(table{headings: []string{"<metric", "count", "sum", "productive", "lost"}, rows: device.Rows})
		}
	}
}
