package statfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/sparsez"
	"github.com/dvmstat/dvmstat/layout"
)

// sink takes a buffer's bytes: a *sparsez.Deflater, a rawSink or a nullSink.
type sink interface {
	Add(p []byte)
	AddRecords(p []byte, shape sparsez.Records)
	AddZeros(n int64)
	AddRepeats(period []byte, count int)
}

// nullSink is for the dry run that finds losses before anything is written.
type nullSink struct{}

func (nullSink) Add([]byte)                         {}
func (nullSink) AddRecords([]byte, sparsez.Records) {}
func (nullSink) AddZeros(int64)                     {}
func (nullSink) AddRepeats([]byte, int)             {}

// encoder lays out valid processes as buffers.
type encoder struct {
	header    Header
	processes int
	shape     *shape

	out     sink
	pending []byte
	cursor  cursor // in the last record
	at      place
	onLoss  func(at place, field, reason string) // nil once the losses are known
}

func newEncoder(h Header, processes int) *encoder {
	e := &encoder{header: h, processes: processes, shape: shapeOf(h.Arch, h.Generation)}
	e.cursor = cursor{order: h.Arch.Order, writing: true, misfit: e.misfit}
	return e
}

func (e *encoder) lose(field, reason string) {
	if e.onLoss != nil {
		e.onLoss(e.at, field, reason)
	}
}

func (e *encoder) lacks(field, what string) {
	e.lose(field, fmt.Sprintf("%v has no place for %s", e.shape.generation, what))
}

func (e *encoder) misfit(field string, err error) { e.lose(field, err.Error()) }

func (e *encoder) flush() {
	e.out.Add(e.pending)
	e.pending = e.pending[:0]
}

// room returns the next n bytes of the buffer, zeroed, to fill before the next call.
func (e *encoder) room(n int) []byte {
	if len(e.pending) >= len(zeros) {
		e.flush()
	}
	e.pending = append(e.pending, make([]byte, n)...)
	return e.pending[len(e.pending)-n:]
}

func (e *encoder) write(r record) *cursor {
	e.cursor.fields, e.cursor.bytes = r.fields, e.room(r.size)
	return &e.cursor
}

func (e *encoder) writeBlanks(t table, count int) {
	switch size := count * t.size; {
	case size <= len(t.blank):
		copy(e.room(size), t.blank)
	case t.blankIsZero:
		e.flush()
		e.out.AddZeros(int64(size))
	default:
		e.flush()
		e.out.AddRepeats(t.blank[:t.size], count)
	}
}

func (e *encoder) encode(out sink, p part) {
	e.out = out
	if p.beginsBuffer() {
		e.writeUpToEvents(p.process)
	}
	e.writeEvents(p)
}

func (e *encoder) writeUpToEvents(p *Process) {
	pl := e.shape.arrange(len(e.header.Grid), p)
	base := e.shape.baseAddress(p.Address, pl)
	e.writeVMSHeader(p, pl, base)
	if e.shape.generation != Classic {
		e.writeDVMHHeader(p)
	}
	pointer := func(index int) uint64 {
		if index == None {
			return 0
		}
		return base + uint64(pl.intervals[index])
	}
	for i := range p.Intervals {
		iv := &p.Intervals[i]
		e.at = place{recordInterval, i}
		bindInterval(e.write(e.shape.interval), &intervalCounts{
			level: uint64(iv.Level), kind: uint64(iv.Type), number: uint64(i) + 1,
			links:        intervalLinks{pointer(iv.Parent), pointer(iv.NextSibling), pointer(iv.FirstChild)},
			timesAddress: iv.TimesAddress & e.shape.largestPointer(),
		}, iv)
		e.writeMatrix(iv.Times)
		e.writeDVMHBlock(iv, p.Threads)
		copy(e.room(len(iv.Source)+1), iv.Source)
	}
	if e.shape.generation == Classic {
		e.loseDVMHHeader(p) // last, so that a refusal names an interval where it can
	}
	e.flush()
	e.out.AddZeros(int64(e.header.BufferSize) - pl.used())
}

func (e *encoder) writeVMSHeader(p *Process, pl placement, base uint64) {
	e.at = place{record: recordVMSHeader}
	arch, names := e.shape.arch, storedNames(p)
	c := e.write(e.shape.vms)
	copy(c.bytes, arch.Signature())
	bindVMSHeader(c, &vmsCounts{
		dimensions: uint64(len(e.header.Grid)), deepest: uint64(deepestLevel(p.Intervals)),
		nameBytes: uint64(len(names)),
		processes: uint64(e.processes), intervals: uint64(len(p.Intervals)),
		bufferBytes: uint64(e.header.BufferSize), intervalBytes: uint64(pl.intervalsEnd() - pl.intervals[0]),
		syncBytes: uint64(pl.syncBytes), address: base,
	}, p)
	for _, size := range e.header.Grid {
		c.wrote("grid", arch.Order.PutUint(e.room(e.shape.dimension.size), uint64(size)))
	}
	copy(e.room(len(names)), names)
}

func (e *encoder) writeDVMHHeader(p *Process) {
	e.at = place{record: recordDVMHHeader}
	s := e.shape
	bindDVMHHeader(e.write(s.dvmh), &dvmhCounts{
		uint64(s.dvmhHeaderSize), uint64(s.blockSize), uint64(p.Threads)})
	for number := range layout.Devices {
		device, c := p.Device(number), e.write(s.device)
		c.signed("id", &device.ID)
		copy(c.next("name"), device.Name)
	}
	e.room(s.dvmhHeaderPadding())
}

func (e *encoder) loseDVMHHeader(p *Process) {
	e.at = place{record: recordDVMHHeader}
	if p.Threads > 1 {
		e.lacks("threadsAmount", fmt.Sprintf("the number of threads, %d", p.Threads))
	}
	if len(p.Devices) > 0 {
		e.lacks("devices", "the names and ids of devices")
	}
}

func (e *encoder) writeMatrix(m Matrix) {
	s, done := e.shape, 0
	for _, cell := range m {
		row, column := s.position[cell.Row], s.position[cell.Column]
		if row < 0 || column < 0 {
			e.lacks("times", fmt.Sprintf("the cell at %v, %v", cell.Row, cell.Column))
			continue
		}
		if e.out == (nullSink{}) && s.arch.Double == 8 { // its numbers fit
			continue
		}
		index := row*len(s.groups) + column
		e.writeBlanks(s.cells, index-done)
		bindCell(e.write(s.cells.record), &cell)
		done = index + 1
	}
	e.writeBlanks(s.cells, s.matrixCells()-done)
}

func (e *encoder) writeDVMHBlock(iv *Interval, threads int) {
	s := e.shape
	type slotted struct {
		index   int
		measure *Measure
	}
	var kept []slotted
	for i := range iv.Measures {
		m := &iv.Measures[i]
		if slot, ok := s.generation.Slot(m.Metric); ok {
			kept = append(kept, slotted{m.Device*int(s.generation) + slot, m})
		} else {
			e.lose(fmt.Sprintf("GPU metric %q", m.Metric),
				fmt.Sprintf("%v has no slot known to hold it (device %d)", s.generation, m.Device))
		}
	}
	if s.generation == Classic {
		if iv.DeviceMask != 0 {
			e.lacks("mask", "the devices that were used")
		}
		if len(iv.Threads) > 0 {
			e.lacks("thread times", "them")
		}
		return
	}

	e.write(s.block).unsigned("mask", &iv.DeviceMask)
	slices.SortFunc(kept, func(a, b slotted) int { return cmp.Compare(a.index, b.index) })
	done := 0
	for _, k := range kept {
		e.writeBlanks(s.metrics, k.index-done)
		bindMeasure(e.write(s.metrics.record), k.measure)
		done = k.index + 1
	}
	e.writeBlanks(s.metrics, s.metricRecords()-done)
	done = 0
	for _, t := range iv.Threads {
		e.writeBlanks(s.threads, t.Thread-done)
		bindThread(e.write(s.threads.record), &t)
		done = t.Thread + 1
	}
	e.writeBlanks(s.threads, threads-done)
	e.room(s.blockPadding(s.blockSize))
}
