// Package load reads the runs that paths lead to. It has the one policy on what is
// skipped, what counts once, and what is kept of each run.
package load

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"syscall"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/files/check"
	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/statfile"
)

// Loader reads files. Only MaxMemory must be set.
type Loader struct {
	Stdin     io.Reader // for the path "-"
	MaxMemory int64
	Salvage   bool
	Observer  Observer
	Sources   *source.Library // nil unless sources are wanted
	// ShortNames keeps the folders above the paths given out of the names of runs, if they are absolute.
	ShortNames bool
	MayBeEmpty bool // a folder without runs is no error

	records records
	builds  map[buildKey]build
}

// Observer is told what a Loader does. Its methods may be called by several goroutines.
type Observer interface {
	// Begin may refuse paths before anything is read.
	Begin(paths []string) error
	// Watch may wrap a file that was given by its own name. Its size is 0 if unknown.
	Watch(r io.Reader, size int64) io.Reader
	// Read names a file on disk that holds a run, or that is packed around one.
	Read(file fs.FileInfo, isJustTheRun bool)
	// Progress says how many files have been read.
	Progress(files int)
	// End follows each Begin.
	End()
	// Warn says what the user should know.
	Warn(message string)
	// Explain may add to an error how to get past it.
	Explain(err error) error
}

// Quiet is an Observer that only gathers the warnings.
type Quiet struct{ Warnings []string }

// Begin implements Observer.
func (*Quiet) Begin([]string) error { return nil }

// Watch implements Observer.
func (*Quiet) Watch(r io.Reader, _ int64) io.Reader { return r }

// Read implements Observer.
func (*Quiet) Read(fs.FileInfo, bool) {}

// Progress implements Observer.
func (*Quiet) Progress(int) {}

// End implements Observer.
func (*Quiet) End() {}

// Warn implements Observer.
func (q *Quiet) Warn(message string) { q.Warnings = append(q.Warnings, message) }

// Explain implements Observer.
func (*Quiet) Explain(err error) error { return err }

// Skip says why a file is left out. The error names it.
func (l *Loader) Skip(err error) { l.Observer.Warn("skipped " + check.PointToBytes(err).Error()) }

// find ranges over the streams at a path that r can take, or must refuse by name.
func (r Reader[T]) find(l *Loader, path string) iter.Seq[*input.Stream] {
	return func(yield func(*input.Stream) bool) {
		for s := range l.finder().Find(path) {
			if s.Found && s.Form != "" && r.Needs != "" {
				s.Close()
				continue
			}
			if s.Disk != nil {
				l.Observer.Read(s.Disk, s.IsRun && !s.Packed)
			}
			if !yield(s) {
				return
			}
		}
	}
}

func (l *Loader) finder() input.Finder {
	return input.Finder{Stdin: l.Stdin, MaxMemory: l.MaxMemory, Watch: l.Observer.Watch, Wants: l.wants,
		OnWanted: l.fromArchive}
}

func (l *Loader) wants(member string) bool {
	return store.IsRecord(member) || l.Sources != nil &&
		(dvm.LanguageOf(member) != dvm.NoLanguage || dvm.IsInclude(member))
}

// Reader makes something of one file.
type Reader[T any] struct {
	Read func(options statfile.ReadOptions, content *input.Stream) (T, error)
	// Needs names what it needs that only a statistics file has. It is empty if figures will do.
	Needs string
}

// Binary returns the Reader that needs a statistics file for the reason given.
func Binary[T any](needs string, read func(statfile.ReadOptions, io.Reader) (T, error)) Reader[T] {
	return Reader[T]{Needs: needs, Read: func(o statfile.ReadOptions, s *input.Stream) (T, error) { return read(o, s) }}
}

// consume reads and closes a stream.
func (r Reader[T]) consume(l *Loader, s *input.Stream, memory int64) (value T, err error) {
	defer s.Close()
	if s.Err != nil {
		return value, l.Observer.Explain(s.Err)
	}
	if s.Form != "" && r.Needs != "" {
		return value, fmt.Errorf("%s is %s, which has figures but no records or time stamps; "+
			"%s needs the statistics file (sts.gz+) that it was made from", s.Name, s.Form.Title(), r.Needs)
	}
	value, err = r.Read(statfile.ReadOptions{Name: s.Name, Salvage: l.Salvage, MaxMemory: memory}, s)
	if errors.Is(err, safefile.ErrSpool) {
		err = fmt.Errorf("%s: %w", s.Name, err)
	}
	return value, l.Observer.Explain(err)
}

func (r Reader[T]) holdsNothing(path string) error {
	err := fmt.Errorf("%s: no statistics file can be read in this directory or archive", text.InputName(path))
	if r.Needs != "" {
		return fmt.Errorf("%w; %s needs one, and cannot use a report", err, r.Needs)
	}
	return err
}

// isOurs reports whether an error says nothing about the file that met it.
func isOurs(err error) bool {
	return errors.Is(err, safefile.ErrSpool) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}
