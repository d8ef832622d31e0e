package sparsez

import (
	"encoding/binary"
	"io"
	"math/bits"
)

const inputSize = 32 << 10

// input is a window on the compressed stream, addressed in bits.
type input struct {
	src      io.Reader
	srcErr   error // why src has no more
	dropped  int64 // bytes that came before buf
	pos, end uint  // bits
	overrun  bool  // a call of bits went past end
	buf      [inputSize + 8]byte
}

func (in *input) reset(src io.Reader) {
	in.src, in.srcErr, in.dropped, in.pos, in.end, in.overrun = src, nil, 0, 0, 0, false
}

// want buffers the next n bytes, or all that remain.
func (in *input) want(n uint) {
	if in.end-in.pos >= 8*n || in.srcErr != nil {
		return
	}
	kept := copy(in.buf[:], in.buf[in.pos/8:in.end/8])
	in.dropped += int64(in.pos / 8)
	in.pos %= 8
	got, err := io.ReadAtLeast(in.src, in.buf[kept:inputSize], int(n))
	in.end, in.srcErr = 8*uint(kept+got), err
}

// peek returns at least 57 bits from pos on. Those past end are arbitrary.
func (in *input) peek(pos uint) uint64 {
	return binary.LittleEndian.Uint64(in.buf[pos/8:]) >> (pos % 8)
}

// word returns the 64 bits from a byte within the buffer on.
func (in *input) word(at uint) uint64 { return binary.LittleEndian.Uint64(in.buf[at%inputSize:][:8]) }

// bits consumes n buffered bits. If there are fewer it sets overrun, so that a
// header reads as a list of fields with one check.
func (in *input) bits(n uint) int {
	if in.pos+n > in.end {
		in.overrun = true
		return 0
	}
	v := in.peek(in.pos) & (1<<n - 1)
	in.pos += n
	return int(v)
}

// bigEndian consumes a number of n whole bytes.
func (in *input) bigEndian(n int) (v uint32) {
	for range n {
		v = v<<8 | uint32(in.bits(8))
	}
	return v
}

func (in *input) alignToByte() { in.pos = (in.pos + 7) &^ 7 }

// shortage is the error for input that ends too soon.
func (in *input) shortage() error {
	if in.srcErr == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return in.srcErr
}

// verdict returns err, unless the bits it rests on were missing.
func (in *input) verdict(err error) error {
	if in.overrun {
		return in.shortage()
	}
	return err
}

// skipCopies passes over the copies that follow the last token, of that many bits, and
// returns their number, which is at most limit. The same bits in the same block are the same token.
func (in *input) skipCopies(token, limit uint) int {
	const step = 56
	same, most := uint(0), min(in.end-in.pos, limit*token)
	for equal := uint(step); equal == step && same < most; same += equal {
		equal = uint(bits.TrailingZeros64(in.peek(in.pos+same) ^ in.peek(in.pos+same-token) | 1<<step))
	}
	copies := uint32(min(same, most)) / uint32(token)
	in.pos += uint(copies) * token
	return int(copies)
}
