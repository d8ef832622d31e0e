package main

import (
	"errors"
	"io"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/diff"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/statfile"
)

var diffCommand = cli.Command{
	Name: "diff", Args: "A B", Summary: "compare two files record by record", Trouble: 2,
	Details: `Architecture, container, buffer size and addresses are no difference. To see
whether a run got faster, use statdump compare.

Exit codes: 0 the same, 1 different, 2 an unreadable file or wrong usage.

Example:
  statconv --arch s390x sts.gz+ - | statdump diff sts.gz+ -`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		limit := 20
		cli.Parsed(flags, &limit, "limit", "", "show the first `N` differences (default 20)", cli.Between(0, 1_000_000))
		asJSON, in := cli.JSONFlag(flags, "the first differences, and their number"), wiring.InputFlags(flags)
		return func(env *cli.Env, args []string) error {
			var result *diff.Result
			l := in.Loader(env)
			err := withReader(env, l, args[0], func(a *statfile.Reader) error {
				return withReader(env, l, args[1], func(b *statfile.Reader) (err error) {
					result, err = diff.Files(a, b, limit)
					return err
				})
			})
			if err != nil {
				return err
			}
			if *asJSON {
				json.Diff(env.Stdout, result)
			} else {
				wiring.Screen(env).Diff(result)
			}
			return cli.Exit(min(result.Count, 1))
		}
	},
}

// withReader keeps one of two files open while use reads it, and then says its warnings. It has half of the memory.
func withReader(env *cli.Env, l *load.Loader, path string, use func(*statfile.Reader) error) error {
	read := func(options statfile.ReadOptions, content io.Reader) (done struct{}, err error) {
		options.ReuseEvents = true
		options.MaxMemory = (l.MaxMemory + 1) / 2
		r, err := options.NewReader(content)
		if err == nil {
			err = use(r)
		}
		if err == nil {
			env.Warn(options.Name, r.Warnings()...)
		}
		if shortage, isShort := errors.AsType[*statfile.MemoryError](err); isShort && shortage.Limit < l.MaxMemory {
			shortage.Limit, shortage.Needed = l.MaxMemory, 2*shortage.Needed
		}
		return done, err
	}
	_, err := load.One(l, path, load.Binary("comparing the records", read))
	return err
}
