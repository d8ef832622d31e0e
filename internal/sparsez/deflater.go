package sparsez

import (
	"bytes"
	"compress/flate"
	"hash/crc32"
)

// shortestRun is the number of zeros from which a block of their own pays off.
const shortestRun = 16 << 10

var zeros [shortestRun]byte

// Deflater compresses data with long runs of zeros into a [Segment]. Call Reset
// before the first use. It works in memory, so none of its steps can fail.
type Deflater struct {
	data    *flate.Writer
	out     bytes.Buffer
	segment Segment
}

// Reset starts a new segment. The last one is no longer valid.
func (d *Deflater) Reset() {
	if d.data == nil {
		d.data, _ = flate.NewWriter(nil, flate.DefaultCompression)
	}
	d.out.Reset()
	d.data.Reset(&d.out)
	d.segment = Segment{adler: newAdler()}
}

// Add compresses p.
func (d *Deflater) Add(p []byte) {
	d.data.Write(p)
	d.segment.size += int64(len(p))
	d.segment.adler.add(p)
	d.segment.crc = crc32.Update(d.segment.crc, crc32.IEEETable, p)
}

// AddZeros compresses n zeros, in time that depends on the output alone.
func (d *Deflater) AddZeros(n int64) {
	if n >= shortestRun {
		matches := (n - 1) / maxMatch
		run := 1 + matches*maxMatch
		d.data.Flush()
		d.out.Write(appendZeroBlock(d.out.AvailableBuffer(), int(matches)))
		d.data.Reset(&d.out) // what it remembers is no longer in the window
		d.segment.size += run
		d.segment.adler.addRun(0, run)
		d.segment.crc = ^shiftCRC(^d.segment.crc, run)
		n -= run
	}
	d.Add(zeros[:n])
}

// Finish returns what was added since Reset.
func (d *Deflater) Finish() Segment {
	d.data.Flush()
	d.segment.blocks = d.out.Bytes()
	return d.segment
}

// appendZeroBlock appends whole bytes that inflate to one zero and then that many
// longest matches at distance 1. Each match is two zero bits, the least there is.
func appendZeroBlock(out []byte, matches int) []byte {
	w := bitWriter{out: out}
	w.put(0b100, 3) // not final, dynamic
	w.put(literalSymbols-257, 5)
	w.put(2-1, 5) // two distances, since a lone word is an incomplete code
	w.put(18-4, 4)

	// Code lengths are written with three words: 0 for "many zeros" (symbol 18),
	// and 10 and 11 for the lengths 1 and 2. put takes them reversed.
	for _, symbol := range lengthCodeOrder[:18] {
		w.put([19]uint{1: 2, 2: 2, 18: 1}[symbol], 3)
	}
	length := func(n uint) { w.put(2*n-1, 2) }
	unused := func(symbols uint) { w.put((symbols-11)<<1, 8) }
	length(2) // literal 0
	unused(138)
	unused(endOfBlockSymbol - 1 - 138)
	length(2) // end of block
	unused(literalSymbols - endOfBlockSymbol - 2)
	length(1) // the longest match
	length(1) // distance 1
	length(1) // distance 2

	w.put(0b01, 2) // literal 0
	w.putZeros(2 * matches)
	w.put(0b11, 2) // end of block

	// An empty stored block brings the stream back to a byte boundary.
	w.put(0, 3)
	return append(w.out, 0, 0, 0xff, 0xff)
}

// bitWriter appends bits, lowest first.
type bitWriter struct {
	out  []byte
	free int // bits left in the last byte
}

func (w *bitWriter) put(v uint, n int) {
	for ; n > 0; n, v = n-1, v>>1 {
		w.putZeros(1)
		w.out[len(w.out)-1] |= byte(v&1) << (7 - w.free)
	}
}

func (w *bitWriter) putZeros(n int) {
	grow := (n - w.free + 7) / 8
	w.out = append(w.out, make([]byte, grow)...)
	w.free += 8*grow - n
}
