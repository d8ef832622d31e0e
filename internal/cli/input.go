package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Input reads the files that a command line names.
type Input struct{ options statfile.ReadOptions }

// InputFlags defines the flags of every command that reads statistics files.
func InputFlags(flags *pflag.FlagSet) *Input {
	in := &Input{statfile.ReadOptions{MaxMemory: defaultMaxMemory()}}
	flags.BoolVar(&in.options.Salvage, "salvage", false, "keep the whole processes of a damaged file")
	Parsed(flags, &in.options.MaxMemory, "max-memory", "",
		"refuse a file whose decoded data exceeds `SIZE` (default "+text.Bytes(in.options.MaxMemory)+")", text.ParseBytes)
	return in
}

// defaultMaxMemory leaves room under ulimit -v, as login nodes set it: running
// out would crash, where the limit gives an error.
func defaultMaxMemory() int64 {
	const (
		runtimeReserve = 1536 << 20 // address space that Go and its threads take
		overhead       = 8          // figures and garbage, for each byte of the model
	)
	return min(statfile.DefaultMaxMemory, max((addressSpaceLimit()-runtimeReserve)/overhead, 32<<20))
}

// Name returns what messages call the input at path.
func Name(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// open calls use with the content of path, and the options to read it with.
func (in *Input) open(env *Env, path string, use func(statfile.ReadOptions, io.Reader) error) error {
	options, src := in.options, env.stdin
	options.Name = Name(path)
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		defer file.Close()
		src = file
	} else if env.stdinUsed {
		return Usage("standard input can be read only once")
	}
	env.stdinUsed = env.stdinUsed || path == "-"
	if file, ok := src.(*os.File); ok {
		if isTerminal(file) {
			return Usage("%s is a terminal, not a statistics file", options.Name)
		}
		if info, err := file.Stat(); err == nil {
			src = &progressReader{File: file, env: env, total: info.Size()}
		}
	}
	defer env.endProgress()
	return use(options, src)
}

type progressReader struct {
	*os.File
	env         *Env
	done, total int64
}

func (r *progressReader) Read(p []byte) (int, error) {
	n, err := r.File.Read(p)
	r.done += int64(n)
	r.env.Progress("reading", r.done, r.total)
	return n, err
}

// Stream calls use with a reader for path, whose processes use does not keep.
func (in *Input) Stream(env *Env, path string, use func(*statfile.Reader) error) error {
	return in.open(env, path, func(options statfile.ReadOptions, src io.Reader) error {
		r, err := options.NewReader(src)
		if err != nil {
			return err
		}
		return use(r)
	})
}

// Decode reads the whole file at path.
func (in *Input) Decode(env *Env, path string) (f *statfile.File, err error) {
	err = in.open(env, path, func(options statfile.ReadOptions, src io.Reader) error {
		f, err = options.Decode(src)
		return err
	})
	return f, err
}

// Analyze reads and analyzes the file at path, one process at a time.
func (in *Input) Analyze(env *Env, path string) (*analysis.Run, error) {
	return in.AnalyzeCalls(env, path, nil)
}

// AnalyzeCalls is Analyze for timelines: it also hands out each process's calls.
func (in *Input) AnalyzeCalls(env *Env, path string, onCalls analysis.CallsFunc) (run *analysis.Run, err error) {
	err = in.open(env, path, func(options statfile.ReadOptions, src io.Reader) error {
		run, err = analysis.Options{Input: options, OnCalls: onCalls}.Read(src)
		return err
	})
	return run, err
}
