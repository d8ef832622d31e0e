package statfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/dvmstat/dvmstat/internal/base/sparsez"
	"github.com/dvmstat/dvmstat/layout"
)

// writeEvents writes those of a part in blocks, the last one first.
func (e *encoder) writeEvents(p part) {
	a, size, events := e.shape.arch, e.shape.sync.size, p.process.Events
	isCommon := a.Short == 2 && a.Long == 8 && a.Pointer == 8 && a.Double == 8
	if isCommon && e.out == (nullSink{}) { // 64-bit machines lose nothing of an event
		return
	}
	for end := p.end; end > p.first; {
		first := max(end-len(zeros)/size, p.first)
		records := e.room((end - first) * size)
		if isCommon {
			putCommonEvents(records, events[first:end], a.Order)
		} else {
			e.putEvents(records, events[:end], p.handleNumbers)
		}
		e.out.AddRecords(records, sparsez.Records{Key: size - a.Double, Stamp: a.Double})
		e.pending, end = e.pending[:0], first
	}
}

// putEvents fills records from the end of events.
func (e *encoder) putEvents(records []byte, events []Event, handleNumbers map[uint64]uint64) {
	f, order := e.shape.syncFields, e.shape.arch.Order
	for i, b := len(events)-1, records; len(b) > 0; i, b = i-1, b[e.shape.sync.size:] {
		event := events[i]
		if handleNumbers != nil {
			event.Handle = handleNumbers[event.Handle]
		}
		// Only the time can fail to fit: the rest is validated or renumbered.
		order.PutUint(f.kind.In(b), uint64(event.Kind))
		order.PutUint(f.interval.In(b), uint64(event.Interval)+1)
		order.PutUint(f.handle.In(b), event.Handle)
		if err := order.PutFloat(f.time.In(b), event.Time); err != nil {
			e.at = place{recordEvent, i}
			e.lose("time", fmt.Sprintf("%v (in interval %d)", err, event.Interval))
		}
	}
}

// putCommonEvents is for the widths of nearly every file.
func putCommonEvents(records []byte, events []Event, order layout.ByteOrder) {
	const size = 26
	le := binary.LittleEndian
	for i, b := len(events)-1, records; len(b) >= size; i, b = i-1, b[size:] {
		event := &events[i]
		kind := uint16(event.Kind)
		number := uint64(event.Interval) + 1
		handle := event.Handle
		time := math.Float64bits(event.Time)
		if order == layout.BigEndian {
			kind = bits.ReverseBytes16(kind)
			number = bits.ReverseBytes64(number)
			handle = bits.ReverseBytes64(handle)
			time = bits.ReverseBytes64(time)
		}
		le.PutUint16(b, kind)
		le.PutUint64(b[2:], number)
		le.PutUint64(b[10:], handle)
		le.PutUint64(b[18:], time)
	}
}
