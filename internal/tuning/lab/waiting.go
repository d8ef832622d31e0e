package lab

import (
	"context"
	"fmt"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Collect waits until one of the awaited trials has ended, or is late.
func (l *Lab) Collect(ctx context.Context) error {
	const firstPause, longestPause, firstReport, askEvery = 20 * time.Millisecond, 2 * time.Second, 5 * time.Second,
		10 * time.Second
	awaited, begun := l.Awaited(), time.Now()
	nextReport, nextQuestion := firstReport, askEvery/5
	states := map[*store.Trial]jobState{}
	for pause := firstPause; len(awaited) > 0; pause = min(pause*3/2, longestPause) {
		waited, isDue := time.Since(begun), time.Since(begun) >= nextQuestion
		for _, t := range awaited { // before the harvest, so that a job cannot end between the two
			if isDue {
				states[t] = l.stateOf(ctx, t, states[t])
			}
		}
		if isDue {
			nextQuestion = waited + askEvery
		}
		if err := l.harvest(ctx); err != nil {
			return err
		}
		for _, t := range awaited {
			if err := l.giveUpOn(t, states[t]); err != nil {
				return err
			}
		}
		if len(l.Awaited()) < len(awaited) {
			return nil
		}
		if waited >= nextReport {
			l.Say(l.waitingFor(awaited[0], states[awaited[0]]))
			nextReport = min(4*waited, waited+time.Hour)
		}
		if err := job.Sleep(ctx, pause); err != nil {
			return err
		}
	}
	return nil
}

// jobState is what Slurm says of a trial's job. The zero value knows nothing.
type jobState struct {
	name    string // such as PENDING; empty unless the job is known to exist
	endings int    // how often in a row it was found to have ended
}

func (l *Lab) stateOf(ctx context.Context, t *store.Trial, last jobState) jobState {
	name, isKnown := job.AskSlurm(ctx, l.Runner, t.Job, l.Work("squeue"))
	if isKnown && name == "" {
		return jobState{endings: last.endings + 1}
	}
	return jobState{name: name}
}

// giveUpOn ends the wait for a trial whose job is gone, or that takes too long.
func (l *Lab) giveUpOn(t *store.Trial, state jobState) error {
	patience := l.patience(state)
	switch {
	case t.Outcome != store.Pending:
		return nil
	case state.endings >= 2 && !l.hasStatistics(t): // a network file system shows a job's last files a little late
		t.MayPass = l.recorder(t).State().Ended.IsZero()
		return l.failJob(t, store.Failed,
			"its job ended, and it left no whole statistics file; see the job's own output in "+
				l.copyOf(t).Folder)
	case time.Since(t.Started) < patience, l.Timeout == 0 && l.limit(t) > 0 && !l.recorder(t).State().Started.IsZero():
		return nil
	case l.hasStatistics(t) && l.since(t, "statistics") < patience+time.Minute:
		return nil
	}
	t.Outcome, t.Elapsed = store.Late, patience.Seconds()
	t.Reason = fmt.Sprintf("it passed the timeout of %s with no whole statistics file; if its job leaves one later, "+
		"that is still used", patience)
	return t.Save()
}

// patience returns how long after its start a trial is late. Nothing is lost if it is too short.
func (l *Lab) patience(state jobState) time.Duration {
	const whileListed, atFirst, least, factor = 48 * time.Hour, 6 * time.Hour, 10 * time.Minute, 10
	longest := 0.0
	for _, t := range l.Trials() {
		if t.Account != nil {
			longest = max(longest, t.Elapsed)
		}
	}
	switch {
	case l.Timeout > 0:
		return l.Timeout
	case state.name != "":
		return whileListed
	case longest == 0:
		return atFirst
	}
	return max(least, time.Duration(factor*longest)*time.Second)
}

func (l *Lab) waitingFor(t *store.Trial, state jobState) string {
	job := ""
	if t.Job != "" {
		job = ", job " + t.Job
	}
	if state.name != "" {
		job += ", " + state.name
	}
	return fmt.Sprintf("waiting for the statistics of trial %d (grid %s%s) in %s: %s so far, and at most %s "+
		"(--timeout)",
		t.Number, text.Grid(t.Grid), job, l.copyOf(t).Folder, time.Since(t.Started).Round(time.Second),
		l.patience(state))
}
