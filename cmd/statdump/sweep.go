package main

import (
	"math"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
)

var sweepCommand = cli.Command{
	Name: "sweep", Args: "PATH...", Summary: "say which configuration to run, and how it will scale",
	Details: `It finds the runs below each PATH, and groups them by program, grid, threads and
GPUs. The runs in a group are its repeats.

Examples:
  statdump sweep results/
  statdump sweep results/ --baseline sequential/ --forecast 64,128
  statdump sweep results/ --format latex --plot scaling.svg > table.tex`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		questions, sources := sweepFlags(flags), wiring.SourceFlag(flags)
		best := flags.Bool("best", false, "list only the best configuration of each number of cores")
		output, in := tableFlags(flags, "time, speed-up and efficiency against cores"), wiring.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			if err := output.check(flags); err != nil {
				return err
			}
			l := in.Loader(env)
			if err := sources.Attach(env, l); err != nil {
				return err
			}
			runs, err := l.Accounts(paths, load.KeepAccounts)
			if err != nil {
				return err
			}
			l.WarnOf(runs.All())
			programs, err := ask.Sweep(l, runs, questions.baseline, questions.Options)
			if err != nil {
				return err
			}
			err = output.write(env, renderings{
				document: func() document.Document { return document.Sweep(programs, *best) },
				json:     func() { json.Sweep(env.Stdout, programs, runs.Skipped) },
				csv:      func() error { return csv.Sweep(env.Stdout, programs, *best) },
				plot:     func() string { return plot.Document(programs) },
			})
			warn := env.Warn
			if output.format == "text" {
				warn = env.WarnAgain
			}
			for _, p := range programs {
				warn(p.Name, wording.SweepWarnings(p)...)
			}
			return err
		}
	},
}

// sweepQuestions is what the flags of a sweep gave.
type sweepQuestions struct {
	baseline string
	sweep.Options
}

func sweepFlags(flags *pflag.FlagSet) *sweepQuestions {
	q := &sweepQuestions{}
	flags.StringVar(&q.baseline, "baseline", "",
		"measure speed-ups against the runs at `PATH`, such as those of a sequential build")
	flags.BoolVar(&q.Weak, "weak", false, "the problem grows with the cores: give weak-scaling efficiency")
	cli.Parsed(flags, &q.Cores, "cores", "", "leave out the configurations with more than `N` cores",
		cli.Between(1, math.MaxInt32))
	wiring.EfficiencyFlag(flags, &q.LeastEfficiency)
	flags.Func("forecast", "predict the time on these numbers of processes: a `LIST` such as 64,128",
		func(list string) error {
			for item := range strings.SplitSeq(list, ",") {
				count, err := cli.Between(1, statfile.MaxProcesses)(strings.TrimSpace(item))
				if err != nil {
					return err
				}
				q.Forecast = append(q.Forecast, count)
			}
			return nil
		})
	return q
}
