package lab

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/guard"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// keepResult stores what a run printed and wrote, since later runs may change the verdict on it. Equal
// contents are stored once.
func (l *Lab) keepResult(t *store.Trial, f finished) error {
	if l.Check != "" {
		return nil
	}
	output, err := hashFile(t.File(store.OutputEnding))
	if err != nil {
		return err
	}
	l.shareOutput(t, output)
	errorOutput := ""
	if workspace.StampAt(t.File(store.ErrorsEnding)).Size > 0 {
		errorOutput, err = hashFile(t.File(store.ErrorsEnding))
		if err != nil {
			return err
		}
	}
	t.Result = []result.Part{{Name: result.Output, Hash: output}, {Name: result.Errors, Hash: errorOutput}}
	f.written, err = l.withOutsideResults(t, f.written)
	if err != nil {
		return err
	}
	c := l.copyOf(t)
	defer l.guard.Active(c.Folder) // storing a file makes it seem changed
	defer workspace.Remove(l.Work(unpackedName))
	k := keeper{Lab: l, trial: t, program: l.programIn(c), inCopy: workspace.List(c.Root)}
	t.Program = strings.TrimPrefix(filepath.Base(k.program), job.MovedPrefix)
	for _, listed := range slices.Sorted(maps.Keys(f.written)) {
		name := c.NameOf(filepath.Join(c.Root, listed))
		if err := k.keep(name, f.written[listed], 2); err != nil {
			return err
		}
	}
	return nil
}

const unpackedName = "unpacked"

// keeper adds files to a trial's result.
type keeper struct {
	*Lab
	trial   *store.Trial
	program string
	inCopy  workspace.Listing
}

// keep takes the members of an archive as files of their own, down to some depth.
func (k keeper) keep(name, path string, depth int) (err error) {
	base := filepath.Base(name)
	isScript := job.IsExecutable(path) || workspace.HasScriptEnding(base)
	isProgram := isScript && (job.IsCopyOf(k.program, base) || job.HasJobOptions(path) || guard.HasEdited(path)) ||
		k.trial.IsQueued && job.IsRecorder(path)
	if isProgram || isOfBuild(k.copyOf(k.trial), k.inCopy, path) || k.names.IsLeftover(base) || k.isIgnored(name) ||
		job.HasStatistics(path) {
		return nil
	}
	if err := os.Chmod(path, workspace.StampAt(path).Mode.Perm()|0o400); err != nil {
		return err
	}
	var members map[string]string
	if depth > 0 {
		members = result.Unpack(path, filepath.Join(k.Work(unpackedName), store.Digest(path)))
	}
	for _, member := range slices.Sorted(maps.Keys(members)) {
		if err := k.keep(filepath.Join(name, member), members[member], depth-1); err != nil {
			return err
		}
	}
	if members != nil {
		return nil
	}
	part := result.Part{Name: text.Escape(filepath.ToSlash(name)), OldLines: k.oldLines(name, path)}
	part.Replacements = k.guard.Replacements(k.copyOf(k.trial).Folder, base)
	part.Hash, err = k.keepFile(path)
	k.trial.Result = append(k.trial.Result, part)
	return err
}

// oldLines returns how many of a log are the user's, if a run has only appended to those.
func (k keeper) oldLines(name, path string) int {
	const largest = 16 << 20 // it is read whole
	if !batchName().MatchString(filepath.Base(name)) ||
		workspace.StampAt(filepath.Join(k.Working, name)).Size > largest {
		return 0
	}
	old, _ := k.snapshot.Original(name)
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	beginning, _ := io.ReadAll(io.LimitReader(file, int64(len(old))+1)) // storing it reports that
	if len(beginning) <= len(old) || string(beginning[:len(old)]) != old {
		return 0
	}
	return strings.Count(old, "\n")
}

// isOfBuild reports whether a written file is a compiled one, or a copy of a source, a script, a Makefile or usr.par.
// Those differ between variants.
func isOfBuild(c *workspace.Copy, inCopy workspace.Listing, path string) bool {
	name := filepath.Base(path)
	isScript := workspace.HasScriptEnding(name) || build.IsMakefile(name) || launch.ScriptText(path) != ""
	if !store.IsSource(name) && name != parametersName && !isScript {
		return workspace.IsCompiled(path) && !coreName().MatchString(name)
	}
	content := workspace.Text(path)
	for listed := range inCopy {
		other := filepath.Join(c.Root, listed)
		if filepath.Base(other) == name && other != path && content != "" && workspace.Text(other) == content {
			return true
		}
	}
	return false
}

var coreName = text.Pattern(`^core\b`)

func (l *Lab) isIgnored(name string) bool {
	return slices.ContainsFunc(l.IgnoreFiles, func(pattern string) bool {
		for part := name; part != "." && part != filepath.Dir(part); part = filepath.Dir(part) {
			isWhole, _ := filepath.Match(filepath.Clean(pattern), part) // the pattern is valid
			isLast, _ := filepath.Match(pattern, filepath.Base(part))
			if isWhole || isLast || pattern == text.Escape(part) { // as our advice names it
				return true
			}
		}
		return false
	})
}

func (l *Lab) keepFile(path string) (hash string, err error) {
	hash, err = hashFile(path)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(l.Content(hash)); err == nil || os.Link(path, l.Content(hash)) == nil {
		return hash, nil
	}
	return hash, copySafely(path, l.Content(hash))
}

// shareOutput saves the room of a long output that an earlier trial has too.
func (l *Lab) shareOutput(t *store.Trial, hash string) {
	const long = 1 << 20
	path := t.File(store.OutputEnding)
	i := slices.IndexFunc(l.Trials(), func(o *store.Trial) bool { return o.Account != nil && o.Result[0].Hash == hash })
	if i >= 0 && workspace.StampAt(path).Size > long &&
		os.Link(l.Trials()[i].File(store.OutputEnding), path+"~") == nil {
		os.Rename(path+"~", path) // or else it keeps its own
	}
}
