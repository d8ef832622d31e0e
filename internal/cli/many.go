package cli

import (
	"errors"
	"iter"
	"runtime"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/input"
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

// All ranges over what read makes of each file that the paths lead to, in order.
// Small files are read several at once, each with a part of the memory. A large one
// is read alone, since its processes are decoded in parallel anyway.
func All[T any](env *Env, in *Input, paths []string, read ReadFunc[T]) iter.Seq[File[T]] {
	const largeFile, smallModel = 4 << 20, 8 << 20
	type job struct {
		*input.Stream
		argument int
	}
	finder := in.finder(env)
	jobs := func(yield func(job) bool) {
		for argument, path := range paths {
			empty := true
			for s := range finder.Find(path) {
				empty = empty && s.Found && !s.IsRun
				if !yield(job{Stream: s, argument: argument}) {
					return
				}
			}
			if empty && !yield(job{Stream: &input.Stream{Name: input.Name(path), Err: holdsNothing(path)}, argument: argument}) {
				return
			}
		}
	}
	work := func(_ *struct{}, j job) File[T] {
		f := File[T]{Name: j.Name, Argument: j.argument, Found: j.Found, again: j.Stream}
		switch {
		case j.File == nil: // it cannot wait, or be tried twice
			f.Value, f.Err = consume(in, j.Stream, in.options.MaxMemory, read)
			f.again = nil
		case j.File.Size() > largeFile:
			j.Close()
		default:
			f.Value, f.Err = consume(in, j.Stream, min(in.options.MaxMemory/32+1, smallModel), read)
			if !errors.Is(f.Err, statfile.ErrMemory) {
				f.again = nil
			}
		}
		return f
	}
	return func(yield func(File[T]) bool) {
		if err := env.claim(paths...); err != nil {
			yield(File[T]{Err: err})
			return
		}
		defer env.endProgress()
		done := 0
		for f := range parallel.Map(jobs, work) {
			if f.again != nil {
				runtime.GC() // so that it takes the place of the last large one
				f.Value, f.Err = consume(in, finder.Again(f.again), in.options.MaxMemory, read)
			}
			done++
			if !yield(f) {
				return
			}
			env.Progress("read " + text.Count(done, "file"))
		}
	}
}

// Each calls use for every file that the paths lead to. One that cannot be read is
// an error if it was given by name, and is otherwise skipped with a warning.
func Each[T any](env *Env, in *Input, paths []string, read ReadFunc[T], use func(File[T]) error) (skipped []File[T], err error) {
	served := make([]bool, len(paths))
	for f := range All(env, in, paths, read) {
		switch {
		case f.Err == nil:
			served[f.Argument], err = true, use(f)
		case f.Found:
			env.Skip(f.Err)
			skipped = append(skipped, f)
		default:
			err = f.Err
		}
		if err != nil {
			return nil, in.adviseOnMemory(err)
		}
	}
	if i := slices.Index(served, false); i >= 0 {
		return nil, holdsNothing(paths[i])
	}
	return skipped, nil
}
