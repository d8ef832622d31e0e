package main

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/input"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// slowerExitCode is that of a failed gate.
const slowerExitCode = 3

var compareCommand = cli.Command{
	Name: "compare", Args: "A B [C...]", Summary: "say whether a change helped, and in which loops",
	Details: `Each of A, B and so on is a file, or a folder of repeats. Loops are matched even
if an edit has moved them.

Examples:
  statdump compare before/ after/
  statdump compare --fail-slower 5 baseline/ new/
  statdump compare --json np4.gz+ np16.gz+ np64.gz+`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		all, allowed := flags.Bool("all", false, "show every interval"), 0.0
		cli.Parsed(flags, &allowed, "fail-slower", "", "exit 3 if a run is slower than A by more than `PCT` percent, and beyond noise", percentUpTo(1e6))
		asJSON, in := cli.JSONFlag(flags, "every interval, at full precision"), cli.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			runs, err := in.Runs(env, paths, cli.Summary)
			if err != nil {
				return err
			}
			c := compare(paths, runs)
			if *asJSON {
				json.Comparison(env.Stdout, c, runs.Skipped)
			} else {
				env.Screen().Comparison(c, *all)
			}
			for i, side := range c.Sides {
				env.WarnAgain(input.Name(paths[i]), wording.SideWarnings(c, i)...)
				env.WarnAgain(side.Typical.Name, side.Typical.Warnings...)
				env.WarnOfRuns(slices.DeleteFunc(slices.Clone(side.Runs), func(r *sweep.Run) bool { return slices.Equal(r.Warnings, side.Typical.Warnings) }))
			}
			if flags.Changed("fail-slower") {
				return gate(env, c, allowed/100)
			}
			return nil
		}
	},
}

func compare(paths []string, runs cli.Runs) *sweep.Comparison {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = input.Name(path)
	}
	return sweep.Compare(names, runs.ByPath)
}

func gate(env *cli.Env, c *sweep.Comparison, allowed float64) (verdict error) {
	for side, repeats := range c.Sides {
		if run := repeats.Typical; run.Flaw != "" { // it would pass for fast
			return fmt.Errorf("%s cannot be judged: %s", run.Name, run.Flaw)
		}
		if c.Slower(side, allowed) {
			env.Say(wording.Slower(c, side, allowed))
			verdict = cli.Exit(slowerExitCode)
		}
	}
	return verdict
}
