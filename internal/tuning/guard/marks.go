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
	logs = "logs" // to which a launcher may append
	kept = "kept" // no marks, but the earlier content of some that are lent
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

// dropChangedMarks gives the user each file that has changed since the last call, unless a queued job has written it.
func (g *Guard) dropChangedMarks(jobs []string) error {
	var stamps map[string]workspace.Stamp
	if content, err := os.ReadFile(g.stampsPath()); err == nil {
		json.Unmarshal(content, &stamps) // without them, all marks go
	}
	ofJobs := map[string]bool{}
	for _, folder := range jobs {
		for _, w := range g.writes(folder) {
			ofJobs[w.Path] = w.kind != refused
		}
	}
	for mark, path := range g.marks(made, lent, logs) {
		if was, isKnown := stamps[path]; ofJobs[path] || isKnown && was == workspace.StampAt(path) {
			continue
		}
		if err := os.Remove(mark); err != nil {
			return err
		}
	}
	return nil
}

// disown gives the user whatever has a path from now on.
func (g *Guard) disown(path string) {
	os.Remove(filepath.Join(g.folder, made, hashOf(path))) // there may be none
}

func (g *Guard) findChangedInputs() error {
	written := slices.Collect(maps.Values(g.marks(made, lent, logs)))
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
