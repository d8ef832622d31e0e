package terminal

import (
	"github.com/dvmstat/dvmstat/internal/base/health"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/recording/journal"
	"github.com/dvmstat/dvmstat/internal/report/table"
)

// Status shows a line for each slot of a recording.
func (s Screen) Status(slots []journal.Status) {
	t := table.New("", table.Count.Columns("task", "slot"), table.Mark.Columns("state", "last event"),
		table.Number.Columns("intervals/s"),
		table.Seconds.Columns("mean"), table.Share.Columns("idle", "wait"), table.Name.Columns("host"))
	for _, slot := range slots {
		since, mean := text.Seconds(slot.SinceEvent.Seconds())+" ago", table.Words("-")
		if slot.Finished {
			since = "all closed"
		}
		if slot.Intervals > 0 {
			mean = table.Of(slot.MeanInterval.Seconds())
		}
		t.Add(table.Of(slot.Task), table.Of(slot.Slot), table.Words(slot.State.String()), table.Words(since),
			table.Of(slot.IntervalsPerSecond), mean,
			table.Of(slot.IdlePercent/100), table.Of(slot.WaitPercent/100), table.Words(text.Escape(slot.Host)))
	}
	s.table(t, stateColumn(2, func(row int) health.State { return slots[row].State }))
}
