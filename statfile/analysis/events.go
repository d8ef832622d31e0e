package analysis

import (
	"math"
	"slices"
	"sync"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// A process stores its events in one list, the latest first. Pairing needs them another
// way: the k-th event of one kind in one interval is the same collective call on every
// member. So one pass over the list, in the order of storage, deals each stamp out to the
// pile of its interval and kind (see pairing.go). It runs while the process is decoded.
//
// The same pass matches waits to starts. A wait belongs to the latest start of its
// operation with the same handle, in any interval, which is the next that the pass meets.

// kinds is one more than the last statfile.Kind.
const kinds = 41

// role is what the pass does with a kind of event.
type role uint8

const (
	unpaired   role = iota // a form that the runtime never writes
	paired                 // entering a blocking call, or returning from any but a start
	entersWait             // paired too
	endsStart
)

var roles = func() (roles [kinds]role) {
	for op := range statfile.Operations {
		roles[statfile.Enter(op, statfile.FormBlocking)] = paired
		roles[statfile.Return(op, statfile.FormBlocking)] = paired
		roles[statfile.Enter(op, statfile.FormWait)] = entersWait
		roles[statfile.Return(op, statfile.FormWait)] = paired
		roles[statfile.Return(op, statfile.FormStart)] = endsStart
	}
	return roles
}()

// witnessesClocks reports whether clocks.go needs the stamps of a kind, even if no figure does.
func witnessesClocks(k statfile.Kind) bool {
	return k.IsReturn() && k.Operation() == statfile.OpReduction
}

// eventFacts is what the pass learns about a process.
type eventFacts struct {
	first, last float64 // the extremes of the finite stamps
	stepBack    float64 // the most by which a stamp precedes an earlier one
	notFinite   bool
	orphans     bool // some waits have no start
}

// note takes a stamp that may be the last, be out of order or be no number.
func (f *eventFacts) note(stamp float64) {
	if !text.Finite(stamp) {
		f.notFinite = true
		return
	}
	f.stepBack = max(f.stepBack, stamp-f.first)
	f.first, f.last = min(f.first, stamp), max(f.last, stamp)
}

// dealer is the pass over one process. Its room serves one process after another.
type dealer struct {
	eventFacts
	skips   bool    // the stamps that only figures need
	slots   []int32 // by the process's interval and kind: the place in piles, from 1
	piles   []pile
	waits   []wait
	pending starts // for each flight, the last of the waits that have yet to meet their start
	open    int    // such flights
}

// wait is the entry to one. Those of a flight that are pending form a chain.
type wait struct {
	began      float64 // the return from its start, or never
	pile, next int32
}

var dealers = sync.Pool{New: func() any { return new(dealer) }}

func newDealer(intervals, events int, skips bool) *dealer {
	d := dealers.Get().(*dealer)
	d.eventFacts, d.skips, d.open = eventFacts{first: math.Inf(1), last: math.Inf(-1)}, skips, 0
	d.slots, d.piles, d.waits = d.slots[:0], d.piles[:0], d.waits[:0]
	if events > 0 {
		d.slots = append(d.slots, make([]int32, intervals*kinds)...)
		d.pending.reset(events)
	}
	return d
}

// deal takes valid events that precede all that it has had.
func (d *dealer) deal(events []statfile.Event) {
	for i := len(events) - 1; i >= 0; i-- {
		e := &events[i]
		if e.Time <= d.first && e.Time <= d.last && e.Time >= -math.MaxFloat64 { // as nearly always
			d.first = e.Time
		} else {
			d.note(e.Time)
		}
		role := roles[e.Kind]
		if role == endsStart {
			d.meetStart(e)
		}
		if role != paired && role != entersWait {
			continue
		}
		slot := &d.slots[e.Interval*kinds+int(e.Kind)]
		if *slot == 0 {
			*slot = d.openPile(e)
		}
		p := &d.piles[*slot-1]
		if p.keeps {
			p.add(e.Time)
		}
		p.count++
		if role == entersWait {
			d.meetWait(e, *slot-1)
		}
	}
}

func (d *dealer) openPile(e *statfile.Event) int32 {
	d.piles = slices.Grow(d.piles, 1)[:len(d.piles)+1]
	p := &d.piles[len(d.piles)-1]
	*p = pile{steps: p.steps[:0], previous: math.Float64bits(e.Time), keeps: !d.skips || witnessesClocks(e.Kind)}
	return int32(len(d.piles))
}

func (d *dealer) meetWait(e *statfile.Event, pile int32) {
	place := d.pending.claim(flight{handle: e.Handle, op: e.Kind.Operation()})
	next := int32(place.call)
	if !place.known {
		place.known, next = true, statfile.None
		d.open++
	}
	if !d.skips {
		place.call, d.waits = len(d.waits), append(doubled(d.waits), wait{began: never, pile: pile, next: next})
	}
}

func (d *dealer) meetStart(e *statfile.Event) {
	place := d.pending.claim(flight{handle: e.Handle, op: e.Kind.Operation()})
	if !place.known {
		return
	}
	place.known = false
	d.open--
	for i := int32(place.call); i != statfile.None && !d.skips; i = d.waits[i].next {
		d.waits[i].began = e.Time
	}
}

// doubled makes room for one more. Append grows a long slice by a quarter, and so copies it five times.
func doubled[T int32 | wait](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return slices.Grow(s, max(len(s), 16))
}

// dealt is the stamps of one process in the order of time, before their series have columns.
type dealt struct {
	eventFacts
	packedStamps
	began []float64 // for each entry to a wait, series after series
}

// finish ends the dealer's use.
func (d *dealer) finish() (out dealt) {
	defer dealers.Put(d)
	out.eventFacts = d.eventFacts
	out.orphans = d.open > 0
	kept := 0
	for i := range d.piles {
		kept += len(d.piles[i].steps)
	}
	out.series, out.steps = make([]series, 0, len(d.piles)), make([]int32, 0, kept)
	out.began = make([]float64, len(d.waits))
	waits := 0
	for slot, place := range d.slots {
		if place == 0 {
			continue
		}
		p, kind := &d.piles[place-1], statfile.Kind(slot%kinds)
		out.append(p, series{index: int32(slot / kinds), kind: kind})
		if roles[kind] == entersWait && p.keeps {
			waits += int(p.count)
			p.nextWait = waits
		}
	}
	for _, w := range d.waits {
		p := &d.piles[w.pile]
		p.nextWait--
		out.began[p.nextWait] = w.began
	}
	return out
}
