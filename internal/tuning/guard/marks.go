package guard

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// The folders of the library's marks. Each mark is a link that holds a path.
const (
	made    = "made"    // by a trial
	moved   = "moved"   // a folder that a trial has moved there
	lent    = "lent"    // it was there before, and trials may change it
	read    = "read"    // by the user's commands, when the mark was made
	named   = "named"   // a path with a link in it, by which they have reached an input
	turned  = "turned"  // a file of the user's, for which the program has got its copy
	logs    = "logs"    // to which a launcher may append
	numbers = "numbers" // each holds the inode of a file that is made
	kept    = "kept"    // no marks, but the earlier content of some that are lent
)

// marks returns the path that each of some kinds is about.
func (g *Guard) marks(kinds ...string) map[string]string {
	about := map[string]string{}
	for _, kind := range kinds {
		entries, _ := os.ReadDir(filepath.Join(g.folder, kind)) // what cannot be read has none
		for _, e := range entries {
			mark := filepath.Join(g.folder, kind, e.Name())
			about[mark], _ = os.Readlink(mark) // an empty path matches no file
		}
	}
	return about
}

// Turned returns the files that the program has named by their full paths, and for which it has got their copies.
func (g *Guard) Turned() []string {
	if g == nil {
		return nil
	}
	return slices.Sorted(maps.Values(g.marks(turned)))
}

// ForgetTurned is for a new search, whose program may name its files otherwise.
func (g *Guard) ForgetTurned() {
	if g == nil {
		return
	}
	for mark := range g.marks(turned) {
		os.Remove(mark) // one that stays only gives a needless remark
	}
}

// state is how the last call has left the files outside.
type state struct {
	Stamps   map[string]workspace.Stamp // of those that trials may change
	Listings map[string]string          // of the folders that they have read
	Inputs   map[string]workspace.Stamp // of the files that they have read
	Targets  map[string]string          // of the paths with links
}

// Close notes that state. Without it, the next call is only more careful.
func (g *Guard) Close() {
	if g == nil {
		return
	}
	s := state{Stamps: map[string]workspace.Stamp{}, Listings: map[string]string{},
		Targets: map[string]string{}, Inputs: map[string]workspace.Stamp{}}
	for _, path := range g.marks(made, lent) {
		if stamp := workspace.StampAt(path); stamp != (workspace.Stamp{}) {
			s.Stamps[path] = stamp
		}
	}
	for _, path := range g.marks(read) {
		if workspace.StampAt(path).Mode.IsDir() {
			s.Listings[path] = g.listingOf(path)
		} else {
			s.Inputs[path] = workspace.StampAt(path)
		}
	}
	for _, path := range g.marks(named) {
		s.Targets[path], _ = filepath.EvalSymlinks(path) // a broken link has none
	}
	safefile.WriteNote(g.statePath, s)
}

// listingOf returns a hash of the names in a folder, but for those that trials have made.
func (g *Guard) listingOf(folder string) string {
	var names []string
	entries, _ := os.ReadDir(folder) // what cannot be read has none
	for _, e := range entries {
		if !g.isMarkedAsMade(filepath.Join(folder, e.Name())) {
			names = append(names, e.Name())
		}
	}
	return hashOf(strings.Join(names, "/"))
}

func (g *Guard) markOf(kind, path string) string { return filepath.Join(g.folder, kind, hashOf(path)) }

func (g *Guard) isMarkedAsMade(path string) bool {
	_, err := os.Lstat(g.markOf(made, path))
	return err == nil
}

// takeUpMarks sees what has changed since the last call.
func (g *Guard) takeUpMarks(jobs []string) error {
	was, _ := safefile.ReadNote[state](g.statePath) // without it, all marks go
	g.restoreMarks(was)
	if err := g.findChangedInputs(was); err != nil {
		return err
	}
	for path, target := range was.Targets {
		if now, _ := filepath.EvalSymlinks(path); now != target {
			g.changed = append(g.changed, path)
		}
	}
	var ofJobs []string
	for _, folder := range jobs {
		isOthers := func(path string) bool { return g.isOthers(folder, path) }
		ofJobs = append(ofJobs, slices.DeleteFunc(g.Written(folder), isOthers)...)
	}
	for mark, path := range g.marks(made, moved, lent, logs) {
		stamp, isKnown := was.Stamps[path]
		if isKnown && stamp == workspace.StampAt(path) || slices.Contains(ofJobs, path) {
			continue
		}
		if err := os.Remove(mark); err != nil { // the file is the user's now
			return err
		}
	}
	return nil
}

// restoreMarks makes those of the inputs again, since the user may have removed the folder. Most are there.
func (g *Guard) restoreMarks(was state) {
	for path, stamp := range was.Inputs {
		if stamp != (workspace.Stamp{}) {
			os.Symlink(path, g.markOf(read, path))
		}
	}
	for path := range was.Listings {
		os.Symlink(path, g.markOf(read, path))
	}
	for path := range was.Targets {
		os.Symlink(path, g.markOf(named, path))
	}
}

// disown gives the user whatever has a path from now on.
func (g *Guard) disown(path string) {
	os.Remove(g.markOf(made, path)) // there may be none
	os.Remove(g.markOf(moved, path))
	os.Remove(g.markOf(numbers, path))
}

func (g *Guard) findChangedInputs(was state) error {
	written := slices.Collect(maps.Values(g.marks(made, lent, logs)))
	for mark, path := range g.marks(read) {
		info, err := os.Lstat(mark)
		if err != nil {
			return err
		}
		now := workspace.StampAt(path)
		isSame := now.Changed != 0 && now.Changed <= info.ModTime().UnixNano()
		if known, isKnown := was.Inputs[path]; isKnown && known != now { // an older file may have taken its place
			isSame = false
		}
		if now.Mode.IsDir() {
			isSame = was.Listings[path] == "" || was.Listings[path] == g.listingOf(path)
		}
		if isSame {
			continue
		}
		if !slices.Contains(written, path) {
			g.changed = append(g.changed, path)
		}
		if err := os.Remove(mark); err != nil {
			return err
		}
	}
	return nil
}

// ChangedSinceRead returns the files outside that somebody else has changed since a trial first read them.
func (g *Guard) ChangedSinceRead() (paths []string) {
	if g == nil {
		return nil
	}
	written := slices.Collect(maps.Values(g.marks(made, lent, logs)))
	for mark, path := range g.marks(read) {
		info, err := os.Lstat(mark)
		now := workspace.StampAt(path)
		if err == nil && now.Mode.IsRegular() && now.Changed > info.ModTime().UnixNano() &&
			!slices.Contains(written, path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// ChangedInputs returns, by path, something new for each file or folder outside that trials of earlier calls have read,
// and that has changed since.
func (g *Guard) ChangedInputs() map[string]string {
	if g == nil {
		return nil
	}
	all := map[string]string{}
	for _, path := range g.changed {
		all[path] = fmt.Sprint(workspace.StampAt(path), g.listingOf(path))
	}
	return all
}
