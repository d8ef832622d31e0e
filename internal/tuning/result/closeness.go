package result

import (
	"bytes"
	"cmp"
	"math"
	"slices"
)

// lastSingleDigits is how far singles differ that were computed from sums in double precision.
const lastSingleDigits = 2e-6

const longestHeader = 64

// differences returns the offsets of those that are more than rounding. Bytes before the first number were compared
// with the block before, if there is one.
func (f floats) differences(a, b []byte, isFirst bool, rules Rules, largest float64) (all []int) {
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
	}
	if f.size == word && rules.Sums == DoubleSums {
		tolerance, least = cmp.Or(rules.Tolerance, lastSingleDigits), usual.size()/10
	}
	lastStep := math.SmallestNonzeroFloat64
	if f.size == word {
		lastStep = math.SmallestNonzeroFloat32
	}
	var tiny []int // that are close only by the size of the others
	isNoise := false
	for at := f.start; at < end; at += f.size {
		x, y := f.at(a, at), f.at(b, at)
		gap, size := math.Abs(x-y), max(math.Abs(x), math.Abs(y))
		switch {
		case bytes.Equal(a[at:at+f.size], b[at:at+f.size]):
		case f.hasTails && size > 0 && size < smallInteger*lastStep: // or they are the integers of a header
			if gap > tolerance*size+lastStep || isFirst && at < longestHeader {
				all = append(all, at)
			}
		case !f.isOrdinary(x) || !f.isOrdinary(y) || gap > tolerance*max(size, least):
			all = append(all, at)
		case gap > max(tolerance, 0.1)*size && f.size == word:
			tiny, isNoise = append(tiny, at), isNoise || x*y <= 0 || uint16(math.Float32bits(float32(x))) == 0
		}
	}
	// Rounding errors change their signs, or have few digits. Many other singles are a field of their own.
	if len(tiny) >= mostCells && !isNoise {
		all = append(all, tiny...)
		slices.Sort(all)
	}
	addBytes(end, min(len(a), blockSize))
	return all
}
