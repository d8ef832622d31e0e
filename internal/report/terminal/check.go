package terminal

import (
	"fmt"
	"math"

	"github.com/dvmstat/dvmstat/internal/check"
	"github.com/dvmstat/dvmstat/internal/describe"
	"github.com/dvmstat/dvmstat/internal/health"
	"github.com/dvmstat/dvmstat/internal/text"
)

// Check shows a line for each process of a checked file.
func (s Screen) Check(name string, r check.Result) {
	s.line(s.paint(bold, text.Escape(name)) + ": " + s.paint(stateStyle(r.State), r.State.Verdict()))
	t := describe.Table{Headings: []string{"rank", "state", "calls/s", "messages/s", "busy/call", "idle", "wait", "lost", "<host"}}
	for _, p := range r.Processes {
		messages := "not recorded"
		if r.MessagesRecorded {
			messages = text.Number(p.MessagesPerSecond)
		}
		t.Add(fmt.Sprint(p.Rank), p.State.String(), text.Number(p.CallsPerSecond), messages, secondsOrNone(p.BusyPerCall),
			text.Percent(p.Idle), text.Percent(p.Wait), text.Percent(p.Lost), describe.Host(p.Process))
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

func secondsOrNone(seconds float64) string {
	if math.IsNaN(seconds) {
		return "-"
	}
	return text.Seconds(seconds)
}

// Verdict ends a monitoring report with one word.
func (s Screen) Verdict(worst health.State) { s.line(s.paint(stateStyle(worst), worst.Verdict())) }
