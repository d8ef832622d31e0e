package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/statfile"
)

// Jobs end in any order, and in one working folder they all write the same name. So a file is
// filed by the configuration that it holds, not by which trial was waiting when it appeared.

// harvest files every whole statistics file that has appeared for the open trials.
func (l *Lab) harvest(ctx context.Context) error {
	return l.eachNewFile(func(path string, run *account.Account, waiting []*Trial) error {
		t := ownerOf(run, waiting)
		if t == nil {
			t = l.soleOwner(waiting)
		}
		if t != nil {
			return l.accept(ctx, t, path, run)
		}
		return l.adopt(ctx, path, run)
	})
}

// eachNewFile calls use for each whole file that is new or has changed, with the trials that run in its folder.
func (l *Lab) eachNewFile(use func(path string, run *account.Account, waiting []*Trial) error) error {
	var places text.Distinct
	for _, t := range l.all {
		if t.isOpen() {
			places.Add(l.place(t))
		}
	}
	for _, place := range places.Names {
		for _, path := range l.names.in(place, "") {
			now := stampAt(path)
			if l.known[path] == now {
				continue
			}
			waiting := slices.DeleteFunc(slices.Clone(l.all),
				func(t *Trial) bool { return !t.isOpen() || l.place(t) != place })
			run, err := l.readStatistics(path)
			if errors.Is(err, statfile.ErrMemory) {
				return err
			}
			l.known[path] = now
			if err != nil { // it may not be whole yet
				for _, t := range waiting {
					t.Reason = err.Error()
				}
			} else if err := use(path, run, waiting); err != nil {
				return err
			}
		}
	}
	return nil
}

// ownerOf returns the trial that asked for a run's grid, or nil. Of several it prefers one with
// the run's threads, and then one that is waited for.
func ownerOf(run *account.Account, waiting []*Trial) (owner *Trial) {
	fit := func(t *Trial) int {
		score := 0
		if t.Threads == run.Threads {
			score += 2
		}
		if t.Outcome == Pending {
			score++
		}
		return score
	}
	for _, t := range waiting {
		if sameGrid(t.Choice, run.Choice()) && (owner == nil || fit(t) > fit(owner)) {
			owner = t
		}
	}
	return owner
}

func sameGrid(a, b dvm.Choice) bool { return slices.Equal(dvm.CutAxes(a.Grid), dvm.CutAxes(b.Grid)) }

// soleOwner returns the trial that must have written a file in its folder, whatever that holds, or nil.
func (l *Lab) soleOwner(waiting []*Trial) *Trial {
	if len(waiting) == 1 && (!waiting[0].IsQueued || l.place(waiting[0]) != l.Working) {
		return waiting[0]
	}
	return nil
}

// adopt keeps a run that no trial asked for, unless it is of another program.
func (l *Lab) adopt(ctx context.Context, path string, run *account.Account) error {
	isStranger := slices.ContainsFunc(l.Trials(), func(t *Trial) bool {
		return t.Account != nil && t.Account.Outline.Root().Place != run.Outline.Root().Place
	})
	if l.Isolate || run.Flaw != "" || isStranger || !l.names.isReplaced(path) { // a numbered file is safe where it is
		return nil
	}
	l.Say(fmt.Sprintf("%s is a run on the grid %s, which no waiting job asked for; it is kept under that grid", path,
		text.Grid(run.Grid)))
	t := &Trial{Request: Request{Candidate: Candidate{Choice: run.Choice()}, Purpose: Found}, Outcome: Excused}
	if err := l.add(t); err != nil {
		return err
	}
	return l.accept(ctx, t, path, run)
}

// accept ends a trial with its statistics. If they cannot be stored, they stay where they are, and
// the trial stays open for the next search to finish.
func (l *Lab) accept(ctx context.Context, t *Trial, path string, run *account.Account) error {
	delete(l.known, path) // the next run's file may have the same size and time
	if run.Flaw != "" {
		return cmp.Or(os.Remove(path), l.fail(t, Failed, run.Flaw))
	}
	if t.IsQueued {
		l.awaitOutput(ctx, t)
	}
	if err := cmp.Or(l.gatherOutput(t), copySafely(path, t.file(statisticsEnding))); err != nil {
		return fmt.Errorf("%w; the finished run stays in %s, and the same command line takes it from there", err, path)
	}
	if err := l.noteConfiguration(t, run); err != nil {
		return err
	}
	if !t.Started.IsZero() {
		t.Elapsed = time.Since(t.Started).Seconds()
	}
	run.Name = t.file(statisticsEnding)
	t.Account, t.Outcome, t.Reason, t.Weights = run, Good, "", l.weightsOf(t, run)
	if err := l.check(ctx, t); err != nil {
		t.Account, t.Outcome = nil, Pending
		return cmp.Or(os.Remove(run.Name), err)
	}
	t.Label(run)
	if err := t.save(); err != nil {
		return err
	}
	return cmp.Or(os.Remove(path), l.clearAway(t), l.review())
}

// noteConfiguration files a trial under what it really ran, and says why that is not what was asked.
func (l *Lab) noteConfiguration(t *Trial, run *account.Account) error {
	asked, ran := t.Choice, run.Choice().Padded(len(t.Grid))
	if ran.Key() == asked.Key() {
		return nil
	}
	why := ""
	switch {
	case !sameGrid(asked, ran):
		why = fmt.Sprintf("ran on the grid %s, not %s: the command does not pass {grid} on to dvm run",
			text.Grid(ran.Grid), text.Grid(asked.Grid))
	case asked.Threads != ran.Threads:
		why = fmt.Sprintf("had %s per process, not %d: %s", text.Count(ran.Threads, "thread"), asked.Threads,
			l.overrider(t, "DVMH_NUM_THREADS"))
	case asked.DevicesEach > 0 || l.CurrentLauncher().StatesDevices:
		why = fmt.Sprintf("had %s per process, not %d: %s", text.Count(ran.DevicesEach, "GPU"), asked.DevicesEach,
			l.overrider(t, "DVMH_NUM_CUDAS"))
	}
	if why != "" {
		t.Asked = &asked
		l.Say(fmt.Sprintf("warning: trial %d is kept under the configuration that it really had. It %s", t.Number, why))
	}
	return l.move(t, ran)
}

// overrider says what overrides a variable that a trial was given.
func (l *Lab) overrider(t *Trial, name string) string {
	_, given := l.CurrentLauncher().Start(t.Choice)
	given = slices.DeleteFunc(given, func(v dvm.Variable) bool { return v.Name != name })
	if l.Launcher.Script == nil || l.Launcher.Script.Driver == "" { // or else the script was not used
		for _, program := range append([]string{l.Command[0], "dvm"}, l.programs(l.Working)...) {
			if obstacle := launch.FindScript(program).Obstacle(given); obstacle != "" {
				return obstacle
			}
		}
	}
	return "something that the command starts sets " + name + " again, or the batch system does not pass it on"
}

// weightsOf returns those that a run's blocks had, or nil if they were even or are unknown.
func (l *Lab) weightsOf(t *Trial, run *account.Account) dvm.Weights {
	if l.parameters == nil || !run.FillsGrid() {
		return nil
	}
	file, err := dvm.ParseParFile(parametersName, l.parameters.With(t.Variant.Settings()))
	if err != nil {
		return nil
	}
	language := run.Language()
	if dvm.SetsRanks(t.Variant.Settings()) { // also for Fortran, if it is compiled with -Opl2
		language = dvm.C
	}
	weights, _ := file.Weights(run.Grid, language) // nil with an error
	if weights.AreEven() {
		return nil
	}
	return weights
}
