package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// check lets the user's command judge a run, while the files that the run wrote are still there.
func (l *Lab) check(ctx context.Context, t *store.Trial, f finished) (isRefused bool, err error) {
	if l.Check == "" {
		return false, nil
	}
	first, c := t, l.copyOf(t)
	isFirst := func(o *store.Trial) bool {
		return t.Purpose != store.Probe && o.Outcome == store.Good || t.Purpose == store.Probe && o.Number == t.Against
	}
	if i := slices.IndexFunc(l.Trials(), isFirst); i >= 0 {
		first = l.Trials()[i]
	}
	l.removeOldResults(t, first, f)
	command := job.Command{Arguments: job.Shell(c.Relocate(l.Check)), Folder: c.Folder, Variables: c.Environment()}
	for name, of := range map[string]*store.Trial{"STATTUNE_OUTPUT": t, "STATTUNE_REFERENCE": first} {
		path, err := filepath.Abs(of.File(store.OutputEnding))
		if err != nil {
			return false, err
		}
		command.Variables = append(command.Variables, dvm.Variable{Name: name, Value: path})
	}
	err = job.Run(ctx, l.Runner, command, job.Streams{Input: t.File(store.OutputEnding), Output: t.Log, Errors: t.Log},
		l.Timeout)
	if errors.Is(err, job.ErrLimit) {
		return false, errors.New("the command of --check passed the timeout of " + l.Timeout.String())
	}
	if job.IsNotStarted(err) {
		printed := strings.Join(job.LastLines(t.Log), "; ")
		return false, errors.New("the command of --check cannot be started; the trial's output ends: " + printed)
	}
	if job.IsExit(err) {
		return true, nil
	}
	return false, err
}

// removeOldResults keeps a check from passing a result that the user's own last run has left.
func (l *Lab) removeOldResults(t, first *store.Trial, f finished) {
	const most = 1000
	c := l.copyOf(t)
	for listed := range f.written {
		if len(t.Written) < most {
			t.Written = append(t.Written, c.NameOf(filepath.Join(c.Root, listed)))
		}
	}
	for _, name := range first.Written {
		path := filepath.Join(c.Folder, name)
		listed, _ := filepath.Rel(c.Root, path) // both are absolute
		isOld := f.written[listed] == "" && workspace.StampAt(path).Modified < t.Started.UnixNano()
		if isOld && c.Holds(filepath.Dir(path)) {
			os.Remove(path) // the user may have none
		}
	}
}

// checkOwnNames fails if the check names a file of the working folder in two ways, since both then lead to the copy.
func (l *Lab) checkOwnNames(context.Context) error {
	fullPath := regexp.MustCompile(regexp.QuoteMeta(l.snapshot.Working) + `/([^\s"';|&<>)]+)`)
	home := os.Getenv("HOME") + "/"
	withHome := strings.NewReplacer("~/", home, "$HOME/", home, "${HOME}/", home)
	for line := range strings.Lines(launch.Launcher{Command: job.Shell(l.Check)}.Text()) {
		for _, m := range fullPath.FindAllStringSubmatch(withHome.Replace(line), -1) {
			if regexp.MustCompile(`[\s"'](\./)?` + regexp.QuoteMeta(m[1]) + `($|[\s"';|&)])`).MatchString(line) {
				return fmt.Errorf("--check names both %s and %s, and in a trial both are its own copy; give your "+
					"right result another name, and compare with that", m[1], m[0])
			}
		}
	}
	return nil
}
