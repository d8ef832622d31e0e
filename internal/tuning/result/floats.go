package result

import (
	"bytes"
	"encoding/binary"
	"math"
)

// floats is one way to read a block. Its size is 0 if the block is not plainly floats.
type floats struct {
	order       binary.ByteOrder
	size, start int
	tolerance   float64
	hasTails    bool // no value is too small to be one
}

var byteOrders = []binary.ByteOrder{binary.LittleEndian, binary.BigEndian}

func singlesIn(order binary.ByteOrder) floats {
	return floats{order: order, size: word, tolerance: singleTolerance}
}

func doublesIn(order binary.ByteOrder, start int) floats {
	return floats{order: order, size: 2 * word, start: start, tolerance: doubleTolerance}
}

func (f floats) at(block []byte, offset int) float64 {
	if f.size == 4 {
		return float64(math.Float32frombits(f.order.Uint32(block[offset:])))
	}
	return math.Float64frombits(f.order.Uint64(block[offset:]))
}

// isOrdinary reports whether a value is one that a computation gives, and not an integer or text read wrongly.
func (f floats) isOrdinary(value float64) bool {
	return (value == 0 || f.hasTails || math.Abs(value) > 1/f.limit()) && math.Abs(value) < f.limit()
}

func (f floats) limit() float64 {
	if f.size == word {
		return 1e30
	}
	return 1e100
}

// noteValues returns where the last whole one ends.
func (f floats) noteValues(block []byte, s *scale) (end int) {
	for end = f.start; f.size > 0 && end+f.size <= len(block) && end < blockSize; end += f.size {
		if value := f.at(block, end); f.isOrdinary(value) {
			s.note(value)
		}
	}
	return end
}

// floatsIn finds the way in which a block is plainly floats. After a text of any length, they need not begin at a word.
func floatsIn(block []byte, isFirst bool) (f floats, isPlain bool) {
	for _, order := range byteOrders {
		f, isPlain = floatsAtWords(block, order, isFirst)
		if isPlain {
			break
		}
	}
	for shift := 1; shift < word && len(block) >= shortBlock && f.order != binary.LittleEndian; shift++ {
		shifted, fits := floatsAtWords(block[shift:], binary.LittleEndian, isFirst)
		shifted.start += shift
		// Their exponents also fit the other order, with the digits of a neighbour.
		if fits && shifted.smoothValues(block) > 2*f.smoothValues(block)+fewestAlike {
			return shifted, true
		}
	}
	return f, isPlain
}

// smoothValues counts those whose second byte is near that of one just before. An integer would have zeros.
func (f floats) smoothValues(block []byte) (count int) {
	const near, mostComponents = 4, 3
	second := 1
	if f.order == binary.LittleEndian {
		second = f.size - 2
	}
	for at := f.start + mostComponents*f.size; f.size > 0 && at+f.size <= len(block); at += f.size {
		isNear := func(back int) bool { return block[at+second]-block[at+second-back*f.size]+near <= 2*near }
		if bytes.IndexByte(block[at:at+f.size], 0) < 0 && (isNear(1) || isNear(2) || isNear(mostComponents)) {
			count++
		}
	}
	return count
}

// floatsAtWords tries singles first. They also look like doubles, whose low halves would hide changes.
func floatsAtWords(block []byte, order binary.ByteOrder, isFirst bool) (f floats, isPlain bool) {
	const enough = 32 // words that are not zero
	singles := singlesIn(order)
	if singles.fits(block) && singles.fillBothHalves(block, enough/2) {
		return singles, true
	}
	for _, start := range []int{0, word} {
		doubles := doublesIn(order, start)
		if len(block) < 4*enough && isFirst && singles.fits(block) {
			doubles.tolerance = 1e-13 // which would be rounding for singles too
		}
		if doubles.fits(block) {
			return doubles, true
		}
	}
	return floats{}, false
}

// fits reports whether nearly all of a block is ordinary. Fortran's record lengths, and a header, are integers. A huge
// value, or NaN, may mark the cells that have no data.
func (f floats) fits(block []byte) bool {
	const spareIntegers = 4
	all, odd, integers, beside := 0, 0, 0, 0
	var fill []byte
	for at := f.start; at+f.size <= len(block); at += f.size {
		value, halves := f.at(block, at), []uint32{f.order.Uint32(block[at:]), f.order.Uint32(block[at+f.size-4:])}
		isInteger := func(half uint32) bool { return half != 0 && half < smallInteger }
		isFill := bytes.Equal(block[at:at+f.size], fill)
		if !(math.Abs(value) < f.limit()) {
			fill = block[at : at+f.size]
		}
		switch {
		case value == 0, isFill:
			continue
		case isInteger(halves[0]) && halves[1] < smallInteger || isInteger(halves[1]) && halves[0] == 0:
			integers++
			continue
		case !f.isOrdinary(value) || f.size == 8 && isWords(block, at):
			odd++
		case f.size == 8 && at >= f.size && math.Abs(value-f.at(block, at-f.size)) < doubleTolerance*math.Abs(value):
			// It is a round value but for its last digits.
		case f.size == 8 && (halves[0] > 0 && halves[0] < 1<<16 && halves[1] > 0 || halves[1] > 0 && halves[1] < 1<<16):
			odd++ // an integer beside a single
		case f.size == 8 && (isInteger(halves[0]) || isInteger(halves[1])):
			beside++ // likewise, or else one double in 256
		}
		all++
	}
	return all > 0 && odd*20 <= all && integers <= all+spareIntegers && beside <= spareIntegers+all/4
}

// areSamples reports whether a block is rather numbers of one or two bytes, as those of an image are. Each is like its
// neighbours, while the last digits of a float have nothing to do with its exponent.
func areSamples(block []byte) bool {
	const near, fewestLevels = 8, 8
	isNear := func(a, b byte) bool { return max(a, b)-min(a, b) <= near }
	var isLevel [256]bool
	all, alike, levels := 0, 0, 0
	for at := word; at+word <= len(block); at += word {
		w := block[at : at+word]
		if bytes.Equal(w, block[at-word:at]) || w[0]|w[3] == 0 || w[1]|w[3] == 0 {
			continue
		}
		all++
		if isNear(w[0], w[3]) || isNear(w[1], w[3]) {
			alike++
			if !isLevel[w[3]] {
				isLevel[w[3]], levels = true, levels+1
			}
		}
	}
	return levels >= fewestLevels && 4*alike > 3*all
}

// isWords reports whether the bytes of a double are text. Those of some constants look so, but they repeat.
func isWords(block []byte, at int) bool {
	double := block[at : at+2*word]
	return isPrintable(double) && !bytes.HasSuffix(block[:at], double) && !bytes.HasPrefix(block[at+2*word:], double)
}

func isPrintable(word []byte) bool {
	return !bytes.ContainsFunc(word, func(r rune) bool { return r < ' ' || r > '~' })
}

// haveEmptyHalves reports whether the doubles of a block are rather singles with a zero beside each, as complex numbers
// with no imaginary part are: the low halves are all zero, and the high ones use their last digits.
func (f floats) haveEmptyHalves(block []byte) bool {
	filled, full := 0, 0
	for at := f.start; at+f.size <= len(block); at += f.size {
		bits := f.order.Uint64(block[at:])
		if bits>>32 >= smallInteger && uint32(bits) >= smallInteger {
			return false
		}
		filled, full = filled+int(min(bits, 1)), full+int(bits>>32&1)
	}
	return full > fewestAlike && 4*full > filled
}

// fillBothHalves tells singles from doubles with few digits, whose low halves are zero.
func (f floats) fillBothHalves(block []byte, enough int) bool {
	var counts, moderate, others [2]int
	for at := 0; at+4 <= len(block); at += 4 {
		if value := f.at(block, at); value != 0 && f.isOrdinary(value) {
			counts[at/4%2]++
		}
		switch {
		case f.at(block, at) == 0 || at >= 2*word && f.at(block, at) == f.at(block, at-2*word):
		case f.isModerate(block, at):
			moderate[at/4%2]++
		default:
			others[at/4%2]++
		}
	}
	// The low halves of doubles would have all sizes. So one of two fields may be mostly zero.
	if min(moderate[0], moderate[1]) >= fewestAlike+3*(others[0]+others[1]) {
		return true
	}
	return min(counts[0], counts[1]) >= enough && 4*min(counts[0], counts[1]) >= max(counts[0], counts[1])
}
