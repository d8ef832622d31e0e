package lab

import (
	"path/filepath"
	"strings"

	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

func (l *Lab) hasMakeDoneNothing(t *store.Trial) bool {
	course := l.guard.Course(l.copyOf(t).Folder)
	return l.guard != nil && l.Launcher.Command[0] == "make" && !course.HasStarted && course.Calls == 0
}

// hints returns what follows the reason of a failure that may come of working in a copy.
func (l *Lab) hints(t *store.Trial, outcome store.Outcome) (all string) {
	c, printed := l.copyOf(t), job.Excerpt(t.Log)
	hasNoRun := l.Coverage().Reference == nil
	if outcome == store.BuildFailed && strings.Contains(printed, ".git/") {
		all += "; a copy has no folder .git, so make must not need its files (name them as $(wildcard .git/HEAD))"
	}
	if outcome == store.BuildFailed && build.ListsFilesWithGit(c) {
		all += "; a copy is no repository, so git ls-files finds nothing there (use $(wildcard *.cdv) or the like)"
	}
	if hasNoRun && strings.Contains(printed, "not a git repository") {
		all += "; git finds your repository only from a copy that lies in it, so give --dir a place there"
	}
	if hasNoRun && l.snapshot.IsLinked && strings.Contains(printed, "../") {
		all += "; you have entered this folder through a link, and in a copy .. means " +
			filepath.Dir(l.snapshot.Working) + ", so write a full path in its place"
	}
	if hasNoRun && outcome == store.Failed && c.MayCutPaths() {
		all += "; your full paths are longer in a copy, so if Fortran has cut one short, make it relative"
	}
	if outcome == store.Failed && l.lacksProgram(t) {
		all += "; the build has made no executable, so it may have failed though its exit code was 0"
	}
	return all
}

func (l *Lab) lacksProgram(t *store.Trial) bool {
	built := l.builder.Known(t.Variant)
	return built != nil && built.LacksProgram
}
