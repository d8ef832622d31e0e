//go:build !linux

package guard

import "io/fs"

// inodeOf is never called, since the guard starts only on Linux.
func inodeOf(fs.FileInfo) uint64 { return 0 }
