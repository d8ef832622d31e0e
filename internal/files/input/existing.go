package input

import (
	"os"

	"github.com/dvmstat/dvmstat/statfile"
)

// Existing is the file that an output would replace.
type Existing struct {
	*Stream         // nil for an archive
	IsArchive  bool // tar or zip, packed or not
	HasRunName bool
}

// Look gives see the file at path, if that is a regular one with something in it.
func Look(path string, see func(Existing)) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return
	}
	s := search{Finder: Finder{MaxMemory: statfile.DefaultMaxMemory}, yield: func(s *Stream) bool {
		defer s.Close()
		see(Existing{Stream: s, HasRunName: namedLikeRun(path)})
		return false
	}}
	s.stopsAtArchive = true
	s.file(path, false)
	if s.metArchive {
		see(Existing{IsArchive: true})
	}
}

// FirstProcess returns that of the run at path, or nil if it cannot be read.
func FirstProcess(path string) (first *statfile.Process) {
	Look(path, func(e Existing) {
		if e.IsArchive || !e.IsRun {
			return
		}
		if r, err := statfile.NewReader(e); err == nil {
			first, _ = r.Next()
		}
	})
	return first
}
