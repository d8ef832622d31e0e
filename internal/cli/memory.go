package cli

import (
	"os"
	"runtime/debug"
)

// DefaultMaxMemory returns most, or less: it leaves room under ulimit -v, as login nodes set it: running
// out would crash, where the limit gives an error.
func DefaultMaxMemory(most int64) int64 {
	const (
		runtimeReserve = 1536 << 20 // address space that Go and its threads take
		overhead       = 3          // garbage and holes, for each byte that counts
	)
	return min(most, max((addressSpaceLimit()-runtimeReserve)/overhead, 32<<20))
}

// LimitHeap makes the garbage collector keep close to a limit. It does nothing
// unless the process is the command's own.
func LimitHeap(limit int64) { limitHeap(limit) }

var limitHeap = func(int64) {}

func setHeapLimit(limit int64) {
	const least = 16 << 20 // below it, the collector would never rest
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(limit+min(limit/8, 1<<30), least, limit))
	}
}

// ExpectLargeInput readies the heap for one of that many bytes, which takes a small one too
// long. Only the first call counts, and only if the process is the command's own.
func ExpectLargeInput(size int64) { growHeap(size) }

var growHeap = func(int64) {}

// usualGCPercent is Go's, unless GOGC is set.
const usualGCPercent = 100

// ballast is never touched, so it takes no memory, but it puts off the first collections.
var ballast []byte

func prepareLargeHeap(inputSize int64) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1) // or the ballast would start a collection of its own
		defer debug.SetGCPercent(usualGCPercent)
	}
	ballast = make([]byte, 12<<20)
	preferHugePages(min(max(2*inputSize, 32<<20), 256<<20))
}

// CollectOften spends time to keep garbage small, for a command that holds much and goes on
// to make more. It does nothing unless a large input was expected, or if the user has set GOGC.
func CollectOften() {
	if ballast != nil && os.Getenv("GOGC") == "" {
		ballast = nil
		debug.SetGCPercent(20)
	}
}
