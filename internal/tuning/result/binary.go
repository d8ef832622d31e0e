package result

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
)

// A binary file says nothing of its types. Where a block of one plainly holds floating-point numbers, those
// may differ by rounding. Any other byte must be the same.

const blockSize = 16 << 10

func isBinary(beginning []byte) bool {
	beginning = beginning[:min(len(beginning), blockSize)]
	control := 0
	for _, b := range beginning {
		if b < '\a' || b > '\r' && b < 0x1b {
			control++
		}
	}
	return control*100 > len(beginning) || control > 0 && len(beginning) < 1000
}

func (c *comparer) compareBinary(a, b *reader) {
	const overlap = 4 // a double may lie across two blocks
	for offset := int64(0); c.fatal == nil; offset += blockSize {
		first, second := a.ahead(blockSize+overlap), b.ahead(blockSize+overlap)
		first, second = first[:min(len(first), blockSize+overlap)], second[:min(len(second), blockSize+overlap)]
		if !bytes.Equal(first, second) {
			c.compareBlocks(first, second, offset)
		}
		if len(first) <= blockSize {
			return
		}
		a.Discard(blockSize) // it is in the buffer
		b.Discard(blockSize)
	}
}

func (c *comparer) compareBlocks(a, b []byte, offset int64) {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	d := &Difference{Part: c.part.Name, Kind: InBinary, Byte: offset + int64(at)}
	if f, isPlain := floatsIn(a, offset == 0); isPlain && len(a) == len(b) {
		at = f.firstDifference(a, b, offset == 0, c.rules)
		if at < 0 {
			return
		}
		d.Byte = offset + int64(at)
		if at+f.size <= len(a) && (at-f.start)%f.size == 0 && isOrdinary(f.at(a, at), f.size) {
			d.Expected, d.Found = fmt.Sprint(f.at(a, at)), fmt.Sprint(f.at(b, at))
		}
	}
	c.fatal = d
}

// floats is one way to read a block.
type floats struct {
	order       binary.ByteOrder
	size, start int
	tolerance   float64
}

func (f floats) at(block []byte, offset int) float64 {
	if f.size == 4 {
		return float64(math.Float32frombits(f.order.Uint32(block[offset:])))
	}
	return math.Float64frombits(f.order.Uint64(block[offset:]))
}

// isOrdinary reports whether a value is one that a computation gives, and not an integer or text read wrongly.
func isOrdinary(value float64, size int) bool {
	limit := 1e100
	if size == 4 {
		limit = 1e30
	}
	return value == 0 || math.Abs(value) > 1/limit && math.Abs(value) < limit
}

// floatsIn finds the way in which a block is plainly floats. Singles also look like doubles, whose low half
// would hide a change in every second one, so they are tried first.
func floatsIn(block []byte, isFirst bool) (f floats, isPlain bool) {
	const enough = 32 // words that are not zero
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		singles := floats{order: order, size: 4, tolerance: singleTolerance}
		if singles.fits(block) && singles.fillBothHalves(block, enough/2) {
			return singles, true
		}
		for _, start := range []int{0, 4} {
			doubles := floats{order: order, size: 8, start: start, tolerance: doubleTolerance}
			if len(block) < 4*enough && isFirst && singles.fits(block) {
				doubles.tolerance = 1e-13 // which would be rounding for singles too
			}
			if doubles.fits(block) {
				return doubles, true
			}
		}
	}
	return floats{}, false
}

// fits reports whether nearly all of a block is ordinary. Fortran's record lengths, and a header, are integers.
func (f floats) fits(block []byte) bool {
	const spareIntegers, smallInteger = 4, 1 << 24
	all, odd, integers := 0, 0, 0
	for at := f.start; at+f.size <= len(block); at += f.size {
		value, halves := f.at(block, at), []uint32{f.order.Uint32(block[at:]), f.order.Uint32(block[at+f.size-4:])}
		isInteger := func(half uint32) bool { return half != 0 && half < smallInteger }
		switch {
		case value == 0:
			continue
		case isInteger(halves[0]) && halves[1] < smallInteger || isInteger(halves[1]) && halves[0] == 0:
			integers++
			continue
		case !isOrdinary(value, f.size) || isPrintable(block[at:at+f.size]) && f.size == 8:
			odd++
		case f.size == 8 && (halves[0] > 0 && halves[0] < 1<<16 && halves[1] > 0 || halves[1] > 0 && halves[1] < 1<<16):
			odd++ // an integer beside a single
		}
		all++
	}
	return all > 0 && odd*20 <= all && integers <= all+spareIntegers
}

func isPrintable(word []byte) bool {
	return !bytes.ContainsFunc(word, func(r rune) bool { return r < ' ' || r > '~' })
}

// fillBothHalves tells singles from doubles with few digits, whose low halves are zero.
func (f floats) fillBothHalves(block []byte, enough int) bool {
	var counts [2]int
	for at := 0; at+4 <= len(block); at += 4 {
		if value := f.at(block, at); value != 0 && isOrdinary(value, 4) {
			counts[at/4%2]++
		}
	}
	return min(counts[0], counts[1]) >= enough && 4*min(counts[0], counts[1]) >= max(counts[0], counts[1])
}

// firstDifference returns the offset of the first that is more than rounding, or -1. Bytes before the first
// number were compared with the block before, if there is one.
func (f floats) firstDifference(a, b []byte, isFirst bool, rules Rules) int {
	if isFirst && !bytes.Equal(a[:f.start], b[:f.start]) {
		return 0
	}
	usual, end := scale{isBare: true}, f.start
	for ; end+f.size <= len(a) && end < blockSize; end += f.size {
		if value := f.at(a, end); isOrdinary(value, f.size) {
			usual.note(value)
		}
	}
	tolerance := f.tolerance
	if rules.Tolerance > 0 {
		tolerance = rules.Tolerance
	}
	for at := f.start; at < end; at += f.size {
		x, y := f.at(a, at), f.at(b, at)
		isClose := isOrdinary(x, f.size) && isOrdinary(y, f.size) &&
			math.Abs(x-y) <= tolerance*max(math.Abs(x), math.Abs(y), shrunk*usual.size())
		if !isClose && !bytes.Equal(a[at:at+f.size], b[at:at+f.size]) {
			return at
		}
	}
	if len(a) <= blockSize && !bytes.Equal(a[end:], b[end:]) {
		return end
	}
	return -1
}
