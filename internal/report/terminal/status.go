package terminal

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/describe"
	"github.com/dvmstat/dvmstat/internal/health"
	"github.com/dvmstat/dvmstat/internal/journal"
	"github.com/dvmstat/dvmstat/internal/text"
)

// Status shows a line for each slot of a recording.
func (s Screen) Status(slots []journal.Status) {
	t := describe.Table{Headings: []string{"task", "slot", "state", "last event", "intervals/s", "mean", "idle", "wait", "<host"}}
	for _, slot := range slots {
		since, mean := text.Seconds(slot.SinceEvent.Seconds())+" ago", "-"
		if slot.Finished {
			since = "all closed"
		}
		if slot.Intervals > 0 {
			mean = text.Seconds(slot.MeanInterval.Seconds())
		}
		t.Add(fmt.Sprint(slot.Task), fmt.Sprint(slot.Slot), slot.State.String(), since, text.Number(slot.IntervalsPerSecond), mean,
			text.Percent(slot.IdlePercent/100), text.Percent(slot.WaitPercent/100), text.Escape(slot.Host))
	}
	s.table(t, stateColumn(2, func(row int) health.State { return slots[row].State }))
}
