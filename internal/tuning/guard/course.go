package guard

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// The library is in every process of a trial, so it also shows how far that has come, on whatever host.

// Watching returns the variables with which the library sees a program begin, the statistics that it writes under
// some name, and which values of some others it gets.
func Watching(program, statistics string, watched []dvm.Variable) []dvm.Variable {
	names := " "
	for _, v := range watched {
		names += v.Name + " "
	}
	return []dvm.Variable{{Name: "STATTUNE_PROGRAM", Value: filepath.Base(program)},
		{Name: "STATTUNE_STATISTICS", Value: filepath.Base(statistics) + ".gz+"},
		{Name: "STATTUNE_WATCHES", Value: names}}
}

// Course is how far the commands in a copy's folder have come.
type Course struct {
	HasStarted     bool              // the program
	IsCompiled     bool              // it is no script, so it can be given other clocks
	HasOtherClocks bool              // it has got those
	WasQueued      bool              // it began after a queue had been asked for nodes
	Values         map[string]string // that it got of the watched variables
	// Pulse keeps changing while the script of a job runs. It is empty if none does, or that is not known.
	Pulse            string
	Calls            int // that have asked for a job, also in vain
	Seen             int // jobs in which some process has begun, if the batch system tells those their numbers
	Submitted, Begun int // jobs; only some scripts report that they have begun
}

// Course reads that of a copy's folder.
func (g *Guard) Course(folder string) (c Course) {
	if g == nil {
		return c
	}
	log := g.logOf(folder)
	events := g.events(folder)
	c.HasStarted = strings.Contains(events, "P")
	c.WasQueued = strings.Contains(strings.ReplaceAll(events, "F", ""), "QP")
	c.IsCompiled, c.HasOtherClocks = strings.Contains(events, "C"), strings.Contains(events, "F")
	c.Values = map[string]string{}
	pairs, _ := os.ReadFile(log + ".values") // there may be none
	for pair := range strings.SplitSeq(string(pairs), "\x00") {
		name, value, _ := strings.Cut(pair, "=")
		c.Values[name] = value
	}
	if events == "" && workspace.StampAt(log+".submitted").Size == 0 {
		return c
	}
	pulses := g.filesOf(folder, ".pulse.")
	for _, path := range pulses {
		if beat := workspace.Text(path); beat != "ended\n" {
			c.Pulse += filepath.Base(path) + beat
		}
	}
	c.Calls, c.Begun = int(workspace.StampAt(log+".submitted").Size), len(pulses)
	c.Seen = len(g.filesOf(folder, ".job."))
	c.Submitted = c.Calls - int(workspace.StampAt(log+".refused").Size)
	return c
}

// Submissions returns what sbatch has printed for those commands, which a script may have kept to itself.
func (g *Guard) Submissions(folder string) string {
	return strings.Join(g.textsOf(folder, ".printed."), "")
}

// Mark returns a variable that all processes of those commands have, and no others. It is empty without the guard.
func (g *Guard) Mark(folder string) string {
	if g == nil {
		return ""
	}
	return dvm.Variable{Name: logVariable, Value: g.logOf(folder)}.String()
}

// JobCodes returns the exit codes of the scripts of jobs that have failed.
func (g *Guard) JobCodes(folder string) string {
	if g == nil {
		return ""
	}
	return strings.Join(strings.Fields(workspace.Text(g.logOf(folder)+".failed")), ", ")
}

// HasAllBegun reports whether every job that was submitted is known to have.
func (c Course) HasAllBegun() bool { return c.Begun > 0 && c.Begun >= c.Submitted }

// IsQueued reports whether a queue has been asked for nodes since the program last began, and no job's script is
// running. It is asked often while a run is timed, so it then reads only one small file.
func (g *Guard) IsQueued(folder string) bool {
	return g != nil && strings.HasSuffix(strings.TrimRight(g.events(folder), "F"), "Q") && g.Course(folder).Pulse == ""
}

// events has a Q for each call of a queue, and a P for each process of the program. A C follows if that is
// compiled. Each process with other clocks adds an F.
func (g *Guard) events(folder string) string { return workspace.Text(g.logOf(folder) + ".events") }

// Statistics returns the paths of all that DVM has written for those commands, also where a later run took the name.
func (g *Guard) Statistics(folder string) []string {
	return g.filesOf(folder, ".sts.")
}

// Replacements returns how often their program has written over a file with some last name, or removed it.
func (g *Guard) Replacements(folder, name string) int {
	if g == nil {
		return 0
	}
	return int(workspace.StampAt(g.logOf(folder) + ".again." + hashOf(name)).Size)
}

// Programs returns the executables that have written those statistics.
func (g *Guard) Programs(folder string) []string { return g.targetsOf(folder, ".writer.") }

// Starts returns the folders in which those commands have called "dvm run".
func (g *Guard) Starts(folder string) []string { return g.targetsOf(folder, ".start.") }

// Parameters returns the text of each usr.par that it has found there.
func (g *Guard) Parameters(folder string) []string { return g.textsOf(folder, ".parameters.") }

func (g *Guard) targetsOf(folder, ending string) (paths []string) {
	for _, link := range g.filesOf(folder, ending) {
		path, _ := os.Readlink(link) // an empty path names nothing
		paths = append(paths, path)
	}
	return paths
}

func (g *Guard) textsOf(folder, ending string) (texts []string) {
	for _, path := range g.filesOf(folder, ending) {
		texts = append(texts, workspace.Text(path))
	}
	return texts
}

// HasEdited reports whether a file is a job's script to which the guard has added its line.
func HasEdited(path string) bool {
	return strings.Contains(workspace.Text(path), "# stattune's guard\n")
}

// filesOf returns the library's own about a copy's folder, by what follows the name of its log.
func (g *Guard) filesOf(folder, ending string) (paths []string) {
	if g == nil {
		return nil
	}
	entries, _ := os.ReadDir(g.folder) // what cannot be read has none
	for _, e := range entries {
		if path := filepath.Join(g.folder, e.Name()); strings.HasPrefix(path, g.logOf(folder)+ending) {
			paths = append(paths, path)
		}
	}
	return paths
}
