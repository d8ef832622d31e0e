package trial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/dvmstat/dvmstat/internal/dvm"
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
	cmd := exec.Command(c.Arguments[0], c.Arguments[1:]...)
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
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("the command cannot be started: %w", err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		if err == nil {
			return nil
		}
		endGroup(cmd)
		return ExitError(err.Error())
	case <-ctx.Done():
		endGroup(cmd)
		return ctx.Err()
	}
}

func isExit(err error) bool {
	_, exited := errors.AsType[ExitError](err)
	return exited
}

func shell(script string) []string { return []string{"sh", "-c", script} }
