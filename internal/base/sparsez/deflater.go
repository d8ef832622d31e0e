package sparsez

import "hash/crc32"

// A library's compressor looks at every byte, and an interval record is 30 KB of which
// a fiftieth is data. So this one is told of the runs. It still lays them out in its
// window, but sums them by a formula, finds their ends by wide comparisons (matcher.go)
// and keeps each as one token, however long (block.go).

// shortestRun is the number of zeros from which a block of their own pays off.
const shortestRun = 64 << 10

// Deflater compresses data with long runs into a [Segment]. Call Reset before the
// first use. It works in memory, so none of its steps can fail.
type Deflater struct {
	// ZlibOnly spares the checksum that only a [GzipJoiner] needs.
	ZlibOnly bool

	matcher *matcher
	block   block
	segment Segment
}

// Reset starts a new segment. The last one is no longer valid.
func (d *Deflater) Reset() {
	if d.matcher == nil {
		d.matcher = new(matcher)
	}
	d.matcher.forget()
	d.block.reset()
	d.segment = Segment{adler: newAdler()}
}

// Add compresses p.
func (d *Deflater) Add(p []byte) {
	d.segment.adler.add(p)
	for len(p) > 0 {
		room := d.room(len(p))
		p = p[copy(room, p):]
		d.count(room)
	}
}

// AddRecords compresses whole records, and is about twice as fast as Add.
func (d *Deflater) AddRecords(p []byte, shape Records) {
	d.segment.adler.add(p)
	m, size := d.matcher, shape.Key+shape.Stamp
	m.match(&d.block)
	for len(p) > 0 {
		if windowRoom-m.end < size {
			m.slide()
		}
		room := d.room(min(len(p), (windowRoom-m.end)/size*size))
		p = p[copy(room, p):]
		d.count(room)
		m.matchRecords(&d.block, shape)
	}
}

// AddRepeats compresses count copies of a short period.
func (d *Deflater) AddRepeats(period []byte, count int) {
	d.segment.adler.addRepeats(period, int64(count))
	for done, size := 0, len(period)*count; done < size; {
		room := d.room(size - done)
		fillPeriodic(room, period, done%len(period))
		d.count(room)
		done += len(room)
	}
}

// AddZeros compresses n zeros, in time that depends on the output alone.
func (d *Deflater) AddZeros(n int64) {
	d.segment.adler.addRun(0, n)
	short := n
	if n >= shortestRun {
		short = 1
	}
	for left := int(short); left > 0; {
		room := d.room(left)
		clear(room)
		d.count(room)
		left -= len(room)
	}
	n -= short
	if n > 0 {
		d.matcher.match(&d.block)
		d.matcher.forget()
		d.block.write()
		d.block.add(nil, int(n), 1)
		d.block.write()
		d.segment.size += n
		d.segment.crc = ^shiftCRC(^d.segment.crc, n)
	}
}

// room returns the next bytes of the window to fill: at most n, and at least one.
func (d *Deflater) room(n int) []byte {
	m := d.matcher
	if m.end == windowRoom {
		m.match(&d.block)
		m.slide()
	}
	n = min(n, windowRoom-m.end)
	m.end += n
	return m.data[m.end-n : m.end]
}

func (d *Deflater) count(added []byte) {
	d.segment.size += int64(len(added))
	if !d.ZlibOnly {
		d.segment.crc = crc32.Update(d.segment.crc, crc32.IEEETable, added)
	}
}

// Finish returns what was added since Reset.
func (d *Deflater) Finish() Segment {
	d.matcher.match(&d.block)
	d.segment.blocks = d.block.finish()
	return d.segment
}
