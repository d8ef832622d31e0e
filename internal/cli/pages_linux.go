package cli

import (
	"runtime"
	"syscall"
)

// preferHugePages asks Linux to back the first part of the heap with huge pages. Faulting
// it in a small page at a time takes a fifth of a middling run. The block is never touched,
// and once it is collected the heap grows into its place.
func preferHugePages(size int64) {
	syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // only a hint
	runtime.GC()
}
