package describe

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// OperationRows returns a row for each operation that an interval used: its name,
// then the OperationFigures.
func OperationRows(iv *analysis.Interval) (rows [][]string) {
	for op := range statfile.Operations {
		if o := &iv.Operations[op]; *o != (analysis.OperationTimes{}) {
			row := []string{Operation(op), fmt.Sprint(o.Count())}
			for _, f := range OperationFigures[1:] {
				row = append(row, text.Seconds(f.Of(o)))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// DeviceTable is what one device of one process measured in an interval.
type DeviceTable struct {
	Title string
	Rows  [][]string // metric, count, sum, productive, lost
}

// DeviceTables returns a table for each device that a member used.
func DeviceTables(m *analysis.Member) (tables []DeviceTable) {
	previous := -1
	for _, measure := range m.Record().Measures {
		if measure.Count == 0 {
			continue
		}
		if measure.Device != previous {
			previous = measure.Device
			title := fmt.Sprintf("rank %d, device %d (%s)", m.Process.Rank, previous, DeviceName(m.Process.Device(previous)))
			tables = append(tables, DeviceTable{Title: title})
		}
		last := &tables[len(tables)-1]
		last.Rows = append(last.Rows, []string{measure.Metric.String(), fmt.Sprint(measure.Count),
			amount(measure.Metric, measure.Sum), deviceTime(measure.Productive), deviceTime(measure.Lost)})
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

// ThreadRows returns a row for each of a member's threads that ran: rank, thread,
// user time and system time.
func ThreadRows(m *analysis.Member) (rows [][]string) {
	for _, t := range m.Record().Threads {
		rows = append(rows, []string{fmt.Sprint(m.Process.Rank), fmt.Sprint(t.Thread), text.Seconds(t.User), text.Seconds(t.System)})
	}
	return rows
}
