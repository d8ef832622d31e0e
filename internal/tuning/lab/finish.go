package lab

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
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

// withLinks adds to the written files of a copy each new link that leads to one of them, since a run may so choose one.
func withLinks(before workspace.Listing, c *workspace.Copy, written map[string]string) map[string]string {
	for name, now := range workspace.List(c.Root) {
		if now.Mode.Type() != fs.ModeSymlink || now == before[name] {
			continue
		}
		target, _ := filepath.EvalSymlinks(filepath.Join(c.Root, name)) // a broken link has none
		if written[strings.TrimPrefix(target, c.Root+"/")] != "" {
			written[name] = target
		}
	}
	return written
}

// accept ends a trial with its statistics and its result. After an error it stays open.
func (l *Lab) accept(ctx context.Context, t *store.Trial, f finished) error {
	if err := l.checkRanBuilt(t); err != nil {
		return err
	}
	if err := l.copyOf(t).CheckReadInPlace(); err != nil {
		return err
	}
	if err := l.copyOf(t).CheckStarts(l.guard.Starts(l.copyOf(t).Folder)); err != nil {
		return err
	}
	if reason := l.lostBuild(t); reason != "" && t.Step == store.OfVerify {
		return errors.New("the command compiles the program again, so that it has no probes; leave that to --build")
	} else if reason != "" {
		return l.fail(t, store.NoEffect, reason)
	}
	t.HasClocks = l.hasClocks(l.copyOf(t))
	if t.ClockRate != 0 {
		return l.acceptClocked(t, f)
	}
	if t.Purpose == store.Probe {
		return l.acceptProbed(ctx, t, f)
	}
	f = l.withLongestRun(t, f)
	if f.run.Flaw != "" {
		return l.fail(t, store.Failed, f.run.Flaw)
	}
	if reason := cmp.Or(l.lostVariable(t), l.lostParameters(t)); reason != "" {
		return l.fail(t, store.NoEffect, reason)
	}
	if err := l.noteStartFolder(ctx, t); err != nil {
		return err
	}
	if err := l.completeLog(t); err != nil {
		return err
	}
	isRefused, err := l.check(ctx, t, f)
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
	return l.reviewWith(t)
}

// reviewWith takes a new trial back if it brings a difference that a changed input may explain.
func (l *Lab) reviewWith(t *store.Trial) error {
	before := len(l.Coverage().Differences)
	if err := l.Review(); err != nil || len(l.Coverage().Differences) <= before && t.Reason != verdict.Refused {
		return err
	}
	changed := l.guard.ChangedSinceRead()
	if changed == nil {
		return nil
	}
	return errors.Join(fmt.Errorf("trial %d has another result, and does not count, since trials read these where "+
		"they are, and they have changed during the search: %s; start it again", t.Number,
		(&text.Distinct{Names: changed}).List(3)), l.Drop(t), l.ReviewBy(l.Rules))
}

// fail ends a trial that has no time.
func (l *Lab) fail(t *store.Trial, outcome store.Outcome, reason string) error {
	if err := l.completeLog(t); err != nil {
		return err
	}
	message := ""
	t.MayPass = t.MayPass || l.lacksProgram(t)
	for _, log := range l.logsOf(t) {
		message = cmp.Or(message, job.FullDisk(log))
		t.MayPass = t.MayPass || outcome == store.Failed && job.TellsOfKill(log)
	}
	if message != "" {
		reason += "; its output says: " + message
		if outcome != store.BuildFailed {
			return fmt.Errorf("trial %d failed: %s; make room, and the same command line tries it again", t.Number,
				reason)
		}
	}
	reason += l.hints(t, outcome)
	if message := job.RuntimeError(t.Log); message != "" {
		reason += "; DVM says: " + message
	}
	t.Outcome, t.Reason = outcome, reason
	return l.end(t)
}

// logsOf returns a trial's own, and those into which its script may have sent the output. One that goes on from the
// user's own may tell of earlier failures.
func (l *Lab) logsOf(t *store.Trial) []string {
	logs := []string{t.Log}
	if t.Place == "" || t.Started.IsZero() {
		return logs
	}
	c := l.copyOf(t)
	for name, stamp := range workspace.List(c.Root) {
		isNew := stamp.Modified > t.Started.Add(-time.Second).UnixNano()
		if !stamp.Mode.IsRegular() || !isNew || !logsName().MatchString(filepath.Base(name)) {
			continue
		}
		path := filepath.Join(c.Root, name)
		if own := filepath.Join(l.Working, c.NameOf(path)); job.FullDisk(own) == "" && !job.TellsOfKill(own) {
			logs = append(logs, path)
		}
	}
	return logs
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
