package job

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// ProgramOf returns the path of the executable that a command has its launcher start, or "" if that is not
// clear. The command has {grid} or {processes}, and its paths are those of the copy.
func ProgramOf(command []string, c *workspace.Copy) string {
	words := splitWords(strings.Join(command, " "))
	for i, word := range words[1:] {
		path := inFolder(c.Folder, word)
		if (words[i] == "{grid}" || words[i] == "{processes}") && IsExecutable(path) && !isJobScript(path) {
			return path
		}
	}
	named := executablesIn(words, c)
	if i := slices.IndexFunc(named, HasRuntime); i >= 0 {
		return named[i]
	}
	if unnamed := programsIn(c); unnamed != nil { // a script computes its path
		if len(unnamed) > 1 {
			return ""
		}
		return unnamed[0]
	}
	named = slices.DeleteFunc(named, func(path string) bool { return !c.Holds(path) })
	if i := slices.IndexFunc(named, workspace.IsCompiled); i >= 0 {
		return named[i]
	}
	if last := len(named) - 1; last >= 0 && named[last] != inFolder(c.Folder, words[0]) &&
		filepath.Ext(named[last]) != ".sh" {
		return named[last]
	}
	return ""
}

// ProgramsOf returns all that a job may start, and that are to be recorded: the command's, and every other DVM program
// of the copy, such as one that prepares the input.
func ProgramsOf(command []string, c *workspace.Copy) []string {
	first := ProgramOf(command, c)
	isFirst := func(path string) bool {
		a, _ := os.Stat(path) // what is missing is no file
		b, _ := os.Stat(first)
		return os.SameFile(a, b)
	}
	others := slices.DeleteFunc(programsIn(c), isFirst)
	if first == "" {
		return others
	}
	return append([]string{first}, others...)
}

// programsIn returns the executables of a copy that have DVM's library.
func programsIn(c *workspace.Copy) (paths []string) {
	for name, stamp := range workspace.List(c.Root) {
		path := filepath.Join(c.Root, name)
		isLibrary := strings.Contains(filepath.Base(name), ".so") || filepath.Ext(name) == ".o"
		if stamp.Mode.IsRegular() && stamp.Mode&0o111 != 0 && !isLibrary && HasRuntime(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// executablesIn returns those that some words name, or the scripts among them do.
func executablesIn(words []string, c *workspace.Copy) []string {
	var named []string
	var visit func(words []string, depth int)
	visit = func(words []string, depth int) {
		for _, word := range words {
			word = homeFolder().ReplaceAllLiteralString(word, os.Getenv("HOME")+"/")
			path := inFolder(c.Folder, computedFolder().ReplaceAllString(word, ""))
			isScript := IsExecutable(path) || workspace.HasScriptEnding(path)
			if slices.Contains(named, path) || !isScript || isDriver(path) {
				continue
			}
			named = append(named, path)
			if depth > 0 && c.Holds(path) {
				visit(splitWords(launch.WithoutRemarks(workspace.Text(path))), depth-1)
			}
		}
	}
	visit(words, 2)
	return slices.DeleteFunc(named, func(path string) bool { return !IsExecutable(path) || isJobScript(path) })
}

var (
	homeFolder     = text.Pattern(`^(~|\$\{?HOME\}?)/`)
	computedFolder = text.Pattern(`^\$\{?\w+\}?/`) // such as the one from which the job was submitted
	quotedFolder   = text.Pattern(`(\$\{?\w+\}?)"/`)
	jobLine        = text.Pattern(`(?m)^#(SBATCH|PBS|BSUB|\$) |^[^#\n]*\b(dvm run|mpirun|mpiexec|srun)\b`)
)

var jobOptions = text.Pattern(`\A(?:[ \t]*(?:#.*)?\n)*#(?:SBATCH|PBS|BSUB|\$) +-`)

// HasJobOptions reports whether a file is a script for a batch system, which says how large its job is.
func HasJobOptions(path string) bool {
	const largest = 64 << 10
	return workspace.StampAt(path).Size < largest && jobOptions().MatchString(workspace.Text(path))
}

// isJobScript reports whether a script is one for a batch system, or starts the processes itself.
func isJobScript(path string) bool { return jobLine().MatchString(workspace.Text(path)) }

func inFolder(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

func isDriver(path string) bool {
	return slices.Contains([]string{"dvm", "dvm_drv"}, filepath.Base(path))
}

// HasRuntime reports whether DVM's library is linked into an executable.
func HasRuntime(path string) bool { return strings.Contains(workspace.StringsOf(path), "DVMH_ARGS") }

func splitWords(script string) []string {
	script = quotedFolder().ReplaceAllString(script, "$1/")
	return strings.FieldsFunc(script, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|<>()'\"=", r) })
}
