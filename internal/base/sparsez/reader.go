// Package sparsez reads and writes zlib streams that are mostly zeros, in time
// that depends on the rest.
//
// Once the whole 32 KiB window holds one byte value, every match can only repeat
// that value. [Reader] then counts instead of copying, passes over repeats in the
// compressed input without decoding them, and advances Adler-32 in closed form.
// Shorter repeats, such as blank tables, are left unwritten until they are looked at.
// It accepts and rejects exactly the streams that compress/zlib does.
//
// [Deflater] mirrors it: it is told of the runs, and spends its time on the rest.
package sparsez

import (
	"errors"
	"fmt"
	"io"
)

const (
	windowSize = 32 << 10
	outputRoom = 128 << 10
	outputSize = outputRoom - 1024 // the last match may overshoot, and the alphabet follows
	maxMatch   = 258

	// MaxPeek is the most that [Reader.Peek] can return at once.
	MaxPeek = windowSize
)

var (
	// ErrChecksum means that the stream inflated, but not to what was compressed.
	ErrChecksum = errors.New("wrong checksum")
	// ErrCorrupt is wrapped by the errors for data that is not a zlib stream.
	ErrCorrupt = errors.New("corrupt compressed data")
)

func corrupt(cause string) error { return fmt.Errorf("%w: %s", ErrCorrupt, cause) }

// stage is what the input holds next.
type stage uint8

const (
	atStreamHeader stage = iota
	atBlockHeader
	inStoredBlock
	inCodedBlock
	atTrailer
)

// Reader inflates one zlib stream. Peek and Discard work as those of a
// bufio.Reader do. Call Reset before the first use.
type Reader struct {
	in                  input
	stage               stage
	final               bool // the current block is the last
	stored              int  // bytes left in a stored block
	lit                 *code
	dist                *code
	dynamic             [2]code
	tokens              int // of the block, counted until its codes are in these tables
	litTable, distTable table
	moves               [1 << tableBits]move
	checksum            adler
	summed              int // during a step, the checksum lacks only out[summed:w]
	err                 error

	// out[:w] ends with the window, and out[r:w] is unread. After it come
	// run more copies of out[w-1], already in the checksum but not in out.
	r, w    int
	run     int64
	uniform bool // the window is known to hold one value
	out     [outputRoom + 2*longestMove]byte

	holes     []hole // in out, in order
	holesRead int    // at least these end before r
	solid     int    // out[solid:w] has none
}

// Reset starts on a new stream. The Reader may read src beyond the stream's end.
func (z *Reader) Reset(src io.Reader) {
	z.in.reset(src)
	z.stage, z.checksum, z.err = atStreamHeader, newAdler(), nil
	z.r, z.w, z.run, z.uniform = 0, 0, 0, false
	z.holes, z.holesRead, z.solid = z.holes[:0], 0, 0
	for i := range 256 {
		z.out[alphabetAt+i] = byte(i)
	}
}

// Consumed returns the number of compressed bytes used so far.
func (z *Reader) Consumed() int64 { return z.in.dropped + int64(z.in.pos/8) }

// Peek returns the next n bytes, at most [MaxPeek], without consuming them. They
// stay valid until the Reader needs more than it has returned. With fewer bytes
// comes an error: io.EOF only if the stream is whole and its checksum right.
func (z *Reader) Peek(n int) ([]byte, error) {
	var err error
	for z.w-z.r < n {
		switch {
		case z.run > 0:
			z.slide()
			count := int(min(z.run, int64(outputSize-z.w), int64(n)))
			z.writeMatch(1, count)
			z.run -= int64(count)
		case z.err != nil:
			n, err = z.w-z.r, z.err
		default:
			z.advance()
		}
	}
	if holes := z.unreadHoles(); len(holes) > 0 && holes[0].start < z.r+n {
		z.fillHoles(z.r, z.r+n)
	}
	return z.out[z.r : z.r+n], err
}

// Discard skips n bytes and returns how many there were. A long run of one value
// costs next to nothing.
func (z *Reader) Discard(n int) (int, error) {
	for left := n; ; z.advance() {
		buffered := min(left, z.w-z.r)
		z.r += buffered
		counted := min(int64(left-buffered), z.run)
		z.run -= counted
		left -= buffered + int(counted)
		if left == 0 {
			return n, nil
		}
		if z.err != nil {
			return n - left, z.err
		}
	}
}

// Read implements io.Reader.
func (z *Reader) Read(p []byte) (int, error) {
	b, err := z.Peek(min(len(p), MaxPeek))
	z.r += copy(p, b)
	return len(b), err
}

// slide makes room in out. Less than a window is unread, so none of it is lost.
func (z *Reader) slide() {
	if z.w < outputSize {
		return
	}
	shift := z.w - windowSize
	z.forgetBefore(shift)
	for start, end := range z.writtenParts(shift) {
		copy(z.out[start-shift:], z.out[start:end])
	}
	for i := range z.holes {
		z.holes[i].start -= shift
		z.holes[i].end -= shift
	}
	z.r -= shift
	z.w -= shift
	z.solid = max(z.solid-shift, 0)
}

// advance takes one step through the stream.
func (z *Reader) advance() {
	z.slide()
	start := z.w
	z.summed = start
	switch z.stage {
	case atStreamHeader:
		z.err = z.readStreamHeader()
	case atBlockHeader:
		z.err = z.readBlockHeader()
	case inStoredBlock:
		z.err = z.copyStored()
	case inCodedBlock:
		if z.windowIsUniform() {
			z.err = z.countRun()
		} else {
			z.err = z.decode()
		}
	case atTrailer:
		z.err = z.readTrailer()
	}
	if z.w > start {
		z.checksum.add(z.out[z.summed:z.w])
		z.uniform = false
	}
}

func (z *Reader) endBlock() {
	z.stage = atBlockHeader
	if z.final {
		z.stage = atTrailer
	}
}
