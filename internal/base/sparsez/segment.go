package sparsez

import (
	"encoding/binary"
	"hash/crc32"
	"io"
)

const (
	zlibHeader = "\x78\x9c"
	gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff" // no name, time or system
	finalBlock = "\x03\x00"                                 // fixed codes, empty
)

// Segment is a run of deflate blocks that refer to nothing before them and end on
// a byte boundary. Segments can thus be made in parallel and joined.
type Segment struct {
	blocks []byte
	size   int64
	adler  adler
	crc    uint32
}

// Reset empties a segment that others are appended to, and keeps its room.
func (s *Segment) Reset() { *s = Segment{blocks: s.blocks[:0], adler: newAdler()} }

// Append copies the next segment to the end of s. Call Reset before the first.
func (s *Segment) Append(next Segment) {
	s.blocks = append(s.blocks, next.blocks...)
	s.adler.join(next.adler, next.size)
	s.crc = shiftCRC(s.crc, next.size) ^ next.crc
	s.size += next.size
}

// ZlibSize returns the number of bytes that WriteZlib writes.
func (s Segment) ZlibSize() int { return len(zlibHeader) + len(s.blocks) + len(finalBlock) + 4 }

// WriteZlib writes s as one whole zlib stream.
func (s Segment) WriteZlib(w io.Writer) error {
	return writeAll(w, []byte(zlibHeader), s.blocks, binary.BigEndian.AppendUint32([]byte(finalBlock), s.adler.sum()))
}

// GzipJoiner writes segments as one gzip member. The zero value is ready for use.
type GzipJoiner struct {
	started bool
	size    uint32 // gzip keeps it modulo 2³²
	crc     uint32
}

// Append writes the next segment to w.
func (g *GzipJoiner) Append(w io.Writer, s Segment) error {
	var header []byte
	if !g.started {
		header, g.started = []byte(gzipHeader), true
	}
	g.size += uint32(s.size)
	g.crc = shiftCRC(g.crc, s.size) ^ s.crc
	return writeAll(w, header, s.blocks)
}

// Finish ends the member, which must have at least one segment.
func (g *GzipJoiner) Finish(w io.Writer) error {
	le := binary.LittleEndian
	return writeAll(w, le.AppendUint32(le.AppendUint32([]byte(finalBlock), g.crc), g.size))
}

func writeAll(w io.Writer, parts ...[]byte) error {
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// shiftCRC returns a CRC-32 register after n zero bytes, which multiply it by
// x^(8n). The top bit is the coefficient of x^0.
func shiftCRC(register uint32, n int64) uint32 {
	for power := uint32(1) << (31 - 8); n > 0; n, power = n>>1, multiplyCRC(power, power) {
		if n&1 != 0 {
			register = multiplyCRC(register, power)
		}
	}
	return register
}

func multiplyCRC(a, b uint32) (product uint32) {
	for ; a != 0; a <<= 1 {
		product ^= b * (a >> 31)
		b = b>>1 ^ crc32.IEEE*(b&1)
	}
	return product
}
