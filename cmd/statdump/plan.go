package main

import (
	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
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
			evidence, err := ask.Knowledge(l, runs)
			if err != nil {
				return err
			}
			command := planning.Equip(evidence.Launcher())
			plan, err := evidence.Plan(question)
			if err == nil && len(plan.Next) > 0 && command.Obstacle(plan.Next[0].Choice) != "" {
				env.Say("warning: " + command.Obstacle(plan.Next[0].Choice))
			}
			switch {
			case err != nil:
				return wiring.ExplainPlan(err)
			case *asJSON:
				json.Plan(env.Stdout, plan, command)
			default:
				wiring.Screen(env).Document(document.Plan(plan, command, evidence.Command == nil), true)
			}
			return nil
		}
	},
}
