package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/load"
	"github.com/dvmstat/dvmstat/statfile"
)

// attempt is one run.
type attempt struct {
	*Search
	predict.Choice
	stem  string
	place *workplace

	seconds  float64
	failure  string // why it has no time
	timedOut bool
}

// run makes the attempt, and files its statistics. An error is not the configuration's fault.
func (a *attempt) run(ctx context.Context) (err error) {
	a.place, err = clearWorkplace()
	isPending := false // a job in a queue may still write
	defer func() {
		if !isPending {
			err = cmp.Or(err, a.place.restore())
		} else if a.place.kept != nil {
			a.Say("the job may still be queued, so the earlier statistics stay in " + a.place.kept[0] + keptEnding)
		}
	}()
	if err != nil {
		return err
	}
	limited := ctx
	if a.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, a.Timeout)
		defer cancel()
	}
	cmd, err := a.start()
	if err != nil {
		return err
	}
	a.await(limited, cmd)
	if a.failure == "" && limited.Err() == nil {
		err = a.collect(limited)
		isPending = a.Wait && a.seconds == 0 && limited.Err() != nil
	}
	if a.seconds > 0 || err != nil {
		return err
	}
	endGroup(cmd)
	if limited.Err() != nil {
		a.failure, a.timedOut = "it passed the timeout of "+a.Timeout.String(), true
	}
	return cmp.Or(a.discard(), ctx.Err())
}

func (a *attempt) start() (*exec.Cmd, error) {
	log, err := os.Create(a.stem + logEnding)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	arguments := a.Command.Arguments(a.Choice)
	cmd := exec.Command(arguments[0], arguments[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), a.Environment()...), log, log
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		os.Remove(log.Name())
		os.Remove(filepath.Dir(a.stem)) // unless it has other runs
		return nil, fmt.Errorf("the command cannot be started: %w", err)
	}
	return cmd, nil
}

func (a *attempt) await(ctx context.Context, cmd *exec.Cmd) {
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			a.failure = "the command ended with " + err.Error()
		}
	case <-ctx.Done():
	}
}

// collect looks for the run's statistics once or, if it is to wait, until they are whole.
func (a *attempt) collect(ctx context.Context) error {
	const firstPause, longestPause = 20 * time.Millisecond, 2 * time.Second
	for pause := firstPause; ; pause = min(pause*3/2, longestPause) {
		names, err := a.place.fresh()
		if err != nil {
			return err
		}
		a.failure = "it left no statistics file; is there a usr.par that turns them off, or does it need --wait?"
		for _, name := range names {
			isFinal := a.judge(name)
			if a.seconds > 0 {
				return fileAway(name, a.stem+statisticsEnding)
			}
			if isFinal {
				return nil
			}
		}
		if !a.Wait {
			return nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil
		}
	}
}

// judge takes the time of a file, or notes why it has none. It reports whether waiting for another is of no use.
func (a *attempt) judge(name string) (isFinal bool) {
	l := &load.Loader{MaxMemory: a.Loader.MaxMemory, Observer: &load.Quiet{}}
	_, detail, err := l.OneRun(name)
	if err != nil {
		a.failure = err.Error()
		return errors.Is(err, statfile.ErrMemory)
	}
	run, asked := detail.Account, a.Setup()
	asked.Threads, asked.Devices = run.Threads, run.Devices
	switch {
	case run.Compare(asked) != 0: // under a numbered name, it may be an earlier job's
		a.failure = fmt.Sprintf("%s is a run on the grid %s", name, text.Grid(run.Grid))
		return isReplaced(name)
	case run.Threads != a.Threads:
		a.failure = fmt.Sprintf("%s is a run with %s a process", name, text.Count(run.Threads, "thread"))
	case run.Flaw != "":
		a.failure = run.Flaw
	default:
		a.seconds, a.failure = run.Time, ""
	}
	return true
}

// discard removes what a failed run left under a name that the next would replace anyway.
func (a *attempt) discard() error {
	names, err := a.place.fresh()
	for _, name := range names {
		if isReplaced(name) {
			err = cmp.Or(err, os.Remove(name))
		}
	}
	return err
}

// lastLines returns the end of what the run printed.
func (a *attempt) lastLines() []string {
	const mostBytes, mostLines = 4096, 10
	log, err := os.Open(a.stem + logEnding)
	if err != nil {
		return nil
	}
	defer log.Close()
	log.Seek(-mostBytes, io.SeekEnd) // a shorter one is read from its start
	end, _ := io.ReadAll(log)
	lines := strings.FieldsFunc(string(end), func(r rune) bool { return r == '\n' || r == '\r' })
	return lines[max(len(lines)-mostLines, 0):]
}
