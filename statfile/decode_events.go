package statfile

import (
	"cmp"
	"slices"
)

// readEvents inflates the records while another goroutine parses them. The two
// take about as long, and a run of one process has no other work for a second core.
func (d *decoder) readEvents() {
	size := d.shape.sync.size
	count := int(d.vms.syncBytes) / size
	d.begin(recordGap, 0)
	d.end, d.endsAt = int64(d.vms.bufferBytes), "lbuf"
	d.charge(int64(count) * eventMemory)
	d.skip(int(d.end-d.offset) - count*size)
	if d.err != nil || count == 0 {
		return
	}

	const chunks = 8
	full, empty, parsed := make(chan []byte, chunks), make(chan []byte, chunks), make(chan *Error, 1)
	for range chunks {
		empty <- nil
	}
	parser := eventParser{d.shape, d.rank, d.offset, count, d.buffer.process}
	parse, perChunk := func() { parsed <- parser.parse(full, empty) }, len(zeros)/size
	few := count <= perChunk // not worth waking a thread for
	if !few {
		go parse()
	}
	for left := count; left > 0; left -= perChunk {
		d.begin(recordEvent, left-1) // the last record stands first
		data := d.take(min(left, perChunk) * size)
		chunk, wanted := <-empty
		if d.err != nil || !wanted {
			break
		}
		full <- append(chunk[:0], data...)
	}
	if close(full); few {
		parse()
	}
	d.err = cmp.Or(<-parsed, d.err)
}

// eventParser fills in the events of one process.
type eventParser struct {
	shape   *shape
	rank    int
	offset  int64 // of the first bytes
	count   int
	process *Process
}

// parse hands each chunk back through empty, which it closes when it wants no more.
func (p eventParser) parse(full <-chan []byte, empty chan<- []byte) *Error {
	defer close(empty)
	f, order, size, intervals := newSyncFields(p.shape.sync), p.shape.arch.Order, p.shape.sync.size, len(p.process.Intervals)
	var events []Event
	for chunk := range full {
		for b := chunk; len(b) > 0; b = b[size:] {
			kind, number := order.Uint(f.kind.In(b)), order.Uint(f.interval.In(b))
			if kind-1 >= uint64(2*callKinds) || number-1 >= uint64(intervals) {
				return &Error{
					Rank: p.rank, Record: place{recordEvent, p.count - 1 - len(events)}.String(), Offset: p.offset + int64(len(events)*size),
					Err: cmp.Or(checkRange("its kind (nitem)", kind, int(2*callKinds)), checkRange("its interval number (ninter)", number, intervals)),
				}
			}
			events = append(roomForOne(events, p.count), Event{Kind(kind), int(number) - 1, order.Uint(f.handle.In(b)), order.Float(f.time.In(b))})
		}
		empty <- chunk
	}
	slices.Reverse(events)
	p.process.Events = events
	return nil
}
