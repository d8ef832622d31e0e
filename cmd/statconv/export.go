package main

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/internal/export/paraver"
	"github.com/dvmstat/dvmstat/internal/export/pprof"
	"github.com/dvmstat/dvmstat/internal/export/trace"
	"github.com/dvmstat/dvmstat/internal/timeline"
)

// exporter writes the files at paths to out. Only that of csv gets more than one.
type exporter func(env *cli.Env, in *cli.Input, paths []string, out string) error

var exporters = map[string]exporter{"pprof": toPprof, "trace": toTrace, "paraver": toParaver, "csv": toCSV}

type export struct {
	format string
	out    *string
}

func defineExport(flags *pflag.FlagSet) *export {
	e := &export{}
	cli.Parsed(flags, &e.format, "to", "", "export as `FORMAT`: pprof, trace, paraver or csv", func(s string) (string, error) {
		if exporters[s] == nil {
			return "", errors.New("the formats are pprof, trace, paraver and csv")
		}
		return s, nil
	})
	e.out = cli.OutputFlag(flags, "the export")
	return e
}

func (e *export) run(env *cli.Env, in *cli.Input, paths []string) error {
	switch {
	case *e.out == "" || len(paths) == 0:
		return cli.Usage("an export needs -o OUT and an input; usage: statconv --to %s -o OUT IN", e.format)
	case len(paths) > 1 && e.format != "csv":
		return cli.Usage("--to %s takes one input; only csv takes several", e.format)
	}
	if err := cli.ProtectRuns(*e.out); err != nil {
		return err
	}
	return exporters[e.format](env, in, paths, *e.out)
}

func toPprof(env *cli.Env, in *cli.Input, paths []string, out string) error {
	run, err := in.Analyze(env, paths[0])
	if err != nil {
		return err
	}
	env.Warn(run.Name, run.Warnings...)
	return env.Write(out, cli.Binary, func(w *bufio.Writer) error { return pprof.Write(w, run) })
}

func toCSV(env *cli.Env, in *cli.Input, paths []string, out string) error {
	return env.Write(out, cli.Text, func(w *bufio.Writer) error {
		table := csv.New(w)
		for _, path := range paths {
			run, err := in.Analyze(env, path)
			if err != nil {
				return err
			}
			env.Warn(run.Name, run.Warnings...)
			if err := table.Add(run); err != nil {
				return err
			}
		}
		return nil
	})
}

func toTrace(env *cli.Env, in *cli.Input, paths []string, out string) error {
	return withTimeline(env, in, paths[0], func(t *timeline.Timeline) error {
		return env.Write(out, cli.Text, func(w *bufio.Writer) error { return trace.Write(w, t) })
	})
}

func toParaver(env *cli.Env, in *cli.Input, paths []string, out string) error {
	if out == "-" {
		return cli.Usage("a Paraver trace is three files, so it cannot go to standard output")
	}
	outputs := paraver.Paths(out)
	if err := cli.ProtectRuns(outputs...); err != nil {
		return err
	}
	return withTimeline(env, in, paths[0], func(t *timeline.Timeline) error {
		return env.WriteAll(outputs, func(files []*bufio.Writer) error { return paraver.Write(files, t) })
	})
}

func withTimeline(env *cli.Env, in *cli.Input, path string, use func(*timeline.Timeline) error) error {
	var t timeline.Timeline
	defer t.Close()
	run, err := in.AnalyzeCalls(env, path, t.Add)
	if err != nil {
		return err
	}
	env.Warn(run.Name, run.Warnings...)
	if err := t.Finish(run); err != nil {
		return fmt.Errorf("%s: %w", run.Name, err)
	}
	return use(&t)
}
