package layout

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// ByteOrder is the order of the bytes of a stored number.
//
// Its methods take the width from the length of the slice, which must be 2, 4 or
// 8 for an integer and 4 or 8 for a float.
type ByteOrder uint8

// The byte orders.
const (
	LittleEndian ByteOrder = iota
	BigEndian
)

// String returns "little" or "big".
func (o ByteOrder) String() string {
	if o == BigEndian {
		return "big"
	}
	return "little"
}

// ErrDoesNotFit is wrapped by the error for a value that a narrower field would change.
var ErrDoesNotFit = errors.New("does not fit")

// Uint reads an unsigned number or a pointer.
func (o ByteOrder) Uint(b []byte) uint64 {
	var v uint64
	switch len(b) {
	case 8:
		v = binary.LittleEndian.Uint64(b)
	case 4:
		v = uint64(binary.LittleEndian.Uint32(b))
	default:
		v = uint64(binary.LittleEndian.Uint16(b))
	}
	if o == BigEndian {
		v = bits.ReverseBytes64(v) >> unusedBits(b)
	}
	return v
}

// Int reads a two's complement number and extends its sign.
func (o ByteOrder) Int(b []byte) int64 {
	return int64(o.Uint(b)<<unusedBits(b)) >> unusedBits(b)
}

// Float reads an IEEE 754 number.
func (o ByteOrder) Float(b []byte) float64 {
	v := o.Uint(b)
	if len(b) == 4 {
		return float64(math.Float32frombits(uint32(v)))
	}
	return math.Float64frombits(v)
}

// PutUint stores v. If v is too large, it stores the largest value that fits and
// returns an error that wraps [ErrDoesNotFit].
func (o ByteOrder) PutUint(b []byte, v uint64) error {
	stored := min(v, math.MaxUint64>>unusedBits(b))
	o.store(b, stored)
	if stored != v {
		return fmt.Errorf("%d %w in %d bits", v, ErrDoesNotFit, 8*len(b))
	}
	return nil
}

// PutInt stores v. If v is out of range, it stores the nearest value that fits
// and returns an error that wraps [ErrDoesNotFit].
func (o ByteOrder) PutInt(b []byte, v int64) error {
	largest := int64(math.MaxInt64) >> unusedBits(b)
	stored := max(min(v, largest), -largest-1)
	o.store(b, uint64(stored))
	if stored != v {
		return fmt.Errorf("%d %w in %d signed bits", v, ErrDoesNotFit, 8*len(b))
	}
	return nil
}

// PutFloat stores v. If binary32 changes v, it stores the nearest finite value
// and returns an error that wraps [ErrDoesNotFit]. NaN and the infinities fit.
func (o ByteOrder) PutFloat(b []byte, v float64) error {
	if len(b) == 8 {
		o.store(b, math.Float64bits(v))
		return nil
	}
	stored := float32(v)
	if math.Abs(v) > math.MaxFloat32 && !math.IsInf(v, 0) {
		stored = float32(math.Copysign(math.MaxFloat32, v))
	}
	o.store(b, uint64(math.Float32bits(stored)))
	if float64(stored) != v && !math.IsNaN(v) {
		return fmt.Errorf("%v %w in binary32", v, ErrDoesNotFit)
	}
	return nil
}

func (o ByteOrder) store(b []byte, v uint64) {
	if o == BigEndian {
		v = bits.ReverseBytes64(v << unusedBits(b))
	}
	switch len(b) {
	case 8:
		binary.LittleEndian.PutUint64(b, v)
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(v))
	default:
		binary.LittleEndian.PutUint16(b, uint16(v))
	}
}

func unusedBits(b []byte) uint { return uint(64-8*len(b)) & 63 }
