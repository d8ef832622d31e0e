package main

import (
	"bufio"
	"cmp"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/report/html"
)

var htmlCommand = cli.Command{
	Name: "html", Args: "PATH...", Summary: "write one page to explore offline",
	Details: `Several runs make a sweep or, if they are a few of one size, a comparison with the
first. The program's source is part of the page only with --source.

Examples:
  statdump html sts.gz+ --source . -o report.html
  statdump html before/ after/ -o change.html
  statdump html results/ --forecast 64,128 -o scaling.html`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		out, sources, questions, in := cli.OutputFlag(flags, "the page"), sourceFlag(flags), sweepFlags(flags), cli.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			if *out == "" {
				return cli.Usage("-o OUT is missing; usage: statdump html PATH... -o report.html")
			}
			if err := cmp.Or(cli.ProtectRuns(*out), sources.check()); err != nil {
				return err
			}
			reader := &pageReader{env: env, in: in, sources: sources, paths: paths}
			runs, err := reader.readAll()
			if err != nil {
				return err
			}
			env.WarnOfRuns(runs.All())
			page, err := arrange(env, in, paths, runs, questions)
			if err == nil {
				page.Runs, err = reader.inFull(runs.All(), typicalRuns(page))
			}
			if err != nil {
				return err
			}
			return env.Write(*out, cli.Text, func(w *bufio.Writer) error { return page.Write(w) })
		}
	},
}

// arrange decides between a sweep, a comparison and neither.
func arrange(env *cli.Env, in *cli.Input, paths []string, runs cli.Runs, questions *sweepQuestions) (page html.Page, err error) {
	const mostSides = 8
	page = html.Page{Read: len(runs.All()), Skipped: runs.Skipped, Version: cli.Version()}
	asked := questions.Forecast != nil || questions.baseline != ""
	switch {
	case !asked && len(paths) > 1 && len(paths) <= mostSides && sweep.AreRivals(runs.ByPath):
		page.Comparison = compare(paths, runs)
	case asked || page.Read > 1 && slices.ContainsFunc(runs.All(), func(r *sweep.Run) bool { return r.Flaw == "" }):
		questions.Ahead = true
		page.Sweep, err = questions.answer(env, in, runs)
		if err == nil {
			page.Skipped = page.Sweep.Skipped
		}
	}
	return page, err
}

// typicalRuns returns those that the page's rows lead to, the most wanted first.
func typicalRuns(page html.Page) (runs []*sweep.Run) {
	if page.Comparison != nil {
		for _, side := range page.Comparison.Sides {
			runs = append(runs, side.Typical)
		}
	}
	if page.Sweep == nil {
		return runs
	}
	var best, others []*sweep.Run
	for _, p := range page.Sweep.Programs {
		runs = append(runs, p.Fastest.Typical)
		for _, s := range p.Series {
			for _, c := range slices.Backward(s.Best) {
				best = append(best, c.Typical)
			}
		}
		for _, c := range p.Configurations {
			others = append(others, c.Typical)
		}
	}
	return slices.Concat(runs, best, others)
}
