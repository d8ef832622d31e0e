package lab

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Whether a trial's jobs still run is known from the guard, from Slurm, or else only from their files.

// isSuspended reports whether Slurm has stopped a trial's job for a while.
func (l *Lab) isSuspended(ctx context.Context, t *store.Trial) bool {
	name, _ := l.askSlurm(ctx, t, true)
	isSuspended := name == "SUSPENDED" || name == "STOPPED"
	if isSuspended {
		delete(l.seen, fmt.Sprint(t.Number, "start"))
	}
	return isSuspended
}

// isAlive reports whether the script of one of a trial's jobs is known to run.
func (l *Lab) isAlive(t *store.Trial) bool {
	const slowestPulse = 8 * time.Second
	pulse := l.guard.Course(l.copyOf(t).Folder).Pulse
	return pulse != "" && l.since(t, pulse) < slowestPulse
}

// hasLostPulse reports whether the scripts of all of a trial's jobs have begun, and none has run for some time.
func (l *Lab) hasLostPulse(t *store.Trial, lag time.Duration) bool {
	course := l.guard.Course(l.copyOf(t).Folder)
	return course.HasAllBegun() && l.since(t, "pulse "+course.Pulse) > lag
}

// hangsBeforeProgram reports whether the scripts of a trial's jobs have run for far longer than an earlier job did.
func (l *Lab) hangsBeforeProgram(t *store.Trial) bool {
	return l.Coverage().Reference != nil && l.Timeout == 0 && l.guard.Course(l.copyOf(t).Folder).HasAllBegun() &&
		l.since(t, "begun") > l.longestStep(t)
}

// longestStep returns how long a job's script may work before its program, or after it.
func (l *Lab) longestStep(t *store.Trial) time.Duration {
	const factor, spare = 3, 30 * time.Second
	first := l.Coverage().Reference
	if first == nil || l.Timeout > 0 {
		return cmp.Or(l.Timeout, time.Hour)
	}
	return l.limit(t) + spare + time.Duration(factor*first.Elapsed)*time.Second
}

// since returns how long ago this call first saw an event of a job. The clock of the job's host may differ.
func (l *Lab) since(t *store.Trial, event string) time.Duration {
	key := fmt.Sprint(t.Number, event)
	if l.seen[key].IsZero() {
		l.seen[key] = time.Now()
	}
	return time.Since(l.seen[key])
}

// isOver reports whether a trial's jobs have done all that follows the program, which may be another run of it.
// Where nothing shows that, its files must have stayed the same for a while.
func (l *Lab) isOver(ctx context.Context, t *store.Trial, state job.State, files workspace.Listing) bool {
	const calm, least, factor = 300 * time.Millisecond, 10 * time.Second, 3
	c := l.copyOf(t)
	quiet, course := l.since(t, fmt.Sprint(state, files)), l.guard.Course(c.Folder)
	if quiet < calm || l.isAlive(t) && quiet < l.longestStep(t) {
		return false
	}
	if course.Pulse != "" && course.HasAllBegun() {
		return true
	}
	listed, isKnown := l.askSlurm(ctx, t, quiet > least)
	if listed != "" {
		return quiet > l.patience(jobState{name: listed})
	}
	isAllKnown := isKnown && strings.Count(t.Job, ",")+1 >= course.Submitted
	begun := cmp.Or(course.Begun, max(course.Seen, l.recorder(t).Runs()))
	if begun > 0 && begun < course.Submitted && !isAllKnown { // another job is still queued
		return quiet > l.patience(jobState{})
	}
	here, _ := os.Hostname() // without one, the job counts as elsewhere
	return isKnown || quiet > least+time.Duration(factor*t.Ran)*time.Second ||
		(state.Host == "" || state.Host == here) && !c.IsInUse()
}

// askSlurm returns the state of a trial's jobs. During a long wait it seldom asks anew.
func (l *Lab) askSlurm(ctx context.Context, t *store.Trial, isLongWait bool) (name string, isKnown bool) {
	const pause = 10 * time.Second
	if last := l.listed[t]; isLongWait && time.Since(last.asked) < pause {
		return last.name, true
	}
	name, isKnown = job.AskSlurm(ctx, l.Runner, t.Job, l.Work("squeue"))
	if name != "" {
		l.listed[t] = listing{name: name, asked: time.Now()}
	}
	return name, isKnown
}

// listing is the last state in which Slurm has had a trial's jobs.
type listing struct {
	name  string
	asked time.Time
}
