package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/statfile"
)

var bytesCommand = cli.Command{
	Name: "bytes", Args: "FILE", Summary: "name every byte, and show where a file is damaged",
	Details: `Examples:
  statdump bytes sts.gz+ | less
  statdump bytes sts.gz+ --rank 2 --interval 0,3
  statdump bytes --json sts.gz+ | jq 'select(.name == "nline")'`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		var b byteListing
		rankFlag(flags, &b.ranks)
		cli.RangesFlag(flags, &b.intervals, "interval", "",
			"only the intervals in `LIST`; they count from 0, in stored order")
		asJSON, in := cli.JSONFlag(flags, "one field of a buffer per line"), wiring.InputFlags(flags)
		return func(env *cli.Env, args []string) error {
			env.HideProgress() // the fields show it
			b.env, b.write = env, wiring.Screen(env).Spans()
			if *asJSON {
				b.write = json.Spans(env.Stdout)
			}
			_, err := load.One(in.Loader(env), args[0], load.Binary("listing the bytes", b.list))
			return err
		}
	},
}

// byteListing shows the chosen parts of one file.
type byteListing struct {
	env              *cli.Env
	ranks, intervals text.Ranges
	write            func(statfile.Span)
}

func (b *byteListing) list(options statfile.ReadOptions, content io.Reader) (done struct{}, err error) {
	options.ReuseEvents = true
	r, err := options.List(content, b.wants, b.show)
	if err != nil {
		return done, b.withoutHint(err)
	}
	mostIntervals := 0
	err = eachProcess(b.env, options.Name, r, b.ranks, func(p *statfile.Process) {
		mostIntervals = max(mostIntervals, len(p.Intervals))
	})
	if err != nil {
		return done, b.withoutHint(err)
	}
	if last := b.intervals.Last(); last >= mostIntervals && len(r.Missing()) == 0 {
		return done, fmt.Errorf("%s has no interval %d: the intervals are 0 to %d", options.Name, last, mostIntervals-1)
	}
	return done, nil
}

func (b *byteListing) wants(rank int) bool { return b.ranks == nil || b.ranks.Has(rank) }

func (b *byteListing) show(s statfile.Span) {
	if b.intervals == nil || b.intervals.Has(s.Interval) || s.Fault != nil {
		b.write(s)
	}
}

// withoutHint keeps an error from pointing to the listing that the user has just seen.
func (b *byteListing) withoutHint(err error) error {
	damage, isDamage := errors.AsType[*statfile.Error](err)
	if isDamage && errors.Is(err, statfile.ErrCorrupt) && (damage.Rank == statfile.None || b.wants(damage.Rank)) {
		return errors.New(err.Error())
	}
	return err
}
