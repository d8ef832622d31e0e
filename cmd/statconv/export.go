package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/internal/export/extrap"
	"github.com/dvmstat/dvmstat/internal/export/paraver"
	"github.com/dvmstat/dvmstat/internal/export/pprof"
	"github.com/dvmstat/dvmstat/internal/export/trace"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// export is what --to, --per and -o gave.
type export struct {
	format, per string
	out         *string
	sources     *wiring.Sources
}

// exporter writes the runs that paths lead to.
type exporter struct {
	write   func(e *export, env *cli.Env, l *load.Loader, paths []string) error
	several bool
}

var exporters = map[string]exporter{
	"pprof": {write: (*export).pprof}, "trace": {write: (*export).trace}, "paraver": {write: (*export).paraver},
	"dvm-json": {write: (*export).viewer},
	"csv":      {write: (*export).csv, several: true}, "extrap": {write: (*export).extrap, several: true},
}

const formats = "csv, extrap, pprof, trace (or perfetto), paraver and dvm-json"

func defineExport(flags *pflag.FlagSet) *export {
	e := &export{per: csv.Grains[0]}
	cli.Parsed(flags, &e.format, "to", "", "export as `FORMAT`, one of "+formats, func(s string) (string, error) {
		s = strings.Replace(strings.ToLower(s), "perfetto", "trace", 1)
		if exporters[s].write == nil {
			return "", errors.New("the formats are " + formats)
		}
		return s, nil
	})
	cli.Parsed(flags, &e.per, "per", "",
		"give the CSV a row for each `THING`: run, interval, rank (default), thread, device or advice",
		cli.OneOf(append(slices.Clone(csv.Grains), csv.AdviceGrain)...))
	e.sources = wiring.SourceFlag(flags)
	e.out = cli.OutputFlag(flags, "the export or the merged run")
	return e
}

// formatFor returns the export that a name's ending suggests, if any.
func formatFor(path string) string {
	return map[string]string{
		".csv": "csv", ".json": "trace", ".jsonl": "extrap", ".prv": "paraver", ".pprof": "pprof",
	}[strings.ToLower(filepath.Ext(path))]
}

func (e *export) run(env *cli.Env, l *load.Loader, paths []string) error {
	switch {
	case *e.out == "" || len(paths) == 0:
		return cli.Usage("an export needs -o OUT and an input; usage: statconv --to %s -o OUT IN", e.format)
	case len(paths) > 1 && !exporters[e.format].several:
		return cli.Usage("--to %s takes one input; only csv takes several, and extrap", e.format)
	}
	kind := wiring.Other
	if e.format == "dvm-json" {
		kind = wiring.Report
	}
	if err := wiring.Protect(kind, *e.out); err != nil {
		return err
	}
	return exporters[e.format].write(e, env, l, paths)
}

func (e *export) writeRun(env *cli.Env, run *analysis.Run, content cli.Content, write func(*bufio.Writer) error) error {
	env.Warn(run.Name, run.Warnings...)
	return env.Write(*e.out, content, write)
}

func (e *export) pprof(env *cli.Env, l *load.Loader, paths []string) error {
	_, detail, err := l.OneRun(paths[0])
	if err != nil {
		return err
	}
	return e.writeRun(env, detail.Run, cli.Binary, func(w *bufio.Writer) error { return pprof.Write(w, detail.Run) })
}

func (e *export) viewer(env *cli.Env, l *load.Loader, paths []string) error {
	run, err := load.One(l, paths[0], load.Records("the viewers' JSON"))
	if err != nil {
		return err
	}
	return e.writeRun(env, run, cli.Text, func(w *bufio.Writer) error {
		if leftOut := json.Viewer(w, run); leftOut {
			env.Warn(run.Name, "the viewers have no slot for GPU metrics of unknown meaning, so those count "+
				"only in each device's sums")
		}
		return nil
	})
}

func (e *export) csv(env *cli.Env, l *load.Loader, paths []string) error {
	if e.per == csv.AdviceGrain {
		return e.advice(env, l, paths)
	}
	return env.Write(*e.out, cli.Text, func(w *bufio.Writer) error {
		table := csv.New(w, e.per)
		_, err := l.EachRun(paths, func(f load.File[*analysis.Run]) error {
			env.Warn(f.Name, f.Value.Warnings...)
			return table.Add(f.Value)
		})
		return err
	})
}

// advice is on each run alone, with the user's other runs of its program available.
func (e *export) advice(env *cli.Env, l *load.Loader, paths []string) error {
	if err := e.sources.Attach(env, l); err != nil {
		return err
	}
	runs, err := l.Accounts(paths, load.KeepAccounts)
	if err != nil {
		return err
	}
	all, studies := l.Distinct(runs), map[*account.Account]*repeats.Program{}
	l.WarnOf(all)
	for _, p := range repeats.Group(all) {
		for _, run := range p.Runs() {
			studies[run] = p
		}
	}
	diagnoses := func(yield func(*wording.Diagnosis) bool) {
		for _, run := range all {
			evidence := advice.Evidence{Repeats: repeats.New(run), Sources: l.SourcesOf(runs, run), Study: studies[run]}
			if !yield(wording.Diagnose(advice.Of(evidence), nil)) {
				return
			}
		}
	}
	return env.Write(*e.out, cli.Text, func(w *bufio.Writer) error { return csv.Advice(w, diagnoses) })
}

func (e *export) extrap(env *cli.Env, l *load.Loader, paths []string) error {
	runs, err := l.Accounts(paths, load.KeepAccounts)
	if err != nil {
		return err
	}
	all := l.Distinct(runs)
	l.WarnOf(all)
	chosen := extrap.New(all)
	env.Warn(*e.out, chosen.Notes...)
	return env.Write(*e.out, cli.Text, func(w *bufio.Writer) error { return chosen.Write(w) })
}

func (e *export) trace(env *cli.Env, l *load.Loader, paths []string) error {
	return withTimeline(env, l, paths[0], func(t *timeline.Timeline) error {
		return env.Write(*e.out, cli.Text, func(w *bufio.Writer) error { return trace.Write(w, t) })
	})
}

func (e *export) paraver(env *cli.Env, l *load.Loader, paths []string) error {
	if *e.out == "-" {
		return cli.Usage("a Paraver trace is three files, so it cannot go to standard output")
	}
	outputs := paraver.Paths(*e.out)
	if info, err := os.Stat(*e.out); os.IsPathSeparator((*e.out)[len(*e.out)-1]) ||
		err == nil && info.IsDir() && filepath.Base(*e.out)[0] == '.' {
		name, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(paths[0]), ".-"), ".")
		outputs = paraver.Paths(filepath.Join(*e.out, cmp.Or(name, "trace")))
	}
	if err := wiring.Protect(wiring.Other, outputs...); err != nil {
		return err
	}
	return withTimeline(env, l, paths[0], func(t *timeline.Timeline) error {
		return env.WriteAll(outputs, func(files []*bufio.Writer) error { return paraver.Write(files, t) })
	})
}

func withTimeline(env *cli.Env, l *load.Loader, path string, use func(*timeline.Timeline) error) error {
	var t timeline.Timeline
	defer t.Close()
	run, err := load.One(l, path,
		load.Binary("a timeline", func(options statfile.ReadOptions, content io.Reader) (*analysis.Run, error) {
			return analysis.Options{Input: options, OnCalls: t.Add, SkipPairing: true}.Read(content)
		}))
	if err != nil {
		return err
	}
	env.Warn(run.Name, run.Warnings...)
	if err := t.Finish(run); err != nil {
		return fmt.Errorf("%s: %w", run.Name, err)
	}
	return use(&t)
}
