package analysis

import (
	"math"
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

// needs is what an answer wants of the stamps beyond the checks of the clocks.
type needs struct{ pairing, calls bool }

// dealer is the pass over one process. Its room serves one process after another.
type dealer struct {
	eventFacts
	pairs   bool     // it keeps the stamps that only figures need
	log     *callLog // nil unless calls are needed
	slots   []int32  // by slotOf: the place in piles, from 1
	piles   []pile
	steps   list[step]
	waits   list[wait]
	pending flights // for each, the waits that have yet to meet their start
	open    int     // such flights
}

// pile is a series in the making, from its last stamp to its first.
type pile struct {
	leaps    []uint64
	earliest uint64 // the bits of the earliest stamp so far
	count    int32
	keeps    bool

	nextStep, nextWait int // where they go, once all are counted
}

// step leads to a stamp from the one before it in its pile.
type step struct{ size, pile int32 }

// wait is the entry to one. Those of a flight that are pending form a chain.
type wait struct {
	began      float64 // the return from its start, or never
	pile, next int32
}

var dealers = sync.Pool{New: func() any { return new(dealer) }}

func newDealer(intervals, events int, n needs) *dealer {
	d := dealers.Get().(*dealer)
	d.eventFacts, d.pairs, d.open = eventFacts{first: math.Inf(1), last: math.Inf(-1)}, n.pairing, 0
	d.slots, d.piles = d.slots[:0], d.piles[:0]
	d.steps, d.waits = list[step]{spare: &spareSteps}, list[wait]{spare: &spareWaits}
	if n.calls {
		d.log = newCallLog()
	}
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
		t := &traitsOf[e.Kind]
		if t.role == endsStart {
			d.meetStart(e, d.pending.claim(flight{handle: e.Handle, op: t.operation}))
			continue
		}
		logged := int32(statfile.None)
		if d.log != nil {
			logged = d.log.add(e, statfile.None)
		}
		if t.role == unpaired {
			continue
		}
		slot := &d.slots[slotOf(e)]
		if *slot == 0 {
			*slot = d.openPile(e)
		} else if p := &d.piles[*slot-1]; p.keeps {
			d.steps.add(step{size: p.stepBack(e.Time), pile: *slot - 1})
		}
		d.piles[*slot-1].count++
		if t.role == entersWait {
			d.meetWait(d.pending.claim(flight{handle: e.Handle, op: t.operation}), *slot-1, logged)
		}
	}
}

func (d *dealer) openPile(e *statfile.Event) int32 {
	d.piles = append(d.piles, pile{earliest: math.Float64bits(e.Time), keeps: d.pairs || witnessesClocks(e.Kind)})
	return int32(len(d.piles))
}

// stepBack takes the stamp before the earliest, and returns the size of the step from it.
func (p *pile) stepBack(stamp float64) int32 {
	later := p.earliest
	p.earliest = math.Float64bits(stamp)
	size := int64(later - p.earliest)
	if size <= leap || size > math.MaxInt32 {
		size, p.leaps = leap, append(p.leaps, later)
	}
	return int32(size)
}

func (d *dealer) meetWait(waiting *waiting, pile, logged int32) {
	if !waiting.isOpen {
		waiting.isOpen, waiting.chain, waiting.logged = true, statfile.None, statfile.None
		d.open++
	}
	waiting.logged = max(waiting.logged, logged)
	if d.pairs {
		d.waits.add(wait{began: never, pile: pile, next: waiting.chain})
		waiting.chain = d.waits.last()
	}
}

func (d *dealer) meetStart(e *statfile.Event, waiting *waiting) {
	firstWait := int32(statfile.None)
	if waiting.isOpen {
		waiting.isOpen, firstWait = false, waiting.logged
		d.open--
		for i := waiting.chain; i != statfile.None; {
			w := d.waits.at(i)
			w.began, i = e.Time, w.next
		}
	}
	if d.log != nil {
		d.log.add(e, firstWait)
	}
}
