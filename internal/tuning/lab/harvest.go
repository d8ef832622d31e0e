package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
	"github.com/dvmstat/dvmstat/statfile"
)

// harvest ends the trials whose jobs have.
func (l *Lab) harvest(ctx context.Context) error {
	for _, t := range l.Trials() {
		if !t.IsOpen() {
			continue
		}
		err := l.lookAt(ctx, t)
		if err != nil && t.IsOpen() && ctx.Err() == nil {
			err = errors.Join(err, l.clearAway(t), l.Drop(t))
		}
		if err == nil && t.IsOpen() {
			continue
		}
		if changed := l.checkUsersFiles(); changed != nil {
			return changed
		}
		if err != nil {
			return err
		}
		if isDropped, err := l.supplyLacks(ctx, t); err != nil {
			return err
		} else if isDropped {
			return l.Submit(ctx, t.Request)
		}
	}
	return nil
}

func (l *Lab) lookAt(ctx context.Context, t *store.Trial) error {
	const lag = 30 * time.Second // with which a network file system may show a job's files
	if refusal := l.guard.Refusal(l.copyOf(t).Folder); refusal != nil {
		return errors.Join(refusal, l.failJob(t, store.Excused, "it tried to change a file of yours"))
	}
	t.Job = cmp.Or(l.submittedJobs(t), t.Job) // a job may submit more
	state := l.recorder(t).State()
	hasEnded := !state.Ended.IsZero()
	if hasEnded {
		t.Ran = state.Ended.Sub(state.Started).Seconds() + 1
	}
	switch {
	case state.IsOverLimit():
		return l.failJob(t, store.TimedOut, l.overLimit(t))
	case state.Code != 0 && state.MayBeHandled() && l.isAlive(t) && l.since(t, fmt.Sprint(state)) < lag:
		return nil
	case state.Code != 0:
		exit := job.ExitError(fmt.Sprint("exit status ", state.Code))
		t.MayPass = job.IsKilled(exit)
		return l.failJob(t, store.Failed, "the program ended with "+exit.Error())
	case !hasEnded && !state.Started.IsZero():
		if limit := l.limit(t); limit > 0 && l.since(t, "start") > limit+lag || l.hasLostPulse(t, lag) {
			if l.isSuspended(ctx, t) {
				return nil
			}
			return l.endHungJob(ctx, t, "its job was killed, or hangs")
		}
		return nil
	}
	f, now, err := l.finishedJob(t, state)
	switch {
	case errors.Is(err, statfile.ErrMemory):
		return err
	case err != nil && hasEnded && l.isAlive(t) && l.since(t, fmt.Sprint(state.Ended)) < l.longestStep(t):
		return nil
	case err != nil && hasEnded && l.since(t, fmt.Sprint(state.Ended)) > lag && t.Purpose == store.Probe:
	case err != nil && hasEnded && l.since(t, fmt.Sprint(state.Ended)) > lag:
		return l.failJob(t, store.Failed, "its job ended, and "+err.Error())
	case err != nil && state.Started.IsZero() && l.hasLostPulse(t, lag):
		t.MayPass = true
		return l.failJob(t, store.Failed, "its job ended, and left no statistics; see the job's own output in "+
			l.copyOf(t).Folder)
	case err != nil && state.Started.IsZero() && l.hangsBeforeProgram(t):
		return l.endHungJob(ctx, t,
			"its job has been running far longer than the first, and has not started the program")
	case err != nil:
		return nil
	}
	if !l.isOver(ctx, t, state, now) {
		return nil
	}
	if l.isAlive(t) && l.since(t, fmt.Sprint(state, now)) >= l.longestStep(t) {
		return l.endHungJob(ctx, t, "its job's script hangs after the program; --timeout allows more time")
	}
	if path := l.guard.Overwritten(l.copyOf(t).Folder); path != "" {
		return l.failJob(t, store.Excused, "another program has written "+path+" since its job ended")
	}
	// Some scripts always end so, as after a last grep that finds nothing.
	t.JobCodes = l.guard.JobCodes(l.copyOf(t).Folder)
	reason := "its job's script ended with exit status " + t.JobCodes
	if t.JobCodes == "" && state.Handled != nil {
		t.JobCodes = fmt.Sprint(state.Handled[0])
		reason = "one run of the program in its job ended with exit status " + t.JobCodes
	}
	if first := l.Coverage().Reference; first != nil && first.JobCodes == "" && t.JobCodes != "" &&
		t.Purpose != store.Probe {
		return l.failJob(t, store.Failed, reason)
	}
	if isFound, err := l.findProgram(t); isFound {
		return errors.Join(err, l.failJob(t, store.Excused, "only now is it known which program to record"))
	}
	if err := l.recorder(t).Gather(t.File(store.OutputEnding), t.File(store.ErrorsEnding)); err != nil {
		return err
	}
	if err := l.addLaterContents(t, f.written); err != nil {
		return err
	}
	return l.accept(ctx, t, f)
}

// addLaterContents adds to the program's files what its job has made of them afterwards.
func (l *Lab) addLaterContents(t *store.Trial, written map[string]string) error {
	for name, recorded := range maps.Clone(written) {
		path := filepath.Join(l.copyOf(t).Root, name)
		if path == recorded || !workspace.StampAt(path).Mode.IsRegular() {
			continue
		}
		before, err := hashFile(recorded)
		if err != nil {
			return err
		}
		if after, err := hashFile(path); err == nil && after != before {
			written[filepath.Join(filepath.Dir(name), "(after the job)", filepath.Base(name))] = path
		}
	}
	return nil
}

// hasStatistics reports whether a job has left whole ones, so that only its script may still be running.
func (l *Lab) hasStatistics(t *store.Trial) bool {
	_, _, err := l.finishedJob(t, l.recorder(t).State())
	return err == nil
}

// finishedJob also returns all that has been written in the job's copy.
func (l *Lab) finishedJob(t *store.Trial, state job.State) (f finished, now workspace.Listing, err error) {
	before, err := safefile.ReadNote[workspace.Listing](l.listingPath(t))
	if err != nil {
		return f, nil, err
	}
	c := l.copyOf(t)
	now = writtenSince(before, c)
	f.statistics, f.run, err = l.statisticsOf(c, now)
	f.written = pathsIn(c.Root, now)
	if state.Ended.IsZero() {
		return f, now, err
	}
	start := l.recorder(t).Start()
	recorded := workspace.List(l.recorder(t).Written()) // even if the script has joined them into another since
	outputs := l.guard.JobOutputs(c.Folder)
	overlaps := l.recorder(t).HasOverlap() // then the files count as the jobs have left them
	maps.DeleteFunc(recorded, func(name string, stamp workspace.Stamp) bool {
		return overlaps && filepath.Dir(name) != outsideName || !stamp.Mode.IsRegular() ||
			slurmsLog().MatchString(filepath.Base(name)) || slices.Contains(outputs, filepath.Join(c.Root, name))
	})
	maps.DeleteFunc(f.written, func(name, path string) bool {
		base := filepath.Base(name)
		isOwn := l.snapshot.Names(base) || archiveName().MatchString(base)
		isOfBatch := batchName().MatchString(base) || slices.Contains(outputs, path)
		if overlaps {
			isOwn, isOfBatch = true, l.isQueuesLog(c, name) || slices.Contains(outputs, path)
		}
		return !isOwn || isOfBatch || now[name].Modified <= start
	})
	maps.Copy(f.written, pathsIn(l.recorder(t).Written(), recorded))
	return f, now, err
}

// isQueuesLog takes a name such as case.1.out for one only if DVM's launcher or the job's options would give it.
func (l *Lab) isQueuesLog(c *workspace.Copy, name string) bool {
	m := numberedLog().FindStringSubmatch(filepath.Base(name))
	if m == nil {
		return queuesLog().MatchString(filepath.ToSlash(name))
	}
	commands := l.Launcher.Text()
	return m[1] == filepath.Base(l.programIn(c))+"." || strings.Contains(commands, m[1]+"%") ||
		strings.Contains(commands, "%x.%")
}

// These tell the files that a job's own script has made from those of the batch system.
var (
	batchName   = text.Pattern(`(?i)\.(log|out|err|sh|[oe]\d+)$|^(output|errors?|std(out|err))[\d._-]*$`)
	slurmsLog   = text.Pattern(`^slurm-[\d_]+\.(out|err)$`)
	queuesLog   = text.Pattern(`(^|/)slurm-[\d_]+\.(out|err)$|\.[oe]\d+$|\.\d+/(output|errors?)$`)
	numberedLog = text.Pattern(`^(.*\.)\d+\.(out|err)$`)
	archiveName = text.Pattern(`\.(tgz|tar|tar\.gz)$`)
)

// endHungJob frees its nodes, if Slurm has them.
func (l *Lab) endHungJob(ctx context.Context, t *store.Trial, reason string) error {
	t.MayPass = true
	isCancelled := job.Cancel(ctx, l.Runner, t.Job)
	if !isCancelled && l.isAlive(t) {
		reason += "; cancel that job yourself"
	}
	return l.failJob(t, store.Failed, reason)
}

func (l *Lab) failJob(t *store.Trial, outcome store.Outcome, reason string) error {
	if err := l.recorder(t).Gather(t.File(store.OutputEnding), t.File(store.ErrorsEnding)); err != nil {
		return err
	}
	return l.fail(t, outcome, reason)
}

// empty frees the room of a job's copy. Its folders and small files stay until the next call, since the job's
// script may not have ended, and a batch system may still deliver files there.
func (l *Lab) empty(t *store.Trial) error {
	const small = 64 << 10
	if t.Place == "" {
		return nil
	}
	root := l.copyOf(t).Root
	for name, stamp := range workspace.List(root) {
		if stamp.Mode.IsRegular() && stamp.Size > small {
			os.Remove(filepath.Join(root, name)) // the next call removes what this cannot
		}
	}
	return workspace.Remove(l.recorder(t).Written())
}

// Awaited returns the trials that have not ended, and are not late.
func (l *Lab) Awaited() []*store.Trial {
	return slices.DeleteFunc(l.Trials(), func(t *store.Trial) bool { return t.Outcome != store.Pending })
}
