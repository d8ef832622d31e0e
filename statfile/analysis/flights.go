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

// waiting is the waits of a flight that a pass has met since its last start.
type waiting struct {
	flight
	isOpen bool  // there are some
	chain  int32 // the earliest one's place among the dealer's waits, or statfile.None
	logged int32 // likewise in its callLog
}

// flights holds an entry for each. A map would take a third of the pass, so each
// has one place in a table, and moves to the map only if another takes that.
type flights struct {
	table     []waiting
	displaced map[flight]waiting
}

func (all *flights) reset(events int) {
	const largest = 1 << 13
	all.table = append(all.table[:0], make([]waiting, min(1<<bits.Len(uint(events/16)), largest))...)
	all.displaced = nil
}

func (all *flights) place(f flight) *waiting {
	const goldenRatio = 0x9e3779b97f4a7c15
	return &all.table[int((f.handle+uint64(f.op))*goldenRatio>>40)&(len(all.table)-1)]
}

// claim returns the entry of a flight, which is not open if it had none.
func (all *flights) claim(f flight) *waiting {
	place := all.place(f)
	if place.flight != f {
		all.swap(place, f)
	}
	return place
}

func (all *flights) swap(place *waiting, f flight) {
	if place.isOpen {
		if all.displaced == nil {
			all.displaced = map[flight]waiting{}
		}
		all.displaced[place.flight] = *place
	}
	*place = all.displaced[f]
	place.flight = f
	if place.isOpen {
		delete(all.displaced, f)
	}
}
