package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verify"
)

func (s *settings) checkVerify() error {
	switch {
	case !s.verifies:
		return nil
	case s.lab.Build == "":
		return cli.Usage("--verify needs --build COMMAND, since it builds a copy of the program with probes")
	case s.patches != nil || s.search.Runs > 0:
		return cli.Usage("--patch and --runs are for a search; leave them out with --verify")
	case s.search.Question.Cores == 1:
		return cli.Usage("--verify needs --cores 2 or more to cut an axis, and 4 or more to cut two")
	}
	return nil
}

// verifyCommand returns the one that verifies the program of a search.
func (s *settings) verifyCommand(cores int) string {
	words := []string{"stattune", "--verify", "--cores", fmt.Sprint(max(cores, s.search.Question.Cores, 2))}
	if s.lab.Wait {
		words = append(words, "--wait")
	}
	if s.lab.HasNoGuard {
		words = append(words, "--no-guard")
	}
	if nodeCores := s.lab.Launcher.NodeCores; nodeCores > 0 {
		words = append(words, "--node-cores", fmt.Sprint(nodeCores))
	}
	for _, path := range s.lab.Shared {
		words = append(words, "--share", path)
	}
	for _, v := range s.lab.Defaults {
		words = append(words, "--try", v.Name+"="+strings.ReplaceAll(v.Value, ",", `\,`))
	}
	words = append(words, "--build", cmp.Or(s.lab.Build, "YOUR BUILD COMMAND"), "--")
	return text.Escape(launch.Shell(append(words, s.lab.Launcher.Command...), nil))
}

func (s *settings) prober(l *lab.Lab, found *sources) *verify.Prober {
	return &verify.Prober{Lab: l, Program: found.program, Rules: l.Rules, IsByCheck: l.IsByCheck}
}

func (s *settings) verify(ctx context.Context, env *cli.Env, l *lab.Lab, found *sources) error {
	const usualCores = 4
	if s.search.Time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.search.Time)
		defer cancel()
	}
	q, shown, number := s.search.Question, &progress{env: env, lab: l}, 0
	report, err := verify.Verification{
		Prober: s.prober(l, found), Cores: cmp.Or(q.Cores, usualCores), Axes: q.Axes, From: q.From,
		Candidates: q.Candidates,
		Keep:       l.KeepCorrection, MayFill: l.Parameters() != nil,
		Run: func(r store.Request) (*store.Trial, error) {
			r.Step = store.OfVerify
			number++
			shown.Starting(number, r)
			return l.RunToEnd(ctx, r)
		},
	}.Do(ctx)
	err = cmp.Or(found.err, err)
	if err != nil {
		return s.explainUnverified(env, l, err)
	}
	account := document.Verified(report, l.Safety())
	if *s.asJSON {
		json.Verified(env.Stdout, report)
	} else {
		wiring.Screen(env).Document(account, true)
	}
	if err := l.KeepVerification(account[0].Summary()); err != nil || report.Verdict == store.Same {
		return err
	}
	return cli.Exit(1)
}

func (s *settings) explainUnverified(env *cli.Env, l *lab.Lab, err error) error {
	if _, isFailure := errors.AsType[build.Failure](err); isFailure {
		for _, line := range job.LastLines(l.CompileLog()) {
			env.Say("  | " + line)
		}
		return fmt.Errorf("the unchanged program cannot be built: %w; its output is in %s", err, l.CompileLog())
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the time of --time is over, and nothing is verified")
	}
	return s.explain(env, &search.Result{}, err)
}
