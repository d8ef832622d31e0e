package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// resume takes up the trials of earlier calls that had the same inputs.
func (l *Lab) resume(ctx context.Context) error {
	inputs, err := l.inputs()
	if err != nil {
		return err
	}
	changed, err := l.Begin(l.Launcher.Command, inputs)
	if err != nil {
		return err
	}
	if len(l.Trials()) == 0 {
		l.guard.ForgetTurned()
	}
	if l.startFolder() != "" {
		if err := l.readParameters(ctx); err != nil {
			return err
		}
	}
	for _, t := range l.All() {
		if err := l.takeUp(ctx, t); err != nil {
			return err
		}
	}
	if others := len(l.All()) - len(l.Trials()); others > 0 {
		l.Say(fmt.Sprintf("%s has %s that this search does not count, %s", l.Path, text.Count(others, "earlier trial"),
			whyOthers(changed)))
	}
	if err := build.RemoveOthers(l.Folder); err != nil {
		return err
	}
	if err := l.Review(); err != nil {
		return err
	}
	return l.harvest(ctx)
}

func whyOthers(changed []string) string {
	if changed == nil {
		return "since their files, commands or checks are not known to be the same"
	}
	return "since these have changed: " + (&text.Distinct{Names: changed}).List(3)
}

func (l *Lab) takeUp(ctx context.Context, t *store.Trial) error {
	switch {
	case t.IsOpen() && (!t.IsQueued || t.Started.IsZero()):
		return l.dropKilled(ctx, t)
	case t.IsOpen() && t.Origin != l.Origin:
		return l.fileUnchecked(t)
	case t.Outcome == store.Late && l.hasStatistics(t):
		t.Outcome, t.Reason = store.Pending, ""
		return nil
	case t.IsOpen():
		return nil
	case t.Origin == l.Origin && l.mayWorkNow(t):
		if err := l.Excuse([]*store.Trial{t}); err != nil {
			return err
		}
	}
	if err := l.clearAway(t); err != nil {
		return err
	}
	if t.Origin != l.Origin || !slices.Contains([]store.Outcome{store.Good, store.Stopped, store.Differs}, t.Outcome) {
		return nil
	}
	run, err := l.readStatistics(t.File(store.StatisticsEnding))
	switch {
	case err != nil:
		l.Say("warning: skipped " + err.Error())
		l.Forget(t)
	case !l.CanJudge(t):
		l.Say(fmt.Sprintf("warning: skipped trial %d, since its result is no longer in %s", t.Number, l.Path))
		l.Forget(t)
	default:
		if t.Variant.IsSerial() {
			run.Threads = 1
		}
		t.Account = run
		t.Label(run)
	}
	return nil
}

// mayWorkNow reports whether the cause of a failure in an earlier call may have passed.
func (l *Lab) mayWorkNow(t *store.Trial) bool {
	isGood := func(other *store.Trial) bool { return other.Outcome == store.Good }
	if t.Reason == verdict.Refused && t.Outcome == store.Differs { // a check that passes nothing may itself be broken
		return !slices.ContainsFunc(l.Trials(), isGood)
	}
	return t.Outcome == store.BuildFailed || t.IsFailure() && t.MayPass ||
		t.Outcome == store.TimedOut && l.Timeout.Seconds() > t.Ran
}

// dropKilled forgets a run whose search was killed, since nobody saw how it ended.
func (l *Lab) dropKilled(ctx context.Context, t *store.Trial) error {
	if !t.IsQueued && t.Place != "" {
		job.EndMarked(l.guard.Mark(l.copyOf(t).Folder))
	}
	if job.IsWriting(t.File(store.OutputEnding)) {
		l.Say(fmt.Sprintf("waiting for trial %d, which is still running since the last search, perhaps on another "+
			"host", t.Number))
	}
	for begun := time.Now(); job.IsWriting(t.File(store.OutputEnding)); {
		if l.Timeout > 0 && time.Since(begun) > l.Timeout {
			return fmt.Errorf("trial %d has passed the timeout of %s; end its processes, and give the same command "+
				"line again", t.Number, l.Timeout)
		}
		if err := job.Sleep(ctx, time.Second/10); err != nil {
			return err
		}
	}
	if err := l.clearAway(t); err != nil {
		return err
	}
	return l.Drop(t)
}

// fileUnchecked keeps the statistics that a job of another search has left by now. Its folder stays.
func (l *Lab) fileUnchecked(t *store.Trial) error {
	place := l.Work(cmp.Or(t.Place, fmt.Sprintf("run-%03d", t.Number)))
	path, _, err := l.statisticsAmong(place, workspace.List(place))
	if err != nil {
		return nil // it may still come
	}
	if err := copySafely(path, t.File(store.StatisticsEnding)); err != nil {
		return err
	}
	t.Outcome, t.Reason, t.Place = store.Good, "", ""
	return t.Save()
}

// recoverStatistics gives the user's statistics their name back. Searches of format versions 1 and 2 renamed them
// while they ran, and left them so if they were killed.
func (l *Lab) recoverStatistics() error {
	entries, _ := os.ReadDir(l.Working) // taking the snapshot reports that
	for _, e := range entries {
		name, isAside := strings.CutSuffix(e.Name(), ".before-stattune")
		if !isAside || !l.names.IsStatistics(name) {
			continue
		}
		path := filepath.Join(l.Working, name)
		if _, err := os.Lstat(path); err == nil {
			later, err := l.MoveAside(path)
			if err != nil {
				return err
			}
			l.Say("a search was killed here; your earlier " + name + " is back, and the newer file is now " + later)
		}
		if err := os.Rename(filepath.Join(l.Working, e.Name()), path); err != nil {
			return err
		}
	}
	return nil
}

// Hint returns the configuration that was fastest in the earlier searches, or nil. It may guide this one.
func (l *Lab) Hint() (fastest *dvm.Choice) {
	const newest = 50
	least := math.Inf(1)
	others := slices.DeleteFunc(l.All(), func(t *store.Trial) bool {
		return t.Origin == l.Origin || t.Outcome != store.Good
	})
	for _, t := range others[max(len(others)-newest, 0):] {
		if run, err := l.readStatistics(t.File(store.StatisticsEnding)); err == nil && run.Time < least {
			choice := run.Choice()
			least, fastest = run.Time, &choice
		}
	}
	return fastest
}
