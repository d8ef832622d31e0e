package statfile

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/dvmstat/dvmstat/layout"
)

// readEvents passes over the gap, and reads the records. The last one is stored
// first, so they fill their slice from its end.
func (d *decoder) readEvents() {
	size := d.shape.sync.size
	count := int(d.vms.syncBytes) / size
	d.begin(recordGap, 0)
	d.end, d.endsAt = int64(d.vms.bufferBytes), "lbuf"
	d.charge(int64(count) * eventMemory)
	d.skip(int(d.end-d.offset) - count*size)

	var events []Event
	for done := 0; done < count && d.err == nil; {
		n := min(count-done, len(zeros)/size)
		d.begin(recordEvent, count-1-done)
		data := d.take(n * size)
		if d.err != nil {
			return
		}
		if done+n > len(events) {
			grown := make([]Event, trustedRoom(done+n, count))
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
	f, order, size := d.shape.syncFields, d.order, d.shape.sync.size
	intervals := uint64(len(d.buffer.process.Intervals))
	common := d.shape.arch == layout.Arch{Order: layout.LittleEndian, Short: 2, Long: 8, Pointer: 8, Double: 8}
	for i := range events {
		var kind, number uint64
		e, b := &events[len(events)-1-i], data[i*size:]
		if common { // nearly every file, and three times as fast with fixed places
			le, b := binary.LittleEndian, (*[26]byte)(b)
			kind, number = uint64(le.Uint16(b[0:])), le.Uint64(b[2:])
			e.Handle, e.Time = le.Uint64(b[10:]), math.Float64frombits(le.Uint64(b[18:]))
		} else {
			kind, number = order.Uint(f.kind.In(b)), order.Uint(f.interval.In(b))
			e.Handle, e.Time = order.Uint(f.handle.In(b)), order.Float(f.time.In(b))
		}
		if kind-1 >= uint64(2*callKinds) || number-1 >= intervals {
			return i
		}
		e.Kind, e.Interval = Kind(kind), int(number)-1
	}
	return None
}

func (d *decoder) refuseEvent(index int, offset int64, record []byte) {
	f := d.shape.syncFields
	d.at.index = index
	d.failAt(offset, cmp.Or(
		checkRange("its kind (nitem)", d.order.Uint(f.kind.In(record)), int(2*callKinds)),
		checkRange("its interval number (ninter)", d.order.Uint(f.interval.In(record)), len(d.buffer.process.Intervals))))
}
