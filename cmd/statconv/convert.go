package main

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/files/convert"
	"github.com/dvmstat/dvmstat/internal/files/ingest"
	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/files/records"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

const needs = "a conversion"

type conversion struct {
	target    convert.Target
	allowLoss bool
	origin    wiring.Origin
	dropsData bool // the input has bytes that the output will not
}

func defineConversion(flags *pflag.FlagSet) *conversion {
	c := &conversion{}
	optional(flags, &c.target.Arch, "arch",
		"write for `ARCH`: "+strings.Join(layout.Presets(), ", ")+
			", or a form like big,short=2,long=4,pointer=8,double=8", layout.ParseArch)
	optional(flags, &c.target.Generation, "generation", "write the format `NAME`: classic, dvmh21, dvmh22 or dvmh25",
		statfile.ParseGeneration)
	optional(flags, &c.target.Container, "container",
		"wrap it in `NAME`: gz+, gzip or raw; an OUT ending in .gz+ or .gz picks it too", statfile.ParseContainer)
	optional(flags, &c.target.BufferSize, "buffer-size",
		"give each process a buffer of `BYTES`; fit is the smallest that will do", parseBufferSize)
	flags.BoolVar(&c.target.Anonymize, "anonymize", false, "replace host, platform and source names")
	flags.BoolVar(&c.allowLoss, "allow-loss", false, "go on if the target cannot hold a value, and list what was lost")
	return c
}

// optional defines a flag that leaves *value nil unless it is given.
func optional[T any](flags *pflag.FlagSet, value **T, name, usage string, parse func(string) (T, error)) {
	cli.Parsed(flags, value, name, "", usage, func(s string) (*T, error) {
		v, err := parse(s)
		return &v, err
	})
}

func parseBufferSize(s string) (int, error) {
	if s == "fit" {
		return 0, nil
	}
	size, err := text.ParseBytes(s)
	if err == nil && size > statfile.MaxBufferSize {
		err = errors.New("a buffer must be under 2 GiB")
	}
	return int(size), err
}

// run converts a file in memory if it is small, or cannot be read twice.
func (c *conversion) run(env *cli.Env, l *load.Loader, from, to string) error {
	canStream := false
	var fromJSON *records.Run
	read := func(options statfile.ReadOptions, content *input.Stream) (f *statfile.File, err error) {
		if content.IsJSON {
			fromJSON, err = records.Read(options, ingest.Decoded(content))
			return nil, err
		}
		canStream = input.OnDisk(from)
		if canStream {
			return convert.ReadSmall(options, content)
		}
		return options.Decode(content)
	}
	f, err := load.One(l, from, load.Reader[*statfile.File]{Needs: needs, Read: read})
	c.origin = wiring.Origin{Name: from, IsHidden: !canStream, IsEditable: fromJSON != nil, MaxMemory: l.MaxMemory}
	switch {
	case fromJSON != nil:
		defer fromJSON.Close()
		return l.Observer.Explain(c.encode(env, fromJSON, l, text.InputName(from), to))
	case canStream && errors.Is(err, statfile.ErrMemory):
		return c.stream(env, l, from, to)
	case err != nil:
		return err
	}
	env.Warn(text.InputName(from), f.Warnings...)
	c.dropsData = slices.ContainsFunc(f.Warnings, dvm.TellsOfDroppedData)
	return c.whole(env, f, text.InputName(from), to)
}

func (c *conversion) whole(env *cli.Env, f *statfile.File, name, to string) error {
	plan := c.target.Plan(f.Header, to)
	for _, p := range f.Processes {
		plan.Survey(p)
	}
	plan.Omit(f.Missing)
	f.Header = plan.Header()
	return c.write(env, plan, name, to, func(w io.Writer, options statfile.WriteOptions) error {
		return options.Encode(w, f)
	})
}

// stream holds only a few processes of a large file at a time.
func (c *conversion) stream(env *cli.Env, l *load.Loader, from, to string) error {
	plan, err := load.One(l, from,
		load.Binary(needs, func(options statfile.ReadOptions, content io.Reader) (*convert.Plan, error) {
			return c.target.Survey(options, content, to)
		}))
	if err != nil {
		return err
	}
	debug.FreeOSMemory() // or a long process would be held twice: once as garbage
	return c.write(env, plan, from, to, func(w io.Writer, writing statfile.WriteOptions) error {
		warnings, err := load.One(l, from,
			load.Binary(needs, func(reading statfile.ReadOptions, content io.Reader) ([]string, error) {
				return plan.Copy(w, writing, content, reading)
			}))
		env.Warn(from, warnings...)
		c.dropsData = slices.ContainsFunc(warnings, dvm.TellsOfDroppedData)
		return err
	})
}

// encode writes the processes of JSON.
func (c *conversion) encode(env *cli.Env, run *records.Run, l *load.Loader, name, to string) error {
	env.Warn(name, run.Warnings()...)
	c.dropsData = len(run.Missing()) > 0 || slices.ContainsFunc(run.Warnings(), dvm.TellsOfDroppedData)
	plan := c.target.Plan(run.Header(), to)
	if err := plan.SurveyAll(run, len(run.Missing()) > 0); err != nil {
		return err
	}
	return c.write(env, plan, name, to, func(w io.Writer, options statfile.WriteOptions) error {
		return plan.Write(w, options, run, l.MaxMemory)
	})
}

func (c *conversion) write(env *cli.Env, plan *convert.Plan, name, to string, encode wiring.Encoder) error {
	var losses convert.Losses
	c.origin.HoldsLess = func() bool { return c.dropsData || c.target.Anonymize || losses.Any() }
	err := wiring.WriteConversion(env, to, c.origin, plan,
		func(w io.Writer, options statfile.WriteOptions) error {
			if c.allowLoss {
				options.OnLoss = losses.Add
			}
			return encode(w, options)
		})
	if loss, lossy := errors.AsType[*statfile.LossError](err); lossy {
		return fmt.Errorf("%s: %w; --allow-loss converts it anyway", name, loss)
	}
	if refusal, refused := errors.AsType[*statfile.Error](err); refused && refusal.Path == "" {
		return fmt.Errorf("%s: %w", name, refusal)
	}
	if err == nil {
		env.Warn(name, append(plan.Notes(), losses.Lines()...)...)
	}
	return err
}
