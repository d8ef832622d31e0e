package json

import (
	"bufio"

	"github.com/dvmstat/dvmstat/internal/base/health"
	"github.com/dvmstat/dvmstat/internal/recording/journal"
)

type slotStatus struct {
	Task               int     `json:"task"`
	Slot               int     `json:"slot"`
	Host               string  `json:"host"`
	State              string  `json:"state"`
	Finished           bool    `json:"finished"`
	SinceEvent         number  `json:"seconds_since_event"`
	Intervals          int64   `json:"intervals"`
	IntervalsPerSecond number  `json:"intervals_per_second"`
	MeanInterval       *number `json:"mean_interval"`
	Idle               number  `json:"idle_percent"`
	Wait               number  `json:"wait_percent"`
}

// Status writes the health of a recording on one line.
func Status(w *bufio.Writer, worst health.State, slots []journal.Status, warnings []string) {
	writeLine(w, struct {
		Schema   int          `json:"schema"`
		Status   string       `json:"status"`
		Warnings []string     `json:"warnings"`
		Slots    []slotStatus `json:"slots"`
	}{schema, worst.Verdict(), list(warnings), each(slots, newSlotStatus)})
}

func newSlotStatus(s journal.Status) slotStatus {
	out := slotStatus{s.Task, s.Slot, s.Host, s.State.String(), s.Finished, number(s.SinceEvent.Seconds()),
		s.Intervals, number(s.IntervalsPerSecond), nil, number(s.IdlePercent), number(s.WaitPercent)}
	if s.Intervals > 0 {
		out.MeanInterval = new(number(s.MeanInterval.Seconds()))
	}
	return out
}
