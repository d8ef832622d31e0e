package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/input"
	"github.com/dvmstat/dvmstat/internal/report/html"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/timeline"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// pageReader reads the runs of a page. If they are few, it makes each one's part of the
// page as it goes. Of many it keeps summaries, and later reads the chosen ones again.
type pageReader struct {
	env     *cli.Env
	in      *cli.Input
	sources *sourceFolders
	paths   []string

	sharers int
	mutex   sync.Mutex
	parts   map[*sweep.Run]*html.Run
}

func (r *pageReader) readAll() (cli.Runs, error) {
	r.parts, r.sharers = map[*sweep.Run]*html.Run{}, max(r.in.Count(r.env, r.paths...), 1)
	few := r.sharers <= html.MostRuns || slices.ContainsFunc(r.paths, func(path string) bool { return !input.OnDisk(path) })
	r.sharers = min(r.sharers, html.MostRuns)
	return r.in.Runs(r.env, r.paths, func(options statfile.ReadOptions, content io.Reader) (*sweep.Run, error) {
		r.mutex.Lock()
		wanted := few && len(r.parts) < html.MostRuns // an archive in a pipe has counted as one
		r.mutex.Unlock()
		if !wanted {
			return cli.Summary(options, content)
		}
		return r.read(options, content, nil)
	})
}

// read makes a run's part of the page, and its summary unless that is known.
func (r *pageReader) read(options statfile.ReadOptions, content io.Reader, summary *sweep.Run) (*sweep.Run, error) {
	calls := &timeline.Timeline{EstimateStarts: true}
	defer calls.Close()
	run, err := analysis.Options{Input: options, OnCalls: calls.Add}.Read(content)
	if err != nil {
		return nil, err
	}
	report := advice.Of(run)
	if summary == nil {
		summary = sweep.Summarize(report)
	} else if len(run.Intervals) != len(summary.Figures) || len(run.Processes)+len(run.Missing) != summary.Processes {
		return nil, fmt.Errorf("%s changed while it was being read", run.Name)
	}
	var sources *source.Set
	if r.sources.given != nil {
		sources = source.Find(run, r.sources.given)
	}
	part, err := html.NewRun(summary, wording.Diagnose(report, sources), calls, r.sharers)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.parts[summary] = part
	return summary, err
}

// inFull returns the parts of as many runs as a page shows, in the order of all.
func (r *pageReader) inFull(all, wanted []*sweep.Run) (parts []*html.Run, err error) {
	if len(r.parts) == 0 {
		if len(wanted) == 0 {
			wanted = all
		}
		err = r.readAgain(wanted)
	}
	for _, run := range all {
		if part := r.parts[run]; part != nil {
			parts = append(parts, part)
		}
	}
	if err == nil && parts == nil {
		err = errors.New("no run is left to show")
	}
	return parts, err
}

func (r *pageReader) readAgain(wanted []*sweep.Run) error {
	byName := map[string]*sweep.Run{}
	for _, run := range wanted {
		if len(byName) < html.MostRuns {
			byName[run.Name] = run
		}
	}
	r.sharers = len(byName)
	for f := range cli.All(r.env, r.in, r.paths, func(options statfile.ReadOptions, content io.Reader) (*sweep.Run, error) {
		if summary := byName[options.Name]; summary != nil {
			return r.read(options, content, summary)
		}
		return nil, nil
	}) {
		if f.Err != nil && byName[f.Name] != nil {
			return f.Err
		}
	}
	return nil
}
