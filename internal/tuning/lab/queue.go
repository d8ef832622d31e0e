package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

func (l *Lab) recorder(t *store.Trial) job.Recorder { return job.Recorder(l.jobFolder(t)) }

func (l *Lab) listingPath(t *store.Trial) string {
	return filepath.Join(l.jobFolder(t), "stamps")
}

// enqueue submits a trial's job.
func (l *Lab) enqueue(ctx context.Context, t *store.Trial) error {
	c := l.copyOf(t)
	command := l.trialCommand(c, t)
	input, err := l.placeInput(c, l.jobFolder(t), "input")
	if err != nil {
		return err
	}
	streams := job.Streams{Input: input, Output: t.Log, Errors: t.Log}
	if l.isInputForCommand(c) {
		input = ""
	}
	if err := l.installRecorder(t, &command, input); err != nil {
		return err
	}
	if err := safefile.WriteNote(l.listingPath(t), workspace.List(c.Root)); err != nil {
		return err
	}
	t.Started = time.Now()
	if err := t.Save(); err != nil {
		return err
	}
	switch err := job.Run(ctx, l.Runner, command, streams, l.Timeout); {
	case errors.Is(err, job.ErrLimit):
		return l.failJob(t, store.TimedOut, l.overLimit(t))
	case job.IsExit(err) && l.recorder(t).Start() == 0:
		return l.refused(t, err)
	case job.IsExit(err):
		return l.failJob(t, store.Failed, "the command ended with "+err.Error())
	case err != nil:
		t.Started, t.Place = time.Time{}, "" // it may have submitted the job, which then needs its folder
		return err
	}
	t.Job = l.printedJobs(t)
	return t.Save()
}

// submittedJobs returns the numbers of those that the guard has seen Slurm get for a trial.
func (l *Lab) submittedJobs(t *store.Trial) string {
	return job.SlurmNumber(l.guard.Submissions(l.copyOf(t).Folder), true)
}

// printedJobs returns the numbers of those that a trial's log says Slurm has got.
func (l *Lab) printedJobs(t *store.Trial) string {
	printed := job.Excerpt(t.Log)
	return cmp.Or(job.SlurmNumber(printed, false),
		job.SlurmNumber(printed, strings.Contains(l.Launcher.Text(), "--parsable")))
}

// isInputForCommand reports whether standard input is not meant for the queued program: a script gives that its own, or
// it is the job's script, as for bsub.
func (l *Lab) isInputForCommand(c *workspace.Copy) bool {
	return l.Launcher.RedirectsInput(l.programIn(c)) ||
		job.HasJobOptions(l.input) || strings.HasPrefix(workspace.Text(l.input), "#!")
}

// errQueueFull says that a job was refused, perhaps only since others are in the queue.
var errQueueFull = errors.New("the queue may be full")

func (l *Lab) refused(t *store.Trial, exit error) error {
	reason := "the command ended with " + exit.Error()
	if lines := job.LastLines(t.Log); len(lines) > 0 {
		reason += "; its output says: " + lines[len(lines)-1]
	}
	if len(l.Awaited()) == 1 {
		t.MayPass = true
		return l.failJob(t, store.Failed, reason)
	}
	if err := l.failJob(t, store.Excused, reason); err != nil {
		return err
	}
	return cmp.Or(l.Drop(t), errQueueFull)
}

func (l *Lab) foundProgramPath() string { return l.Content("program-" + l.Origin) }

// foundProgram returns the one outside that a job has started by a path which no script shows, or "".
func (l *Lab) foundProgram() string { return workspace.Text(l.foundProgramPath()) }

// findProgram reports whether a job has run such a program, whose output later jobs can then record.
func (l *Lab) findProgram(t *store.Trial) (isFound bool, err error) {
	c := l.copyOf(t)
	for _, path := range l.guard.Programs(c.Folder) {
		if l.recorder(t).Start() == 0 && !c.Holds(path) && job.HasRuntime(path) && path != l.programIn(c) {
			return true, workspace.WriteText(l.foundProgramPath(), path, 0o600)
		}
	}
	return false, nil
}

func (l *Lab) installRecorder(t *store.Trial, command *job.Command, input string) error {
	c := l.copyOf(t)
	programs := job.ProgramsOf(relocated(c, l.Launcher.Command), c)
	if found := l.foundProgram(); found != "" && !slices.Contains(programs, found) {
		programs = append(programs, found)
	}
	if len(programs) == 0 && input != "" {
		return errors.New("standard input cannot reach a queued job, since the command names no executable; " +
			"put it after {grid}, as in: dvm run {grid} ./prog")
	}
	if len(programs) == 0 {
		return nil
	}
	variables := slices.Concat(l.guard.Variables(c.Folder), l.watching(t), probeVariables(t))
	command.Variables = append(command.Variables,
		dvm.Variable{Name: "STATTUNE_RECORDER", Value: l.recorder(t).Script()})
	for _, program := range programs {
		if l.input != "" && l.Launcher.RedirectsInput(program) && l.Launcher.MayKeepInput(program) {
			return fmt.Errorf("standard input cannot reach a queued job, since your scripts give %s an input of its "+
				"own in one line and none in another; put the input into a file, and give that in each line",
				filepath.Base(program))
		}
		own := input
		if input != "" && l.Launcher.RedirectsInput(program) {
			own = ""
		}
		script, err := l.recorder(t).Install(c, program, own, l.limit(t), variables)
		if err != nil {
			return err
		}
		for i, word := range command.Arguments {
			command.Arguments[i] = strings.ReplaceAll(word, program, script)
		}
	}
	return nil
}
