package result

import (
	"bytes"
	"math"
	"slices"
)

// A change in an integer or a text among floats may look like rounding. True floats look so only by chance, which the
// number of those that have changed in a file rules out or does not.

// unlikely is such a change, with the chance that a float which has changed looks as it does.
type unlikely struct {
	spot
	chance float64
}

// noteUnlikely takes two blocks, and how they plainly read, if they do.
func (m *blockComparer) noteUnlikely(f floats, a, b []byte, offset int64) {
	for at := f.start; f.size > 0 && at+f.size <= len(a) && at < blockSize; at += f.size {
		if bytes.Equal(a[at:at+f.size], b[at:at+f.size]) {
			continue
		}
		m.changed++
		first := at
		for a[first] == b[first] {
			first++
		}
		chance := min(chanceOfText(a, b, first), f.chanceOfInteger(a, b, at))
		if chance < 1 && len(m.unlikely) <= mostCells {
			s, _ := spotAt(a, b, first, floats{order: f.order})
			s.Part, s.Kind, s.Byte = m.part, InBinary, offset+s.Byte
			m.unlikely = append(m.unlikely, unlikely{spot: s, chance: chance})
		}
	}
}

func (m *blockComparer) addUnlikely() {
	const risk = 1e-3
	for _, u := range m.unlikely {
		isKnown := slices.ContainsFunc(m.spots, func(s spot) bool { return s.Byte/word == u.Byte/word })
		if u.chance*float64(m.changed) < risk && !isKnown {
			m.spots = append(m.spots, u.spot)
		}
	}
}

// chanceOfText is 1 unless words stand around a byte. The exponents of most floats are one of a few signs.
func chanceOfText(a, b []byte, at int) float64 {
	const printable, exponents = 0.4, "<>?@"
	from, end := textAround(a, b, at)
	if end-from <= shortestText || bytes.ContainsAny(a[from:end], exponents) || !bytes.ContainsAny(a[from:end], " =:") {
		return 1
	}
	return math.Pow(printable, float64(end-from))
}

// chanceOfInteger is 1 unless only the low half of a double differs, and is small. That of a round sum is so too.
func (f floats) chanceOfInteger(a, b []byte, at int) float64 {
	const roundDigits = len("1.234567")
	if f.size == word {
		return 1
	}
	x, y := f.order.Uint64(a[at:]), f.order.Uint64(b[at:])
	largest := max(uint32(x), uint32(y))
	if x>>32 != y>>32 || largest >= smallInteger {
		return 1
	}
	isRound := digitsOf(math.Float64frombits(x>>32<<32), 64) <= roundDigits || largest < leastStep && uint8(x>>32) == 0
	if isRound && !f.hasRoundSingle(a, at) {
		return 1
	}
	return float64(largest) / (1 << 32)
}
