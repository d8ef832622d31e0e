package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// noteConfiguration files a trial under what it really ran, and says why that is not what was asked.
func (l *Lab) noteConfiguration(t *store.Trial, run *account.Account) error {
	asked, ran := t.Choice, run.Choice().Padded(len(t.Grid))
	if t.Variant.IsSerial() && ran.Processes() == 1 { // it records the host's cores as its threads, and uses one
		run.Threads, ran = 1, asked
	}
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
	return l.Move(t, ran)
}

// overrider says what overrides a variable that a trial was given.
func (l *Lab) overrider(t *store.Trial, name string) string {
	_, given := l.CurrentLauncher().Start(t.Choice)
	given = slices.DeleteFunc(given, func(v dvm.Variable) bool { return v.Name != name })
	for _, word := range l.Launcher.Command {
		if strings.HasPrefix(word, name+"=") {
			return "the command sets " + word
		}
	}
	if l.Launcher.Script == nil || l.Launcher.Script.Driver == "" { // or else the script was not used
		for _, script := range append([]*launch.Script{l.Launcher.Script, launch.FindScript("dvm")},
			l.Launcher.Scripts()...) {
			if obstacle := script.Obstacle(given); obstacle != "" {
				return obstacle
			}
		}
	}
	return "something that the command starts sets " + name + " again, or the batch system does not pass it on"
}

// weightsOf returns those that a run's blocks had, or nil if they were even or are unknown.
func (l *Lab) weightsOf(t *store.Trial, run *account.Account) dvm.Weights {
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

func sameGrid(a, b dvm.Choice) bool { return slices.Equal(dvm.CutAxes(a.Grid), dvm.CutAxes(b.Grid)) }
