// Package input finds statistics files.
package input

import (
	"errors"
	"os"

	"github.com/dvmstat/dvmstat/statfile"
)

// HoldsRun reports whether path is a statistics file, whole or damaged.
func HoldsRun(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	// The limit stops the reading at the first header.
	_, err := statfile.ReadOptions{MaxMemory: 1}.ReadFile(path)
	return !errors.Is(err, statfile.ErrNotStatistics) && !errors.Is(err, os.ErrPermission)
}
