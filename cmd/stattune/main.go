// Stattune finds the best configuration of a DVM program in a few runs, which it makes itself.
//
// Usage:
//
//	stattune --cores N [flags] -- dvm run {grid} ./prog
//
// Run stattune --help for the flags.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/tune"
	"github.com/dvmstat/dvmstat/internal/wiring"
)

func main() { cli.Main(run) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Program{
		Name: "stattune",
		About: `stattune finds the best configuration of a DVM program in a few runs, which it
makes itself.

Usage: stattune --cores N [flags] -- COMMAND...

In COMMAND, {grid} becomes an argument for each axis, and {processes} and
{threads} their numbers. It is started with no shell, and with DVMH_NUM_THREADS
set. The same line goes on after an interruption.`,
		Default: &cli.Command{Args: "COMMAND...", Define: define, Details: `Examples:
  stattune --cores 32 --runs 10 --dir results -- dvm run {grid} ./prog
  stattune --cores 64 --threads 1,4 --wait --timeout 2h -- dvm run {grid} ./prog`},
	}.Run(args, stdin, stdout, stderr)
}

func define(flags *pflag.FlagSet) cli.Action {
	const usualRuns, mostRuns = 10, 10_000
	flags.SetInterspersed(false) // the command has flags of its own
	search := &tune.Search{Runs: usualRuns}
	flags.StringVar(&search.Folder, "dir", "stattune-results", "keep the runs and their logs in `DIR`")
	cli.Parsed(flags, &search.Runs, "runs", "", "stop when the folder has `N` runs, failed ones included (default 10)",
		cli.Between(1, mostRuns))
	cli.Parsed(flags, &search.Timeout, "timeout", "",
		"end and avoid a run that takes longer than `TIME`, such as 90s or 2h", parseTimeout)
	flags.BoolVar(&search.Wait, "wait", false, "the command only submits a job: wait for its statistics")
	planning, sources := wiring.PlanFlags(flags), wiring.SourceFlag(flags)
	asJSON, in := cli.JSONFlag(flags, "the last plan"), wiring.InputFlags(flags)

	return func(env *cli.Env, command []string) (err error) {
		search.Command, search.Loader, search.Say = command, in.Loader(env), env.Say
		search.Loader.Observer = &saidOnce{Observer: search.Loader.Observer}
		search.Question, err = planning.Question(env)
		if err != nil {
			return err
		}
		line := strings.Join(command, " ")
		if !strings.Contains(line, "{grid}") && !strings.Contains(line, "{processes}") {
			return cli.Usage("the command has neither {grid} nor {processes}, so every run would have the same grid")
		}
		if err := sources.Attach(env, search.Loader); err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(context.Background(), cli.EndingSignals()...)
		defer stop()
		outcome, err := search.Do(ctx)
		switch {
		case errors.Is(err, context.Canceled):
			const interrupted = 130
			env.Say("interrupted; the same command line goes on from the runs in " + search.Folder)
			return cli.Exit(interrupted)
		case err != nil:
			return wiring.ExplainPlan(err)
		case *asJSON:
			json.Plan(env.Stdout, outcome.Plan, search.Command)
		default:
			wiring.Screen(env).Document(document.Tuned(outcome.Plan, outcome.First, search.Command), true)
		}
		return nil
	}
}

// parseTimeout takes a bare number for seconds.
func parseTimeout(s string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		s += "s"
	}
	limit, err := time.ParseDuration(s)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("%q is not a time such as 90s or 2h", s)
	}
	return limit, nil
}

// saidOnce drops repeated warnings, since the folder is read again after each run.
type saidOnce struct {
	load.Observer
	said sync.Map
}

// Warn implements load.Observer.
func (o *saidOnce) Warn(message string) {
	if _, said := o.said.LoadOrStore(message, true); !said {
		o.Observer.Warn(message)
	}
}
