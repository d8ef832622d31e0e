package sparsez

import (
	"encoding/binary"
	"math/bits"
)

// A record is a key that recurs, and then a stamp that is near to the one before. So only
// two places are worth a look: the record before, and the last one with the same key, or
// failing that a like one. Both are compared a word at a time, which gives a bit for each
// equal byte, and the matches are read off those bits. That spares the search at each byte.

// frameSize is the bytes that are compared for a record, from the stamp before it on.
const frameSize = 40

// Records is the shape of a table's records. Key has 10 to 24 bytes, and Stamp at most 8.
type Records struct{ Key, Stamp int }

// matchRecords is match for when whole records are waiting.
func (m *matcher) matchRecords(out *block, shape Records) {
	size, literals := shape.Key+shape.Stamp, m.start
	for record := m.start; record < m.end; record += size {
		frame := record - shape.Stamp
		far := m.enterRecord(record, shape.Key)
		if frame < size {
			continue
		}
		if uint(far-1) >= uint(min(frame, windowSize)) {
			far = size
		}
		known := uint64(1)<<min(m.end-frame, frameSize) - 1
		nearBytes, farBytes := m.equalBytes(frame, size)&known, m.equalBytes(frame, far)&known
		starts := (runStarts(nearBytes) | runStarts(farBytes)) & (1<<(size&63) - 1)
		for {
			taken := uint(max(literals-frame, 0)) & 63
			if starts>>taken == 0 {
				break
			}
			at := taken + uint(bits.TrailingZeros64(starts>>taken))
			length, distance := runAt(nearBytes, at), size
			if farther := runAt(farBytes, at); farther > length {
				length, distance = farther, far
			}
			// A long distance costs more bits than a literal.
			if later := runAt(nearBytes, at+1); distance != size && later+1 >= length {
				at, length, distance = at+1, later, size
			}
			out.add(m.data[literals:frame+int(at)], length, distance)
			literals = frame + int(at) + length
		}
	}
	out.add(m.data[literals:m.end], 0, 0)
	m.start = m.end
}

// enterRecord returns the distance to the last one with its key, or else with the same two ends
// of that, which may be stale.
func (m *matcher) enterRecord(at, keySize int) int {
	const mix, shift = 0x9e3779b97f4a7c15, 64 - hashBits
	le, key := binary.LittleEndian, m.data[at:at+keySize]
	first, middle, last := le.Uint64(key), le.Uint64(key[keySize/2-4:]), le.Uint64(key[keySize-8:])
	ends := (last ^ bits.RotateLeft64(first&0xffff*mix, 32)) * mix
	whole := ((first*mix^middle)*mix ^ ends>>7) * mix
	same, alike, here := &m.places[2][whole>>shift], &m.places[1][ends>>shift], uint32(at)+m.origin
	distance := int(here - *same)
	if distance > min(at, windowSize) || string(m.data[at-distance:][:keySize]) != string(key) {
		distance = int(here - *alike)
	}
	*same, *alike = here, here
	return distance
}

// equalBytes has a bit for each byte of a frame that is the same as the one that far before it.
func (m *matcher) equalBytes(frame, distance int) uint64 {
	a, b := (*[frameSize]byte)(m.data[frame:]), (*[frameSize]byte)(m.data[frame-distance:])
	le := binary.LittleEndian
	return zeroBytes(le.Uint64(a[:])^le.Uint64(b[:])) |
		zeroBytes(le.Uint64(a[8:])^le.Uint64(b[8:]))<<8 |
		zeroBytes(le.Uint64(a[16:])^le.Uint64(b[16:]))<<16 |
		zeroBytes(le.Uint64(a[24:])^le.Uint64(b[24:]))<<24 |
		zeroBytes(le.Uint64(a[32:])^le.Uint64(b[32:]))<<32
}

// zeroBytes has a bit for each byte of a word that is 0.
func zeroBytes(w uint64) uint64 {
	const low, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	return ^(w&low + low | w | low) * gather >> 56
}

// runStarts has a bit where minMatch bits in a row begin.
func runStarts(equal uint64) uint64 {
	pairs := equal & (equal >> 1)
	return pairs & (pairs >> 2)
}

// runAt returns the number of bits in a row from a position on.
func runAt(equal uint64, at uint) int { return bits.TrailingZeros64(^equal >> (at & 63)) }
