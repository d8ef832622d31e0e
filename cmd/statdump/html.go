package main

import (
	"bufio"
	"io"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/report/html"
	"github.com/dvmstat/dvmstat/internal/timeline"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

var htmlCommand = cli.Command{
	Name: "html", Args: "FILE...", Summary: "write one page to explore offline",
	Details: `With several files, the page also sets each run against the first.

Examples:
  statdump html sts.gz+ -o report.html
  statdump html np4.gz+ np16.gz+ np64.gz+ -o scaling.html`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		out, in := cli.OutputFlag(flags, "the page"), cli.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			if *out == "" {
				return cli.Usage("-o OUT is missing; usage: statdump html FILE... -o report.html")
			}
			if err := cli.ProtectRuns(*out); err != nil {
				return err
			}
			report := html.New(len(paths))
			for _, path := range paths {
				if err := addRun(env, in, report, path); err != nil {
					return err
				}
			}
			return env.Write(*out, cli.Text, func(w *bufio.Writer) error { return report.Write(w, cli.Version()) })
		}
	},
}

func addRun(env *cli.Env, in *cli.Input, report *html.Report, path string) error {
	var calls timeline.Timeline
	defer calls.Close()
	run, err := cli.One(env, in, path, func(options statfile.ReadOptions, content io.Reader) (*analysis.Run, error) {
		return analysis.Options{Input: options, OnCalls: calls.Add}.Read(content)
	})
	if err != nil {
		return err
	}
	env.Warn(run.Name, run.Warnings...)
	return report.Add(run, &calls)
}
