package guard

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// The library is in every process of a trial, so it also shows how far that has come, on whatever host.

// Watching returns the variables with which the library sees a program begin, and which values of some others it gets.
func Watching(program string, watched []dvm.Variable) []dvm.Variable {
	names := " "
	for _, v := range watched {
		names += v.Name + " "
	}
	return []dvm.Variable{{Name: "STATTUNE_PROGRAM", Value: filepath.Base(program)},
		{Name: "STATTUNE_WATCHES", Value: names}}
}

// Course is how far the commands in a copy's folder have come. Its times are those of files, and 0 for "not yet".
type Course struct {
	Queued, Started int64             // they have asked a queue for nodes; the program has begun
	Values          map[string]string // that it got of the watched variables
	// Pulse keeps changing while the script of a job runs. It is empty if none does, or that is not known.
	Pulse       string
	HasAllBegun bool // every job that was submitted
}

// Waited returns how long they have stood in a queue, if the program has begun since.
func (c Course) Waited() time.Duration {
	if c.Queued == 0 || c.Started == 0 {
		return 0
	}
	return max(time.Duration(c.Started-c.Queued), time.Millisecond)
}

// Course reads that of a copy's folder.
func (g *Guard) Course(folder string) (c Course) {
	if g == nil {
		return c
	}
	log := g.logOf(folder)
	c.Queued, c.Started = workspace.StampAt(log+".queued").Modified, workspace.StampAt(log+".started").Modified
	c.Values = map[string]string{}
	pairs, _ := os.ReadFile(log + ".started") // there may be none
	for pair := range strings.SplitSeq(string(pairs), "\x00") {
		name, value, _ := strings.Cut(pair, "=")
		c.Values[name] = value
	}
	pulses := g.filesOf(folder, ".pulse.")
	for _, path := range pulses {
		if beat := workspace.Text(path); beat != "ended\n" {
			c.Pulse += filepath.Base(path) + beat
		}
	}
	c.HasAllBegun = pulses != nil && int64(len(pulses)) >= workspace.StampAt(log+".submitted").Size
	return c
}

// filesOf returns the library's own about a copy's folder, by what follows the name of its log.
func (g *Guard) filesOf(folder, ending string) (paths []string) {
	entries, _ := os.ReadDir(g.folder) // what cannot be read has none
	for _, e := range entries {
		if path := filepath.Join(g.folder, e.Name()); strings.HasPrefix(path, g.logOf(folder)+ending) {
			paths = append(paths, path)
		}
	}
	return paths
}
