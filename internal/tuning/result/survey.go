package result

import (
	"cmp"
	"io"
	"math"
)

// overview is what a block cannot show of its file.
type overview struct {
	// tails is the type of a field that fades away, as a Gaussian does, into values that look like integers. Its size
	// is 0 if there is none.
	tails   floats
	doubles floats  // the usual way in which it has those
	largest float64 // of them
}

// survey reads some blocks from all over a file.
func survey(file io.ReaderAt, size int64) (o overview) {
	const mostBlocks = 128
	step := max(size/blockSize/mostBlocks, 1) * blockSize
	crossings, leads, noises := map[floats]int{}, map[floats]int{}, map[floats]int{}
	largest, buffer := map[floats]float64{}, make([]byte, blockSize)
	for offset := int64(0); offset < size; offset += step {
		length, _ := file.ReadAt(buffer, offset) // comparing has reported that
		block := buffer[:length]
		for _, order := range byteOrders {
			for start := range 2 * word {
				f := doublesIn(order, start)
				lead, noisy := f.evidence(block)
				leads[f], noises[f] = leads[f]+lead, noises[f]+noisy
				if noisy > 0 {
					largest[f] = max(largest[f], f.largestIn(block))
				}
			}
			for _, f := range []floats{singlesIn(order), doublesIn(order, 0)} {
				f.hasTails = true
				for shift := range min(f.size, length) {
					crossings[f] += f.crossings(block[shift:])
				}
				if crossings[f] > crossings[o.tails] {
					o.tails = f
				}
			}
		}
	}
	for _, order := range byteOrders {
		for start := range 2 * word {
			if f := doublesIn(order, start); noises[f] > mostCells && leads[f] > leads[o.doubles] {
				o.doubles = f
			}
		}
	}
	o.largest = largest[o.doubles]
	return o
}

// steepest is the largest ratio of two neighbours in a field that fades.
func (f floats) steepest() float64 { return math.Sqrt(math.Sqrt(f.limit())) }

// crossings counts the places at which values fade step by step from ordinary to tiny, or rise so.
func (f floats) crossings(block []byte) (count int) {
	const length, gentlest = 6, 1.01 // integers would change less
	steepest := f.steepest()
	for at := 0; at+length*f.size <= len(block); at += f.size {
		size := func(i int) float64 { return math.Abs(f.at(block, at+i*f.size)) }
		if (size(length/2-1) > 1/f.limit()) == (size(length/2) > 1/f.limit()) {
			continue
		}
		fades := true
		for i := 1; i < length && fades; i++ {
			ratio := size(i) / size(i-1)
			if size(0) > size(length-1) {
				ratio = 1 / ratio
			}
			fades = ratio > gentlest && ratio < steepest
		}
		if fades {
			count++
		}
	}
	return count
}

// evidence returns by how many a block's moderate doubles outnumber its others, and how many of them have a low half
// that is neither an integer nor a single.
func (f floats) evidence(block []byte) (lead, noisy int) {
	for at := f.start; at+f.size <= len(block); at += f.size {
		bits := f.order.Uint64(block[at:])
		if !f.isModerate(block, at) {
			lead -= int(min(bits, 1))
			continue
		}
		lead++
		if exponent := bits >> 23 & 0xff; exponent > 2 && (exponent < 80 || exponent > 175) {
			noisy++
		}
	}
	return lead, noisy
}

func (f floats) largestIn(block []byte) float64 {
	s := scale{isBare: true}
	f.noteValues(block, &s)
	return s.size()
}

// closeDouble reports whether a byte of a block lies in one of the file's doubles that only rounding has changed, and
// where that ends. What is left where doubles cancel has few digits, so its block alone could be read in many ways.
func (m *blockComparer) closeDouble(a, b []byte, at int, offset int64) (end int, is bool) {
	f := m.doubles
	if f.size == 0 || offset+int64(at) < int64(f.start) {
		return 0, false
	}
	at -= int((offset + int64(at) - int64(f.start)) % int64(f.size))
	if at < 0 || at+f.size > len(a) {
		return 0, false
	}
	x, y, single := f.at(a, at), f.at(b, at), singlesIn(f.order)
	if low := uint32(math.Float64bits(x)); offset+int64(at) < longestHeader && low != 0 && low < smallInteger {
		return 0, false
	}
	if size := math.Abs(x); size < 1/f.limit() { // a field that fades may lie between other columns
		isClose := math.Abs(x-y) <= fewSteps*size+math.SmallestNonzeroFloat64
		m.hasFaded = m.hasFaded || isClose && math.Float64bits(size)>>32 >= smallInteger
		return at + f.size, isClose && m.hasFaded
	}
	hasFewDigits := uint16(math.Float64bits(x)) == 0 && uint16(math.Float64bits(y)) == 0
	areSingles := m.mayBeSingles && single.isModerate(a, at) && single.isModerate(a, at+word) && !hasFewDigits
	allowed := cmp.Or(m.rules.Tolerance, doubleTolerance) * max(math.Abs(x), shrunk*m.largest)
	if areSingles {
		allowed = fewSteps * math.Abs(x)
	}
	return at + f.size, f.isOrdinary(x) && f.isOrdinary(y) && math.Abs(x-y) <= allowed
}

// floatsIn is like the function, but knows the whole file.
func (o overview) floatsIn(block []byte, isFirst bool) (floats, bool) {
	var best floats
	least := math.Inf(1)
	for start := 0; start < o.tails.size; start += word {
		f := o.tails
		f.start = start
		if roughness := f.roughness(block); roughness < least {
			best, least = f, roughness
		}
	}
	const smooth = 0.2
	plain, isPlain := floatsIn(block, isFirst)
	if least < smooth && (!isPlain || plain.size == best.size && plain.start == best.start) {
		return best, true
	}
	return plain, isPlain
}

// roughness returns the share of a block's values that are huge, or far from the one before. It is 1 for a block with
// no tiny value.
func (f floats) roughness(block []byte) float64 {
	steepest := f.steepest()
	filled, rough, hasTiny, last := 0, 0, false, 0.0
	for at := f.start; at+f.size <= len(block); at += f.size {
		size := math.Abs(f.at(block, at))
		if size != 0 {
			filled, hasTiny = filled+1, hasTiny || size < 1/f.limit()
		}
		if !(size < f.limit()) || size != 0 && last != 0 && max(size/last, last/size) > steepest {
			rough++
		}
		last = size
	}
	if !hasTiny {
		return 1
	}
	return float64(rough) / float64(filled)
}
