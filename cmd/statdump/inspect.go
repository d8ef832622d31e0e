package main

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/check"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/statfile"
)

var infoCommand = cli.Command{
	Name: "info", Args: "FILE...", Summary: "show each file's format, hosts and counts",
	Details: `Examples:
  statdump info sts.gz+
  statdump info --json runs/`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		asJSON, in := cli.JSONFlag(flags, "one object per line"), wiring.InputFlags(flags)
		return func(env *cli.Env, paths []string) (failure error) {
			separator := ""
			l := in.Loader(env)
			for f := range load.All(l, paths, load.Binary("an inventory", check.TakeInventory)) {
				info := f.Value
				switch {
				case f.Err != nil && f.Found:
					l.Skip(f.Err)
					continue
				case f.Err != nil:
					env.Report(f.Err)
					failure = cli.Exit(1)
					continue
				case *asJSON:
					json.Info(env.Stdout, info)
				default:
					env.Stdout.WriteString(separator)
					wiring.Screen(env).Info(info)
					separator = "\n"
				}
				env.WarnAgain(info.Name, info.Warnings...)
			}
			return failure
		}
	},
}

var recordsCommand = cli.Command{
	Name: "records", Args: "FILE", Summary: "show every record as it is stored",
	Details: `Examples:
  statdump records sts.gz+ --rank 0,2-5
  statdump records --json - < sts.gz+`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		var ranks text.Ranges
		rankFlag(flags, &ranks)
		asJSON, in := cli.JSONFlag(flags, "one process per line"), wiring.InputFlags(flags)
		return func(env *cli.Env, args []string) error {
			env.HideProgress() // the records show it
			show := func(options statfile.ReadOptions, content io.Reader) (done struct{}, err error) {
				return done, showRecords(env, options, content, ranks, *asJSON)
			}
			_, err := load.One(in.Loader(env), args[0], load.Binary("listing the records", show))
			return err
		}
	},
}

func showRecords(env *cli.Env, options statfile.ReadOptions, content io.Reader, ranks text.Ranges, asJSON bool) error {
	options.ReuseEvents = true
	r, err := options.NewReader(content)
	if err != nil {
		return err
	}
	screen := wiring.Screen(env)
	return eachProcess(env, options.Name, r, ranks, func(p *statfile.Process) {
		if asJSON {
			json.Records(env.Stdout, r.Header(), r.Count(), p)
		} else {
			screen.Records(r.Header(), r.Count(), p)
		}
	})
}

func rankFlag(flags *pflag.FlagSet, ranks *text.Ranges) {
	cli.RangesFlag(flags, ranks, "rank", "", "only the ranks in `LIST`, such as 0,2-5; they count from 0")
}

// eachProcess reads the chosen ranks of a file, for as long as the output can be written.
func eachProcess(env *cli.Env, name string, r *statfile.Reader, ranks text.Ranges, use func(*statfile.Process)) error {
	if ranks.Last() >= r.Count() {
		return fmt.Errorf("%s has no rank %d: its ranks are 0 to %d", name, ranks.Last(), r.Count()-1)
	}
	if ranks != nil {
		r.Select(ranks.Has)
	}
	for p, err := range r.All() {
		if err != nil {
			return err
		}
		use(p)
		if _, err := env.Stdout.Write(nil); err != nil {
			return err
		}
	}
	env.Warn(name, r.Warnings()...)
	return nil
}
