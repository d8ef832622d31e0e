package statfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/dvmstat/dvmstat/layout"
)

func (e *encoder) writeEvents(events []Event) {
	if a := e.shape.arch; a.Short == 2 && a.Long == 8 && a.Pointer == 8 && a.Double == 8 {
		e.writeCommonEvents(events)
		return
	}
	f, order, numbers := e.shape.syncFields, e.shape.arch.Order, e.shape.handleNumbers(events)
	for i, event := range slices.Backward(events) {
		if numbers != nil {
			event.Handle = numbers[event.Handle]
		}
		// Only the time can fail to fit: the rest is validated or renumbered.
		b := e.room(e.shape.sync.size)
		order.PutUint(f.kind.In(b), uint64(event.Kind))
		order.PutUint(f.interval.In(b), uint64(event.Interval)+1)
		order.PutUint(f.handle.In(b), event.Handle)
		if err := order.PutFloat(f.time.In(b), event.Time); err != nil {
			e.at = place{recordEvent, i}
			e.lose("time", fmt.Sprintf("%v (in interval %d)", err, event.Interval))
		}
	}
}

// writeCommonEvents is for 64-bit machines, which lose nothing of an event.
func (e *encoder) writeCommonEvents(events []Event) {
	const size = 26
	if e.out == (nullSink{}) {
		return
	}
	le, big := binary.LittleEndian, e.shape.arch.Order == layout.BigEndian
	for i := len(events) - 1; i >= 0; {
		for b := e.room(min(i+1, len(zeros)/size) * size); len(b) >= size; i, b = i-1, b[size:] {
			event := &events[i]
			kind := uint16(event.Kind)
			number := uint64(event.Interval) + 1
			handle := event.Handle
			time := math.Float64bits(event.Time)
			if big {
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
}
