package lab

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// finished is what a run left in its copy.
type finished struct {
	statistics string // their path
	run        *account.Account
	written    map[string]string // where each file is, by its name in the copy
}

// writtenSince returns the files of a copy that are new or have changed.
func writtenSince(before workspace.Listing, c *workspace.Copy) workspace.Listing {
	written := workspace.List(c.Root)
	maps.DeleteFunc(written, func(name string, now workspace.Stamp) bool {
		return !now.Mode.IsRegular() || now.Size == before[name].Size && now.Modified == before[name].Modified
	})
	return written
}

// pathsIn returns those of some files of a folder.
func pathsIn(folder string, files workspace.Listing) map[string]string {
	paths := map[string]string{}
	for name := range files {
		paths[name] = filepath.Join(folder, name)
	}
	return paths
}

var errNoStatistics = errors.New("it left no statistics file; is there a usr.par that turns them off?")

// statisticsAmong reads the first whole ones among some files of a folder.
func (l *Lab) statisticsAmong(folder string, files workspace.Listing) (path string, run *account.Account, err error) {
	err = errNoStatistics
	for _, name := range slices.Sorted(maps.Keys(files)) {
		// StatFileName is often the program's own name.
		if mode := files[name].Mode; !l.names.IsStatistics(filepath.Base(name)) || !mode.IsRegular() ||
			mode&0o111 != 0 && filepath.Ext(name) == "" {
			continue
		}
		path = filepath.Join(folder, name)
		run, err = l.readStatistics(path)
		if err == nil {
			break
		}
	}
	return path, run, err
}

// statisticsOf also finds those that a script has renamed, or moved out of its copy.
func (l *Lab) statisticsOf(c *workspace.Copy, written workspace.Listing) (string, *account.Account, error) {
	path, run, err := l.statisticsAmong(c.Root, written)
	if !errors.Is(err, errNoStatistics) {
		return path, run, err
	}
	for _, kept := range l.guard.Statistics(c.Folder) {
		if run, err := l.readStatistics(kept); err == nil {
			return kept, run, nil
		}
	}
	return path, run, err
}

func (l *Lab) readStatistics(path string) (*account.Account, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	options := analysis.Options{Input: statfile.ReadOptions{Name: path, MaxMemory: l.MaxMemory}, SkipPairing: true}
	run, err := options.Read(file)
	if err != nil {
		return nil, err
	}
	a := account.Of(run)
	if !a.Choice().IsValid() {
		return nil, fmt.Errorf("%s has more axes or cores than a search can plan for", path)
	}
	return a, nil
}

// accept ends a trial with its statistics and its result. After an error it stays open.
func (l *Lab) accept(ctx context.Context, t *store.Trial, f finished) error {
	if err := l.checkRanBuilt(t); err != nil {
		return err
	}
	if reason := l.lostBuild(t); reason != "" && t.Step == store.OfVerify {
		return errors.New("the command compiles the program again, so that it has no probes; leave that to --build")
	} else if reason != "" {
		return l.fail(t, store.NoEffect, reason)
	}
	if t.Purpose == store.Probe {
		return l.acceptProbed(ctx, t, f)
	}
	f = l.withLongestRun(t, f)
	if f.run.Flaw != "" {
		return l.fail(t, store.Failed, f.run.Flaw)
	}
	if reason := l.lostVariable(t); reason != "" {
		return l.fail(t, store.NoEffect, reason)
	}
	if err := l.completeLog(t); err != nil {
		return err
	}
	isRefused, err := l.check(ctx, t)
	if err != nil {
		return err
	}
	if err := copySafely(f.statistics, t.File(store.StatisticsEnding)); err != nil {
		return err
	}
	if err := l.keepResult(t, f); err != nil {
		return err
	}
	if err := l.noteConfiguration(t, f.run); err != nil {
		return err
	}
	f.run.Name = t.File(store.StatisticsEnding)
	t.Account, t.Outcome, t.Reason, t.Weights = f.run, store.Good, "", l.weightsOf(t, f.run)
	t.Compared = l.Check != ""
	if isRefused {
		t.Outcome, t.Reason = store.Differs, verdict.Refused
	}
	t.Label(f.run)
	if err := l.end(t); err != nil {
		return err
	}
	return l.Review()
}

// withLongestRun keeps the statistics of the main run of a command that runs DVM several times, and not those of a
// short step after that. The times of the others are added.
func (l *Lab) withLongestRun(t *store.Trial, f finished) finished {
	paths := l.guard.Statistics(l.copyOf(t).Folder)
	if len(paths) < 2 {
		return f
	}
	runs, total, seen := 0, 0.0, map[string]bool{}
	for _, path := range paths {
		hash, _ := hashFile(path) // reading it fails too
		run, err := l.readStatistics(path)
		if err != nil || !run.Judged || seen[hash] { // a script may have copied one
			continue
		}
		seen[hash] = true
		runs, total = runs+1, total+run.Time
		if sameGrid(run.Choice(), t.Choice) && (run.Time > f.run.Time || !sameGrid(f.run.Choice(), t.Choice)) {
			f.statistics, f.run = path, run
		}
	}
	if runs < 2 {
		return f
	}
	t.Others = max(total-f.run.Time, 0)
	if !slices.ContainsFunc(l.Trials(), func(other *store.Trial) bool { return other.Account != nil }) {
		l.Say(fmt.Sprintf("the command runs DVM %d times; their times are added, and the advice is about the longest",
			runs))
	}
	return f
}

// fail ends a trial that has no time.
func (l *Lab) fail(t *store.Trial, outcome store.Outcome, reason string) error {
	if err := l.completeLog(t); err != nil {
		return err
	}
	if message := job.FullDisk(t.Log); message != "" {
		reason += "; its output says: " + message
		if outcome != store.BuildFailed {
			return fmt.Errorf("trial %d failed: %s; make room, and the same command line tries it again", t.Number,
				reason)
		}
	}
	if outcome == store.BuildFailed && strings.Contains(job.Excerpt(t.Log), ".git/") {
		reason += "; a copy has no folder .git, so make must not need its files (name them as $(wildcard .git/HEAD))"
	}
	if outcome == store.BuildFailed && build.ListsFilesWithGit(l.copyOf(t)) {
		reason += "; a copy is no repository, so git ls-files finds nothing there (use $(wildcard *.cdv) or the like)"
	}
	if l.Coverage().Reference == nil && l.snapshot.IsLinked && strings.Contains(job.Excerpt(t.Log), "../") {
		reason += "; you have entered this folder through a link, and in a copy .. means " +
			filepath.Dir(l.snapshot.Working) + ", so write a full path in its place"
	}
	if outcome == store.Failed && l.Coverage().Reference == nil && l.copyOf(t).MayCutPaths() {
		reason += "; your full paths are longer in a copy, so if Fortran has cut one short, make it relative"
	}
	if message := job.RuntimeError(t.Log); message != "" {
		reason += "; DVM says: " + message
	}
	t.Outcome, t.Reason = outcome, reason
	return l.end(t)
}

func (l *Lab) end(t *store.Trial) error {
	l.leaveToJob(t)
	l.clearOutside(t)
	if !t.Started.IsZero() {
		t.Elapsed = time.Since(t.Started).Seconds()
	}
	if err := t.Save(); err != nil {
		return err
	}
	if t.IsQueued && !t.Started.IsZero() {
		return l.empty(t)
	}
	return l.clearAway(t)
}

// completeLog adds what the program printed. It first sees that there was room for all that the run wrote.
func (l *Lab) completeLog(t *store.Trial) error {
	const spare = 128 << 10
	probe := l.Work("room")
	err := os.WriteFile(probe, make([]byte, spare), 0o600)
	os.Remove(probe)
	if err != nil {
		return fmt.Errorf("trial %d does not count, since its files may have been cut short: %w; make room, and the "+
			"same command line tries it again", t.Number, err)
	}
	errorsPath := t.File(store.ErrorsEnding)
	content := job.Excerpt(t.Log) + job.Excerpt(t.File(store.OutputEnding)) + job.Excerpt(errorsPath)
	if workspace.StampAt(errorsPath).Size == 0 {
		os.Remove(errorsPath) // there may be none
	}
	return os.WriteFile(t.Log, []byte(content), 0o666)
}

// check lets the user's command judge a run, while the files that the run wrote are still there.
func (l *Lab) check(ctx context.Context, t *store.Trial) (isRefused bool, err error) {
	if l.Check == "" {
		return false, nil
	}
	first, c := t, l.copyOf(t)
	isFirst := func(o *store.Trial) bool {
		return t.Purpose != store.Probe && o.Outcome == store.Good || t.Purpose == store.Probe && o.Number == t.Against
	}
	if i := slices.IndexFunc(l.Trials(), isFirst); i >= 0 {
		first = l.Trials()[i]
	}
	command := job.Command{Arguments: job.Shell(c.Relocate(l.Check)), Folder: c.Folder, Variables: c.Environment()}
	for name, of := range map[string]*store.Trial{"STATTUNE_OUTPUT": t, "STATTUNE_REFERENCE": first} {
		path, err := filepath.Abs(of.File(store.OutputEnding))
		if err != nil {
			return false, err
		}
		command.Variables = append(command.Variables, dvm.Variable{Name: name, Value: path})
	}
	err = job.Run(ctx, l.Runner, command, job.Streams{Input: t.File(store.OutputEnding), Output: t.Log, Errors: t.Log},
		l.Timeout)
	if errors.Is(err, job.ErrLimit) {
		return false, errors.New("the command of --check passed the timeout of " + l.Timeout.String())
	}
	if job.IsNotStarted(err) {
		printed := strings.Join(job.LastLines(t.Log), "; ")
		return false, errors.New("the command of --check cannot be started; the trial's output ends: " + printed)
	}
	if job.IsExit(err) {
		return true, nil
	}
	return false, err
}

// copySafely makes a copy that is whole and on the disk, or none.
func copySafely(from, to string) error {
	return safefile.Write(to, func(w io.Writer) error { return copyTo(w, from) })
}

func copyTo(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

func hashFile(path string) (string, error) {
	hash := sha256.New()
	err := copyTo(hash, path)
	return fmt.Sprintf("%.12x", hash.Sum(nil)), err
}
