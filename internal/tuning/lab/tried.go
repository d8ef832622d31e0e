package lab

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/guard"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// A script or a batch system may keep a variable of --try from the program. Its run then says nothing of that value.

// These act before the program begins, or the statistics show what they did.
var launchersVariable = text.Pattern(`^(dvm|SBATCH_|queuemode$|maxtime$|DVMH_(PPN|NUM_THREADS|NUM_CUDAS)$|` +
	`(LD_LIBRARY_)?PATH$|LD_PRELOAD$)`)

func (l *Lab) watching(t *store.Trial) []dvm.Variable {
	if l.guard == nil {
		return nil
	}
	return guard.Watching(l.programIn(l.copyOf(t)), string(l.names), l.variablesOfRuns(t.Variant))
}

// lostVariable says which one on trial has not reached the program, or is empty.
func (l *Lab) lostVariable(t *store.Trial) string {
	holder := l.holderOf(t)
	if t.Trying == nil || holder == nil {
		return ""
	}
	c := l.copyOf(t)
	course := l.guard.Course(c.Folder)
	if !course.HasStarted {
		return ""
	}
	commands := l.Launcher.Text()
	for _, v := range l.variablesOfRuns(t.Variant) {
		got, isSet := course.Values[v.Name]
		switch {
		case launchersVariable().MatchString(v.Name), got == c.Relocate(v.Value),
			strings.Contains(commands, "{"+v.Name+"}"),
			slices.Contains(l.Variables(holder.Variant), v),
			holder.Executable != t.Executable && l.mayBeOfBuild(c, v.Name): // the time of a build makes them differ too
		case isSet && !regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(v.Value)+`($|\W)`).MatchString(got):
			return fmt.Sprintf("the program got %s=%s, since a script sets that variable again", v.Name, got)
		case !isSet && !regexp.MustCompile(`\$\{?`+v.Name+`\b`).MatchString(l.submittingText(t)):
			return "the program did not get " + v.Name + ", since the launcher does not pass it on (qsub needs -V)"
		}
	}
	return ""
}

// submittingText returns the command and its scripts, but for those of jobs, which have the variables of their program.
func (l *Lab) submittingText(t *store.Trial) string {
	all := strings.Join(l.Launcher.Command, " ")
	for _, script := range l.Launcher.Scripts() {
		if !t.IsQueued || !job.HasJobOptions(script.Path) {
			all += "\n" + workspace.Text(script.Path)
		}
	}
	return all
}

// mayBeOfBuild is false only for a variable that the program asks for by name, and no command of the build names.
func (l *Lab) mayBeOfBuild(c *workspace.Copy, name string) bool {
	word := regexp.MustCompile(`\b` + name + `\b`)
	ofBuild := launch.New(strings.Fields(l.Build)).Text()
	return !word.MatchString(workspace.StringsOf(l.programIn(c))) || word.MatchString(ofBuild) ||
		build.MakeUses(c, name)
}

// isOnlyOfBuild reports whether a Makefile uses a variable, and nothing that a run starts names it.
func (l *Lab) isOnlyOfBuild(c *workspace.Copy, name string) bool {
	program := l.programIn(c)
	ofRuns := l.Launcher.Text() + workspace.StringsOf(program) + workspace.Text(program)
	return program != "" && !launchersVariable().MatchString(name) && !tuningVariable().MatchString(name) &&
		build.MakeUses(c, name) && !regexp.MustCompile(`\b`+name+`\b`).MatchString(ofRuns)
}
