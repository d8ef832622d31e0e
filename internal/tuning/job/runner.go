// Package job starts a command here or in a batch queue, gives it its input, and keeps its output and its end.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Runner starts the commands of trials.
type Runner interface {
	// Run returns when the command has ended, or the context has. A command that ends badly gives
	// an ExitError. Any other error says that it could not be started.
	Run(ctx context.Context, c Command) error
}

// Command is one to run, with no shell.
type Command struct {
	Arguments []string
	Variables []dvm.Variable // beside those of this process
	Folder    string

	Input, Output, Errors *os.File // any may be nil
}

// ExitError says how a command ended, such as "exit status 7".
type ExitError string

// Error implements error.
func (e ExitError) Error() string { return string(e) }

// System is the Runner that starts real processes.
type System struct{}

// Run implements Runner. Unless the command succeeds, it ends all that the command started.
func (System) Run(ctx context.Context, c Command) error {
	words := asInShell(c)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = c.Folder
	cmd.Env = cmd.Environ()
	for _, v := range c.Variables {
		cmd.Env = append(cmd.Env, v.String())
	}
	if c.Input != nil {
		cmd.Stdin = c.Input
	}
	if c.Output != nil {
		cmd.Stdout, cmd.Stderr = c.Output, c.Errors
	}
	giveOwnGroup(cmd)
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("the command cannot be started: %w", err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
		const notice = 50 * time.Millisecond
		select {
		case err = <-ended: // in time, while this process was suspended
		case <-time.After(notice):
			endGroup(cmd)
			return ctx.Err()
		}
	}
	if err == nil {
		return nil
	}
	endGroup(cmd)
	return cmp.Or(ctx.Err(), error(ExitError(err.Error())))
}

// asInShell returns the words that start a command as a shell would: by the command's own PATH, which may name the
// current folder, and also if it is a script with no #! line or begins with an assignment.
func asInShell(c Command) []string {
	name := c.Arguments[0]
	_, err := exec.LookPath(name)
	isOnPath := !strings.Contains(name, "/") && !errors.Is(err, exec.ErrNotFound)
	isBareScript := strings.Contains(name, "/") && IsExecutable(inFolder(c.Folder, name)) &&
		unmarked().MatchString(workspace.Text(inFolder(c.Folder, name)))
	if runtime.GOOS != "windows" && (isOnPath || isBareScript || setting().MatchString(name)) {
		return append([]string{"/usr/bin/env"}, c.Arguments...)
	}
	return c.Arguments
}

var unmarked, setting = text.Pattern(`^([^#]|#[^!])`), text.Pattern(`^\w+=`)

// IsExit reports whether an error is an ExitError.
func IsExit(err error) bool {
	_, exited := errors.AsType[ExitError](err)
	return exited
}

// IsKilled reports whether a command was ended from outside, as at the end of a batch job.
func IsKilled(err error) bool {
	exit, _ := errors.AsType[ExitError](err)
	return killed().MatchString(string(exit))
}

// IsNotStarted reports whether a shell could not find a command, or not execute it.
func IsNotStarted(err error) bool {
	return errors.Is(err, ExitError("exit status 126")) || errors.Is(err, ExitError("exit status 127"))
}

var killed = text.Pattern(`^signal: (hangup|interrupt|killed|terminated)|status (129|130|137|143)$`)

// Shell returns the arguments that run a script.
func Shell(script string) []string { return []string{ShellName(), "-c", script} }

// ShellName returns bash where the user's shell has exported functions, such as module. Another sh would drop those.
func ShellName() string {
	isFunction := func(pair string) bool { return strings.HasPrefix(pair, "BASH_FUNC_") }
	if slices.ContainsFunc(os.Environ(), isFunction) {
		return "bash"
	}
	return "sh"
}

// Streams are the paths of a command's files. The input may be empty, and the two others may be the same.
type Streams struct{ Input, Output, Errors string }

// ErrLimit says that a command was ended since it took too long.
var ErrLimit = errors.New("the command passed its time limit")

// Run runs a command with some files, for at most some time unless that is 0. What it prints is appended.
func Run(ctx context.Context, r Runner, c Command, s Streams, limit time.Duration) (err error) {
	const appending = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if s.Input != "" {
		c.Input, err = os.Open(s.Input)
		if err != nil {
			return err
		}
		defer c.Input.Close()
	}
	c.Output, err = os.OpenFile(s.Output, appending, 0o666)
	if err != nil {
		return err
	}
	defer c.Output.Close()
	c.Errors, err = os.OpenFile(s.Errors, appending, 0o666)
	if err != nil {
		return err
	}
	defer c.Errors.Close()
	Lock(c.Output) // the command inherits the lock, which so shows whether it outlives this process
	limited := ctx
	if limit > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	err = r.Run(limited, c)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return ErrLimit
	}
	return err
}

// IsWriting reports whether a command of an earlier call still has a file for its output.
func IsWriting(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return !Lock(file)
}

// Sleep waits for some time, or until the context ends.
func Sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
