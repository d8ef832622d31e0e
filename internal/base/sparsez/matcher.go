package sparsez

import (
	"encoding/binary"
	"math/bits"
)

// Records repeat with small changes, so the best match for a place is nearly always the
// last place that began with the same bytes. Three tables hold those places, for 4, 8
// and 16 bytes, and the longest of their matches wins. Only places that were searched
// for and the ends of matches are entered, since the next record will be cut at about
// the same fields.

const (
	windowRoom = 256 << 10
	hashBits   = 13
	minMatch   = 4
	widestHash = 16
	// A match shorter than this gives way to a better one at the next byte.
	goodMatch = 32
	// matchEnd is the bytes at the end of a match that are entered: a field's width.
	matchEnd = 8
	// A match from no farther than this costs few bits, and is followed to its end.
	nearDistance = 256
	// longestPeriod is the size of the largest record that stands in runs.
	longestPeriod = 72
)

type matcher struct {
	data       [windowRoom + frameSize]byte
	start, end int // of what has yet to be matched

	// The tables hold positions plus origin, so that moving it makes them all stale.
	places [3][1 << hashBits]uint32
	origin uint32
}

// forget empties the window.
func (m *matcher) forget() {
	m.advance(m.end + 1)
	m.start, m.end = 0, 0
}

func (m *matcher) slide() {
	copy(m.data[:], m.data[m.end-windowSize:m.end])
	m.advance(m.end - windowSize)
	m.start, m.end = windowSize, windowSize
}

func (m *matcher) advance(by int) {
	m.origin += uint32(by)
	if m.origin < 1<<30 {
		return
	}
	for table := range m.places {
		for i, place := range m.places[table] {
			m.places[table][i] = max(place+1, m.origin) - m.origin
		}
	}
	m.origin = 1
}

func hashes(b *[widestHash]byte) (short, middle, long uint64) {
	const mix, otherMix, shift = 0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f, 64 - hashBits
	first, second := binary.LittleEndian.Uint64(b[:]), binary.LittleEndian.Uint64(b[8:])
	return first << 32 * mix >> shift, first * mix >> shift, (first*mix ^ second*otherMix) * mix >> shift
}

// match turns all that is waiting into tokens.
func (m *matcher) match(out *block) {
	data, literals := m.data[:m.end], m.start
	for at := m.start; at+widestHash <= len(data); {
		length, distance := m.search(data, at)
		if length < minMatch || 2*length < bits.Len(uint(distance)) { // literals cost less
			at++
			continue
		}
		for length < goodMatch && at+1+widestHash <= len(data) {
			next, nextDistance := m.search(data, at+1)
			if worth(next, nextDistance) <= worth(length, distance) {
				break
			}
			at, length, distance = at+1, next, nextDistance
		}
		if length == maxMatch && distance <= nearDistance {
			length += int(commonPrefix(data[at+length:], data[at+length-distance:]))
		}
		for at > literals && at > distance && data[at-1] == data[at-1-distance] &&
			(length < maxMatch || distance <= nearDistance) {
			at, length = at-1, length+1
		}
		out.add(data[literals:at], length, distance)
		at += length
		literals = at
		for end := at - min(length-1, matchEnd); end < at && length < maxMatch && at+widestHash <= len(data); end++ {
			short, middle, long := hashes((*[widestHash]byte)(data[end:]))
			place := uint32(end) + m.origin
			m.places[0][short], m.places[1][middle], m.places[2][long] = place, place, place
		}
		if length == maxMatch && distance > nearDistance && at+widestHash <= len(data) && !startsRun(data, at) {
			for recent := at - longestPeriod; recent < at; recent++ { // a table of blank records may go on from here
				_, _, long := hashes((*[widestHash]byte)(data[recent:]))
				m.places[2][long] = uint32(recent) + m.origin
			}
		}
	}
	out.add(data[literals:], 0, 0)
	m.start = m.end
}

// worth is about the bits that a match saves: a far one must make up for its distance.
func worth(length, distance int) int { return 3*length - bits.Len(uint(distance)) }

func startsRun(data []byte, at int) bool {
	return at > 0 && binary.LittleEndian.Uint32(data[at:]) == binary.LittleEndian.Uint32(data[at-1:])
}

// search returns the longest match at a position, up to maxMatch, and enters the position.
func (m *matcher) search(data []byte, at int) (length, distance int) {
	short, middle, long := hashes((*[widestHash]byte)(data[at:]))
	here, first := uint32(at)+m.origin, binary.LittleEndian.Uint32(data[at:])
	distances := [...]uint32{here - m.places[2][long], here - m.places[1][middle], here - m.places[0][short]}
	m.places[0][short], m.places[1][middle], m.places[2][long] = here, here, here
	ahead := data[at:min(at+maxMatch, len(data))]
	if startsRun(data, at) {
		length, distance = shortPrefix(ahead, data[at-1:]), 1
		if length == maxMatch {
			return length, distance
		}
	}
	reach := uint32(min(at, windowSize))
	for _, d := range &distances {
		// Whether a place is stale is hard to predict, so one becomes the last byte, without a branch.
		if d-1 >= reach {
			d = 1
		}
		if binary.LittleEndian.Uint32(m.data[(uint32(at)-d)%windowRoom:]) != first || d == 1 || int(d) == distance {
			continue
		}
		if n := shortPrefix(ahead, data[at-int(d):]); worth(n, int(d)) > worth(length, distance) {
			length, distance = n, int(d)
		}
		if length >= widestHash && distance > 1 {
			break
		}
	}
	return length, distance
}

// shortPrefix is commonPrefix for a few bytes.
func shortPrefix(a, b []byte) (n int) {
	for ; n+8 <= len(a); n += 8 {
		if differing := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); differing != 0 {
			return n + bits.TrailingZeros64(differing)/8
		}
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}
