package result

import (
	"encoding/binary"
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
	crossings, votes := map[floats]int{}, map[floats]int{}
	doubles, buffer := scale{isBare: true}, make([]byte, blockSize)
	for offset := int64(0); offset < size; offset += step {
		length, _ := file.ReadAt(buffer, offset) // comparing has reported that
		block := buffer[:length]
		if f, isPlain := floatsIn(block, offset == 0); isPlain && f.size == 2*word {
			f.noteValues(block, &doubles)
			votes[f]++
			if votes[f] > votes[o.doubles] {
				o.doubles = f
			}
		}
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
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
	o.largest = doubles.size()
	return o
}

// crossings counts the places at which values fade step by step from ordinary to tiny, or rise so.
func (f floats) crossings(block []byte) (count int) {
	const length, gentlest = 6, 1.01 // integers would change less
	steepest := math.Sqrt(math.Sqrt(f.limit()))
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

// isResidue reports whether a block has only what is left where doubles cancel. Such values have few digits, and
// could be read in many ways.
func (o overview) isResidue(block []byte) bool {
	f := o.doubles
	for at := f.start; f.size > 0 && at+f.size <= len(block); at += f.size {
		if value := f.at(block, at); uint16(math.Float64bits(value)) != 0 || !f.isOrdinary(value) ||
			math.Abs(value) > doubleTolerance*o.largest {
			return false
		}
	}
	return f.size > 0
}

// floatsIn is like the function, but knows the whole file.
func (o overview) floatsIn(block []byte, isFirst bool) (floats, bool) {
	if o.isResidue(block) {
		return o.doubles, true
	}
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
	steepest := math.Sqrt(math.Sqrt(f.limit()))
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
