package csv

import (
	"fmt"
	"math"
	"strings"

	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func grainOf(per string) grain {
	switch per {
	case "run", "interval":
		return grain{
			columns: append([]string{"members"}, figureColumns()...), rootOnly: per == "run", rows: intervalRow,
		}
	case "thread":
		return grain{columns: strings.Fields("rank host thread user system"), rows: threadRows}
	case "device":
		return grain{
			columns: strings.Fields("rank host device name metric unit measures productive lost min mean max sum"),
			rows:    deviceRows,
		}
	}
	return grain{columns: append([]string{"rank", "host"}, figureColumns()...), rows: rankRows}
}

func figureColumns() (columns []string) {
	for _, f := range table.TimeFigures {
		columns = append(columns, f.Key)
	}
	columns = append(columns, "own_execution", "own_productive", "own_insufficient", "own_communication")
	for op := range statfile.Operations {
		for _, f := range table.OperationFigures {
			columns = append(columns, op.String()+"_"+f.Key)
		}
	}
	return columns
}

func appendFigures(
	cells []string, times *analysis.Times, own analysis.OwnTimes, operations []analysis.OperationTimes,
) []string {
	for _, f := range table.TimeFigures {
		cells = append(cells, number(f.Of(times)))
	}
	cells = append(cells, number(own.Execution), number(own.Productive), number(own.Insufficient),
		number(own.Communication))
	for op := range operations {
		for _, f := range table.OperationFigures {
			cells = append(cells, number(f.Of(&operations[op])))
		}
	}
	return cells
}

func intervalRow(_ *analysis.Run, iv *analysis.Interval, emit func(...string)) {
	emit(appendFigures([]string{fmt.Sprint(len(iv.Members))}, &iv.Times, iv.Own(), iv.Operations[:])...)
}

func rankRows(_ *analysis.Run, iv *analysis.Interval, emit func(...string)) {
	var cells []string
	for _, m := range iv.Members {
		own := m.Own
		if none := m.Times.Execution; math.IsNaN(none) { // its own times are then only an even share
			own = analysis.OwnTimes{Execution: none, Productive: none, Insufficient: none, Communication: none}
		}
		cells = appendFigures(append(cells[:0], fmt.Sprint(m.Process.Rank), name(m.Process.Host)), &m.Times, own,
			m.Operations[:])
		emit(cells...)
	}
}

func threadRows(run *analysis.Run, iv *analysis.Interval, emit func(...string)) {
	for _, m := range iv.Members {
		if len(m.Threads()) == 0 { // they were not timed here
			continue
		}
		threads := m.Threads()
		if !run.Lacks.Has(analysis.LacksThreads) {
			threads = m.Process.AllThreads(m.Record())
		}
		for _, t := range threads {
			emit(fmt.Sprint(m.Process.Rank), name(m.Process.Host), fmt.Sprint(t.Thread), number(t.User),
				number(t.System))
		}
	}
}

func deviceRows(_ *analysis.Run, iv *analysis.Interval, emit func(...string)) {
	for _, member := range iv.Members {
		p := member.Process
		for _, m := range member.Measures() {
			productive, lost := m.Seconds()
			emit(fmt.Sprint(p.Rank), name(p.Host), fmt.Sprint(m.Device), name(p.Device(m.Device).Name),
				m.Metric.String(), m.Metric.Unit(), fmt.Sprint(m.Count),
				number(productive), number(lost), number(m.Min), number(m.Mean), number(m.Max), number(m.Sum))
		}
	}
}
