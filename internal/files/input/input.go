// Package input turns paths into streams of runs. It searches folders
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
	"github.com/dvmstat/dvmstat/internal/files/ingest"
)

// Stream is an open run, or the reason why there is none. Whoever
// receives it must close it: the search of an archive waits for that.
type Stream struct {
	io.Reader
	Name   string
	Err    error       // it names the file
	Found  bool        // in a folder or an archive, not given by its own name
	IsRun  bool        // it begins like a statistics file
	Form   ingest.Form // or like one of these
	IsJSON bool        // or like other JSON, which may hold records
	Packed bool        // in an archive, or with something that a statistics file cannot be written with
	// Disk is the regular file that it comes from, if any: its own, or its archive's.
	Disk fs.FileInfo

	// File is set if the stream is all of a regular file, which Finder.Again can open anew.
	File fs.FileInfo

	release []func()
}

// HoldsRun reports whether the stream begins like a run, in any form.
func (s *Stream) HoldsRun() bool { return s.IsRun || s.Form != "" }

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
	// Wants, if set, says by their names which other files in an archive are given to OnWanted.
	Wants    func(name string) bool
	OnWanted func(name string, content io.Reader)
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
		search := search{Finder: f, yield: yield, windows: newWindows(f.MaxMemory)}
		if path == "-" {
			search.unpack(&Stream{Name: text.InputName(path), Reader: f.watch(f.Stdin, 0), Disk: regularFile(f.Stdin)},
				0)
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
	yield                      func(*Stream) bool
	windows                    windows
	aliases                    map[string][]string // on a second pass over an archive: the links to each member
	stopsAtArchive, metArchive bool
	root                       string          // without links
	seen                       map[string]bool // folders outside it that links have led to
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
		stream.File, stream.Disk, size = info, info, info.Size()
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

func regularFile(r io.Reader) fs.FileInfo {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}
