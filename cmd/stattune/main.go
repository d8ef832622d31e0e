// Stattune finds the fastest way to run a DVM program, and proves the gain.
//
// Usage:
//
//	stattune --cores N [flags] -- dvm run {grid} ./prog
//
// Run stattune --help for the flags.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/trial"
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
  stattune --cores 64 --threads 1,4 --wait --isolate --next 4 -- dvm run {grid} ./prog`},
	}.Run(args, stdin, stdout, stderr)
}

func define(flags *pflag.FlagSet) cli.Action {
	s := defineSettings(flags)
	return func(env *cli.Env, command []string) (err error) {
		if err := s.complete(env, command); err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(context.Background(), cli.EndingSignals()...)
		defer stop()
		lab, err := trial.Open(s.lab)
		if err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, lab.Close()) }()
		s.search.Lab, s.search.Observer = lab, &progress{env: env, lab: lab, runs: s.search.Runs}
		result, err := s.search.Do(ctx)
		if err != nil {
			return explain(env, lab, result, err)
		}
		if *s.asJSON {
			json.Tuned(env.Stdout, result, lab.Informed())
		} else {
			wiring.Screen(env).Document(document.Tuned(result, lab.Informed()), true)
		}
		return nil
	}
}

// explain ends a search that has no result.
func explain(env *cli.Env, lab *trial.Lab, result *tune.Result, err error) error {
	const interrupted = 130
	if errors.Is(err, context.Canceled) {
		env.Say("interrupted; the same command line goes on from the runs in " + lab.Path)
		return cli.Exit(interrupted)
	}
	if failure, isFailure := errors.AsType[*tune.FailureError](err); isFailure {
		for _, line := range failure.Last.LastLines() {
			env.Say("  | " + line)
		}
	}
	for _, t := range result.Uncounted {
		env.Say(wording.Uncounted(t))
	}
	if errors.Is(err, tune.ErrNoTime) {
		return fmt.Errorf("%w; the logs are in %s", err, lab.Path)
	}
	return wiring.ExplainPlan(err)
}
