package trial

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// Awaited returns the trials that have not ended, and are not late.
func (l *Lab) Awaited() []*Trial {
	return slices.DeleteFunc(l.Trials(), func(t *Trial) bool { return t.Outcome != Pending })
}

// Collect waits until one of the awaited trials has ended, or is late.
func (l *Lab) Collect(ctx context.Context) error {
	const firstPause, longestPause, firstReport, askEvery = 20 * time.Millisecond, 2 * time.Second, 5 * time.Second,
		10 * time.Second
	awaited, begun := l.Awaited(), time.Now()
	nextReport, nextQuestion := firstReport, askEvery/5
	states := map[*Trial]jobState{}
	for pause := firstPause; len(awaited) > 0; pause = min(pause*3/2, longestPause) {
		waited, isDue := time.Since(begun), time.Since(begun) >= nextQuestion
		for _, t := range awaited { // before the harvest, so that a job cannot end between the two
			if isDue || !t.IsQueued {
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
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
	return nil
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// jobState is what is known of a trial's job. The zero value knows nothing.
type jobState struct {
	name    string // such as PENDING; empty unless the job is known to exist
	endings int    // how often in a row it was found to have ended
}

func (l *Lab) stateOf(ctx context.Context, t *Trial, last jobState) jobState {
	const patientFor = 2 // a network file system shows a job's last files a little late
	switch {
	case !t.IsQueued && isHeld(t.file(outputEnding)):
		return jobState{name: "still running since the last search"}
	case !t.IsQueued, l.jobShowsError(t):
		return jobState{endings: patientFor}
	}
	name, known := l.askSlurm(ctx, t)
	if known && name == "" {
		return jobState{endings: last.endings + 1}
	}
	return jobState{name: name}
}

func isHeld(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return !lock(file)
}

// askSlurm returns the state of a trial's job, or "" if it has left the queue.
func (l *Lab) askSlurm(ctx context.Context, t *Trial) (state string, known bool) {
	const slowest = 30 * time.Second
	if t.Job == "" {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, slowest)
	defer cancel()
	c, path := Command{Arguments: []string{"squeue", "--noheader", "--format=%T", "--jobs=" + t.Job}}, l.work("squeue")
	defer os.Remove(path)
	closeAll, err := c.open("", path, path)
	defer closeAll()
	if err == nil {
		err = l.Runner.Run(ctx, c)
	}
	answer, _ := os.ReadFile(path) // nothing is then known
	if strings.Contains(string(answer), "Invalid job id") {
		return "", true
	}
	if err != nil {
		return "", false
	}
	return strings.TrimSpace(string(answer)), true
}

// giveUpOn ends the wait for a trial whose job is gone, or that takes too long.
func (l *Lab) giveUpOn(t *Trial, state jobState) error {
	patience := l.patience(state)
	switch {
	case t.Outcome != Pending:
		return nil
	case state.endings >= 2 && !t.IsQueued: // it was killed with its search
		return cmp.Or(l.clearAway(t), l.drop(t))
	case state.endings >= 2:
		return l.fail(t, Failed, "its job ended, and "+cmp.Or(t.Reason, "it left no statistics file"))
	case time.Since(t.Started) < patience:
		return nil
	}
	t.Outcome, t.Elapsed = Late, patience.Seconds()
	t.Reason = fmt.Sprintf("it passed the timeout of %s with no whole statistics file; if its job leaves one later, "+
		"that is still used", patience)
	return t.save()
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

func (l *Lab) waitingFor(t *Trial, state jobState) string {
	job := ""
	if t.Job != "" {
		job = ", job " + t.Job
	}
	if state.name != "" {
		job += ", " + state.name
	}
	return fmt.Sprintf("waiting for the statistics of trial %d (grid %s%s) in %s: %s so far, and at most %s "+
		"(--timeout)",
		t.Number, text.Grid(t.Grid), job, absolute(l.place(t)), time.Since(t.Started).Round(time.Second),
		l.patience(state))
}

// recoverOpen files what the jobs of an earlier search have left since it ended. Any other file is the user's.
func (l *Lab) recoverOpen() error {
	err := l.eachNewFile(func(path string, run *account.Account, waiting []*Trial) error {
		t := ownerOf(run, waiting)
		if t == nil || !mayBeNewer(path, t.Started) {
			return nil
		}
		return l.accept(context.Background(), t, path, run)
	})
	clear(l.known)
	for _, t := range slices.Clone(l.all) {
		if err == nil && t.Outcome == Pending && (t.Started.IsZero() || !t.IsQueued && !isHeld(t.file(outputEnding))) {
			err = l.drop(t)
			os.RemoveAll(l.work(fmt.Sprintf("run-%03d", t.Number)))
		}
	}
	return err
}
