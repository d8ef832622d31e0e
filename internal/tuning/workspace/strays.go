package workspace

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
)

// stray is a path outside that a script names, and that held nothing when the search began.
type stray struct {
	was    Stamp
	place  string
	isOwn  bool // one of the user's own files names it, and not a launcher
	isOurs bool // an earlier search made it
}

// Stray is a file outside every copy that trials have written.
type Stray struct {
	Path  string
	Place string // that names it
}

// Strays returns those of the user's own scripts and sources.
func (s *Snapshot) Strays() (all []Stray) {
	for _, path := range slices.Sorted(maps.Keys(s.strays)) {
		if known := s.strays[path]; known.isOwn && StampAt(path) != known.was {
			all = append(all, Stray{Path: path, Place: known.place})
		}
	}
	return all
}

func (s *Snapshot) straysPath() string { return s.Store + ".strays" }

// keepStrays notes what trials have made, so that the next search does not take it for the user's input.
// Without the note, that search is only more careful.
func (s *Snapshot) keepStrays() {
	made := map[string]Stamp{}
	for path, known := range s.strays {
		if now := StampAt(path); now != known.was || known.isOurs {
			made[path] = now
		}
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
