package table

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Figures has a row for each time of an interval that is not zero, or not known.
func Figures(run *analysis.Run, iv *analysis.Interval) Table {
	t := New("", Name.Columns("time"), Seconds.Columns("sum of ranks", "least"), Count.Columns("on rank"),
		Seconds.Columns("most"), Count.Columns("on rank"))
	for _, f := range TimeFigures {
		if f.Key == "lost" { // DVM's is 0 by definition where the interval is not shared
			f.Of = func(t *analysis.Times) float64 { return t.Unproductive() }
		}
		least, most, sum := iv.Members[0], iv.Members[0], 0.0
		for _, m := range iv.Members {
			v := f.Of(&m.Times)
			sum += v
			if v < f.Of(&least.Times) {
				least = m
			} else if v > f.Of(&most.Times) {
				most = m
			}
		}
		unrecorded := math.IsNaN(sum) && run.Lacks != 0
		if unrecorded {
			sum = sumOfRanks(iv, f)
		}
		state := analysis.StampsSound
		if f.Stamped && hasCalls(iv) {
			state = run.Stamps.State
		}
		switch blank := Words(""); {
		case state == analysis.StampsAbsent:
			t.Add(Words(f.Label), NotRecorded, blank, blank, blank, blank)
		case sum == 0 && f.Key != "lost" && f.Key != "productive":
		case unrecorded:
			t.Add(Words(f.Label), stamped(state, sum), NotRecorded, blank, NotRecorded, blank).Part = f.Part
		case f.Key == "synchronization" && account.StampsMissArrivals(iv): // its ranks would be the wrong ones
			t.Add(Words(f.Label), stamped(state, sum), blank, blank, blank, blank)
		default:
			t.Add(Words(f.Label), stamped(state, sum), stamped(state, f.Of(&least.Times)), Of(least.Process.Rank),
				stamped(state, f.Of(&most.Times)), Of(most.Process.Rank)).Part = f.Part
		}
	}
	return t
}

// sumOfRanks is for where the ranks' own figures are not recorded.
func sumOfRanks(iv *analysis.Interval, f Figure[analysis.Times]) float64 {
	if f.Key == "execution" {
		return iv.Times.Productive() + iv.Times.Insufficient() + iv.Times.Communication
	}
	return f.Of(&iv.Times)
}

// markUnrecorded tells what the input lacks from what is not a number in a statistics file.
func (t Table) markUnrecorded(run *analysis.Run) Table {
	for _, row := range t.Rows {
		for i, cell := range row.Cells {
			if run.Lacks != 0 && math.IsNaN(cell.Value) && cell.Words == "" && !cell.Blank {
				row.Cells[i] = NotRecorded
			}
		}
	}
	return t
}

func hasCalls(iv *analysis.Interval) bool {
	return iv.Operations != [statfile.Operations]analysis.OperationTimes{}
}

// stamped marks a time that rests on stamps; wording.StampMarks explains the marks.
func stamped(state analysis.StampState, seconds float64) Cell {
	switch state {
	case analysis.StampsAbsent:
		return NotRecorded
	case analysis.StampsPartial:
		return Cell{Value: seconds, Words: "≥" + text.Seconds(seconds)}
	case analysis.StampsUntrue:
		return Cell{Value: seconds, Words: text.Seconds(seconds) + "?"}
	}
	return Of(seconds)
}

// Ranks has a row for each member of an interval.
func Ranks(run *analysis.Run, iv *analysis.Interval) Table {
	t := New("", Count.Columns("rank"), Name.Columns("host"),
		Seconds.Columns("time", "productive", "serial", "comm.", "idle", "imbalance"))
	for _, m := range iv.Members {
		times, idle, imbalance := &m.Times, Words("-"), Words("-")
		if iv.Shared {
			idle, imbalance = Of(times.Idle), Of(times.Imbalance)
		}
		t.Add(Of(m.Process.Rank), Words(wording.Host(m.Process)), Of(times.Execution), Of(times.Productive()),
			Of(times.Insufficient()), Of(times.Communication), idle, imbalance)
	}
	return t.markUnrecorded(run)
}

// Operations has a row for each operation that an interval used.
func Operations(run *analysis.Run, iv *analysis.Interval) Table {
	t, times := New("", Name.Columns("operation"), Count.Columns("calls")), OperationFigures[1:]
	for _, f := range times {
		t.Columns = append(t.Columns, Column{Name: f.Label, Unit: Seconds})
	}
	for op := range statfile.Operations {
		if o := &iv.Operations[op]; *o != (analysis.OperationTimes{}) {
			cells := []Cell{Words(wording.Operation(op)), Of(o.Count())}
			if math.IsNaN(o.Calls) {
				cells[1] = Of(o.Calls)
			}
			for _, f := range times {
				if f.Stamped {
					cells = append(cells, stamped(run.Stamps.State, f.Of(o)))
				} else {
					cells = append(cells, Of(f.Of(o)))
				}
			}
			t.Add(cells...)
		}
	}
	return t.markUnrecorded(run)
}

// Threads has a row for each thread that ran in an interval.
func Threads(run *analysis.Run, iv *analysis.Interval) Table {
	t := New("", Count.Columns("rank", "thread"), Seconds.Columns("user", "system"))
	for _, m := range iv.Members {
		for _, thread := range m.Threads() {
			t.Add(Of(m.Process.Rank), Of(thread.Thread), Of(thread.User), Of(thread.System))
		}
	}
	return t.markUnrecorded(run)
}

// Groups has a row for each group of runtime functions that the program spent time in.
func Groups(iv *analysis.Interval) Table {
	t := New("The runtime's time by group, in the interval itself, summed over ranks",
		Name.Columns("group"), Number.Columns("calls"), Seconds.Columns("own work", "messages"))
	var groups [statfile.GroupSystem + 1]struct{ calls, work, messages float64 }
	for _, m := range iv.Members {
		for _, c := range m.Record().Times {
			switch {
			case c.Column == statfile.GroupMessagePassing:
				groups[c.Row].messages += c.Lost
			case c.Row == statfile.GroupUser:
				groups[c.Column].calls += c.Calls
			default:
				groups[c.Row].work += c.Productive + c.Lost
			}
		}
	}
	for group, g := range groups {
		if g.work != 0 || g.messages != 0 {
			t.Add(Words(statfile.Group(group).String()), Of(g.calls), Of(g.work), Of(g.messages))
		}
	}
	return t
}

// Processes has each member's calibration time, and its messages in the interval itself.
func Processes(iv *analysis.Interval) Table {
	t := New("Messages in the interval itself, and the calibration at start-up",
		Count.Columns("rank", "sent", "received"), Seconds.Columns("calibration"))
	counted := slices.ContainsFunc(iv.Members[0].Process.Intervals, func(r statfile.Interval) bool {
		return r.Sent.Calls+r.Received.Calls > 0
	})
	for _, m := range iv.Members {
		sent, received := Of(m.Record().Sent.Calls), Of(m.Record().Received.Calls)
		if !counted && sent.Value+received.Value == 0 {
			sent, received = NotRecorded, NotRecorded
		}
		t.Add(Of(m.Process.Rank), sent, received, Of(m.Process.Calibration))
	}
	return t
}
