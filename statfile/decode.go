package statfile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/layout"
)

// extent is what the container, or the first buffer, says of every buffer.
type extent struct{ bufferSize, processes int }

// buffer is the outcome of decoding one process.
type buffer struct {
	rank        int
	process     *Process
	header      Header // without the container
	extent      extent // zero if the VMS header was unreadable
	nameBytes   int
	memory      int64 // what process takes
	eventMemory int64 // the part of that for its events
	extras      Extras
	oddity      string // a harmless disagreement, for a warning
	err         *Error
	skipped     bool // nobody wants it, so it was not decoded
	listing     *listing
}

// refused returns b as one that its container has found damaged.
func (b buffer) refused(err *Error) buffer { return buffer{rank: b.rank, err: err, listing: b.listing} }

// decoder turns buffers into processes. It keeps its scratch space between them.
type decoder struct {
	scanner
	buffer    buffer
	shape     *shape
	vms       vmsCounts
	dvmh      dvmhCounts
	dvmhStart int64
	eventUse

	offsets  []int64 // of each interval
	links    []intervalLinks
	cells    []Cell
	measures []Measure
	threads  []ThreadTime
	name     []byte
	block    [256]Event
}

// request is what a buffer is decoded with.
type request struct {
	want     extent // the buffer must agree with the fields that are not zero
	memory   int64  // what its model may take
	isListed bool
	eventUse
}

// decode reads one buffer from src.
func (d *decoder) decode(src source, rank int, r request) buffer {
	d.scanner, d.eventUse = scanner{src: src, rank: rank, memory: r.memory, end: math.MaxInt64}, r.eventUse
	d.buffer, d.dvmh = buffer{rank: rank, process: &Process{Rank: rank}}, dvmhCounts{}
	if r.isListed {
		d.listing = &listing{blamed: None}
	}
	d.readVMSHeader(r.want)
	for _, step := range []func(){
		d.readGrid, d.readNames, d.readDVMHHeader, d.readIntervals, d.resolveLinks, d.readEvents,
	} {
		if d.err == nil {
			step()
		}
	}
	d.doubtNames()
	b := d.buffer
	b.memory, b.err = r.memory-d.memory, d.err
	if b.err != nil {
		b.process = nil
	}
	if r.isListed {
		b.listing = d.listing
		b.listing.shape, b.listing.base, b.listing.fault = d.shape, d.vms.address, d.err
	}
	d.buffer, d.eventUse, d.listing = buffer{}, eventUse{}, nil
	return b
}

func (d *decoder) useShape(a layout.Arch, g Generation) {
	if d.shape == nil || d.shape.arch != a || d.shape.generation != g {
		d.shape = shapeOf(a, g)
	}
}

func (d *decoder) readVMSHeader(want extent) {
	d.begin(recordVMSHeader, 0)
	arch := d.readSignature()
	if d.err != nil {
		return
	}
	if d.shape == nil || d.shape.arch != arch {
		d.useShape(arch, Classic) // until the generation is known
	}
	d.order = arch.Order
	p, n := d.buffer.process, &d.vms
	d.expect(d.shape.vms)
	bindVMSHeader(d.read(d.shape.vms), n, p)
	p.Address = n.address

	check := func(field string, err error) { d.failField(d.shape.vms, field, err) }
	check("lbuf", checkLimit("the buffer size (lbuf)", n.bufferBytes, MaxBufferSize))
	check("proccount", checkLimit("the number of processes (proccount)", n.processes, MaxProcesses))
	switch {
	case want.bufferSize != 0 && n.bufferBytes != uint64(want.bufferSize):
		check("lbuf", fmt.Errorf("lbuf is %d here, but %d at the start of the file", n.bufferBytes, want.bufferSize))
	case want.processes != 0 && n.processes != uint64(want.processes):
		check("proccount",
			fmt.Errorf("proccount is %d here, but %d at the start of the file", n.processes, want.processes))
	case n.bufferBytes < uint64(d.offset):
		check("lbuf", fmt.Errorf("lbuf is %d, less than the header takes", n.bufferBytes))
	case n.processes == 0:
		check("proccount", errors.New("proccount is 0"))
	}
	if d.err != nil {
		return
	}
	d.buffer.extent = extent{int(n.bufferBytes), int(n.processes)}
	d.buffer.header = Header{Arch: arch, BufferSize: int(n.bufferBytes)}
	d.end, d.endsAt = int64(n.bufferBytes), "lbuf"

	check("rank", checkLimit("the number of grid dimensions (rank)", n.dimensions, maxShort))
	check("maxnlev", checkLimit("the deepest level (maxnlev)", n.deepest, maxShort))
	check("lvers", checkLimit("the length of the names (lvers)", n.nameBytes, maxShort))
	switch {
	case n.intervalBytes == 0:
		check("linter", notDamage{collectionFailed("no interval was stored (linter is 0)")})
	case n.intervalBytes > n.bufferBytes:
		check("linter", fmt.Errorf("linter is %d, more than the buffer's %d bytes", n.intervalBytes, n.bufferBytes))
	case n.intervals == 0:
		check("qfrag", fmt.Errorf("qfrag is 0, but linter is %d", n.intervalBytes))
	case n.syncBytes > n.bufferBytes-n.intervalBytes:
		check("lsynchro", fmt.Errorf("lsynchro is %d, more than the intervals leave of the buffer", n.syncBytes))
	case n.syncBytes%uint64(d.shape.sync.size) != 0:
		check("lsynchro",
			fmt.Errorf("lsynchro is %d, not a multiple of a record's %d bytes", n.syncBytes, d.shape.sync.size))
	case n.dimensions == 0 && n.processes > 1:
		check("rank", errors.New("the grid has no dimensions (rank is 0)"))
	}
	d.buffer.extras.MaxLevel = int(n.deepest)
	d.charge(processMemory + int64(n.nameBytes))
}

func collectionFailed(sign string) error {
	return fmt.Errorf(
		"%w: %s; the likely cause is a buffer too small for the intervals, so raise StatBufLength and run again (%s)",
		ErrCollectionFailed, sign, dvm.WhereParametersAre)
}

func (d *decoder) readGrid() {
	d.begin(recordGrid, 0)
	h := &d.buffer.header
	d.expectArray(arrayGrid, &table{record: d.shape.dimension})
	for i := uint64(0); i < d.vms.dimensions && d.err == nil; i++ {
		start := d.offset
		size := d.order.Uint(d.take(d.shape.dimension.size))
		d.blame(start, checkLimit("a dimension", size, MaxProcesses))
		h.Grid = append(h.Grid, int(size))
	}
}

// What a listing calls the strings of a buffer.
var (
	headerStrings   = []string{"version", "platform", "host"}
	intervalStrings = []string{"source"}
)

func (d *decoder) readNames() {
	d.begin(recordNames, 0)
	d.expectStrings(headerStrings)
	d.name = d.name[:0]
	for left := int(d.vms.nameBytes); left > 0; left -= len(zeros) {
		d.name = append(d.name, d.take(min(left, len(zeros)))...)
	}
	all, terminated := strings.CutSuffix(string(d.name), "\x00")
	names := strings.SplitN(all, "\x00", 4)
	if !terminated || len(names) < 2 {
		d.fail(fmt.Errorf("the %d bytes that lvers gives are not a version and a platform, each ending in NUL",
			d.vms.nameBytes))
		return
	}
	d.buffer.nameBytes = len(d.name)
	p := d.buffer.process
	p.Version, p.Platform, p.NoHost = names[0], names[1], len(names) == 2
	if !p.NoHost {
		p.Host = names[2]
	}
	if len(names) > 3 {
		d.buffer.extras.OtherNames, d.buffer.oddity = names[3], dvm.WarnOtherNames
	}
}

func (d *decoder) readDVMHHeader() {
	d.begin(recordDVMHHeader, 0)
	arch, p, n := d.shape.arch, d.buffer.process, &d.dvmh
	d.expect(d.shape.dvmh)
	if d.order.Uint(d.peek(arch.Long)) != uint64(d.shape.dvmhHeaderSize) {
		d.useShape(arch, Classic)
		return
	}
	d.dvmhStart = d.start
	bindDVMHHeader(d.read(d.shape.dvmh), n)
	check := func(field string, err error) { d.failField(d.shape.dvmh, field, err) }
	check("threadsAmount", checkLimit("the number of threads (threadsAmount)", n.threads, MaxThreads))
	generation := d.shape.generation
	if generation == Classic || n.blockBytes != uint64(d.shape.blockSize) { // not as in the last buffer
		check("sizeIntervalConstPart",
			checkLimit("sizeIntervalConstPart", n.blockBytes, uint64(arch.DVMHBlockSize(maxMetricSlots)+8)))
		generation = Generation(arch.MetricSlots(int(n.blockBytes)))
	}
	if generation < 1 {
		check("sizeIntervalConstPart",
			fmt.Errorf("sizeIntervalConstPart is %d, too small for one metric", n.blockBytes))
	}
	if d.err != nil {
		return
	}
	d.useShape(arch, generation)
	d.buffer.header.Generation, p.Threads = generation, int(n.threads)

	d.expectArray(arrayDevices, &table{record: d.shape.device})
	for number := range layout.Devices {
		device, c := Device{Number: number}, d.read(d.shape.device)
		c.signed("id", &device.ID)
		name, _, terminated := bytes.Cut(c.next("name"), []byte{0})
		if !terminated {
			d.blame(d.offset-int64(len(name)), fmt.Errorf("the name of device %d does not end in NUL", number))
		}
		device.Name = string(name)
		if device.ID != -1 || device.Name != "" {
			p.Devices = append(p.Devices, device)
		}
	}
	d.skipFiller("padding", d.shape.dvmhHeaderPadding())
}

func checkRange(what string, value uint64, last int) error {
	if value < 1 || value > uint64(last) {
		return fmt.Errorf("%s is %d, out of the range 1 to %d", what, value, last)
	}
	return nil
}
