package analysis

import (
	"math/bits"

	"github.com/dvmstat/dvmstat/statfile"
)

// flight names the starts that one wait can belong to.
type flight struct {
	handle uint64
	op     statfile.Operation
}

// start is a return from the start of an asynchronous call.
type start struct {
	flight
	known bool
	time  float64
	call  int // its place in callLog.ends
}

// starts holds the latest start of each flight. A map would take a third of the pass,
// so each has one place in a table, and moves to the map only if another takes that.
type starts struct {
	table     []start
	displaced map[flight]start
}

func (s *starts) reset(events int) {
	const largest = 1 << 13
	s.table = append(s.table[:0], make([]start, min(1<<bits.Len(uint(events/16)), largest))...)
	s.displaced = nil
}

func (s *starts) place(f flight) *start {
	const goldenRatio = 0x9e3779b97f4a7c15
	return &s.table[int((f.handle+uint64(f.op))*goldenRatio>>40)&(len(s.table)-1)]
}

func (s *starts) add(f flight, time float64, call int) {
	place := s.place(f)
	if place.flight != f && place.known {
		if s.displaced == nil {
			s.displaced = map[flight]start{}
		}
		s.displaced[place.flight] = *place
	}
	place.flight, place.known, place.time, place.call = f, true, time, call
}

func (s *starts) find(f flight) (time float64, call int, known bool) {
	if place := s.place(f); place.flight == f {
		return place.time, place.call, place.known
	}
	displaced := s.displaced[f]
	return displaced.time, displaced.call, displaced.known
}
