// Package lab makes the trials of one search. It takes each through its steps, which other packages do:
// a copy of the snapshot, the build, the job, its result, the verdict and the record. It knows nothing of what to try.
package lab

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/guard"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Options say how trials are made. Those of the second group may be zero.
type Options struct {
	Working, Results string // folders
	Launcher         launch.Launcher
	Runner           job.Runner
	MaxMemory        int64
	Say              func(message string)

	Build string // a shell command, with {flags}
	// Defaults are the values of the user's own variables where a variant does not set them.
	Defaults    []dvm.Variable
	Values      []string // all that a variant may give those
	Shared      []string
	HasNoGuard  bool
	Patches     []edit.Change // that variants may have
	Logs        []fs.FileInfo // that this process writes to
	Wait        bool          // the command returns before its statistics exist
	Timeout     time.Duration
	Input       io.Reader // for every run
	Check       string    // a shell command that judges a result, in place of comparing it
	Ignore      []*regexp.Regexp
	IgnoreFiles []string // patterns of names
	Tolerance   float64  // by which numbers may differ, as a share; 0 to go by their digits
}

// Lab makes the trials of one search. It holds the folder of results for itself.
type Lab struct {
	Options
	*store.Folder
	verdict.Reviewer

	opened      time.Time
	lock        *os.File
	snapshot    *workspace.Snapshot
	guard       *guard.Guard // nil if there is none
	builder     build.Builder
	hasLeftJobs bool         // of a command that was cut off
	parameters  *dvm.ParFile // that runs get; nil if it was not found
	names       job.Names
	input       string               // the path of the copy of Input, or ""
	seen        map[string]time.Time // events of queued jobs
	listed      map[*store.Trial]listing
}

// Open begins a search, or resumes it. The lab must be closed.
func Open(ctx context.Context, o Options) (*Lab, error) {
	l := &Lab{Options: o, opened: time.Now(), seen: map[string]time.Time{}, listed: map[*store.Trial]listing{}}
	steps := []func(context.Context) error{l.takeFolder, l.readParameters, l.storeInput, l.takeSnapshot, l.checkPatches,
		l.startGuard, l.resume}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			l.Close()
			return nil, err
		}
	}
	return l, nil
}

func (l *Lab) takeFolder(context.Context) (err error) {
	here, _ := os.Stat(l.Working) // taking the snapshot reports that
	if there, err := os.Stat(l.Results); err == nil && os.SameFile(here, there) {
		return errors.New("the folder for the results must not be the working folder")
	}
	if err := os.MkdirAll(l.Results, 0o777); err != nil {
		return err
	}
	l.lock, err = os.Open(l.Results)
	if err != nil {
		return err
	}
	if !job.Lock(l.lock) {
		return errors.New("another stattune is using " + l.Results + "; give this one another --dir")
	}
	l.Folder, err = store.ReadFolder(l.Results)
	if err != nil {
		return err
	}
	l.Reviewer = verdict.Reviewer{
		Folder: l.Folder, IsByCheck: l.Check != "", Rules: result.Rules{Tolerance: l.Tolerance, Ignore: l.Ignore},
		Choices: l.Defaults,
	}
	l.builder = build.Builder{
		Line: l.Build, Working: l.Working, Runner: l.Runner, Folder: l.Folder, Defaults: l.Defaults,
		ProgramIn: l.programIn, Accept: l.checkBuiltInside,
	}
	return l.Prepare()
}

func (l *Lab) takeSnapshot(ctx context.Context) (err error) {
	if err := l.recoverStatistics(); err != nil {
		return err
	}
	commands := append([]string{strings.Join(l.Launcher.Command, " "), l.Build, l.Check, parametersName}, l.Values...)
	for _, p := range l.Patches {
		commands = append(commands, addedPaths().FindAllString(string(p.Diff), -1)...)
	}
	place, err := filepath.Abs(l.Work("snapshot"))
	if err != nil {
		return err
	}
	l.snapshot, err = workspace.Take(ctx, workspace.Options{
		Working: l.Working, Store: place, Commands: commands, Input: workspace.Text(l.input), Builds: l.Build != "",
		Shared: l.Shared, Needed: l.needed(), IsSkipped: l.isOurs, IsLeftover: l.names.IsLeftoverAt, Logs: l.Logs,
	})
	if err != nil {
		return err
	}
	if !l.IsByCheck {
		l.Rules.Sources = l.readSources(l.snapshot.Sources(nil))
	}
	if names := l.snapshot.Unreadable(); names != nil {
		l.Say("warning: trials do not get what cannot be read: " + (&text.Distinct{Names: names}).List(3))
	}
	return nil
}

// isOurs reports whether a path is one of a search's results, or a page of statdump, which users keep beside those.
func (l *Lab) isOurs(path string) bool {
	if filepath.Ext(path) != ".html" || !workspace.StampAt(path).Mode.IsRegular() {
		return l.Holds(path)
	}
	page, err := os.Open(path)
	if err != nil {
		return false
	}
	defer page.Close()
	head, _ := io.ReadAll(io.LimitReader(page, 512)) // what cannot be read is no page
	return bytes.Contains(head, []byte(`<meta name="generator" content="statdump">`))
}

var addedPaths = text.Pattern(`(?m)^\+[^+].*\.\./.*`)

// checkPatches sees that each applies: to the user's files, or after those before it.
func (l *Lab) checkPatches(context.Context) error {
	for i := range l.Patches {
		_, err := patch.Apply(l.Patches[i:i+1], l.snapshot.Original)
		if _, inTurn := patch.Apply(l.Patches[:i+1], l.snapshot.Original); err != nil && inTurn != nil {
			return err
		}
	}
	return nil
}

// Applies reports whether the patches of a variant do, in their order.
func (l *Lab) Applies(v store.Variant) bool {
	_, err := patch.Apply(v, l.snapshot.Original)
	return err == nil
}

// Close removes what only this call needed.
func (l *Lab) Close() (err error) {
	l.guard.Close()
	if l.snapshot != nil {
		err = errors.Join(workspace.Remove(l.Work(sourcesName)), workspace.Remove(l.Work(probesName)),
			l.snapshot.Close())
	}
	if l.lock != nil {
		l.lock.Close()
	}
	return err
}

// Excuse holds some failures against no configuration.
func (l *Lab) Excuse(failures []*store.Trial) error {
	for _, t := range failures {
		t.Outcome = store.Excused
		if err := t.Save(); err != nil {
			return err
		}
	}
	return nil
}

// Expect judges the runs anew by what is known of their program: its types, and the last names of
// all its sources. Those may be nil.
func (l *Lab) Expect(types result.Types, sources []string) error {
	rules := l.Rules
	rules.Sums = types.Sums
	if codes := l.snapshot.Sources(sources); sources != nil && codes != nil {
		rules.Sources = l.readSources(codes)
	}
	rules.Sources = rules.Sources.With(types)
	return l.ReviewBy(rules)
}

func (l *Lab) readSources(codes []string) result.Sources {
	return result.ReadSources(codes).StartedBy(l.Launcher.Code())
}

// Variables returns the user's own that a variant runs and is built with.
func (l *Lab) Variables(v store.Variant) []dvm.Variable { return v.VariablesOver(l.Defaults) }

// CurrentLauncher returns the launcher with what the runs so far have shown.
func (l *Lab) CurrentLauncher() launch.Launcher {
	var runs []*account.Account
	for _, t := range l.Trials() {
		if t.Account != nil {
			runs = append(runs, t.Account)
		}
	}
	return l.Launcher.WithRuns(runs)
}

// Safety says what is known of the user's files.
func (l *Lab) Safety() store.Safety {
	s := store.Safety{HasOpenJobs: l.hasLeftJobs || slices.ContainsFunc(l.All(), (*store.Trial).IsOpen)}
	s.Inside, s.Outside = l.snapshot.Checked()
	s.Strays, s.ReadByFullPath = l.strays(), l.guard.Turned()
	return s
}

func (l *Lab) programIn(c *workspace.Copy) string {
	return cmp.Or(l.foundProgram(), job.ProgramOf(relocated(c, l.Launcher.Command), c))
}

func relocated(c *workspace.Copy, words []string) []string {
	moved := slices.Clone(words)
	for i, word := range words {
		moved[i] = c.Relocate(word)
	}
	return moved
}
