package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

func changeTime(info fs.FileInfo) int64 {
	if system, isKnown := info.Sys().(*syscall.Stat_t); isKnown {
		return system.Ctim.Nano()
	}
	return 0
}

// isWritable reports whether a trial could change a file, or take its place.
func isWritable(path string) bool {
	const writing = 2
	return syscall.Access(path, writing) == nil || syscall.Access(filepath.Dir(path), writing) == nil
}

// IsInUse reports whether another process of this host works in a copy.
func (c *Copy) IsInUse() bool {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd") // the pattern is valid
	return slices.ContainsFunc(links, func(link string) bool {
		folder, err := os.Readlink(link)
		return err == nil && c.Holds(folder)
	})
}

func openingOf(mode fs.FileMode) opening {
	if mode&0o400 != 0 {
		return toReadToo
	}
	return toWrite
}

// filesBeingWritten returns the paths that other processes of this host have open for writing.
func filesBeingWritten() map[string]opening {
	paths, own := map[string]opening{}, "/proc/"+strconv.Itoa(os.Getpid())+"/fd"
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*") // the pattern is valid
	for _, descriptor := range descriptors {
		info, err := os.Lstat(descriptor)
		if err != nil || info.Mode()&0o200 == 0 || filepath.Dir(descriptor) == own {
			continue
		}
		if path, err := os.Readlink(descriptor); err == nil {
			paths[path] = max(paths[path], openingOf(info.Mode()))
		}
	}
	return paths
}
