// Package input turns paths into streams of statistics files. It searches folders
// and archives by content, and takes off any packing, without writing to disk.
package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// Stream is an open statistics file, or the reason why there is none. Whoever
// receives it must close it: the search of an archive waits for that.
type Stream struct {
	io.Reader
	Name  string
	Err   error // it names the file
	Found bool  // in a folder or an archive, not given by its own name
	IsRun bool  // it begins like one

	// File is set if the stream is all of a regular file, which Finder.Again can open anew.
	File fs.FileInfo

	release []func()
}

// Close frees the stream.
func (s *Stream) Close() {
	for _, release := range slices.Backward(s.release) {
		release()
	}
	s.release = nil
}

func (s *Stream) onClose(release func()) { s.release = append(s.release, release) }

func (s *Stream) failed(cause error) *Stream {
	if e, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = e.Err
	}
	s.Err = fmt.Errorf("%s: %w", s.Name, cause)
	return s
}

// Finder finds the statistics files that paths lead to.
type Finder struct {
	Stdin     io.Reader // for the path "-"
	MaxMemory int64     // bounds a decompressor's window, and a zip archive that is not a file

	// Watch, if set, may wrap each file that is given by its own name. Its size is 0 if unknown.
	Watch func(r io.Reader, size int64) io.Reader
}

// OnDisk reports whether path can be read more than once.
func OnDisk(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && (info.IsDir() || info.Mode().IsRegular())
}

// Find ranges over the files at or below path, in a stable order. A file that is
// given by name is always among them. Of the others, it passes over those that are
// no statistics files, unless they are named like one.
func (f Finder) Find(path string) iter.Seq[*Stream] {
	return func(yield func(*Stream) bool) {
		search := search{Finder: f, yield: yield}
		if path == "-" {
			search.unpack(&Stream{Name: text.InputName(path), Reader: f.watch(f.Stdin, 0)}, 0)
		} else if info, err := os.Stat(path); err == nil && info.IsDir() {
			search.top(path)
		} else {
			search.file(path, false)
		}
	}
}

// Again opens anew a stream that has a File.
func (f Finder) Again(s *Stream) (again *Stream) {
	again = &Stream{Name: s.Name, Found: s.Found}
	again.failed(errors.New("it changed while it was being read"))
	for again = range f.Find(s.Name) {
		again.Found = s.Found
		if again.File == nil { // it has become an archive, which waits for this
			again.Close()
		}
		break
	}
	return again
}

func (f Finder) watch(r io.Reader, size int64) io.Reader {
	if f.Watch == nil {
		return r
	}
	return f.Watch(r, size)
}

// search is one call of Find. Its methods return false once the caller has had enough.
type search struct {
	Finder
	yield func(*Stream) bool
	root  string          // without links
	seen  map[string]bool // folders outside it that links have led to
}

func (s *search) file(path string, found bool) bool {
	stream := &Stream{Name: path, Found: found}
	file, err := os.Open(path)
	if err != nil {
		return found && !namedLikeRun(path) || s.yield(stream.failed(err))
	}
	stream.onClose(func() { file.Close() })
	var size int64
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		stream.File, size = info, info.Size()
	}
	stream.Reader = file
	if !found {
		stream.Reader = s.watch(file, size)
	}
	return s.unpack(stream, 0)
}

// namedLikeRun knows the names that DVM gives, also once they are packed.
func namedLikeRun(path string) bool {
	name := filepath.Base(path)
	for _, packing := range []string{".xz", ".bz2", ".zst", ".gz"} {
		name = strings.TrimSuffix(name, packing)
	}
	return strings.HasSuffix(name, ".gz+") || strings.HasSuffix(name, ".sts") || name == "sts"
}

// HoldsRun reports whether path is a statistics file, whole or damaged, or an archive with one.
func HoldsRun(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	for s := range (Finder{MaxMemory: statfile.DefaultMaxMemory}).Find(path) {
		s.Close()
		if s.IsRun {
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
