package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// limit returns how long a run may take: a few times what the slowest sound one took for the same work. It is 0
// before there is one.
func (l *Lab) limit(t *store.Trial) time.Duration {
	const least, factor = 10, 3
	if l.Timeout > 0 || t.Purpose == store.Probe && (t.ClockRate == 0 || t.Probes != "") {
		return cmp.Or(l.Timeout, t.Limit)
	}
	i := slices.IndexFunc(l.Trials(), func(o *store.Trial) bool {
		return o.Account != nil && o.Outcome != store.Stopped
	})
	if i < 0 {
		return 0
	}
	first := l.Trials()[i]
	fewer := max(float64(first.Cores())/float64(t.Cores()), float64(first.Threads)/float64(t.Threads), 1)
	return time.Duration(least+factor*fewer*first.Ran+0.5) * time.Second
}

// raceLimit returns when a run has surely passed its bound, or 0. DVM does not time the start and the end of a
// run, so it allows for the longest that those have taken.
func (l *Lab) raceLimit(t *store.Trial) time.Duration {
	const spare, least = 1.5, 0.5
	untimed := 0.0
	for _, other := range l.Trials() {
		if other.Account != nil {
			larger := max(float64(t.Processes())/float64(other.Processes()), 1)
			untimed = max(untimed, larger*(other.Ran-other.Account.Time))
		}
	}
	if t.Bound == 0 || slices.ContainsFunc(l.Trials(), func(other *store.Trial) bool { return other.HasJobs }) {
		return 0
	}
	return time.Duration((t.Bound + spare*untimed + least) * float64(time.Second))
}

func (l *Lab) overLimit(t *store.Trial) string {
	if l.Timeout > 0 {
		return "it passed the timeout of " + l.Timeout.String()
	}
	return fmt.Sprintf("it was ended after %s, far longer than the first run took; --timeout allows more", l.limit(t))
}

// runWithin runs a trial's command for at most some time, unless that is 0, and notes how long it took. One such as
// srun first waits in a queue, which does not count, but for --timeout. An earlier run must have shown that the guard
// sees the program begin there.
func (l *Lab) runWithin(ctx context.Context, t *store.Trial, streams job.Streams, limit time.Duration) error {
	const tick = 50 * time.Millisecond
	c := l.copyOf(t)
	mayWait := slices.ContainsFunc(l.Trials(), func(other *store.Trial) bool { return other.Waited > 0 })
	limited, cancel := context.WithCancelCause(ctx)
	var waited time.Duration
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for last := time.Now(); job.Sleep(limited, tick) == nil; last = time.Now() {
			if l.guard.IsQueued(c.Folder) {
				waited += time.Since(last)
			}
			if mayWait && limit > 0 && time.Since(t.Started)-waited > limit {
				cancel(job.ErrLimit)
			}
		}
	})
	fixed := limit
	if mayWait {
		fixed = l.Timeout
	}
	err := job.Run(limited, l.Runner, l.trialCommand(c, t), streams, fixed)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(limited)
	}
	t.Ran = time.Since(t.Started).Seconds()
	cancel(nil)
	watcher.Wait()
	course := l.guard.Course(c.Folder)
	t.HasJobs = course.Calls > 0
	if t.HasJobs && (errors.Is(err, job.ErrLimit) || ctx.Err() != nil) {
		l.hasLeftJobs = !job.Cancel(context.WithoutCancel(ctx), l.Runner, l.submittedJobs(t)) || l.hasLeftJobs
	}
	if course.WasQueued {
		t.Waited = max(waited, time.Millisecond).Seconds()
		t.Ran -= t.Waited
	}
	return err
}

// awaitChildren returns what a command has written, once the processes that it has left behind have ended or are idle.
// They may still pack a result, or pass on the output.
func (l *Lab) awaitChildren(ctx context.Context, t *store.Trial, before workspace.Listing) (workspace.Listing, error) {
	const tick, idle, least = 50 * time.Millisecond, 3 * time.Second, 10 * time.Second
	c, last := l.copyOf(t), ""
	begun, changed := time.Now(), time.Now()
	for c.IsInUse() && time.Since(changed) < idle && time.Since(begun) < max(l.limit(t), least) {
		if err := job.Sleep(ctx, tick); err != nil {
			return nil, err
		}
		if now := fmt.Sprint(writtenSince(before, c), workspace.StampAt(t.File(store.OutputEnding))); now != last {
			last, changed = now, time.Now()
		}
	}
	written := writtenSince(before, c)
	if l.guard.Course(c.Folder).Calls == 0 {
		job.EndMarked(l.guard.Mark(c.Folder)) // or they would slow the next runs
	}
	return written, nil
}
