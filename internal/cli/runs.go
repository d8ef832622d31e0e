package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// Runs is the summaries of the runs that some paths lead to.
type Runs struct {
	ByPath  [][]*sweep.Run
	Skipped []sweep.Skipped
}

// All returns the runs of all paths.
func (r Runs) All() []*sweep.Run { return slices.Concat(r.ByPath...) }

// Summary is the ReadFunc for what a sweep or a comparison keeps of a run.
func Summary(options statfile.ReadOptions, content io.Reader) (*sweep.Run, error) {
	run, err := Analysis(options, content)
	if err != nil {
		return nil, err
	}
	return sweep.Summarize(advice.Of(run)), nil
}

// Runs reads the runs that the paths lead to. A run with a flaw is skipped, unless
// its path leads to no other.
func (in *Input) Runs(env *Env, paths []string, read ReadFunc[*sweep.Run]) (Runs, error) {
	runs, store := Runs{ByPath: make([][]*sweep.Run, len(paths))}, sweep.Store{MaxMemory: in.options.MaxMemory}
	skipped, err := Each(env, in, paths, read, func(f File[*sweep.Run]) error {
		runs.ByPath[f.Argument] = append(runs.ByPath[f.Argument], f.Value)
		return store.Add(f.Value)
	})
	for _, f := range skipped {
		runs.Skipped = append(runs.Skipped, sweep.Skipped{Name: f.Name, Reason: strings.TrimPrefix(f.Err.Error(), f.Name+": ")})
	}
	for i, found := range runs.ByPath {
		if err == nil && slices.ContainsFunc(found, func(r *sweep.Run) bool { return r.Flaw == "" }) {
			runs.ByPath[i] = runs.Sound(env, found)
		}
	}
	return runs, err
}

// Sound returns those of some runs that have no flaw, and notes the others as skipped.
func (r *Runs) Sound(env *Env, some []*sweep.Run) (sound []*sweep.Run) {
	for _, run := range some {
		if run.Flaw == "" {
			sound = append(sound, run)
			continue
		}
		env.Skip(errors.New(run.Name + ": " + run.Flaw))
		r.Skipped = append(r.Skipped, sweep.Skipped{Name: run.Name, Reason: run.Flaw})
	}
	return sound
}

// WarnOfRuns says each warning once, however many runs have it.
func (e *Env) WarnOfRuns(runs []*sweep.Run) {
	const most = 10
	var warnings text.Distinct
	var owners [][]string
	for _, run := range runs {
		for _, w := range run.Warnings {
			i := warnings.Add(w)
			if i == len(owners) {
				owners = append(owners, nil)
			}
			owners[i] = append(owners[i], run.Name)
		}
	}
	for i, w := range warnings.Names[:min(len(owners), most)] {
		e.Warn((&text.Distinct{Names: owners[i]}).List(2), w)
	}
	if len(owners) > most {
		e.Say(fmt.Sprintf("warning: %d more; statdump check lists every warning", len(owners)-most))
	}
}
