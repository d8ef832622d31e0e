package input

import (
	"os"

	"github.com/dvmstat/dvmstat/statfile"
)

// HoldsRun reports whether path is a statistics file, whole or damaged, or an archive with one.
func HoldsRun(path string) bool { return holds(path, func(s *Stream) bool { return s.IsRun }) }

// HoldsReport reports whether path is a text report of dvm pa or the viewers' JSON, or an archive with one.
func HoldsReport(path string) bool { return holds(path, func(s *Stream) bool { return s.Form != "" }) }

// HoldsOther reports whether path is a file with something in it that is no statistics file. One that is
// named like a statistics file may be damaged beyond recognition, so it must be a report or JSON.
func HoldsOther(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || HoldsRun(path) {
		return false
	}
	return !namedLikeRun(path) || holds(path, func(s *Stream) bool { return s.Form != "" || s.IsJSON })
}

func holds(path string, isWanted func(s *Stream) bool) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	for s := range (Finder{MaxMemory: statfile.DefaultMaxMemory}).Find(path) {
		s.Close()
		if isWanted(s) {
			return true
		}
	}
	return false
}

// FirstProcess returns that of the first run at path, or nil if it cannot be read.
func FirstProcess(path string) (first *statfile.Process) {
	for s := range (Finder{MaxMemory: statfile.DefaultMaxMemory}).Find(path) {
		if s.Err == nil {
			if r, err := statfile.NewReader(s); err == nil {
				first, _ = r.Next()
			}
		}
		s.Close()
		break
	}
	return first
}

// IsArchive reports whether path is a tar or zip archive, packed or not.
func IsArchive(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	s := search{Finder: Finder{MaxMemory: statfile.DefaultMaxMemory}, yield: func(s *Stream) bool {
		s.Close()
		return false
	}}
	s.stopsAtArchive = true
	s.file(path, false)
	return s.metArchive
}
