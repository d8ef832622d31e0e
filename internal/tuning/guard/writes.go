package guard

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Write is a change of a file outside the copies.
type Write struct {
	Path    string
	Command string // the beginning of the writer's line
	Earlier string // where the file's earlier content is; empty if it had none
	kind    byte
}

// The kinds of the library's records.
const (
	refused  = 'R'
	result   = 'W' // a new file of the user's commands
	replaced = 'K' // a launcher's temporary file
)

func hashOf(path string) string {
	hash := fnv.New64a()
	hash.Write([]byte(path))
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (g *Guard) logOf(folder string) string { return filepath.Join(g.folder, hashOf(folder)+".log") }

// writes returns what the commands in a copy's folder have done since the last Settle.
func (g *Guard) writes(folder string) (all []Write) {
	if g == nil {
		return nil
	}
	content, _ := os.ReadFile(g.logOf(folder)) // most commands leave none
	for fields := range slices.Chunk(strings.Split(string(content), "\x00"), 2) {
		if len(fields) == 2 && fields[0] != "" {
			all = append(all, Write{kind: fields[0][0], Path: fields[0][1:], Command: strings.TrimSpace(fields[1])})
		}
	}
	return all
}

// Refusal returns an error if one of those commands has tried to change a file of the user's.
func (g *Guard) Refusal(folder string) error {
	for _, w := range g.writes(folder) {
		if w.kind == refused {
			return fmt.Errorf("a trial tried to change %s, which is yours and no part of its copy. That was "+
				"prevented, and the search has stopped. The command was: %s. Give it a relative path, or move that "+
				"file away",
				w.Path, w.Command)
		}
	}
	return nil
}

// Results returns the files that they have made outside, and that are still there.
func (g *Guard) Results(folder string) []string {
	paths := map[string]bool{}
	for _, w := range g.writes(folder) {
		if info, err := os.Lstat(w.Path); w.kind == result && err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			paths[w.Path] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// Settle ends the watch over those commands. What they have left outside counts among the Leftovers.
func (g *Guard) Settle(folder string) {
	for _, w := range g.writes(folder) {
		if w.kind == replaced {
			w.Earlier = filepath.Join(g.folder, kept, hashOf(w.Path))
		}
		if w.kind != refused {
			g.seen[w.Path] = cmp.Or(g.seen[w.Path], w)
		}
	}
	if g != nil {
		os.Remove(g.logOf(folder)) // there may be none
	}
}

// Leftovers returns the files outside that the user's commands have written, and those that launchers have replaced.
func (g *Guard) Leftovers() (all []Write) {
	if g == nil {
		return nil
	}
	for _, path := range slices.Sorted(maps.Keys(g.seen)) {
		if w := g.seen[path]; w.Earlier != "" || workspace.StampAt(path).Size > 0 {
			all = append(all, w)
		}
	}
	return all
}
