// Stattune finds the fastest way to run a DVM program, and proves the gain.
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

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
)

func main() { cli.Main(run) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Program{
		Name: "stattune",
		About: `stattune makes a DVM program faster, checks its results, and proves the gain.
It tries grids and, with --build, safe edits, pipeline stages, weights and flags.
With --verify it checks that the parallel program computes what the serial one does.

Usage: stattune --cores N [--build 'COMMAND'] [flags] -- COMMAND...

In the last COMMAND, {grid} becomes one argument for each axis, and {processes}
and {threads} become their numbers. In the one of --build, {flags} becomes flags
of DVM's compiler. After an interruption, the same line continues the search.`,
		Default: &cli.Command{Args: "COMMAND...", Define: define, Details: `Examples:
  stattune --cores 16 --build 'dvm c {flags} -o prog prog.c' -- dvm run {grid} ./prog
  stattune --verify --cores 8 --build 'dvm c -o prog prog.c' -- dvm run {grid} ./prog
  stattune --cores 32 --runs 10 --dir results -- dvm run {grid} ./prog
  stattune --cores 64 --threads 1,4 --wait --next 4 -- dvm run {grid} ./prog`},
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
		l, err := lab.Open(ctx, s.lab)
		if err != nil {
			return s.explain(env, &search.Result{}, err)
		}
		defer func() { err = errors.Join(err, l.KeepSources(), l.Close()) }()
		if err := l.KeepSources(); err != nil { // also now, for a search that is killed
			return err
		}
		found := &sources{ctx: ctx, env: env, lab: l, library: s.library, views: map[string]*view{}, stop: stop}
		if s.verifies {
			return s.verify(ctx, env, l, found)
		}
		return s.tune(ctx, env, l, found)
	}
}

func (s *settings) tune(ctx context.Context, env *cli.Env, l *lab.Lab, found *sources) error {
	s.search.Lab, s.search.Observer = l, &progress{env: env, lab: l, runs: s.search.Runs}
	s.search.Parameters, s.search.Sources, s.search.Nearby = l.Parameters(), found.of, found.nearby
	if l.Build != "" {
		s.search.Builds = &search.Builds{
			Patches: l.Patches, Applies: l.Applies, Edits: found.edits, Arrays: s.prober(l, found).Arrays,
			Optimizations: func(language dvm.Language) []edit.Change { return l.Optimizations(ctx, language) },
		}
	}
	if l.Build != "" && l.Parameters() == nil {
		env.Say("stages and weights are not tried, since no usr.par was found; copy $dvmdir/par/usr.par to this folder")
	}
	result, err := s.search.Do(ctx)
	if found.err != nil {
		err = found.err
	}
	if err != nil {
		return s.explain(env, result, err)
	}
	return s.conclude(ctx, env, l, found, result)
}

// conclude prints the account even if the best cannot be delivered.
func (s *settings) conclude(ctx context.Context, env *cli.Env, l *lab.Lab, found *sources,
	result *search.Result) error {
	variables := l.Variables(result.Best.Variant)
	a := search.Account{Result: result, Command: l.CurrentLauncher().Line(result.Best.Choice, variables...)}
	delivery, err := l.Deliver(ctx, result.Best)
	if err == nil {
		a.Delivery = &delivery
	}
	a.Safety, a.Ignored, a.Verify = l.Safety(), s.ignored(), s.verifyCommand(result.Baseline.Cores())
	parallel := result.Parallel // whose losses also say why a serial build wins
	sources := found.of(parallel.Variant, parallel.Runs.Typical)
	a.Remaining = advice.Of(advice.Evidence{Repeats: parallel.Runs.Repeats, Sources: sources})
	account := document.Tuned(a)
	if *s.asJSON {
		json.Tuned(env.Stdout, a, l.CurrentLauncher(), variables)
	} else {
		wiring.Screen(env).Document(account, true)
	}
	summary := account[0].Summary()
	summary.Best = &result.Best
	return errors.Join(err, l.KeepSummary(summary))
}

// explain ends a search that has no result.
func (s *settings) explain(env *cli.Env, result *search.Result, err error) error {
	const interrupted = 130
	if errors.Is(err, context.Canceled) {
		env.Say("interrupted; the same command line continues from the runs in " + s.lab.Results)
		return cli.Exit(interrupted)
	}
	if failure, isFailure := errors.AsType[*search.FailureError](err); isFailure {
		for _, line := range job.LastLines(failure.Last.Log) {
			env.Say("  | " + line)
		}
	}
	for _, t := range result.Uncounted {
		env.Say(wording.Uncounted(t))
	}
	if t := result.DependsOnGrid(); t != nil {
		env.Say(wording.IfNoResult(t.Difference))
	}
	if errors.Is(err, search.ErrNoTime) {
		return fmt.Errorf("%w; the logs are in %s", err, s.lab.Results)
	}
	return wiring.ExplainPlan(err)
}
