package load

import (
	"errors"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/statfile"
)

// File is the outcome of reading one of many.
type File[T any] struct {
	Value    T
	Err      error
	Name     string
	Argument int  // which path led to it
	Found    bool // in a folder or an archive, so that an error is no reason to stop

	again *input.Stream // it must be read alone
}

// job is a file that waits to be read.
type job struct {
	*input.Stream
	argument int
}

// All ranges over what r makes of each file that the paths lead to, in order.
// Small files are read several at once, each with a part of the memory. A large one
// is read alone, since its processes are decoded in parallel anyway.
func All[T any](l *Loader, paths []string, r Reader[T]) iter.Seq[File[T]] {
	return func(yield func(File[T]) bool) {
		if err := l.Observer.Begin(paths); err != nil {
			yield(File[T]{Err: err})
			return
		}
		defer l.Observer.End()
		const largeFile = 4 << 20
		var large atomic.Int64
		large.Store(largeFile)
		done := 0
		try := func(_ *struct{}, j job) File[T] { return r.try(l, j, len(paths) == 1 && !j.Found, &large) }
		for f := range parallel.Map(r.jobs(l, paths), try) {
			if f.again != nil {
				if done > 0 {
					runtime.GC() // so that it takes the place of the last large one
				}
				f.Value, f.Err = r.consume(l, l.finder().Again(f.again), l.MaxMemory)
			}
			if !yield(f) {
				return
			}
			done++
			l.Observer.Progress(done)
		}
	}
}

func (r Reader[T]) jobs(l *Loader, paths []string) iter.Seq[job] {
	return func(yield func(job) bool) {
		for argument, path := range paths {
			empty := true
			for s := range r.find(l, path) {
				empty = empty && s.Found && !s.HoldsRun()
				if !yield(job{Stream: s, argument: argument}) {
					return
				}
			}
			nothing := &input.Stream{Name: text.InputName(path), Err: r.holdsNothing(path)}
			if empty && !l.MayBeEmpty && !yield(job{Stream: nothing, argument: argument}) {
				return
			}
		}
	}
}

// try reads a file beside others, unless it is too large for that. One that turns out so
// lowers the size from which files count as large, so that its like are not read twice.
func (r Reader[T]) try(l *Loader, j job, isOnly bool, large *atomic.Int64) File[T] {
	const smallModel = 8 << 20
	f := File[T]{Name: j.Name, Argument: j.argument, Found: j.Found}
	switch {
	case isOnly, j.File == nil: // it cannot wait, or be tried twice
		f.Value, f.Err = r.consume(l, j.Stream, l.MaxMemory)
	case j.File.Size() > large.Load():
		j.Close()
		f.again = j.Stream
	default:
		f.Value, f.Err = r.consume(l, j.Stream, min(l.MaxMemory/32+1, smallModel))
		if errors.Is(f.Err, statfile.ErrMemory) {
			f.again = j.Stream
			large.Store(min(large.Load(), j.File.Size()*9/10))
		}
	}
	return f
}

// Skipped is a file that is left out.
type Skipped struct {
	Name, Reason string
	Argument     int  // which path led to it
	Crashed      bool // the run ended badly, or its file is damaged
}

// Each calls use for every file that the paths lead to. One that cannot be read is
// an error if it was given by name, and is otherwise skipped with a warning.
func Each[T any](l *Loader, paths []string, r Reader[T], use func(File[T]) error) ([]Skipped, error) {
	return r.each(l, paths, All(l, paths, r), use)
}

func (r Reader[T]) each(
	l *Loader, paths []string, files iter.Seq[File[T]], use func(File[T]) error,
) ([]Skipped, error) {
	var skipped []Skipped
	served := make([]bool, len(paths))
	for f := range files {
		switch {
		case f.Err == nil:
			served[f.Argument] = true
			if err := use(f); err != nil {
				return nil, l.Observer.Explain(err)
			}
		case f.Found && !isOurs(f.Err):
			l.Skip(f.Err)
			reason := strings.TrimPrefix(f.Err.Error(), f.Name+": ")
			crashed := !errors.Is(f.Err, statfile.ErrMemory) && !errors.Is(f.Err, errors.ErrUnsupported)
			skipped = append(skipped, Skipped{Name: f.Name, Reason: reason, Argument: f.Argument, Crashed: crashed})
		default:
			return nil, f.Err
		}
	}
	if i := slices.Index(served, false); i >= 0 && !l.MayBeEmpty {
		return nil, r.holdsNothing(paths[i])
	}
	return skipped, nil
}
