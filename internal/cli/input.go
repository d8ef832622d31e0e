package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/input"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Input reads the files that a command line names.
type Input struct {
	options statfile.ReadOptions
	lowered bool // the default limit, by ulimit -v
}

// InputFlags defines the flags of every command that reads statistics files.
func InputFlags(flags *pflag.FlagSet) *Input {
	in := &Input{options: statfile.ReadOptions{MaxMemory: defaultMaxMemory()}}
	in.lowered = in.options.MaxMemory < statfile.DefaultMaxMemory
	flags.BoolVar(&in.options.Salvage, "salvage", false, "keep the whole processes of a damaged file")
	flags.Func("max-memory", "refuse what needs more memory than `SIZE` (default "+text.Bytes(in.options.MaxMemory)+")", func(s string) (err error) {
		in.options.MaxMemory, err = text.ParseBytes(s)
		in.lowered = false
		return err
	})
	return in
}

// Salvages reports whether --salvage was given.
func (in *Input) Salvages() bool { return in.options.Salvage }

// ReadFunc makes something of one statistics file.
type ReadFunc[T any] func(options statfile.ReadOptions, content io.Reader) (T, error)

// Analysis is the ReadFunc for a run's figures.
func Analysis(options statfile.ReadOptions, content io.Reader) (*analysis.Run, error) {
	return analysis.Options{Input: options}.Read(content)
}

// finder must come before any reading.
func (in *Input) finder(env *Env) input.Finder {
	limitHeap(in.options.MaxMemory)
	return input.Finder{Stdin: env.stdin, MaxMemory: in.options.MaxMemory, Watch: env.watch}
}

// claim refuses paths that nobody could answer.
func (e *Env) claim(paths ...string) error {
	for _, path := range paths {
		if path == "-" && e.stdinUsed {
			return Usage("standard input can be read only once")
		}
		e.stdinUsed = e.stdinUsed || path == "-"
		if e.namesTerminal(path) {
			return Usage("%s is a terminal, not a statistics file", input.Name(path))
		}
	}
	return nil
}

func (e *Env) namesTerminal(path string) bool {
	if path == "-" {
		stdin, ok := e.stdin.(*os.File)
		return ok && isTerminal(stdin)
	}
	if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	device, err := os.Open(path)
	if err != nil {
		return false
	}
	defer device.Close()
	return isTerminal(device)
}

// consume reads and closes a stream.
func consume[T any](in *Input, s *input.Stream, memory int64, read ReadFunc[T]) (value T, err error) {
	defer s.Close()
	err = s.Err
	if err == nil {
		options := in.options
		options.Name, options.MaxMemory = s.Name, memory
		value, err = read(options, s)
	}
	return value, in.adviseOnMemory(err)
}

// One reads the file at path, or the only one in the folder or archive there.
func One[T any](env *Env, in *Input, path string, read ReadFunc[T]) (value T, err error) {
	if err := env.claim(path); err != nil {
		return value, err
	}
	defer env.endProgress()
	var names []string
	for s := range in.finder(env).Find(path) {
		if s.Found && !s.IsRun {
			_, problem := consume(in, s, in.options.MaxMemory, Analysis)
			env.Skip(problem)
			continue
		}
		names = append(names, s.Name)
		if len(names) == 1 && (!s.Found || in.Count(env, path) == 1) {
			value, err = consume(in, s, in.options.MaxMemory, read)
		}
		s.Close()
	}
	switch {
	case len(names) == 0:
		err = holdsNothing(path)
	case len(names) > 1:
		err = fmt.Errorf("%s holds %d statistics files, such as %s; name one, or give them all to statdump sweep", input.Name(path), len(names), names[0])
	}
	return value, err
}

func holdsNothing(path string) error {
	return fmt.Errorf("%s: no statistics file can be read in this directory or archive", input.Name(path))
}

// Count returns how many statistics files the paths lead to. A pipe counts as one.
func (in *Input) Count(env *Env, paths ...string) (count int) {
	for _, path := range paths {
		if !input.OnDisk(path) {
			count++
			continue
		}
		for s := range in.finder(env).Find(path) {
			s.Close()
			if s.IsRun || !s.Found {
				count++
			}
		}
	}
	return count
}

// Analyze reads and analyzes one file.
func (in *Input) Analyze(env *Env, path string) (*analysis.Run, error) {
	return One(env, in, path, Analysis)
}
