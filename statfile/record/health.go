package record

import (
	"runtime/metrics"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/health"
)

// State is the health of a slot or a task. A worse state is greater.
type State uint8

// The states.
const (
	Running State = iota // or finished
	Warning              // no event for longer than Config.WarnAfter
	Error                // no event for longer than Config.ErrorAfter
)

// String returns "R", "W" or "E".
func (s State) String() string { return health.State(s).String() }

// Verdict returns "OK", "WARNING" or "ERROR".
func (s State) Verdict() string { return health.State(s).Verdict() }

// Health is how a task is doing.
type Health struct {
	State     State // the worst of the slots'
	Slots     []SlotHealth
	HeapBytes uint64 // in objects on the Go heap, live or not yet freed
}

// SlotHealth is how one slot is doing. Its rate and percentages are over the time
// from Start until now or, once it has finished, until its last event.
type SlotHealth struct {
	State      State
	Finished   bool
	SinceEvent time.Duration // since the last event, or since Start

	Intervals          int64 // ended so far
	IntervalsPerSecond float64
	MeanInterval       time.Duration // of those ended

	IdlePercent float64 // outside all intervals and waits
	WaitPercent float64
}

// Health reports on every slot. It does not hold up their work for long, so it
// may be called often.
func (r *Recorder) Health() Health {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	h := Health{HeapBytes: heap[0].Value.Uint64()}
	for _, s := range r.slots {
		slot := s.health()
		h.State, h.Slots = max(h.State, slot.State), append(h.Slots, slot)
	}
	return h
}

func (s *Slot) health() SlotHealth {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	h := s.ledger.Health(s.recorder.elapsed(), s.recorder.config.WarnAfter, s.recorder.config.ErrorAfter)
	return SlotHealth{
		State: State(h.State), Finished: h.Finished, SinceEvent: h.SinceEvent,
		Intervals: h.Intervals, IntervalsPerSecond: h.IntervalsPerSecond, MeanInterval: h.MeanInterval,
		IdlePercent: h.IdlePercent, WaitPercent: h.WaitPercent,
	}
}
