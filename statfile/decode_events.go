package statfile

import (
	"encoding/binary"
	"math"

	"github.com/dvmstat/dvmstat/layout"
)

// eventUse is what becomes of events.
type eventUse struct {
	spare spareEvents
	sink  EventSink
}

// spareEvents holds the slices that a caller is done with. It is nil unless
// ReadOptions.ReuseEvents is set.
type spareEvents chan []Event

func (s spareEvents) give(events []Event) {
	if len(events) > 0 {
		select {
		case s <- events:
		default:
		}
	}
}

// take returns room for count events, or nil.
func (s spareEvents) take(count int) []Event {
	if count > 0 {
		select {
		case events := <-s:
			if cap(events) >= count {
				return events[:count]
			}
		default:
		}
	}
	return nil
}

// slack lets a slice serve a process with a few more events. Untouched, it costs no memory.
func (s spareEvents) slack(count int) int {
	if s == nil {
		return 0
	}
	return count / 16
}

// readEvents passes over the gap, and reads the records. The last one is stored first.
func (d *decoder) readEvents() {
	size := d.shape.sync.size
	count := int(d.vms.syncBytes) / size
	d.begin(recordGap, 0)
	d.end, d.endsAt = int64(d.vms.bufferBytes), "lbuf"
	d.buffer.eventMemory = int64(count) * eventMemory
	if d.sink != nil {
		d.buffer.eventMemory /= 2
	}
	d.charge(d.buffer.eventMemory)
	d.skipFiller(recordGap, int(d.end-d.offset)-count*size)
	d.begin(recordEvent, count-1)
	d.expect(d.shape.sync)
	switch {
	case d.err != nil:
	case d.sink != nil:
		d.passEvents(count, d.sink.Open(d.buffer.header, d.buffer.process, count))
	default:
		d.keepEvents(count)
	}
}

// passEvents works in blocks that stay in the processor's cache.
func (d *decoder) passEvents(count int, take func([]Event)) {
	size := d.shape.sync.size
	for done := 0; done < count; {
		block := d.block[:min(count-done, len(d.block))]
		d.begin(recordEvent, count-1-done)
		data := d.take(len(block) * size)
		if d.err != nil {
			return
		}
		if bad := d.parseEvents(block, data); bad != None {
			d.refuseEvent(count-1-done-bad, d.start+int64(bad*size), data[bad*size:])
			return
		}
		take(block)
		done += len(block)
	}
}

func (d *decoder) keepEvents(count int) {
	size := d.shape.sync.size
	events := d.spare.take(count)
	for done := 0; done < count && d.err == nil; {
		n := min(count-done, len(zeros)/size)
		d.begin(recordEvent, count-1-done)
		data := d.take(n * size)
		if d.err != nil {
			return
		}
		if done+n > len(events) {
			room := trustedRoom(done+n, count)
			grown := make([]Event, room, room+d.spare.slack(room))
			copy(grown[len(grown)-done:], events[len(events)-done:])
			events = grown
		}
		if bad := d.parseEvents(events[len(events)-done-n:][:n], data); bad != None {
			d.refuseEvent(count-1-done-bad, d.start+int64(bad*size), data[bad*size:])
		}
		done += n
	}
	d.buffer.process.Events = events
}

// parseEvents fills events from its end. It returns the position in data of the
// first record that is out of range, or None.
func (d *decoder) parseEvents(events []Event, data []byte) int {
	intervals := uint64(len(d.buffer.process.Intervals))
	if d.shape.arch == (layout.Arch{Order: layout.LittleEndian, Short: 2, Long: 8, Pointer: 8, Double: 8}) {
		return parseCommonEvents(events, data, intervals)
	}
	f, order, size := d.shape.syncFields, d.order, d.shape.sync.size
	for i := range events {
		b := data[i*size:]
		kind, number := order.Uint(f.kind.In(b)), order.Uint(f.interval.In(b))
		if kind-1 >= uint64(2*callKinds) || number-1 >= intervals {
			return i
		}
		events[len(events)-1-i] = Event{
			Kind: Kind(kind), Interval: int(number) - 1, Handle: order.Uint(f.handle.In(b)),
			Time: order.Float(f.time.In(b)),
		}
	}
	return None
}

// parseCommonEvents is for the layout of nearly every file, and is several times as fast.
func parseCommonEvents(events []Event, data []byte, intervals uint64) int {
	const size = 26
	le := binary.LittleEndian
	for i := len(events) - 1; i >= 0 && len(data) >= size; i, data = i-1, data[size:] {
		kind, index := le.Uint16(data), le.Uint64(data[2:])-1
		if kind-1 >= uint16(2*callKinds) || index >= intervals {
			return len(events) - 1 - i
		}
		e := &events[i]
		e.Kind = Kind(kind)
		e.Interval = int(index)
		e.Handle = le.Uint64(data[10:])
		e.Time = math.Float64frombits(le.Uint64(data[18:]))
	}
	return None
}

func (d *decoder) refuseEvent(index int, offset int64, record []byte) {
	f := d.shape.syncFields
	d.at.index, d.start = index, offset
	d.failField(d.shape.sync, f.kind.Name,
		checkRange("its kind (nitem)", d.order.Uint(f.kind.In(record)), int(2*callKinds)))
	d.failField(d.shape.sync, f.interval.Name, checkRange("its interval number (ninter)",
		d.order.Uint(f.interval.In(record)), len(d.buffer.process.Intervals)))
}
