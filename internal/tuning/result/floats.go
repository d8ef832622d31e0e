package result

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// floats is one way to read a block. Its size is 0 if the block is not plainly floats.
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
	const spareIntegers = 4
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

// differences returns the offsets of those that are more than rounding. Bytes before the first number were compared
// with the block before, if there is one.
func (f floats) differences(a, b []byte, isFirst bool, rules Rules) (all []int) {
	addBytes := func(from, to int) {
		for at := from; at < to; at++ {
			if a[at] != b[at] {
				all = append(all, at)
			}
		}
	}
	if isFirst {
		addBytes(0, f.start)
	}
	usual, end := scale{isBare: true}, f.start
	for ; f.size > 0 && end+f.size <= len(a) && end < blockSize; end += f.size {
		if value := f.at(a, end); isOrdinary(value, f.size) {
			usual.note(value)
		}
	}
	tolerance := cmp.Or(rules.Tolerance, f.tolerance)
	var tiny []int // that are close only by the size of the others
	isNoise := false
	for at := f.start; at < end; at += f.size {
		x, y := f.at(a, at), f.at(b, at)
		gap, size := math.Abs(x-y), max(math.Abs(x), math.Abs(y))
		switch {
		case bytes.Equal(a[at:at+f.size], b[at:at+f.size]):
		case !isOrdinary(x, f.size) || !isOrdinary(y, f.size) || gap > tolerance*max(size, shrunk*usual.size()):
			all = append(all, at)
		case gap > max(tolerance, 0.1)*size:
			tiny, isNoise = append(tiny, at), isNoise || x*y <= 0
		}
	}
	// Rounding errors change their signs. Many values that keep theirs are a field of their own.
	if len(tiny) >= mostCells && !isNoise {
		all = append(all, tiny...)
		slices.Sort(all)
	}
	addBytes(end, min(len(a), blockSize))
	return all
}
