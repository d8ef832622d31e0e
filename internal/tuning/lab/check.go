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

	"github.com/dvmstat/dvmstat/internal/base/text"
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
	if err := l.checkOwnNames(t); err != nil {
		return false, err
	}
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

// checkOwnNames fails if the check sets a file that the run has written against the user's earlier one, since a full
// path leads to the copy too.
func (l *Lab) checkOwnNames(t *store.Trial) error {
	c := l.copyOf(t)
	code := enteredFolder().ReplaceAllString(textsNamedBy(c.Relocate(l.Check), c.Folder, 2), "")
	fullPaths := regexp.MustCompile(quoted(c.Folder) + `(/[^\s"';|&<>),]*|\b)`)
	for _, m := range fullPaths.FindAllStringSubmatch(code, -1) {
		named := filepath.Join(".", m[1])
		for _, name := range t.Written {
			mentions := regexp.MustCompile(`(^|[^\w.-])` + quoted(filepath.Base(name)) + `\b`)
			count := len(mentions.FindAllString(code, -1))
			isInFolder := named == "." || strings.HasPrefix(name, named+"/")
			isUsers := workspace.StampAt(filepath.Join(l.Working, name)).Mode.IsRegular()
			isMeant := count > 0 || comparesFolders().MatchString(code)
			if isUsers && (named == name && count > 1 || isInFolder && isMeant) {
				return fmt.Errorf("--check names %s, which in a trial is its own copy, so it could compare %s with "+
					"itself; give your right result another name, and name the files from the current folder",
					filepath.Join(l.snapshot.Working, named), name)
			}
		}
	}
	return nil
}

var (
	enteredFolder   = text.Pattern(`\bcd\s+\S+`)
	comparesFolders = text.Pattern(`\bdiff\s+-\w*r`)
	fileName        = text.Pattern(`[\w./-]+`)
)

// quoted returns the pattern of a name in any encoding. A pattern reads each byte that is not UTF-8 as one sign.
func quoted(name string) string { return regexp.QuoteMeta(string([]rune(name))) }

// textsNamedBy returns a command with the scripts that it leads to in a folder.
func textsNamedBy(command, folder string, depth int) string {
	all := launch.WithoutRemarks(command)
	for _, path := range fileName().FindAllString(all, -1) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		if depth > 0 && (workspace.HasScriptEnding(path) || launch.ScriptText(path) != "") {
			all += "\n" + textsNamedBy(workspace.Text(path), folder, depth-1)
		}
	}
	return all
}
