package result

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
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

// compareBinary takes a file that begins with a line of text, as VTK's do, in sections: its numbers begin anew
// after each such line.
func (c *comparer) compareBinary(a, b *reader) {
	const overlap, longestTitle = 4, 256 // a double may lie across two blocks
	hasTitles, isFirst := titleLength(a.ahead(blockSize), 1) > 0, true
	for offset := int64(0); c.fatal == nil; {
		first, second := a.ahead(blockSize+longestTitle), b.ahead(blockSize+longestTitle)
		length, compared, endsSection := blockSize, blockSize+overlap, false
		if hasTitles {
			if end := sectionEnd(first, isFirst); end > 0 {
				length, compared, endsSection = end, end, true
			}
		}
		if x, y := first[:min(len(first), compared)], second[:min(len(second), compared)]; !bytes.Equal(x, y) {
			c.compareBlocks(x, y, offset, isFirst)
		}
		if len(first) < length || len(second) < length {
			return
		}
		a.Discard(length) // it is in the buffer
		b.Discard(length)
		offset, isFirst = offset+int64(length), endsSection
	}
}

// titleLength returns that of the line of text with which some bytes begin, or 0 if there is none so long.
func titleLength(content []byte, least int) int {
	end := slices.IndexFunc(content[:min(len(content), blockSize)], func(b byte) bool { return b < ' ' || b > '~' })
	if end < least || content[end] != '\n' {
		return 0
	}
	return end + 1
}

// sectionEnd returns where a title ends, or the numbers before one, if that is within a block. Otherwise it is 0.
func sectionEnd(content []byte, isFirst bool) int {
	const shortest, safe = 4, 12 // bytes of numbers can look like a short line
	if length := titleLength(content, shortest); isFirst && length > 0 {
		return length
	}
	for at := 0; at < min(len(content), blockSize); at++ {
		if content[at] == '\n' && titleLength(content[at+1:], safe) > 0 {
			return at + 1
		}
	}
	return 0
}

func (c *comparer) compareBlocks(a, b []byte, offset int64, isFirst bool) {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	d := &Difference{Part: c.part.Name, Kind: InBinary, Byte: offset + int64(at)}
	if f, isPlain := floatsIn(a, isFirst); isPlain && titleLength(a, 1) < len(a) && len(a) == len(b) {
		at = f.firstDifference(a, b, isFirst, c.rules)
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
