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

// start is what a pass remembers of a flight.
type start struct {
	flight
	known bool
	call  int // a place in the pass's own list
}

// starts holds an entry for each flight. A map would take a third of the pass,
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

// claim returns the entry of a flight, which is not known if it has none.
func (s *starts) claim(f flight) *start {
	place := s.place(f)
	if place.flight != f {
		s.swap(place, f)
	}
	return place
}

func (s *starts) swap(place *start, f flight) {
	if place.known {
		if s.displaced == nil {
			s.displaced = map[flight]start{}
		}
		s.displaced[place.flight] = *place
	}
	*place = s.displaced[f]
	place.flight = f
	if place.known {
		delete(s.displaced, f)
	}
}
