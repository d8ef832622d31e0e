package describe

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Table is rows of cells. A heading that starts with "<" has its column aligned left.
type Table struct {
	Title    string // may be empty
	Headings []string
	Rows     [][]string
	More     int // rows that Shorten left out
}

// Add adds a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Shorten keeps the first rows.
func (t *Table) Shorten(most int) {
	if len(t.Rows) > most {
		t.Rows, t.More = t.Rows[:most], t.More+len(t.Rows)-most
	}
}

// FigureTable has a row for each time of an interval that is not zero.
func FigureTable(iv *analysis.Interval) Table {
	t := Table{Headings: []string{"<time", "all ranks", "least", "on rank", "most", "on rank"}}
	for _, f := range Figures {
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
			t.Add(f.Label, text.Seconds(sum), text.Seconds(f.Of(&least.Times)), fmt.Sprint(least.Process.Rank),
				text.Seconds(f.Of(&most.Times)), fmt.Sprint(most.Process.Rank))
		}
	}
	return t
}

// OperationTable has a row for each operation that an interval used.
func OperationTable(iv *analysis.Interval) Table {
	t := Table{Headings: []string{"<operation"}}
	for _, f := range OperationFigures {
		t.Headings = append(t.Headings, f.Label)
	}
	for op := range statfile.Operations {
		if o := &iv.Operations[op]; *o != (analysis.OperationTimes{}) {
			row := []string{Operation(op), fmt.Sprint(o.Count())}
			for _, f := range OperationFigures[1:] {
				row = append(row, text.Seconds(f.Of(o)))
			}
			t.Add(row...)
		}
	}
	return t
}

// ThreadTable has a row for each thread that ran in an interval.
func ThreadTable(iv *analysis.Interval) Table {
	t := Table{Headings: []string{"rank", "thread", "user", "system"}}
	for _, m := range iv.Members {
		for _, thread := range m.Record().Threads {
			t.Add(fmt.Sprint(m.Process.Rank), fmt.Sprint(thread.Thread), text.Seconds(thread.User), text.Seconds(thread.System))
		}
	}
	return t
}

// DeviceTables returns a table for each device that a rank used in an interval.
func DeviceTables(iv *analysis.Interval) (tables []Table) {
	for _, m := range iv.Members {
		device := -1
		for _, measure := range m.Record().Measures {
			if measure.Count == 0 {
				continue
			}
			if measure.Device != device {
				device = measure.Device
				tables = append(tables, Table{
					Title:    fmt.Sprintf("rank %d, device %d (%s)", m.Process.Rank, device, DeviceName(m.Process.Device(device))),
					Headings: []string{"<metric", "count", "sum", "productive", "lost"},
				})
			}
			tables[len(tables)-1].Add(measure.Metric.String(), fmt.Sprint(measure.Count),
				amount(measure.Metric, measure.Sum), deviceTime(measure.Productive), deviceTime(measure.Lost))
		}
	}
	return tables
}

func amount(m statfile.Metric, v float64) string {
	switch unit := m.Unit(); {
	case unit == "bytes" && v >= 0 && v < 1<<50:
		return text.Bytes(v)
	case unit == "seconds":
		return text.Seconds(v)
	}
	return text.Number(v)
}

func deviceTime(seconds float64) string {
	if seconds <= 0 {
		return "-"
	}
	return text.Seconds(seconds)
}
