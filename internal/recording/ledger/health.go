package ledger

import (
	"time"

	"github.com/dvmstat/dvmstat/internal/base/health"
)

// Health is how a thread of work is doing; record.SlotHealth explains the fields.
type Health struct {
	State                                        health.State
	Finished                                     bool
	SinceEvent, MeanInterval                     time.Duration
	Intervals                                    int64
	IntervalsPerSecond, IdlePercent, WaitPercent float64
}

// Health judges the time since the last event by the two limits.
func (l *Ledger) Health(now, warnAfter, errorAfter time.Duration) Health {
	h := Health{Finished: l.finished, SinceEvent: max(now-l.last, 0), Intervals: l.ended}
	whole, idle, waited := l.last, l.intervals[0].own, l.waited
	if !l.finished {
		h.State = health.Of(h.SinceEvent, warnAfter, errorAfter)
		whole += h.SinceEvent
		if l.waiting {
			waited += h.SinceEvent
		} else if len(l.open) == 1 {
			idle += h.SinceEvent
		}
	}
	if l.ended > 0 {
		h.MeanInterval = l.inEnded / time.Duration(l.ended)
	}
	if whole > 0 {
		h.IntervalsPerSecond = float64(l.ended) / whole.Seconds()
		h.IdlePercent, h.WaitPercent = 100*float64(idle)/float64(whole), 100*float64(waited)/float64(whole)
	}
	return h
}
