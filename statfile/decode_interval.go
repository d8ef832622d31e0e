package statfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/layout"
)

func (d *decoder) readIntervals() {
	p, n := d.buffer.process, &d.vms
	least := d.shape.intervalSize(int(d.dvmh.blockBytes), p.Threads)
	first, byLink := d.offset, d.rootSizeByLink()
	d.at, d.start = place{record: recordVMSHeader}, 0
	switch {
	case n.intervals > n.intervalBytes/uint64(least):
		d.failField(d.shape.vms, "qfrag", collectionFailed(fmt.Sprintf(
			"%d intervals (qfrag) do not fit in %d bytes (linter), unless one of those fields is damaged",
			n.intervals, n.intervalBytes)))
	case uint64(first)+n.intervalBytes+n.syncBytes > n.bufferBytes:
		d.failField(d.shape.vms, "linter", fmt.Errorf(
			"%d bytes of headers, %d of intervals (linter) and %d of records (lsynchro) do not fit in %d (lbuf)",
			first, n.intervalBytes, n.syncBytes, n.bufferBytes))
	default:
		d.charge(int64(n.intervals) * intervalMemory)
	}

	d.end, d.endsAt = first+int64(n.intervalBytes), "linter"
	d.offsets, d.links = d.offsets[:0], d.links[:0]
	source := ""
	for i := 0; i < int(n.intervals) && d.err == nil; i++ {
		d.begin(recordInterval, i)
		if i == cap(p.Intervals) {
			p.Intervals = append(make([]Interval, 0, trustedRoom(i+1, int(n.intervals))), p.Intervals...)
		}
		p.Intervals = p.Intervals[:i+1]
		iv := &p.Intervals[i]
		d.readIntervalHead(iv, i)
		d.readMatrix(iv)
		if d.shape.generation != Classic {
			d.readDVMHBlock(iv, p.Threads)
		}
		d.expectStrings(intervalStrings)
		// Neighbours mostly have one source, and share its name.
		d.name = d.appendString(d.name[:0])
		if string(d.name) != source {
			source = string(d.name)
			d.charge(int64(len(source)))
		}
		iv.Source = source
	}
	if d.offset != d.end {
		d.fail(fmt.Errorf("the %d intervals (qfrag) take %d bytes, but linter is %d", n.intervals, d.offset-first,
			n.intervalBytes))
	}
	d.doubtIntervalSize(least, byLink)
	if uint64(deepestLevel(p.Intervals)) < n.deepest {
		d.buffer.oddity = "maxnlev is deeper than any interval"
	}
}

func (d *decoder) readIntervalHead(iv *Interval, index int) {
	var n intervalCounts
	head := d.shape.interval
	d.expect(head)
	bindInterval(d.read(head), &n, iv)
	if n.level > d.vms.deepest {
		d.failField(head, "nlev",
			fmt.Errorf("its level (nlev) is %d, out of the range 0 to %d (maxnlev)", n.level, d.vms.deepest))
	}
	d.failField(head, "type", checkRange("its type", n.kind, int(TypeUser)))
	if n.number != uint64(index)+1 {
		d.failField(head, "ninter",
			fmt.Errorf("its number (ninter) is %d, but its position makes it %d", n.number, index+1))
	}
	iv.Level, iv.Type, iv.TimesAddress = int(n.level), IntervalType(n.kind), n.timesAddress
	d.offsets, d.links = append(d.offsets, d.start), append(d.links, n.links)
}

func (d *decoder) readMatrix(iv *Interval) {
	groups := d.shape.groups
	d.cells = d.cells[:0]
	d.expectArray(arrayCells, &d.shape.cells)
	if d.order == layout.LittleEndian && d.shape.arch.Double == 8 {
		d.scanStretches(&d.shape.cells, d.shape.matrixCells(), d.readCommonCells)
	} else {
		d.scanTable(&d.shape.cells, d.shape.matrixCells(), func(i int, b []byte) {
			cell := Cell{Row: groups[i/len(groups)], Column: groups[i%len(groups)]}
			bindCell(d.cursor(d.shape.cells.record, b), &cell)
			d.cells = append(d.cells, cell)
		})
	}
	d.charge(int64(len(d.cells)) * cellMemory)
	iv.Times = append(Matrix(nil), d.cells...)
}

// readCommonCells is for the layout of nearly every file. A dense run has a hundred million cells.
func (d *decoder) readCommonCells(first int, cells []byte) {
	const size, several = 24, 4
	groups, le := d.shape.groups, binary.LittleEndian
	for index := uint32(first); len(cells) >= size; index, cells = index+1, cells[size:] {
		for len(cells) > several*size && allZero((*[several * size]byte)(cells)) {
			index, cells = index+several, cells[several*size:]
		}
		calls, productive, lost := le.Uint64(cells), le.Uint64(cells[8:]), le.Uint64(cells[16:])
		if calls|productive|lost != 0 {
			d.cells = append(d.cells, Cell{
				Row: groups[index/uint32(len(groups))], Column: groups[index%uint32(len(groups))],
				Calls: math.Float64frombits(calls), Productive: math.Float64frombits(productive),
				Lost: math.Float64frombits(lost),
			})
		}
	}
}

func allZero(b *[96]byte) bool {
	le := binary.LittleEndian
	return le.Uint64(b[:])|le.Uint64(b[8:])|le.Uint64(b[16:])|le.Uint64(b[24:])|
		le.Uint64(b[32:])|le.Uint64(b[40:])|le.Uint64(b[48:])|le.Uint64(b[56:])|
		le.Uint64(b[64:])|le.Uint64(b[72:])|le.Uint64(b[80:])|le.Uint64(b[88:]) == 0
}

func (d *decoder) readDVMHBlock(iv *Interval, threads int) {
	s := d.shape
	d.expect(s.block)
	d.read(s.block).unsigned("mask", &iv.DeviceMask)

	d.measures, d.threads = d.measures[:0], d.threads[:0]
	d.expectArray(arrayMetrics, &s.metrics)
	d.scanTable(&s.metrics, s.metricRecords(), func(i int, b []byte) {
		m := Measure{Device: i / int(s.generation), Metric: s.generation.Metric(i % int(s.generation))}
		bindMeasure(d.cursor(s.metrics.record, b), &m)
		d.measures = append(d.measures, m)
	})
	d.expectArray(arrayThreads, &s.threads)
	d.scanTable(&s.threads, threads, func(i int, b []byte) {
		t := ThreadTime{Thread: i}
		bindThread(d.cursor(s.threads.record, b), &t)
		d.threads = append(d.threads, t)
	})
	d.skipFiller("padding", s.blockPadding(int(d.dvmh.blockBytes)))

	d.charge(int64(len(d.measures))*measureMemory + int64(len(d.threads))*threadMemory)
	iv.Measures = append([]Measure(nil), d.measures...)
	iv.Threads = append([]ThreadTime(nil), d.threads...)
}

// resolveLinks turns pointers into indexes, and checks that they form one tree.
func (d *decoder) resolveLinks() {
	intervals := d.buffer.process.Intervals
	turnTo := func(i int) { d.at.index, d.start = i, d.offsets[i] }
	index := func(field string, pointer uint64) int {
		if pointer == 0 {
			return None
		}
		i, found := slices.BinarySearch(d.offsets, int64((pointer-d.vms.address)&d.shape.largestPointer()))
		if !found {
			d.failField(d.shape.interval, field,
				fmt.Errorf("its link %q dangles: no interval starts at %#x", field, pointer))
		}
		return i
	}
	d.doubtAddress()
	for i, links := range d.links {
		turnTo(i)
		iv := &intervals[i]
		iv.Parent = index("up", links.up)
		iv.NextSibling = index("next", links.next)
		iv.FirstChild = index("down", links.down)
		if d.err != nil {
			return
		}
	}
	i, field, err := checkTree(intervals)
	turnTo(i)
	if field == "" {
		d.fail(err)
	} else {
		d.failField(d.shape.interval, field, err)
	}
}
