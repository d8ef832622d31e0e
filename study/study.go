// Package study answers questions about many runs of a DVM program, as statdump does: what
// to change, whether it helped, which weights to set, and what to run next.
//
// All times are seconds on the wall clock, and NaN where they are unknown. The methods
// behind the answers may improve from release to release; the names here stay.
package study

import (
	"cmp"
	"errors"
	"os"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/statfile"
)

// Runs are those that some paths lead to. They are for one goroutine at a time.
type Runs struct {
	// Warnings say which files were skipped or counted once, and what is wrong with the others.
	Warnings []string

	loader *load.Loader
	set    *load.Set
}

// Options say how to load. The zero value is what [Load] uses.
type Options struct {
	// Sources are folders in which to look for the program's sources, before those near the runs.
	Sources []string
	// MaxMemory refuses input that needs more bytes. 0 means [statfile.DefaultMaxMemory].
	MaxMemory int64
}

// Load reads statistics files, dvm pa reports and viewers' JSON: alone, packed, or in
// folders and archives. The path "-" is standard input.
func Load(paths ...string) (*Runs, error) { return Options{}.Load(paths...) }

// Load is [Load] with options. With no paths it gives no runs, which is enough for [Runs.Plan].
func (o Options) Load(paths ...string) (*Runs, error) {
	observer := &load.Quiet{}
	l := &load.Loader{Stdin: os.Stdin, MaxMemory: cmp.Or(o.MaxMemory, statfile.DefaultMaxMemory), Observer: observer}
	l.Sources = &source.Library{Given: o.Sources, MaxMemory: l.MaxMemory}
	set, err := l.Accounts(paths, load.KeepAccounts)
	if err != nil {
		return nil, err
	}
	l.WarnOf(l.Distinct(set))
	return &Runs{Warnings: observer.Warnings, loader: l, set: set}, nil
}

var errNoRuns = errors.New("study: there are no runs")

func (r *Runs) evidence() (advice.Evidence, error) {
	if len(r.set.All()) == 0 {
		return advice.Evidence{}, errNoRuns
	}
	return ask.Evidence(r.loader, r.set)
}
