package lab

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// A run's time belongs to a variant only if the run has started what was built for it.

// checkRanBuilt sees that a run has not only started executables that were there before its build.
func (l *Lab) checkRanBuilt(t *store.Trial) error {
	if l.Build == "" {
		return nil
	}
	c := l.copyOf(t)
	mayBeBuilt := func(path string) bool {
		if !job.HasRuntime(path) {
			return true
		}
		modified := workspace.StampAt(path).Modified
		if !c.Holds(path) {
			return modified >= t.Started.Add(-time.Hour).UnixNano() && !l.snapshot.Has(path)
		}
		name := c.NameOf(strings.Replace(path, "/"+job.MovedPrefix, "/", 1))
		isOfJob := modified > workspace.StampAt(filepath.Join(l.snapshot.Working, name)).Modified
		return isOfJob && !l.isCopyOfOld(t, path) || l.builder.Wrote(t.Variant, name)
	}
	programs := l.guard.Programs(c.Folder)
	if programs == nil || slices.ContainsFunc(programs, mayBeBuilt) {
		return nil
	}
	return fmt.Errorf("the command ran %s, which the build did not write, so no change would be tried; make the "+
		"command name the executable that the build writes, by a relative path",
		strings.Replace(strings.TrimPrefix(programs[0], c.Folder+"/"), job.MovedPrefix, "", 1))
}

// isCopyOfOld reports whether a run has made an executable by copying one that is not its build's.
func (l *Lab) isCopyOfOld(t *store.Trial, path string) bool {
	c, size := l.copyOf(t), workspace.StampAt(path).Size
	for name, stamp := range workspace.List(c.Root) {
		other := filepath.Join(c.Root, name)
		if stamp.Size == size && stamp.Modified < t.Started.UnixNano() && other != path &&
			c.CodeHash(other) == c.CodeHash(path) {
			return !l.builder.HasCodeOf(c, t.Variant, path)
		}
	}
	return false
}

// lostBuild says why a trial's run has not had the settings of its compilers, or is empty. Edits stay in the copy, and
// so reach any build.
func (l *Lab) lostBuild(t *store.Trial) string {
	hasFlags := slices.ContainsFunc(t.Variant, func(c edit.Change) bool {
		return c.Flags != nil || c.Additions != nil || slices.ContainsFunc(c.Variables, isOfCompilers)
	})
	if l.Build == "" || !hasFlags {
		return ""
	}
	c := l.copyOf(t)
	wasCompiled := func(path string) bool {
		return workspace.StampAt(path).Modified > t.Started.Add(-time.Second).UnixNano() && job.HasRuntime(path) &&
			!l.builder.HasCodeOf(c, t.Variant, path)
	}
	if !slices.ContainsFunc(append(l.guard.Programs(c.Folder), l.programIn(c)), wasCompiled) {
		return ""
	}
	return "the command compiles the program again, without this change; leave that to --build"
}
