package terminal

import (
	"math"

	"github.com/dvmstat/dvmstat/internal/base/health"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/files/check"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Check shows a line for each process of a checked file.
func (s Screen) Check(name string, r check.Result) {
	s.line(s.paint(bold, text.Escape(name)) + ": " + s.paint(stateStyle(r.State), r.State.Verdict()))
	t := table.New("", table.Count.Columns("rank"), table.Mark.Columns("state"),
		table.Number.Columns("calls/s", "messages/s"),
		table.Seconds.Columns("busy/call"), table.Share.Columns("idle", "wait", "lost"), table.Name.Columns("host"))
	for _, p := range r.Processes {
		messages, busy := table.NotRecorded, table.Words("-")
		if r.MessagesRecorded {
			messages = table.Of(p.MessagesPerSecond)
		}
		if !math.IsNaN(p.BusyPerCall) {
			busy = table.Of(p.BusyPerCall)
		}
		t.Add(table.Of(p.Rank), table.Words(p.State.String()), table.Of(p.CallsPerSecond), messages, busy,
			table.Of(p.Idle), table.Of(p.Wait), table.Of(p.Unused), table.Words(wording.Host(p.Process)))
	}
	s.table(t, stateColumn(1, func(row int) health.State { return r.Processes[row].State }))
}

func stateColumn(column int, stateOf func(row int) health.State) func(row, column int) style {
	return func(row, c int) style {
		if c != column {
			return plain
		}
		return stateStyle(stateOf(row))
	}
}

// Verdict ends a monitoring report with one word.
func (s Screen) Verdict(worst health.State) { s.line(s.paint(stateStyle(worst), worst.Verdict())) }
