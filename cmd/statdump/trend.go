package main

import (
	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/plot"
)

var trendCommand = cli.Command{
	Name: "trend", Args: "PATH...", Summary: "find the versions at which the time changed and stayed changed",
	Details: `Each PATH is a version, the oldest first: a file, or a folder of repeats. A single
PATH stands for what lies directly in it, in the order of the names.

Examples:
  statdump trend v1/ v2/ v3/
  statdump trend nightly/ --format csv --plot history.svg > history.csv`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		all := flags.Bool("all", false, "list every version")
		output, in := tableFlags(flags, "the time of each version"), wiring.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			if err := output.check(flags); err != nil {
				return err
			}
			l := in.Loader(env)
			runs, err := l.Accounts(paths, load.KeepAccounts)
			if err != nil {
				return err
			}
			versions, err := ask.Versions(l, runs, paths)
			if err != nil {
				return err
			}
			l.WarnOf(runs.All())
			h := trend.Of(versions)
			return output.write(env, renderings{
				document: func() document.Document { return document.History(h, *all || output.format != "text") },
				json:     func() { json.History(env.Stdout, h, runs.Skipped) },
				csv:      func() error { return csv.History(env.Stdout, h) },
				plot:     func() string { return plot.File("", []plot.Chart{plot.History(h)}) },
			})
		}
	},
}
