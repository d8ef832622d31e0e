package main

import (
	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

var compareCommand = cli.Command{
	Name: "compare", Args: "A B [C...]", Summary: "set runs against the first, interval by interval",
	Details: `Examples:
  statdump compare before.gz+ after.gz+
  statdump compare --json np4.gz+ np16.gz+ np64.gz+`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		all := flags.Bool("all", false, "show every interval")
		asJSON, in := cli.JSONFlag(flags, "every interval, at full precision"), cli.InputFlags(flags)
		return func(env *cli.Env, paths []string) (err error) {
			runs := make([]*analysis.Run, len(paths))
			for i, path := range paths {
				if runs[i], err = in.Analyze(env, path); err != nil {
					return err
				}
			}
			if *asJSON {
				json.Comparison(env.Stdout, runs)
			} else {
				env.Screen().Comparison(runs, *all)
			}
			for _, run := range runs {
				env.WarnAgain(run.Name, run.Warnings...)
			}
			return nil
		}
	},
}
