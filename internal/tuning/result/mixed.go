package result

import (
	"encoding/binary"
	"math"
)

// Among doubles, an integer and a single together look like one more. Its low half is then small, or it is far smaller
// than any rounding error.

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
	toHigh := word
	if f.order == binary.BigEndian {
		toHigh = 0
	}
	for at := f.start; at < end; at += f.size {
		high, low := at+toHigh, at+word-toHigh
		x, y := f.order.Uint32(a[low:]), f.order.Uint32(b[low:])
		if max(x, y) >= smallInteger || !single.isModerate(a, high) || !single.isModerate(b, high) {
			continue
		}
		gap := math.Abs(single.at(a, high) - single.at(b, high))
		isTiny := max(math.Abs(f.at(a, at)), math.Abs(f.at(b, at))) < apart*usual.largest
		isOfHeader := isFirst && at < longestHeader && min(x, y) > leastCount && max(x, y) < smallInteger/16
		switch {
		case isTiny && gap > singleTolerance*math.Abs(single.at(a, high)) && !f.hasLikeNeighbour(a, at):
			offsets = append(offsets, high)
		case gap == 0 && x != y && (isOfHeader || f.isMemberOfRecords(a, at)):
			offsets = append(offsets, low)
		}
	}
	return offsets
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
