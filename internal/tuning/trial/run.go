package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

const noStatistics = "it left no statistics file; is there a usr.par that turns them off, or does it need --wait?"

// Submit builds and starts a trial. Unless the lab is to wait for jobs, the trial has ended when it
// returns. An error is not the fault of the request.
func (l *Lab) Submit(ctx context.Context, r Request) error {
	if !l.Isolate && l.origin() != l.Origin {
		return errors.New("the executable or usr.par has changed during the search, and the times before and after " +
			"cannot be mixed; the same command line begins a search of the new one")
	}
	t := &Trial{Request: r, Outcome: Pending, IsQueued: l.Wait}
	if err := l.add(t); err != nil {
		return err
	}
	err := l.prepare(ctx, t)
	if err == nil && t.Outcome == Pending {
		err = l.start(ctx, t)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return l.fail(t, TimedOut, "it passed the timeout of "+l.Timeout.String())
	case isExit(err):
		return l.fail(t, Failed, "the command ended with "+err.Error())
	case err != nil:
		return cmp.Or(l.clearAway(t), l.drop(t), err)
	case t.Outcome != Pending:
		return nil
	}
	return l.afterCommand(ctx, t)
}

// place returns the folder in which a trial runs.
func (l *Lab) place(t *Trial) string {
	if own := l.work(fmt.Sprintf("run-%03d", t.Number)); l.Isolate && t.Origin == l.Origin || exists(own) {
		return own
	}
	return l.Working
}

func (l *Lab) start(ctx context.Context, t *Trial) error {
	c := Command{Folder: l.place(t)}
	c.Arguments, c.Variables = l.CurrentLauncher().Start(t.Choice, l.Variables(t.Variant)...)
	c.Arguments = l.relocate(c.Arguments, c.Folder)
	t.Started, t.Executable = time.Now(), l.executableHash(c.Folder)
	if err := t.save(); err != nil {
		return err
	}
	closeAll, err := c.open(l.input, t.file(outputEnding), t.Log)
	defer closeAll()
	if err != nil {
		return err
	}
	lock(c.Output) // the command inherits the lock, which so shows whether it outlives this process
	if l.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, l.Timeout)
		defer cancel()
	}
	return l.Runner.Run(ctx, c)
}

// open gives a command its files. The input may be "", and the two others may be the same.
func (c *Command) open(input, output, errorOutput string) (closeAll func(), err error) {
	const appending = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	closeAll = func() {
		c.Input.Close()
		c.Output.Close()
		c.Errors.Close()
	}
	if input != "" {
		c.Input, err = os.Open(input)
	}
	if err == nil {
		c.Output, err = os.OpenFile(output, appending, 0o666)
	}
	if err == nil {
		c.Errors, err = os.OpenFile(errorOutput, appending, 0o666)
	}
	return closeAll, err
}

// afterCommand takes the statistics of a command that has succeeded, or notes its job.
func (l *Lab) afterCommand(ctx context.Context, t *Trial) error {
	t.Job = submittedJob(t.file(outputEnding))
	if l.Wait {
		return t.save()
	}
	if err := l.harvest(ctx); err != nil || t.Outcome != Pending {
		return err
	}
	if t.Job != "" {
		t.IsQueued = true
		return cmp.Or(t.save(), fmt.Errorf("the command only submitted job %s; add --wait to the same command line, "+
			"and the search goes on with that job", t.Job))
	}
	return l.fail(t, Failed, cmp.Or(t.Reason, noStatistics))
}

// fail ends a trial that has no time.
func (l *Lab) fail(t *Trial, outcome Outcome, reason string) error {
	t.Outcome, t.Reason = outcome, reason
	if !t.Started.IsZero() {
		t.Elapsed = time.Since(t.Started).Seconds()
	}
	err := l.gatherOutput(t)
	if message := t.RuntimeError(); message != "" {
		t.Reason += "; DVM says: " + message
	}
	return cmp.Or(err, t.save(), l.clearAway(t))
}

// clearAway removes a trial's copy of the working folder or, if it had none, the statistics of a
// failed run that the next run would replace anyway.
func (l *Lab) clearAway(t *Trial) (err error) {
	if place := l.place(t); place != l.Working {
		l.noteWrites()
		return os.RemoveAll(place)
	}
	isOther := func(other *Trial) bool { return other != t && other.isOpen() }
	for _, path := range l.names.in(l.Working, "") {
		switch {
		case t.Account != nil || slices.ContainsFunc(l.all, isOther): // the file may be another job's
		case l.names.isReplaced(path):
			err = cmp.Or(err, os.Remove(path))
		default:
			l.known[path] = stampAt(path)
		}
	}
	return err
}

// Describe says in a few words how a trial ended.
func (t *Trial) Describe() string {
	switch t.Outcome {
	case Good:
		return "took " + text.Seconds(t.Account.Time)
	case Stopped, Differs:
		return "does not count: " + t.Reason
	case Pending:
		return "may still be in the queue"
	case Late:
		return "is late: " + t.Reason
	}
	return "failed: " + t.Reason
}

// relocate makes the words of a command mean in a copy of the working folder what they mean in that.
func (l *Lab) relocate(words []string, folder string) []string {
	if folder == l.Working {
		return words
	}
	moved, separator := slices.Clone(words), string(filepath.Separator)
	for i, word := range words {
		if strings.HasPrefix(word, "../") {
			word = filepath.Join(absolute(l.Working), word)
		}
		moved[i] = strings.ReplaceAll(word, absolute(l.Working)+separator, absolute(folder)+separator)
	}
	return moved
}
