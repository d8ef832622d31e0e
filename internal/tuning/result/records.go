package result

import (
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"math"
	"os"
	"slices"
)

// Fortran puts its length before and after each record of a binary file. A record may mix integers, singles and
// doubles. Records of one length show which is where, since the low half of a double looks like noise.

const (
	word                        = 4
	largestOfRecords            = 4 << 20 // such a file is held in memory
	fewestAlike, longestOfAlike = 8, 1 << 10
)

// reviewByRecords corrects the spots of two files that consist of the same records.
func (c *comparer) reviewByRecords(first *os.File, second io.ReaderAt, spots []spot) []spot {
	if size, err := first.Seek(0, io.SeekEnd); err != nil || size > largestOfRecords ||
		slices.ContainsFunc(spots, func(s spot) bool { return s.isSure }) {
		return spots
	}
	a, _ := io.ReadAll(io.NewSectionReader(first, 0, largestOfRecords+1)) // a part has no whole records
	b, _ := io.ReadAll(io.NewSectionReader(second, 0, largestOfRecords+1))
	if len(a) != len(b) {
		return spots
	}
	for _, order := range byteOrders {
		starts, agree := recordsOf(a, b, order), true
		for _, length := range slices.Sorted(maps.Keys(starts)) {
			r := records{a: a, b: b, starts: starts[length], length: length, order: order}
			at, isSure := c.firstDifferenceIn(r)
			agree = agree && at < 0
			if isSure && spots == nil {
				c.fatal = &Difference{Part: c.part.Name, Kind: InBinary, Byte: int64(at)}
			}
		}
		if starts != nil && agree {
			return nil
		}
	}
	return spots
}

// records are those of one length, in two files.
type records struct {
	a, b   []byte
	starts []int
	length int
	order  binary.ByteOrder
}

// recordsOf returns where those of each length begin, or nil unless both files consist of the same ones.
func recordsOf(a, b []byte, order binary.ByteOrder) map[int][]int {
	starts := map[int][]int{}
	for at := 0; at < len(a); {
		if len(a)-at < 2*word || int64(order.Uint32(a[at:])) > int64(len(a)-at-2*word) {
			return nil
		}
		length := int(order.Uint32(a[at:]))
		mark, end := a[at:at+word], at+word+length
		if length == 0 || !bytes.HasPrefix(b[at:], mark) || !bytes.HasPrefix(a[end:], mark) ||
			!bytes.HasPrefix(b[end:], mark) {
			return nil
		}
		starts[length] = append(starts[length], at+word)
		at = end + word
	}
	return starts
}

// firstDifferenceIn returns an offset in the files, or -1. It is sure if many records show that no double lies there.
func (c *comparer) firstDifferenceIn(r records) (at int, isSure bool) {
	const many = 32
	if len(r.starts) < fewestAlike || r.length > longestOfAlike || r.length%word != 0 {
		for _, start := range r.starts {
			if c.differAlone(r.a[start:start+r.length], r.b[start:start+r.length]) {
				return start, false
			}
		}
		return -1, false
	}
	var usual drift // a column may have only values near zero
	from := r.starts[0]
	to := min(from+blockSize, len(r.a))
	singlesIn(r.order).differences(r.a[from:to], r.b[from:to], false, c.rules, 0, &usual)
	usual.swing = 0 // that block has other types too
	for offset := 0; offset < r.length; {
		f := singlesIn(r.order)
		filled, noisy := r.lowHalves(offset)
		if noisy > 0 && 5*noisy >= filled {
			f = doublesIn(r.order, 0)
		}
		a, b := r.column(r.a, offset, f.size), r.column(r.b, offset, f.size)
		moved := usual
		for from := 0; from < len(a); from += blockSize {
			to := min(from+blockSize, len(a))
			// Integers are no ordinary floats, and so must be equal.
			if all, _ := f.differences(a[from:to], b[from:to], true, c.rules, 0, &moved); all != nil {
				return r.starts[(from+all[0])/f.size] + offset, f.size == word && filled >= many
			}
		}
		offset += f.size
	}
	return -1, false
}

func (c *comparer) differAlone(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return false
	}
	return c.compareBinary(newReader(bytes.NewReader(a), c.part, c.rules),
		newReader(bytes.NewReader(b), c.part, c.rules), overview{}) != nil
}

func (r records) column(content []byte, offset, size int) (column []byte) {
	for _, at := range r.starts {
		column = append(column, content[at+offset:at+offset+size]...)
	}
	return column
}

// lowHalves reads a column as doubles. It counts the low halves that are not zero, and those that are neither integers
// nor singles. Both are 0 unless all the doubles are ordinary.
func (r records) lowHalves(offset int) (filled, noisy int) {
	const limit = 1e15
	if offset+2*word > r.length {
		return 0, 0
	}
	for _, at := range r.starts {
		bits := r.order.Uint64(r.a[at+offset:])
		if !doublesIn(r.order, 0).isOrdinary(math.Float64frombits(bits)) {
			return 0, 0
		}
		low, size := int32(bits), math.Abs(float64(math.Float32frombits(uint32(bits))))
		if low != 0 {
			filled++
		}
		if (low > smallInteger || low < -smallInteger) && !(size > 1/limit && size < limit) {
			noisy++
		}
	}
	return filled, noisy
}
