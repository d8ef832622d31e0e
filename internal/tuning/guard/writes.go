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
	"time"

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
	refused     = 'R'
	cutShort    = 'C' // and refused too
	result      = 'W' // a new file, folder or link
	movedFolder = 'M' // its Command is where it was, or empty if that was in a copy
	temporary   = 'T' // a new file of a compiler or a launcher
	scratch     = 'S' // a new temporary folder that a script has entered
	jobOutput   = 'B' // in a copy, and written by a batch system
	replaced    = 'K' // a launcher's temporary file
	programsOwn = 'G' // since removed or written over; its Command is where it is kept
)

func (w Write) isOutside() bool {
	return w.kind != refused && w.kind != cutShort && w.kind != jobOutput && w.kind != programsOwn &&
		w.kind != scratch
}

func hashOf(path string) string {
	hash := fnv.New64a()
	hash.Write([]byte(path))
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (g *Guard) logOf(folder string) string { return filepath.Join(g.folder, hashOf(folder)+".log") }

// writes returns what the commands in a copy's folder have done since the last settle.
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
		if w.kind == cutShort {
			return fmt.Errorf("the program tried to write %s, which is only the beginning of a path in its copy. Its "+
				"string is too short for that path, so give the file a relative one in the input", w.Path)
		}
		if w.kind == refused {
			return fmt.Errorf("a trial tried to change %s, which lies outside its copy and may be yours. That was "+
				"prevented, and the search has stopped. The cause was: %s. Give it a relative path, or move that "+
				"file away", w.Path, w.Command)
		}
	}
	return nil
}

const begunEnding = ".begun"

// Active notes that a command in a copy's folder is about to begin, or that its files have been in use until now.
func (g *Guard) Active(folder string) {
	if g == nil {
		return
	}
	if file, err := os.OpenFile(g.logOf(folder)+begunEnding, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.WriteString(folder) // without that, the library notes no lookups
		file.Close()
	}
	now := time.Now()
	os.Chtimes(g.logOf(folder), now, now) // there may be none
}

// made returns what those commands have made or moved outside, and what is still there.
func (g *Guard) made(folder string) workspace.Listing {
	paths := map[string]bool{}
	for _, w := range g.writes(folder) {
		if w.kind == result || w.kind == movedFolder {
			paths[w.Path] = true
		}
		if w.kind == movedFolder {
			for name := range workspace.List(w.Path) {
				path := filepath.Join(w.Path, name)
				paths[path] = paths[path] || w.Command == "" || paths[filepath.Join(w.Command, name)]
			}
		}
	}
	all := workspace.Listing{}
	for path, isMade := range paths {
		if info, err := os.Lstat(path); err == nil && isMade {
			all[path] = workspace.StampOf(info)
		}
	}
	return all
}

// isOthers reports whether a file has taken the place of the one that those commands made, or came to be as it is
// before they began or after they had ended.
func (g *Guard) isOthers(folder, path string) bool {
	const skew = int64(time.Second) // between the clocks of two file systems
	info, err := os.Lstat(path)
	if err != nil {
		return false
	}
	if number, err := os.Readlink(g.markOf(numbers, path)); err == nil && number != fmt.Sprint(inodeOf(info)) {
		return true
	}
	begun, ended := workspace.StampAt(g.logOf(folder)+begunEnding).Modified, workspace.StampAt(g.logOf(folder)).Modified
	changed := workspace.StampOf(info).Changed
	return changed < begun-skew || changed > ended+skew
}

// Results returns the files among those, but for the empty ones, such as locks.
func (g *Guard) Results(folder string) workspace.Listing {
	all := g.made(folder)
	maps.DeleteFunc(all, func(_ string, s workspace.Stamp) bool { return !s.Mode.IsRegular() || s.Size == 0 })
	return all
}

// Overwritten returns one of the Results that somebody else has written since, or "".
func (g *Guard) Overwritten(folder string) string {
	for path := range g.Results(folder) {
		if g.isOthers(folder, path) {
			return path
		}
	}
	return ""
}

// Clear removes what they have made, so that no later run finds it, and the user takes none of it for a real result.
// Its folders wait for a call with no other job open, since that may be about to write there.
func (g *Guard) Clear(folder string, hasOtherJobs bool) {
	if g == nil {
		return
	}
	g.folders = append(g.folders, g.clearFiles(folder)...)
	if !hasOtherJobs {
		g.removeFolders(g.folders)
		g.folders = nil
	}
}

// ClearScratch removes the temporary folders that those commands have made and entered, for when they were cut off
// before they could do so themselves. Somebody else's files stay.
func (g *Guard) ClearScratch(folder string) {
	var paths []string
	g.Active(folder) // a process that is killed does not note its end
	for _, w := range g.writes(folder) {
		if w.kind != scratch {
			continue
		}
		paths = append(paths, w.Path)
		for name, stamp := range workspace.List(w.Path) {
			if path := filepath.Join(w.Path, name); stamp.Mode.IsDir() || !g.isOthers(folder, path) {
				paths = append(paths, path)
			}
		}
	}
	for _, path := range slices.Backward(slices.Sorted(slices.Values(paths))) {
		if g.isMarkedAsMade(path) && os.Remove(path) == nil {
			g.disown(path)
		}
	}
}

func (g *Guard) removeFolders(paths []string) {
	for _, path := range slices.Backward(slices.Sorted(slices.Values(paths))) {
		if workspace.StampAt(path).Mode.IsDir() {
			os.Remove(path) // it stays if it has somebody else's files
		}
		g.disown(path)
	}
}

// ClearBuild does the same after a build, but leaves its folders if it has made nothing else. Those are for the runs.
func (g *Guard) ClearBuild(folder string) {
	if len(g.Results(folder)) > 0 {
		g.removeFolders(g.clearFiles(folder))
	} else {
		g.clearFiles(folder)
	}
}

func (g *Guard) clearFiles(folder string) (folders []string) {
	for _, w := range g.writes(folder) { // the build of another variant would take these for its own
		if !g.isMarkedAsMade(w.Path) {
			continue
		}
		isCompiled := workspace.IsCompiled(w.Path) || filepath.Ext(w.Path) == ".a" || filepath.Ext(w.Path) == ".mod"
		if isCompiled && !g.isOthers(folder, w.Path) && os.Remove(w.Path) == nil {
			g.disown(w.Path)
		}
	}
	for path, stamp := range g.made(folder) {
		switch {
		case stamp.Mode.IsDir():
			folders = append(folders, path)
		case g.isOthers(folder, path) || os.Remove(path) == nil: // one that stays is among the Leftovers
			g.disown(path)
		}
	}
	g.settle(folder)
	return folders
}

// Written returns the paths of all that they have written outside.
func (g *Guard) Written(folder string) (all []string) {
	for _, w := range g.writes(folder) {
		if w.isOutside() {
			all = append(all, w.Path)
		}
	}
	return all
}

// JobOutputs returns the files in the copy that those commands have named for the output of their jobs.
func (g *Guard) JobOutputs(folder string) (all []string) {
	for _, w := range g.writes(folder) {
		if w.kind == jobOutput {
			all = append(all, w.Path)
		}
	}
	return all
}

// Lost returns the files that the program has written, and that a script or a later run has removed or written over.
// They are in the order in which that happened, and Earlier has their content.
func (g *Guard) Lost(folder string) (all []Write) {
	for _, w := range g.writes(folder) {
		if w.kind == programsOwn {
			all = append(all, Write{Path: w.Path, Earlier: w.Command})
		}
	}
	return all
}

// settle ends the watch over those commands. What they have left outside counts among the Leftovers.
func (g *Guard) settle(folder string) {
	for _, w := range g.writes(folder) {
		if w.kind == replaced {
			w.Earlier = g.markOf(kept, w.Path)
		}
		if w.isOutside() && w.kind != temporary && !g.isOthers(folder, w.Path) {
			g.seen[w.Path] = cmp.Or(g.seen[w.Path], w)
		}
	}
	if g != nil {
		g.NoteLookups(folder)
		for _, path := range g.filesOf(folder, "") {
			os.Remove(path) // the next call is only more careful
		}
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
