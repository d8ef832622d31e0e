package lab

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

var errNoStatistics = errors.New("it left no statistics file; is there a usr.par that turns them off?")

// statisticsAmong reads the first whole ones among some files of a folder.
func (l *Lab) statisticsAmong(folder string, files workspace.Listing) (path string, run *account.Account, err error) {
	err = errNoStatistics
	for _, name := range slices.Sorted(maps.Keys(files)) {
		// StatFileName is often the program's own name.
		if mode := files[name].Mode; !l.names.IsStatistics(filepath.Base(name)) || !mode.IsRegular() ||
			mode&0o111 != 0 && filepath.Ext(name) == "" {
			continue
		}
		path = filepath.Join(folder, name)
		run, err = l.readStatistics(path)
		if err == nil {
			break
		}
	}
	return path, run, err
}

// statisticsOf also finds those that a script has renamed, or moved out of its copy.
func (l *Lab) statisticsOf(c *workspace.Copy, written workspace.Listing) (string, *account.Account, error) {
	path, run, err := l.statisticsAmong(c.Root, written)
	if !errors.Is(err, errNoStatistics) {
		return path, run, err
	}
	for _, kept := range l.guard.Statistics(c.Folder) {
		if run, err := l.readStatistics(kept); err == nil {
			return kept, run, nil
		}
	}
	return path, run, err
}

func (l *Lab) readStatistics(path string) (*account.Account, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	options := analysis.Options{Input: statfile.ReadOptions{Name: path, MaxMemory: l.MaxMemory}, SkipPairing: true}
	run, err := options.Read(file)
	if err != nil {
		return nil, err
	}
	a := account.Of(run)
	if !a.Choice().IsValid() {
		return nil, fmt.Errorf("%s has more axes or cores than a search can plan for", path)
	}
	return a, nil
}

// withLongestRun keeps the statistics of the main run of a command that runs DVM several times, and not those of a
// short step after that. The times of the others are added.
func (l *Lab) withLongestRun(t *store.Trial, f finished) finished {
	paths := l.guard.Statistics(l.copyOf(t).Folder)
	if len(paths) < 2 {
		return f
	}
	runs, total, seen := 0, 0.0, map[string]bool{}
	for _, path := range paths {
		hash, _ := hashFile(path) // reading it fails too
		run, err := l.readStatistics(path)
		if err != nil || !run.Judged || seen[hash] { // a script may have copied one
			continue
		}
		seen[hash] = true
		runs, total = runs+1, total+run.Time
		if sameGrid(run.Choice(), t.Choice) && (run.Time > f.run.Time || !sameGrid(f.run.Choice(), t.Choice)) {
			f.statistics, f.run = path, run
		}
	}
	if runs < 2 {
		return f
	}
	t.Others = max(total-f.run.Time, 0)
	if !slices.ContainsFunc(l.Trials(), func(other *store.Trial) bool { return other.Account != nil }) {
		l.Say(fmt.Sprintf("the command runs DVM %d times; their times are added, and the advice is about the longest",
			runs))
	}
	return f
}
