package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/convert"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

type conversion struct {
	target    convert.Target
	allowLoss bool
}

func defineConversion(flags *pflag.FlagSet) *conversion {
	c := &conversion{}
	optional(flags, &c.target.Arch, "arch",
		"write for `ARCH`: "+strings.Join(layout.Presets(), ", ")+", or a form like big,short=2,long=4,pointer=8,double=8", layout.ParseArch)
	optional(flags, &c.target.Generation, "generation", "write the format `NAME`: classic, dvmh21, dvmh22 or dvmh25", statfile.ParseGeneration)
	optional(flags, &c.target.Container, "container", "wrap it in `NAME`: gz+, gzip or raw; an OUT ending in .gz+ or .gz picks it too", statfile.ParseContainer)
	optional(flags, &c.target.BufferSize, "buffer-size", "give each process a buffer of `BYTES`; fit is the smallest that will do", parseBufferSize)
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

func (c *conversion) run(env *cli.Env, in *cli.Input, from, to string) error {
	f, err := in.Decode(env, from)
	if err != nil {
		return err
	}
	name := cli.Name(from)
	env.Warn(name, f.Warnings...)
	f.Container = convert.ContainerFor(to, f.Container)
	notes := c.target.Apply(f)
	if len(f.Missing) > 0 {
		notes = append(notes, "the remaining processes are numbered anew from 0, in a grid of one row")
	}

	var losses convert.Losses
	var options statfile.WriteOptions
	if c.allowLoss {
		options.OnLoss = losses.Add
	}
	err = env.WriteStatistics(to, f, options)
	if loss, lossy := errors.AsType[*statfile.LossError](err); lossy {
		return fmt.Errorf("%s: %w; --allow-loss converts it anyway", name, loss)
	}
	if refusal, refused := errors.AsType[*statfile.Error](err); refused {
		return fmt.Errorf("%s: %w", name, refusal)
	}
	if err == nil {
		env.Warn(name, append(notes, losses.Lines()...)...)
	}
	return err
}
