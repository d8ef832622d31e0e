package result

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
)

// lastSingleDigits is how far singles differ that were computed from sums in double precision.
const lastSingleDigits = 2e-6

// lastDoubleDigits is the share of a field's largest value that rounding leaves where values cancel.
const lastDoubleDigits = 1e-15

// fieldsError is how far rounding moves a field of what is left of ordinary doubles, such as their errors.
const fieldsError = 1e-13

const longestHeader = 64

// differences returns the offsets of those that are more than rounding, and whether they are a whole field. Bytes
// before the first number were compared with the block before, if there is one.
func (f floats) differences(a, b []byte, isFirst bool, rules Rules, largest float64, moved *drift) (all []int,
	isSure bool) {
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
	usual := scale{isBare: true}
	end, tolerance := f.noteValues(a, &usual), cmp.Or(rules.Tolerance, f.tolerance)
	least := shrunk * max(usual.size(), largest) // whose rounding errors any value may have
	if f.size == word {
		least = shrunk * usual.size()
	} else {
		least = max(least, lastDoubleDigits/doubleTolerance*usual.cancelled(false))
	}
	if f.size == word && rules.Sums == DoubleSums {
		tolerance, least = cmp.Or(rules.Tolerance, lastSingleDigits), usual.size()/10
	}
	if f.size == word && rules.Sums != DoubleSums || rules.Tolerance > 0 {
		moved.swing = max(moved.swing/2, f.swingOf(a[:end], usual)) // a block may lie near the field's zero
		least = max(least, moved.swing/swingsShare)
	}
	own, isApart := f.fieldApart(a[:end], b[:end], usual)
	if isApart && rules.Tolerance == 0 {
		least = min(least, own/10)
	}
	lastStep := math.SmallestNonzeroFloat64
	if f.size == word {
		lastStep = math.SmallestNonzeroFloat32
	}
	var far []int
	small := faint{countsRepeats: f.size == word}
	firstSmall := 0
	for at := f.start; at < end; at += f.size {
		x, y := f.at(a, at), f.at(b, at)
		gap, size := math.Abs(x-y), max(math.Abs(x), math.Abs(y))
		isFaint := size > 0 && size < 10*tolerance*least && gap <= tolerance*least
		if isFaint && f.isOrdinary(x) && f.isOrdinary(y) && !moved.explains(y-x, 0) &&
			small.note(x, y, f.hasFewDigits(x)) {
			firstSmall = at
		}
		switch {
		case bytes.Equal(a[at:at+f.size], b[at:at+f.size]):
		case f.hasTails && size > 0 && size < smallInteger*lastStep: // or they are the integers of a header
			if gap > tolerance*size+lastStep || isFirst && at < longestHeader {
				all = append(all, at)
			}
		case f.size == 2*word && f.areIntegers(a, at, isFirst):
			all = append(all, at)
		case f.size == word && size > smallInteger*lastStep && size < 1/f.limit() && !(isFirst && at < longestHeader) &&
			gap <= tolerance*size: // as in the corner of a field
		case !f.isOrdinary(x) || !f.isOrdinary(y):
			all = append(all, at)
		case f.size == 2*word && rules.Tolerance == 0 && gap > tolerance*max(size, least) && gap <= fieldsError &&
			gap <= lastSingleDigits*usual.size() && usual.size() < fieldsError/doubleTolerance &&
			usual.size() > fieldsError/10:
		case f.size == 2*word && gap > tolerance*max(size, least) &&
			gap <= lastDoubleDigits*usual.cancelled(x*y <= 0 || f.hasFewDigits(x) && f.hasFewDigits(y)):
		case gap > tolerance*max(size, least),
			isFirst && !usual.reaches(x, y) && largest == 0 && gap > tolerance*max(size, shrunk*usual.shrunkFrom(size)):
			if !moved.explains(y-x, 0) {
				far = append(far, at)
			}
		case gap > f.fewSteps()*size && gap <= tolerance*size:
			moved.note(y-x, 0)
		}
	}
	// A field may begin with its values near zero.
	far = slices.DeleteFunc(far, func(at int) bool { return moved.explains(f.at(b, at)-f.at(a, at), 0) })
	if isApart && len(far) > mostCells {
		return far, true
	}
	all = append(all, far...)
	small.isTail = usual.shrunkFrom(small.largest) >= least
	small.noteField(usual.largest)
	if small.isProven() {
		return []int{firstSmall}, true
	}
	slices.Sort(all)
	addBytes(end, min(len(a), blockSize))
	return all, false
}

// swingOf returns 0 if only a few values reach so far, since those may be of another type.
func (f floats) swingOf(block []byte, usual scale) float64 {
	swing, above, below := usual.swing(), 0, 0
	for at := f.start; at < len(block) && swing > 0; at += f.size {
		switch value := f.at(block, at); {
		case value > swing/swingsShare:
			above++
		case value < -swing/swingsShare:
			below++
		}
	}
	if min(above, below) < fewestAlike {
		return 0
	}
	return swing
}

// areIntegers reports whether a double is rather one or two of those, and not the very end of a field that fades.
func (f floats) areIntegers(block []byte, at int, isFirst bool) bool {
	const tiny, longestEnd = 1e-250, 64
	looksWhole := func(at int) bool { return f.order.Uint64(block[at:])>>32 < smallInteger && f.at(block, at) != 0 }
	isInside := func(at int) bool { return at >= 0 && at+f.size <= len(block) }
	leadsToField := func(step int) bool {
		next, count := at+step, 0
		for isInside(next) && looksWhole(next) && count < longestEnd {
			next, count = next+step, count+1
		}
		if !isInside(next) { // the field may lie in another block
			return f.hasTails && !(isFirst && next < 0)
		}
		return count == longestEnd && f.hasTails || f.at(block, next) != 0 && math.Abs(f.at(block, next)) < tiny
	}
	return looksWhole(at) && !leadsToField(-f.size) && !leadsToField(f.size)
}

// fieldApart returns the size of a small field if only that differs, and not in all of its values. It then has none
// of the rounding errors of a large field beside it, as velocities may lie beside pressures.
func (f floats) fieldApart(a, b []byte, usual scale) (size float64, isApart bool) {
	const reach, gap = 16, 0b11 // of bands
	moved, differing, equal, last := 0.0, 0, 0, 0.0
	for at := f.start; at < len(a); at += f.size {
		if x := f.at(a, at); x != f.at(b, at) {
			moved, differing = max(moved, math.Abs(x)), differing+1
		}
	}
	size = usual.chainFrom(moved, gap)
	for at := f.start; at < len(a) && size < usual.largest; at += f.size {
		if x := f.at(a, at); x == f.at(b, at) && x != last && math.Abs(x) > moved/reach && math.Abs(x) < moved*reach &&
			!f.hasFewDigits(x) {
			equal, last = equal+1, x
		}
	}
	return size, equal >= mostCells+differing/4
}

func (f floats) hasFewDigits(value float64) bool {
	if f.size == word {
		return uint16(math.Float32bits(float32(value))) == 0
	}
	return uint16(math.Float64bits(value)) == 0
}

// fewSteps returns the share of a value that some steps of its last digit are.
func (f floats) fewSteps() float64 {
	if f.size == word {
		return 0x1p-21
	}
	return 0x1p-50
}

// watchPatch takes a block of singles.
func (m *blockComparer) watchPatch(f floats, a, b []byte, offset int64) {
	var values scale
	f.hasTails = false // or the lengths of records would be values
	end := f.noteValues(a, &values)
	for at := f.start; at < end; at += f.size {
		x, y := f.at(a, at), f.at(b, at)
		if m.patch.value == 0 && isBeyondRange(x, y, 0, &values) {
			m.patch.value = x
			m.patch.Difference = Difference{Part: m.part, Kind: InBinary, Byte: offset + int64(at),
				Expected: fmt.Sprint(float32(x)), Found: fmt.Sprint(float32(y))}
		}
		m.patch.note(x, y, 0, &values)
	}
}
