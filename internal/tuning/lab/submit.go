package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
	"github.com/dvmstat/dvmstat/statfile"
)

// Submit builds and starts a trial. Unless the lab is to wait for jobs, the trial has ended when it
// returns. An error is not the fault of the request.
func (l *Lab) Submit(ctx context.Context, r store.Request) error {
	t := &store.Trial{Request: r, Outcome: store.Pending, IsQueued: l.Wait}
	if err := l.Add(t); err != nil {
		return err
	}
	err := l.prepare(ctx, t)
	isDropped := false
	if err == nil {
		isDropped, err = l.supplyLacks(ctx, t)
	}
	switch {
	case err != nil || isDropped || t.Outcome != store.Pending:
	case l.Wait:
		err = l.enqueue(ctx, t)
	default:
		err = l.runHere(ctx, t)
	}
	if err != nil && t.Outcome == store.Pending && slices.Contains(l.Trials(), t) && (!t.IsQueued ||
		t.Started.IsZero()) {
		err = errors.Join(err, l.clearAway(t), l.Drop(t))
	}
	if changed := l.checkUsersFiles(); changed != nil {
		return changed
	}
	switch {
	case errors.Is(err, errQueueFull):
		isDropped, err = true, l.Collect(ctx)
	case err == nil && !isDropped:
		isDropped, err = l.supplyLacks(ctx, t)
	}
	if err != nil || !isDropped {
		return err
	}
	return l.Submit(ctx, r)
}

func (l *Lab) checkUsersFiles() error { return l.snapshot.Check(l.Aside("changed")) }

// A trial has two folders in .work: its copy, and one with what its job needs beside that.

func (l *Lab) copyOf(t *store.Trial) *workspace.Copy { return l.snapshot.At(l.Work(t.Place)) }

func (l *Lab) jobFolder(t *store.Trial) string { return l.copyOf(t).Root + ".job" }

// leaveToJob gives up the copy of a command that has been cut off while it waited for a job. That job goes on.
func (l *Lab) leaveToJob(t *store.Trial) {
	wasCutOff := t.Outcome == store.Pending || t.Outcome == store.TimedOut || t.Outcome == store.Slower
	if wasCutOff && !t.IsQueued && t.Place != "" && l.guard.Course(l.copyOf(t).Folder).Calls > 0 {
		t.Place = ""
	}
}

func (l *Lab) clearAway(t *store.Trial) error {
	l.leaveToJob(t)
	if t.Place == "" {
		return nil
	}
	l.clearOutside(t)
	if err := workspace.Remove(l.copyOf(t).Root); err != nil {
		return err
	}
	if err := workspace.Remove(l.jobFolder(t)); err != nil {
		return err
	}
	t.Place = ""
	return t.Save()
}

func (l *Lab) freePlace(t *store.Trial) string {
	isFree := func(place string) bool { return workspace.StampAt(l.Work(place)) == workspace.Stamp{} }
	if !t.IsQueued && isFree("run") { // one name lets a build that holds its own path serve again
		return "run"
	}
	for { // a job of a folder that the user has removed may still come, and must not find its place
		if place := fmt.Sprintf("run-%03d%04d", t.Number, rand.IntN(1e4)); isFree(place) {
			return place
		}
	}
}

// prepare makes a trial's copy, ready to run. It ends the trial if the build fails, or changes nothing.
func (l *Lab) prepare(ctx context.Context, t *store.Trial) error {
	t.Place = l.freePlace(t)
	if err := t.Save(); err != nil {
		return err
	}
	if err := os.MkdirAll(l.jobFolder(t), 0o700); err != nil {
		return err
	}
	executable, err := l.furnish(ctx, l.copyOf(t), t.Variant, t.Log)
	if failure, isFailure := errors.AsType[build.Failure](err); isFailure {
		return l.fail(t, store.BuildFailed, string(failure))
	}
	if err != nil {
		return err
	}
	t.Executable = executable
	if err := l.guard.SetClocks(ctx, l.copyOf(t).Folder, t.ClockRate); err != nil {
		return l.fail(t, store.BuildFailed, "the guard has no other clocks, since "+err.Error())
	}
	if l.changesNothing(t) {
		return l.fail(t, store.NoEffect, "the build gave the same executable as without the change")
	}
	return l.checkUsersFiles()
}

// furnish makes a copy in which a variant is ready to run, and returns what stands for its executable.
func (l *Lab) furnish(ctx context.Context, c *workspace.Copy, v store.Variant, log string) (string, error) {
	if err := c.Make(); err != nil {
		return "", err
	}
	defer l.guard.ClearBuild(c.Folder)
	l.guard.SetClocks(ctx, c.Folder, 0) // an earlier run may have had this place
	built := &build.Built{}
	if l.Build != "" {
		var err error
		built, err = l.builder.Furnish(ctx, c, v, log)
		if err != nil {
			return "", err
		}
	} else if program := l.programIn(c); program != "" {
		built.Executable = c.CodeHash(program)
	}
	if err := build.SteerRuns(c, l.variablesOfRuns(v)); err != nil {
		return "", err
	}
	return built.Executable, l.writeParameters(c, v)
}

// holderOf returns the trial that another is set against, or nil.
func (l *Lab) holderOf(t *store.Trial) *store.Trial {
	for _, other := range l.Trials() {
		if other.Number == t.Against {
			return other
		}
	}
	return nil
}

// changesNothing reports whether the changes on trial act only through a build, which gave the same executable.
func (l *Lab) changesNothing(t *store.Trial) bool {
	holder := l.holderOf(t)
	if holder == nil || l.Build == "" || t.Purpose == store.Probe {
		return false
	}
	own, other := l.builder.Known(t.Variant), l.builder.Known(holder.Variant)
	hasSameData := own != nil && other != nil && own.Data == other.Data
	isOfBuild := func(v dvm.Variable) bool { return hasSameData && l.isOnlyOfBuild(l.copyOf(t), v.Name) }
	atRunTime := func(v store.Variant) string {
		return fmt.Sprint(v.Settings(), l.patchedInputs(v), slices.DeleteFunc(l.variablesOfRuns(v), isOfBuild))
	}
	return holder.Executable == t.Executable && holder.Variant.Built().Key() != t.Variant.Built().Key() &&
		atRunTime(holder.Variant) == atRunTime(t.Variant)
}

// variablesOfRuns returns the user's own but for those of the compilers.
func (l *Lab) variablesOfRuns(v store.Variant) []dvm.Variable {
	all := slices.DeleteFunc(l.Variables(v), isOfCompilers)
	if len(all) == 0 {
		return nil
	}
	return all
}

func isOfCompilers(v dvm.Variable) bool {
	return slices.Contains([]string{"PCC", "PCXX", "PFORT", "optcconv", "optfconv"}, v.Name)
}

// patchedInputs returns the files other than sources that a variant's patches change, which a run may read.
func (l *Lab) patchedInputs(v store.Variant) map[string]patch.File {
	files, err := patch.Apply(v, l.snapshot.Original)
	if err != nil {
		return nil
	}
	maps.DeleteFunc(files.Changed, func(name string, _ patch.File) bool {
		return dvm.LanguageOf(name) != dvm.NoLanguage || dvm.IsInclude(name)
	})
	return files.Changed
}

// command returns what starts a candidate in a copy.
func (l *Lab) command(c *workspace.Copy, candidate store.Candidate) job.Command {
	arguments, variables := l.CurrentLauncher().Start(candidate.Choice, l.Variables(candidate.Variant)...)
	for i := range variables {
		variables[i].Value = c.Relocate(variables[i].Value)
	}
	arguments = relocated(c, arguments)
	if standIn := build.StandInForRuns(c); job.IsExecutable(standIn) && filepath.Base(arguments[0]) != "dvm_drv" {
		path := filepath.Dir(standIn) + string(filepath.ListSeparator) + c.Relocate(os.Getenv("PATH"))
		variables = append(variables, dvm.Variable{Name: "PATH", Value: path})
		if arguments[0] == "dvm" || arguments[0] == launch.FindScript("dvm").Path {
			arguments[0] = standIn
		}
	}
	return job.Command{Arguments: arguments, Variables: append(c.Environment(), variables...),
		Folder: c.Folder}
}

func (l *Lab) runHere(ctx context.Context, t *store.Trial) error {
	c := l.copyOf(t)
	input, err := l.placeInput(c, l.jobFolder(t), "input")
	if err != nil {
		return err
	}
	before := workspace.List(c.Root)
	t.Started = time.Now()
	if err := t.Save(); err != nil {
		return err
	}
	streams := job.Streams{Input: input, Output: t.File(store.OutputEnding), Errors: t.File(store.ErrorsEnding)}
	limit, race := l.limit(t), l.raceLimit(t)
	isRaced := race > 0 && (race < limit || limit == 0)
	if isRaced {
		limit = race
	}
	err = l.runWithin(ctx, t, streams, limit)
	switch {
	case errors.Is(err, job.ErrLimit) && isRaced && (l.Timeout == 0 || time.Since(t.Started) < l.Timeout):
		return l.fail(t, store.Slower, "")
	case errors.Is(err, job.ErrLimit):
		return l.fail(t, store.TimedOut, l.overLimit(t))
	case job.IsExit(err):
		t.MayPass = job.IsKilled(err)
		return l.fail(t, store.Failed, "the command ended with "+err.Error())
	case err != nil:
		return err
	}
	written := writtenSince(before, c)
	path, run, err := l.statisticsOf(c, written)
	if err == nil && c.IsInUse() { // without statistics, what goes on may be a job that has only been submitted
		written, err = l.awaitChildren(ctx, t, before)
		if err != nil {
			return err
		}
		path, run, err = l.statisticsOf(c, written)
	}
	switch {
	case errors.Is(err, statfile.ErrMemory):
		return err
	case err != nil && t.Purpose != store.Probe:
		return l.failWithoutStatistics(t, err.Error())
	}
	paths := withLinks(before, c, pathsIn(c.Root, written))
	return l.accept(ctx, t, finished{statistics: path, run: run, written: l.withLost(c, paths)})
}

// withLost adds the program's files that its script has not left as they were. They are named as in a queued job.
func (l *Lab) withLost(c *workspace.Copy, written map[string]string) map[string]string {
	runs := map[string]int{}
	for _, w := range l.guard.Lost(c.Folder) {
		name, _ := filepath.Rel(c.Root, w.Path) // both are absolute
		if !c.Holds(w.Path) {
			name = filepath.Join(outsideName, filepath.Base(w.Path))
		}
		if written[name] != "" {
			runs[name]++
			name = filepath.Join(filepath.Dir(name), fmt.Sprintf("(run %d)", runs[name]), filepath.Base(name))
		}
		written[name] = w.Earlier
	}
	return written
}

// failWithoutStatistics leaves the copy in place if the command may only have submitted a job, which needs it.
func (l *Lab) failWithoutStatistics(t *store.Trial, reason string) error {
	if !slices.ContainsFunc(l.Trials(), func(other *store.Trial) bool { return other.Account != nil }) {
		l.guard.NoteLookups(l.copyOf(t).Folder)
		reason += " If the command only submits a job, add --wait"
		if l.hasMakeDoneNothing(t) {
			reason = "make has not started the program; if it takes your last result for up to date, move that away"
		}
		t.Place = ""
	}
	if err := l.fail(t, store.Failed, reason); err != nil {
		return err
	}
	if number := l.printedJobs(t); number != "" {
		return errors.Join(fmt.Errorf("the command only submitted job %s; add --wait to the same command line", number),
			l.Excuse([]*store.Trial{t}))
	}
	return nil
}
