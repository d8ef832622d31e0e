package result

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

// Among doubles, two other numbers together look like one more. It then lies in a header, or has a small low half again
// and again, or is far smaller than any rounding error.

// noteMixed takes two blocks, and how they plainly read, if they do.
func (m *blockComparer) noteMixed(f floats, a, b []byte, offset int64, isFirst bool) {
	if f.size == 0 && offset%(2*word) == 0 {
		f = m.doubles
	}
	if f.size != 2*word || !m.rules.Sources.isKnown || m.rules.Sources.hasNoSingles {
		return
	}
	for _, at := range f.mixedWords(a, b, isFirst) {
		s, _ := spotAt(a, b, at, floats{order: f.order})
		s.Part, s.Kind, s.Byte = m.part, InBinary, offset+s.Byte
		m.spots = append(m.spots, s)
	}
}

// mixedWords returns the offsets of the words that differ in such pairs of two blocks.
func (f floats) mixedWords(a, b []byte, isFirst bool) (offsets []int) {
	const leastCount, apart = 1 << 10, 1e-20 // a round sum may be that many last digits off
	var usual scale
	end, single := f.noteValues(a, &usual), singlesIn(f.order)
	differ := func(at int) bool {
		return math.Abs(single.at(a, at)-single.at(b, at)) > singleTolerance*math.Abs(single.at(a, at))
	}
	for at := f.start; at < end; at += f.size {
		high, low := f.halves(at)
		if f.at(a, at) == f.at(b, at) || !single.isModerate(a, high) || !single.isModerate(b, high) {
			continue
		}
		x, y := f.order.Uint32(a[low:]), f.order.Uint32(b[low:])
		areIntegers, areSingles := max(x, y) < smallInteger, single.isModerate(a, low) && single.isModerate(b, low)
		if !areIntegers && !areSingles {
			continue
		}
		isOfHeader := isFirst && at < longestHeader || f.isBesideIntegers(a, at) ||
			len(a) < blockSize && at >= len(a)-longestHeader/2
		isTiny := max(math.Abs(f.at(a, at)), math.Abs(f.at(b, at))) < apart*usual.largest && !f.hasLikeNeighbour(a, at)
		isRound := f.hasRoundSingle(a, at)
		switch {
		case differ(high) && isTiny && (areIntegers || isOfHeader):
			offsets = append(offsets, high)
		case single.at(a, high) != single.at(b, high):
		case areSingles && isOfHeader && (isTiny || isRound) && differ(low),
			areIntegers && isOfHeader && max(x, y) < smallInteger/16 && (min(x, y) > leastCount || isTiny || isRound),
			areIntegers && f.isMemberOfRecords(a, at):
			offsets = append(offsets, low)
		}
	}
	return offsets
}

// halves returns the offsets of those of a double.
func (f floats) halves(at int) (high, low int) {
	if f.order == binary.BigEndian {
		return at, at + word
	}
	return at + word, at
}

// hasRoundSingle reports whether the high half of a double has few decimal digits as a single, as a step of 0.01 has,
// and fewer than as a double.
func (f floats) hasRoundSingle(block []byte, at int) bool {
	const few = len("1.23")
	bits := f.order.Uint64(block[at:]) >> 32
	asSingle := digitsOf(float64(math.Float32frombits(uint32(bits))), 32)
	return asSingle <= few && asSingle < digitsOf(math.Float64frombits(bits<<32), 64)
}

// digitsOf returns how many a float of some bits needs, with its point.
func digitsOf(value float64, bits int) int {
	return strings.IndexByte(strconv.FormatFloat(math.Abs(value), 'e', -1, bits), 'e')
}

// isBesideIntegers reports whether the double before or after one is two of those, as in the header of a later frame.
func (f floats) isBesideIntegers(block []byte, at int) bool {
	areIntegers := func(at int) bool {
		if at < 0 || at+f.size > len(block) {
			return false
		}
		first, second := f.order.Uint32(block[at:]), f.order.Uint32(block[at+word:])
		return min(first, second) > 0 && max(first, second) < smallInteger
	}
	return areIntegers(at-f.size) || areIntegers(at+f.size)
}

// isRatherPair reports whether a double of two blocks is better told as two other numbers.
func (f floats) isRatherPair(a, b []byte, at int) bool {
	high, low := f.halves(at)
	single, integer := singlesIn(f.order), f.order.Uint32(a[low:])
	if f.size != 2*word || !single.isModerate(a, high) || !single.isModerate(b, high) {
		return false
	}
	return integer > 0 && integer < smallInteger && integer == f.order.Uint32(b[low:]) ||
		!f.isModerate(a, at) && single.isModerate(a, low) && single.isModerate(b, low)
}

// hasLikeNeighbour reports whether a double may belong to a field that fades.
func (f floats) hasLikeNeighbour(block []byte, at int) bool {
	isLike := func(next int) bool {
		return next >= 0 && next+f.size <= len(block) &&
			math.Abs(math.Log(math.Abs(f.at(block, next)/f.at(block, at)))) < math.Log(f.steepest())/2
	}
	return isLike(at-f.size) || isLike(at+f.size)
}

// isMemberOfRecords reports whether a small low half comes again and again at some distance, but not in the neighbours,
// as it would in a field of round values.
func (f floats) isMemberOfRecords(block []byte, at int) bool {
	const longestRecord, repeats = 32, 6
	isSmall := func(at int) bool {
		if at < 0 || at+f.size > len(block) {
			return false
		}
		low := int32(f.order.Uint64(block[at:]))
		return low > 0 && low < smallInteger
	}
	for stride := 2 * f.size; stride <= longestRecord*f.size && !isSmall(at+f.size); stride += f.size {
		count, halves := 0, map[uint32]bool{}
		for count < repeats && isSmall(at+(count+1)*stride) {
			count++
			halves[uint32(f.order.Uint64(block[at+count*stride:]))/leastStep] = true
		}
		if count == repeats && (len(halves) > 1 || !halves[0]) {
			return true
		}
	}
	return false
}

// leastStep is more than the low half of a round value with rounding errors.
const leastStep = 64
