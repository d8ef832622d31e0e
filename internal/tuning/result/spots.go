package result

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A few places of a binary file may differ for the same reasons as the numbers of a text: a header may hold the run's
// time, its date or its processes. So they are judged in the same way.

// spot is such a place.
type spot struct {
	Difference
	gap
	size   int   // of its number; 0 for text
	fields []int // of a text, that differ
	isSure bool  // no other reading of the file could excuse it
}

// inexcusable returns more spots than any evidence could excuse.
func inexcusable(d Difference) []spot {
	return slices.Repeat([]spot{{Difference: d, isSure: true}}, mostCells+1)
}

const shortestText = 3 * word

// textAround returns where the printable bytes of two blocks around one begin and end.
func textAround(a, b []byte, at int) (from, end int) {
	isText := func(at int) bool {
		return at >= 0 && at < len(a) && min(a[at], b[at]) >= ' ' && max(a[at], b[at]) <= '~'
	}
	from, end = at, at
	for isText(end) && isText(from-1) {
		from--
	}
	for isText(end) {
		end++
	}
	return from, end
}

// spotAt reads what two blocks have around a byte in which they differ. It also returns where that spot ends.
func spotAt(a, b []byte, at int, plain floats) (s spot, end int) {
	if from, end := textAround(a, b, at); end-from > shortestText {
		return spot{Difference: Difference{Byte: int64(from)}, fields: fieldsOfText(a[from:end], b[from:end])}, end
	}
	if plain.size > 0 && at >= plain.start {
		at := at - (at-plain.start)%plain.size
		plain.hasTails = false // what is so small is rather an integer
		if at+plain.size <= len(a) && plain.isOrdinary(plain.at(a, at)) && !plain.isRatherPair(a, b, at) {
			s, end = plain.spot(a, b, at)
			s.Expected, s.Found = fmt.Sprint(s.expected), fmt.Sprint(s.found)
			return s, end
		}
	}
	at -= at % word
	if at+word > len(a) {
		return spot{Difference: Difference{Byte: int64(at)}}, len(a)
	}
	readings := []floats{{order: plain.order, size: 2 * word}, {order: plain.order, size: word}}
	if plain.size == 2*word { // that reading has failed
		readings = readings[1:]
	}
	for _, f := range readings {
		if last := at + f.size - word; f.isModerate(a, at) && f.isModerate(b, at) &&
			!bytes.Equal(a[last:last+word], b[last:last+word]) {
			return f.spot(a, b, at)
		}
	}
	expected, found := float64(int32(plain.order.Uint32(a[at:]))), float64(int32(plain.order.Uint32(b[at:])))
	g := gapOf(expected, found, 0)
	return spot{Difference: Difference{Byte: int64(at)}, gap: g, size: word}, at + word
}

// fieldsOfText counts from 1 the numbers with many digits in which two pieces of text differ by more than rounding. A
// date that varies beside them does not excuse them.
func fieldsOfText(a, b []byte) (fields []int) {
	const fineSteps = 1e4
	x, y := line{text: a}, line{text: b}
	x.split()
	y.split()
	for i, n := range x.numbers[:min(len(x.numbers), len(y.numbers))] {
		if n.unit > 0 && math.Abs(n.value) > fineSteps*n.unit && !(Rules{}).agree(n, y.numbers[i], scale{}) {
			fields = append(fields, i+1)
		}
	}
	return fields
}

func (f floats) spot(a, b []byte, at int) (s spot, end int) {
	const finest = 1e-7
	expected, found := f.at(a, at), f.at(b, at)
	g := gapOf(expected, found, finest*max(math.Abs(expected), finest))
	return spot{Difference: Difference{Byte: int64(at)}, gap: g, size: f.size}, at + f.size
}

// isModerate reports whether a block has a value of a size that few other bytes would give.
func (f floats) isModerate(block []byte, at int) bool {
	limit := 1e20
	if f.size == word {
		limit = 1e12
	}
	if at < 0 || at+f.size > len(block) {
		return false
	}
	size := math.Abs(f.at(block, at))
	return size > 1/limit && size < limit
}

// isAmongDoubles reports whether a byte lies in one that has plainly changed, between others like it. No other reading
// of its bytes is then to be tried.
func (f floats) isAmongDoubles(a, b []byte, at int) bool {
	const alike, reach = 1e6, 2
	if f.size != 2*word || at < f.start {
		return false
	}
	at -= (at - f.start) % f.size
	if !f.isModerate(a, at) || !f.isModerate(b, at) {
		return false
	}
	size, neighbours := math.Abs(f.at(a, at)), 0
	for next := at - reach*f.size; next <= at+reach*f.size; next += f.size {
		if f.isModerate(a, next) && math.Abs(math.Log(math.Abs(f.at(a, next))/size)) < math.Log(alike) {
			neighbours++
		}
	}
	return neighbours > reach && math.Abs(f.at(a, at)-f.at(b, at)) > singleTolerance*size
}

// fewSteps of a double would be rounding for a single in its low half too.
const fewSteps = 1e-12

// roundedDouble reports whether a word that differs is the low half of a double that only rounding has changed. That
// finds those among other types. It returns the double's end, and how large the half would be as an integer.
func roundedDouble(a, b []byte, at int, tolerance float64) (end int, integer float64, is bool) {
	at -= at % word
	for _, order := range byteOrders {
		start, double, single := at, floats{order: order, size: 2 * word}, floats{order: order, size: word}
		if order == binary.BigEndian {
			start -= word
		}
		if !double.isModerate(a, start) || !double.isModerate(b, start) || isWords(a, start) {
			continue
		}
		allowed := tolerance
		if single.isModerate(a, at) {
			allowed = min(allowed, fewSteps)
		}
		x, y := double.at(a, start), double.at(b, start)
		if math.Abs(x-y) > allowed*math.Abs(x) {
			continue
		}
		if math.Float64bits(x)>>32 != math.Float64bits(y)>>32 { // it has carried over, as no integer would
			return start + 2*word, math.Inf(1), true
		}
		return start + 2*word, math.Abs(float64(int32(order.Uint32(a[at:])))), true
	}
	return 0, 0, false
}

// isShiftedDouble reports whether a byte is the last digit of a double that only rounding has changed, and that follows
// a string of odd length.
func isShiftedDouble(a, b []byte, at int) bool {
	f := doublesIn(binary.LittleEndian, 0)
	return at%word != 0 && f.isModerate(a, at) && !isWords(a, at) && !bytes.Contains(a[at+1:at+f.size], []byte{0}) &&
		math.Abs(f.at(a, at)-f.at(b, at)) <= fewSteps*math.Abs(f.at(a, at))
}

// noteSpots makes those of a file a part of the delta.
func (c *comparer) noteSpots(spots []spot) {
	if len(spots) == 0 {
		return
	}
	isOdd := func(s spot) bool { return s.size > 0 && !(s.widest < math.Inf(1)) }
	if len(spots) > mostCells || slices.ContainsFunc(spots, isOdd) ||
		len(c.columns)+len(c.words)+len(spots) > mostColumns {
		c.fatal = &spots[0].Difference
		return
	}
	for _, s := range spots {
		at := place{c.part.Name, int(s.Byte)}
		if s.size == 0 {
			c.words[at] = wording{Difference: s.Difference, rank: at.line, fields: append(s.fields, 0)}
			continue
		}
		c.noteSpot(s, at)
	}
}

func (c *comparer) noteSpot(s spot, at place) {
	key := numberKey{lineKey: lineKey{part: at.part}, name: strconv.Itoa(at.line)}
	if c.experiment != nil {
		c.experiment.note(key, 0, s.gap, func() context { return context{} })
		return
	}
	shown := c.originOf(key, 0, s.expected)
	if shown >= likely {
		c.times[timeKey{place: at}] = Exception{Part: at.part, Line: at.line, Reason: Clocked}
		return
	}
	col := &column{cells: []cell{{place: at, gap: s.gap, Difference: s.Difference}}}
	col.isUnsettled = shown == unsettled
	if shown == steady {
		col.origin = steady
	}
	col.add(at.line, s.gap)
	c.columns[columnKey{part: at.part, shape: uint64(s.Byte), index: s.size}] = col
}
