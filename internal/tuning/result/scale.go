package result

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"unicode"
)

// scale is the size of the largest numbers of some kind. It leaves out fill values, which mark missing data: those
// are huge, or the largest value over and over.
type scale struct {
	largest, second float64
	smallest        float64 // but for zeros
	highest, lowest float64 // with their signs
	isRepeated      bool
	bands           uint64  // in which it has values
	isBare          bool    // no words say that they are of one kind, so large ones may be another field
	first           float64 // of those that are not zero
	count           int     // likewise
	drift           drift
	turns           turns
	isLoose         bool    // that has been noted
	lastGap         float64 // between two that agreed, if there has been one
}

func (s *scale) note(value float64) {
	const fill = 1e15
	if value != 0 && math.Abs(value) < fill {
		s.bands |= 1 << bandOf(math.Abs(value))
		s.count++
		s.highest, s.lowest = max(s.highest, value), min(s.lowest, value)
		s.first = cmp.Or(s.first, math.Abs(value))
		s.smallest = min(cmp.Or(s.smallest, fill), math.Abs(value))
	}
	switch size := math.Abs(value); {
	case !(size < fill):
	case size > s.largest:
		s.largest, s.second, s.isRepeated = size, s.size(), false
	case size == s.largest:
		s.isRepeated = true
	default:
		s.second = max(s.second, size)
	}
}

func (s scale) size() float64 {
	if s.isRepeated {
		return s.trusted(s.second)
	}
	return s.trusted(s.largest)
}

// swing returns how far a field reaches on both sides of zero. Its values near zero are what is left of such ones.
func (s scale) swing() float64 {
	if s.count < fewestOfField {
		return 0
	}
	return s.trusted(min(s.highest, -s.lowest))
}

// cancelled returns the size of the values whose last digits two small ones may be what is left of. A field of one sign
// does not cancel, so beside it they must look like noise themselves.
func (s scale) cancelled(looksLikeNoise bool) float64 {
	switch {
	case s.count < fewestOfField:
		return 0
	case looksLikeNoise:
		return s.largest
	}
	return max(min(s.highest, -s.lowest), 0)
}

// mostTrusted is the largest size whose rounding errors are allowed in values that may be of another kind.
const mostTrusted = 1e4

func (s scale) trusted(size float64) float64 {
	if s.isBare {
		return min(size, mostTrusted)
	}
	return size
}

// bandOf numbers the sizes of values, by factors of 16.
func bandOf(size float64) int {
	_, exponent := math.Frexp(size)
	return min(max(exponent+128, 0), 255) / 4
}

// shrunkFrom returns the size from which values lead down to one step by step, as those of a residual do. Values
// beyond a wide gap are of another kind, such as a pressure beside velocities.
func (s scale) shrunkFrom(value float64) float64 {
	const gap = 0b1111
	return min(s.size(), s.chainFrom(value, gap))
}

const fewestOfField = 16

// reaches reports whether two values beyond such a gap may still have the rounding errors of the largest: they lie in a
// field, or are like each other.
func (s scale) reaches(x, y float64) bool {
	const alike = 10
	return s.count >= fewestOfField || x/y > 1.0/alike && x/y < alike
}

// falls reports whether the values do, as those of a residual.
func (s scale) falls() bool {
	const fewestBands, leastFall = 3, 100
	return bits.OnesCount64(s.bands) >= fewestBands && s.first > leastFall*s.smallest
}

// chainFrom returns the size at which the bands above a value's first have a gap, which is given as a mask.
func (s scale) chainFrom(value float64, gap uint64) float64 {
	top := bandOf(math.Abs(value))
	for top < 63 && s.bands>>(top+1)&gap != 0 {
		top++
	}
	return math.Ldexp(1, 4*(top+1)-128)
}

// scales has that of each column of a text: each place in the lines of one shape.
type scales map[string]columnScales

// columnScales has one for all the columns of a matrix.
type columnScales []scale

func (c columnScales) at(index int) *scale { return &c[index%len(c)] }

func (s scales) of(l *line) columnScales {
	const matrixWidth = 32
	switch known := s[string(l.shape)]; {
	case known != nil:
		return known
	case len(l.numbers) >= matrixWidth:
		return make(columnScales, 1)
	}
	return make(columnScales, len(l.numbers))
}

// leadingTo returns that of a column whose values shrink step by step to a size, as those of a residual do whose last
// one is printed with other words.
func (s scales) leadingTo(size float64) (found scale) {
	for _, columns := range s {
		for _, column := range columns {
			if column.falls() && column.size()*shrunk > size &&
				column.shrunkFrom(size) == column.size() && column.size() > found.size() {
				found = column
			}
		}
	}
	return found
}

func (s scales) note(l *line) {
	const mostShapes = 256
	known := s.of(l)
	isBare := !bytes.ContainsFunc(l.shape, unicode.IsLetter) || len(known) < len(l.numbers)
	for i, n := range l.numbers {
		if column := known.at(i); n.unit > 0 { // a count among the values says nothing about their size
			column.note(n.value)
			column.isBare = isBare
		}
	}
	if len(s) < mostShapes && s[string(l.shape)] == nil {
		s[string(l.shape)] = known
	}
}
