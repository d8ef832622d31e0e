package main

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// The exit codes of a gate.
const (
	slowerExitCode = 3
	unsureExitCode = 4
)

var compareCommand = cli.Command{
	Name: "compare", Args: "A B [C...]", Summary: "say whether a change helped, and in which loops",
	Details: `Each of A, B and so on is a file, or a folder of repeats or of configurations.
Loops are matched even if an edit has moved them.

Examples:
  statdump compare before/ after/
  statdump compare --fail-slower 5 --fail-unsure baseline/ new/
  statdump compare --json np4.gz+ np16.gz+ np64.gz+`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		all, allowed := flags.Bool("all", false, "show every interval"), 100*stats.UsualTolerance
		cli.Parsed(flags, &allowed, "fail-slower", "", "exit 3 if a side is slower than A by more than `PCT` percent",
			cli.PercentUpTo(1e6))
		failUnsure := flags.Bool("fail-unsure", false, "exit 4 if the runs cannot tell")
		asJSON, in := cli.JSONFlag(flags, "every interval, at full precision"), wiring.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			l := in.Loader(env)
			runs, err := l.Accounts(paths, load.KeepAccounts)
			if err != nil {
				return err
			}
			c := compare.Of(ask.Sides(l, runs, paths), allowed/100)
			g := gate{allowed: allowed / 100, failSlower: flags.Changed("fail-slower"), failUnsure: *failUnsure}
			g.judge(c)
			if *asJSON {
				json.Comparison(env.Stdout, c, runs.Skipped)
			} else {
				wiring.Screen(env).Document(document.Comparison(c), *all)
			}
			warnOfSides(env, l, c, runs.Names())
			return g.enforce(env, c)
		}
	},
}

func warnOfSides(env *cli.Env, l *load.Loader, c *compare.Comparison, names []string) {
	for i, side := range c.Sides {
		env.WarnAgain(names[i], wording.SideWarnings(c, i)...)
		env.WarnAgain(side.Typical.Name, side.Typical.Warnings...)
		l.WarnOf(slices.DeleteFunc(slices.Clone(side.All.Runs), func(run *account.Account) bool {
			return slices.Equal(run.Warnings, side.Typical.Warnings)
		}))
	}
}

// gate is what --fail-slower and --fail-unsure gave.
type gate struct {
	allowed                float64
	failSlower, failUnsure bool
}

// judge gives each side its ruling, if there is a gate.
func (g gate) judge(c *compare.Comparison) {
	if !g.failSlower && !g.failUnsure {
		return
	}
	for side := 1; side < len(c.Sides); side++ {
		ruling := c.Gate(side, g.allowed)
		if ruling.Outcome == compare.Fails && !g.failSlower {
			ruling = compare.Ruling{Outcome: compare.Passes, Allowed: g.allowed}
			if c.Sides[side].Change.Verdict == stats.Unsure {
				ruling.Outcome = compare.Unsure
			}
		}
		c.Sides[side].Ruling = &ruling
	}
}

func (g gate) enforce(env *cli.Env, c *compare.Comparison) error {
	worst := compare.Passes
	for side, s := range c.Sides {
		if s.Ruling != nil && s.Ruling.Outcome != compare.Passes {
			env.Say(wording.Gate(c, side))
			worst = max(worst, s.Ruling.Outcome)
		}
	}
	switch {
	case worst == compare.Unjudged:
		return cli.Exit(1)
	case worst == compare.Fails:
		return cli.Exit(slowerExitCode)
	case worst == compare.Unsure && g.failUnsure:
		return cli.Exit(unsureExitCode)
	}
	return nil
}
