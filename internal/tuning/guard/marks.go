package guard

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// The folders of the library's marks. Each mark is a link that holds a path.
const (
	made = "made" // by a trial
	lent = "lent" // it was there before, and trials may change it
	read = "read" // by the user's commands, when the mark was made
	kept = "kept" // no marks, but the earlier content of some that are lent
)

// marks returns the path that each of some kinds is about.
func (g *Guard) marks(kinds ...string) map[string]string {
	paths := map[string]string{}
	for _, kind := range kinds {
		entries, _ := os.ReadDir(filepath.Join(g.folder, kind)) // what cannot be read has none
		for _, e := range entries {
			mark := filepath.Join(g.folder, kind, e.Name())
			paths[mark], _ = os.Readlink(mark) // an empty path matches no file
		}
	}
	return paths
}

func (g *Guard) stampsPath() string { return filepath.Join(g.folder, "stamps.json") }

// Close notes how trials have left their files outside. Without that, the next call is only more careful.
func (g *Guard) Close() {
	if g == nil {
		return
	}
	stamps := map[string]workspace.Stamp{}
	for _, path := range g.marks(made, lent) {
		if stamp := workspace.StampAt(path); stamp.Mode.IsRegular() {
			stamps[path] = stamp
		}
	}
	if content, err := json.Marshal(stamps); err == nil {
		os.WriteFile(g.stampsPath(), content, 0o600)
	}
}

// dropChangedMarks gives the user each file that has changed since the last call.
func (g *Guard) dropChangedMarks() error {
	var stamps map[string]workspace.Stamp
	if content, err := os.ReadFile(g.stampsPath()); err == nil {
		json.Unmarshal(content, &stamps) // without them, all marks go
	}
	for mark, path := range g.marks(made, lent) {
		if was, isKnown := stamps[path]; isKnown && was == workspace.StampAt(path) {
			continue
		}
		if err := os.Remove(mark); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guard) findChangedInputs() error {
	written := slices.Collect(maps.Values(g.marks(made, lent)))
	for mark, path := range g.marks(read) {
		info, err := os.Lstat(mark)
		if err != nil {
			return err
		}
		if changed := workspace.StampAt(path).Changed; changed != 0 && changed <= info.ModTime().UnixNano() {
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

// ChangedInputs returns the files outside that trials of earlier calls have read, and that have changed since.
func (g *Guard) ChangedInputs() []string {
	if g == nil {
		return nil
	}
	return g.changed
}
