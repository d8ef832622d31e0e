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

// trustedRoom returns how many of the claimed number of values to allocate when
// there must be room for needed. Growing by it ends at exactly the claim, yet never
// allocates much over 16 times what has arrived.
func trustedRoom(needed, claimed int) int {
	const step, trusted = 16, 64
	for claimed/step > max(needed, trusted) {
		claimed /= step
	}
	return claimed
}

// Memory returns the bytes that p counts for against [ReadOptions.MaxMemory], its names aside.
func (p *Process) Memory() int64 {
	bytes := processMemory + int64(len(p.Intervals))*intervalMemory + int64(len(p.Events))*eventMemory
	for i := range p.Intervals {
		iv := &p.Intervals[i]
		bytes += int64(len(iv.Times))*cellMemory + int64(len(iv.Measures))*measureMemory +
			int64(len(iv.Threads))*threadMemory
	}
	return bytes
}
