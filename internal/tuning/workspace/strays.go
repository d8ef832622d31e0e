package workspace

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// stray is a path outside that a script names, or a pattern of such paths, at which there was nothing to lose.
type stray struct {
	was   map[string]Stamp
	place string
	isOwn bool // one of the user's own files names it, and not a launcher
}

// Stray is a file outside every copy that has been written during the search.
type Stray struct {
	Path    string
	Place   string // that names it
	Earlier string // where its earlier content is; empty if it had none
}

func stampsOf(pattern string) map[string]Stamp {
	stamps := map[string]Stamp{}
	matches, _ := filepath.Glob(pattern) // a bad pattern matches nothing
	for _, path := range matches {
		stamps[path] = StampAt(path)
	}
	return stamps
}

func (f *follower) watch(m mention, pattern string) {
	if f.strays[pattern] == nil {
		f.strays[pattern] = &stray{was: stampsOf(pattern), place: m.place(), isOwn: m.kind != foreign}
	}
}

// Strays returns those that the user's own scripts and sources name.
func (s *Snapshot) Strays() []Stray {
	all := slices.Clone(s.foreignChanges)
	for pattern, known := range s.strays {
		for path, now := range stampsOf(pattern) {
			if known.isOwn && now != known.was[path] && (!now.Mode.IsDir() || len(List(path)) > 0) {
				all = append(all, Stray{Path: path, Place: known.place})
			}
		}
	}
	slices.SortFunc(all, func(a, b Stray) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(all, func(a, b Stray) bool { return a.Path == b.Path })
}

// LaunchersLogs returns the files to which scripts outside the copies append their own notes.
func (s *Snapshot) LaunchersLogs() []string { return s.launchersLogs }

func (s *Snapshot) straysPath() string { return s.Store + ".strays" }

// keepStrays notes what trials have made, so that the next search does not take it for the user's input.
// Without the note, that search is only more careful.
func (s *Snapshot) keepStrays() {
	made := map[string]Stamp{}
	for pattern := range s.strays {
		maps.Copy(made, stampsOf(pattern))
	}
	if content, err := json.Marshal(made); err == nil && len(made) > 0 {
		os.WriteFile(s.straysPath(), content, 0o600)
	}
}

func (s *Snapshot) readStrays() (made map[string]Stamp) {
	if content, err := os.ReadFile(s.straysPath()); err == nil {
		json.Unmarshal(content, &made)
	}
	return made
}
