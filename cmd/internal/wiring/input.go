// Package wiring joins the command line to the rest: the flags and the checks that
// several commands share.
package wiring

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/statfile"
)

// Input is what the flags of every command that reads runs gave.
type Input struct {
	maxMemory int64
	salvage   bool
	lowered   bool // the default limit, by ulimit -v
}

// InputFlags defines those flags.
func InputFlags(flags *pflag.FlagSet) *Input {
	in := &Input{maxMemory: cli.DefaultMaxMemory(statfile.DefaultMaxMemory)}
	in.lowered = in.maxMemory < statfile.DefaultMaxMemory
	flags.BoolVar(&in.salvage, "salvage", false, "keep the whole processes of a damaged file")
	usage := "refuse what needs more memory than `SIZE` (default " + text.Bytes(in.maxMemory) + ")"
	flags.Func("max-memory", usage, func(s string) (err error) {
		in.maxMemory, err = text.ParseBytes(s)
		in.lowered = false
		return err
	})
	return in
}

// Loader returns one that reports to a command's streams.
func (in *Input) Loader(env *cli.Env) *load.Loader {
	cli.LimitHeap(in.maxMemory)
	return &load.Loader{
		Stdin: env.Stdin(), MaxMemory: in.maxMemory, Salvage: in.salvage, Observer: observer{env: env, Input: in},
	}
}

// observer implements load.Observer.
type observer struct {
	*Input
	env *cli.Env
}

func (o observer) Begin(paths []string) error               { return o.env.Claim(paths...) }
func (o observer) Read(file fs.FileInfo, isJustTheRun bool) { o.env.NoteRead(file, isJustTheRun) }
func (o observer) Progress(files int)                       { o.env.Progress("read " + text.Count(files, "file")) }
func (o observer) End()                                     { o.env.EndProgress() }
func (o observer) Warn(message string)                      { o.env.Say("warning: " + message) }

func (o observer) Watch(r io.Reader, size int64) io.Reader {
	const large, roomy = 5 << 19, 1 << 30
	if size >= large && o.maxMemory >= roomy {
		cli.ExpectLargeInput(size)
	}
	return o.env.Watch(r, size)
}

type advised struct{ error }

func (a advised) Unwrap() error { return a.error }

// Explain adds to a refusal how to get past it.
func (o observer) Explain(err error) error {
	if _, done := errors.AsType[advised](err); done || !errors.Is(err, statfile.ErrMemory) {
		return err
	}
	enough := 2 * float64(o.maxMemory)
	if shortage, ok := errors.AsType[*statfile.MemoryError](err); ok {
		enough = max(1.25*float64(shortage.Needed), 1.25*float64(o.maxMemory))
	}
	size := fmt.Sprintf("%.0fM", math.Ceil(enough/(16<<20))*16)
	if enough > 2<<30 {
		size = fmt.Sprintf("%.0fG", math.Ceil(enough/(1<<30)))
	}
	if o.lowered {
		return advised{
			fmt.Errorf("%w; ulimit -v has lowered the limit, so raise that, or try --max-memory %s", err, size),
		}
	}
	return advised{fmt.Errorf("%w; try --max-memory %s", err, size)}
}
