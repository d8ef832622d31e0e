package statfile

import (
	"fmt"
	"math"
	"math/bits"
)

// Limits on what is read and written.
const (
	MaxBufferSize = math.MaxInt32 // bytes: just under 2 GiB
	MaxProcesses  = 1 << 20
	MaxThreads    = 1 << 16 // in one process

	// DefaultMaxMemory is 4 GiB, or 1 GiB on a 32-bit host.
	DefaultMaxMemory int64 = 1 << (28 + bits.UintSize/16)
)

const (
	maxMetricSlots = 1 << 12
	maxSourceName  = 1 << 20
	// maxShort bounds levels, grid dimensions and the bytes of names on every
	// architecture, so that none of them can stop a conversion.
	maxShort = math.MaxUint16
)

func checkLimit(what string, value, limit uint64) error {
	if value > limit {
		return fmt.Errorf("%s is %d, %w of %d", what, value, ErrLimit, limit)
	}
	return nil
}

// What the model's values take on a 64-bit host. They are constants so that every
// host refuses the same files.
const (
	processMemory  = 256
	intervalMemory = 256
	cellMemory     = 32
	measureMemory  = 72
	threadMemory   = 24
	eventMemory    = 32
)

// roomForOne makes room for one more of the claimed number of values. It ends at
// exactly that capacity, yet never allocates over 16 times what has arrived.
func roomForOne[T Interval | Event](s []T, claimed int) []T {
	const step, trusted = 16, 64
	if len(s) < cap(s) {
		return s
	}
	for claimed/step > max(len(s)+1, trusted) {
		claimed /= step
	}
	return append(make([]T, 0, claimed), s...)
}
