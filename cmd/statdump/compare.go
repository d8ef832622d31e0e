package main

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/wiring"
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
		asJSON, in := cli.JSONFlag(flags, "every interval, at full precision"), wiring.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			l := in.Loader(env)
			runs, err := l.Accounts(paths, load.KeepAccounts)
			if err != nil {
				return err
			}
			c := compare.Of(runs.Names(), runs.ByPath)
			if *asJSON {
				json.Comparison(env.Stdout, c, runs.Skipped)
			} else {
				wiring.Screen(env).Document(document.Comparison(c), *all)
			}
			for i, side := range c.Sides {
				env.WarnAgain(text.InputName(paths[i]), wording.SideWarnings(c, i)...)
				env.WarnAgain(side.Typical.Name, side.Typical.Warnings...)
				l.WarnOf(slices.DeleteFunc(slices.Clone(side.Runs), func(r *account.Account) bool { return slices.Equal(r.Warnings, side.Typical.Warnings) }))
			}
			if flags.Changed("fail-slower") {
				return gate(env, c, allowed/100)
			}
			return nil
		}
	},
}

func gate(env *cli.Env, c *compare.Comparison, allowed float64) (verdict error) {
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
