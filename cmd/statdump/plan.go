package main

import (
	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/tune"
	"github.com/dvmstat/dvmstat/internal/wiring"
)

var planCommand = cli.Command{
	Name: "plan", Args: "[PATH...]", Summary: "say what to run next to find the best configuration",
	Details: `Each PATH leads to runs of the program so far; there may be none. stattune makes
the runs too.

Examples:
  statdump plan --cores 32 --source .
  statdump plan results/ --threads 1,2,4 --next 4
  statdump plan results/ --candidates allowed.txt --goal cost --efficiency 60`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		planning, sources := wiring.PlanFlags(flags), wiring.SourceFlag(flags)
		asJSON, in := cli.JSONFlag(flags, "the best and the next configurations"), wiring.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			question, err := planning.Question(env)
			if err != nil {
				return err
			}
			l := in.Loader(env)
			l.MayBeEmpty = true
			if err := sources.Attach(env, l); err != nil {
				return err
			}
			runs, err := l.Accounts(paths, load.KeepAccounts)
			if err != nil {
				return err
			}
			l.WarnOf(runs.All())
			evidence, err := l.Knowledge(runs)
			if err != nil {
				return err
			}
			command, err := tune.Recall(paths, &evidence)
			if err != nil {
				return err
			}
			plan, err := evidence.Plan(question)
			switch {
			case err != nil:
				return wiring.ExplainPlan(err)
			case *asJSON:
				json.Plan(env.Stdout, plan, command)
			default:
				wiring.Screen(env).Document(document.Plan(plan, command), true)
			}
			return nil
		}
	},
}
