package main

import (
	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/health"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/check"
	"github.com/dvmstat/dvmstat/internal/report/json"
)

var checkCommand = cli.Command{
	Name: "check", Args: "FILE...", Summary: "give each process a state, for scripts and CI",
	Trouble: health.UnknownExitCode,
	Details: `Exit codes: 0 OK, 1 WARNING, 2 ERROR, 3 an unreadable file or wrong usage.
A file with warnings is at least WARNING.

Example:
  statdump check --warn-lost 30 --error-lost 60 runs/`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		limits := check.NoLimits()
		cli.Parsed(flags, &limits.Warn, "warn-lost", "", "state W for a process that lost more than `PCT` percent",
			cli.PercentUpTo(100))
		cli.Parsed(flags, &limits.Error, "error-lost", "", "state E for a process that lost more than `PCT` percent",
			cli.PercentUpTo(100))
		asJSON, in := cli.JSONFlag(flags, "one file per line"), wiring.InputFlags(flags)

		return func(env *cli.Env, paths []string) error {
			worst, unreadable := health.Running, false
			for f := range in.Loader(env).Runs(paths) {
				run := f.Value
				if f.Err != nil {
					env.Report(f.Err)
					worst, unreadable = health.Error, true
					if *asJSON {
						json.Unreadable(env.Stdout, f.Name, f.Err)
					}
					continue
				}
				result := check.Judge(run, limits)
				worst = max(worst, result.State)
				if *asJSON {
					json.Check(env.Stdout, run.Name, result)
				} else {
					wiring.Screen(env).Check(run.Name, result)
				}
				env.Warn(run.Name, result.Warnings...)
			}
			if !*asJSON {
				wiring.Screen(env).Verdict(worst)
			}
			if unreadable {
				return cli.Exit(health.UnknownExitCode)
			}
			return cli.Exit(worst.ExitCode())
		}
	},
}
