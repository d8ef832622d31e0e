package lab

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/tuning/guard"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// guardedRunner puts each command that starts in a copy under the guard.
type guardedRunner struct {
	job.Runner
	guard *guard.Guard
}

// Run implements job.Runner. A change that was refused explains whatever else went wrong.
func (r guardedRunner) Run(ctx context.Context, c job.Command) error {
	if c.Folder == "" {
		return r.Runner.Run(ctx, c)
	}
	c.Variables = r.guard.Around(c.Folder, c.Variables)
	r.guard.Active(c.Folder)
	err := r.Runner.Run(ctx, c)
	r.guard.Active(c.Folder)
	if refusal := r.guard.Refusal(c.Folder); refusal != nil {
		return refusal
	}
	return err
}

func (l *Lab) startGuard(ctx context.Context) error {
	if l.HasNoGuard {
		return nil
	}
	rootOf := func(path string) string { return l.snapshot.At(path).Root }
	var jobs []string
	for _, t := range l.All() {
		if t.IsOpen() && t.IsQueued {
			jobs = append(jobs, l.copyOf(t).Folder)
		}
	}
	g, err := guard.Start(ctx, guard.Options{
		Folder: rootOf(l.Work("guard")), Working: l.snapshot.Working,
		Copies: []string{
			filepath.Dir(rootOf(l.Work("guard"))), rootOf(l.BestTree()),
			rootOf(filepath.Join(l.Results, store.BestName)),
		},
		State: l.Content("outside"), Jobs: jobs, Logs: l.snapshot.LaunchersLogs(),
	})
	if err != nil && ctx.Err() == nil {
		l.Say(fmt.Sprintf("warning: trials have no guard, since %v. A path that a script computes may so reach your "+
			"files outside this folder", err))
	}
	if err != nil {
		return ctx.Err()
	}
	l.guard, l.snapshot.IsGuarded = g, true
	l.Runner = guardedRunner{l.Runner, g}
	l.builder.Runner = l.Runner
	return nil
}

const outsideName = "(outside)"

// withOutsideResults adds the files that a run has made outside its copy. Their folders often have a job's name,
// so they go by their last names.
func (l *Lab) withOutsideResults(t *store.Trial, written map[string]string) (map[string]string, error) {
	c := l.copyOf(t)
	folder, _ := filepath.Rel(c.Root, c.Folder) // both are absolute
	results, start := l.guard.Results(c.Folder), l.recorder(t).Start()
	recorded := map[string]bool{}
	for name, path := range maps.Clone(written) {
		if filepath.Dir(name) == outsideName { // as the recorder has kept it
			delete(written, name)
			written[filepath.Join(folder, name)], recorded[filepath.Base(name)] = path, true
		}
	}
	var ofOthers []string
	for _, other := range l.Awaited() {
		if other != t {
			ofOthers = append(ofOthers, l.guard.Written(l.copyOf(other).Folder)...)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(results)) {
		if isStaged := results[path].Modified < start; isStaged || l.isIgnored(path) {
			continue
		}
		if slices.Contains(ofOthers, path) {
			return nil, fmt.Errorf("two jobs wrote %s at the same time, so their results cannot be told apart; "+
				"give that file a relative path, or give --next 1", path)
		}
		if recorded[filepath.Base(path)] {
			continue
		}
		name := filepath.Join(folder, outsideName, filepath.Base(path))
		for written[name] != "" {
			name += "+"
		}
		written[name] = path
	}
	return written, nil
}

func (l *Lab) clearOutside(t *store.Trial) {
	if t.Place != "" {
		isOther := func(other *store.Trial) bool { return other != t && other.IsOpen() }
		wasCutOff := !t.IsQueued &&
			slices.Contains([]store.Outcome{store.Pending, store.Slower, store.TimedOut, store.Failed}, t.Outcome)
		if wasCutOff && t.Started.After(l.opened) { // an earlier call's files may be in use by now
			l.guard.ClearScratch(l.copyOf(t).Folder)
		}
		l.guard.Clear(l.copyOf(t).Folder, slices.ContainsFunc(l.All(), isOther))
	}
}

// checkBuiltInside sees that a build has left nothing outside its copy that a run may need. All variants would share
// that. A log is not needed, and nor is an installed copy of the program.
func (l *Lab) checkBuiltInside(c *workspace.Copy) error {
	program := l.programIn(c)
	isNeeded := func(path string) bool {
		isInstalled := c.Holds(program) && filepath.Base(path) == filepath.Base(program)
		return !isInstalled && !batchName().MatchString(filepath.Base(path))
	}
	results := l.guard.Results(c.Folder)
	for _, path := range append(l.guard.Written(c.Folder), slices.Sorted(maps.Keys(results))...) {
		if _, isResult := results[path]; (isResult || job.IsExecutable(path) && workspace.IsCompiled(path)) &&
			isNeeded(path) {
			return fmt.Errorf("the build wrote %s, which lies outside its copy, so trials could not each have their "+
				"own; give that file a relative path", path)
		}
	}
	return nil
}

// strays returns the files outside every copy that have been written during the search.
func (l *Lab) strays() (all []store.Stray) {
	for _, stray := range l.snapshot.Strays() {
		all = append(all, store.Stray(stray))
	}
	for _, w := range l.guard.Leftovers() {
		isListed := slices.ContainsFunc(all, func(s store.Stray) bool { return s.Path == w.Path })
		if aside := l.Aside(filepath.Base(w.Path)); w.Earlier != "" && os.MkdirAll(filepath.Dir(aside), 0o777) == nil &&
			workspace.CopyFile(w.Earlier, aside, 0o600) == nil {
			w.Earlier = aside // the user may remove the guard's folder
		}
		if !isListed {
			all = append(all, store.Stray{Path: w.Path, Place: "the command " + w.Command, Earlier: w.Earlier})
		}
	}
	return all
}
