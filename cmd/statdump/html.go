package main

import (
	"bufio"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/html"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

var htmlCommand = cli.Command{
	Name: "html", Args: "PATH...", Summary: "write one page to explore offline",
	Details: `Several runs make a sweep or, if they are a few of one size, a comparison with the
first. Three or more versions of a program also make a history. The program's source is
part of the page only with --source.

Examples:
  statdump html sts.gz+ --source . -o report.html
  statdump html before/ after/ -o change.html
  statdump html results/ --forecast 64,128 -o scaling.html`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		out := cli.OutputFlag(flags, "the page")
		sources := wiring.SourceFlag(flags)
		questions := sweepFlags(flags)
		in := wiring.InputFlags(flags)
		asHistory := flags.Bool("trend", false, "treat the runs as versions, as statdump trend does")
		return func(env *cli.Env, paths []string) error {
			if *out == "" {
				return cli.Usage("-o OUT is missing; usage: statdump html PATH... -o report.html")
			}
			if err := wiring.ProtectInputs(*out); err != nil {
				return err
			}
			l := in.Loader(env)
			isSearch := len(paths) == 1 && store.IsFolder(paths[0])
			l.ShortNames, l.MayBeEmpty = true, isSearch
			if err := sources.Attach(env, l); err != nil {
				return err
			}
			runs, err := l.Accounts(paths, load.KeepCalls)
			if err != nil {
				return err
			}
			defer runs.Close()
			cli.CollectOften()
			l.WarnOf(runs.All())
			sourcesOf := func(run *account.Account) *source.Set { return l.SourcesOf(runs, run) }
			questions.Settled = html.Contents{Sources: sourcesOf, ShowsSources: sources.Given()}.Settled
			contents, err := arrange(l, runs, paths, questions, *asHistory, isSearch)
			if err != nil {
				return err
			}
			contents.Results, err = ask.Folders(runs, paths)
			if err != nil {
				return err
			}
			contents.Sources, contents.ShowsSources = sourcesOf, sources.Given()
			page, err := html.Compose(contents)
			if err != nil {
				return err
			}
			err = env.Write(*out, cli.Text, func(w *bufio.Writer) error { return page.Write(w) })
			if err == nil && page.Embedded != nil {
				env.Say("the page holds the text of " + strings.Join(page.Embedded, ", "))
			}
			return err
		}
	},
}

// arrange decides between a sweep, a comparison, a history and none of them. The builds of a search are no history.
func arrange(
	l *load.Loader, runs *load.Set, paths []string, questions *sweepQuestions, asHistory, isSearch bool,
) (c html.Contents, err error) {
	const mostSides = 8
	c = html.Contents{Set: runs, Version: cli.Version()}
	asked := questions.Forecast != nil || questions.baseline != "" || questions.Weak || questions.Cores > 0
	if asHistory && asked {
		return c, cli.Usage("--trend does not go with --baseline, --cores, --forecast or --weak")
	}
	isSound := func(run *account.Account) bool { return run.Flaw == "" }
	isHistory := asHistory || !asked && !isSearch && repeats.AreVersions(runs.ByPath)
	if sides := len(runs.Paths); !asked && sides > 1 && sides <= mostSides && repeats.AreRivals(runs.ByPath) {
		rivals := ask.Sides(l, runs, paths)
		if isHistory {
			ask.ByNumber(rivals)
		}
		c.Comparison = compare.Of(rivals, stats.UsualTolerance)
	}
	switch {
	case isHistory:
		versions, err := ask.Versions(l, runs, paths)
		if err != nil {
			return c, err
		}
		c.History = trend.Of(versions)
	case c.Comparison != nil:
	case asked || len(runs.All()) > 1 && slices.ContainsFunc(runs.All(), isSound):
		questions.Ahead = true
		c.Sweep, err = ask.Sweep(l, runs, questions.baseline, questions.Options)
	}
	return c, err
}
