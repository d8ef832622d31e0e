package trial

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

const parametersName = "usr.par"

// origin stands for all that the user gave and that can change a run's time: the commands, the
// input, usr.par, and the executable or, if the lab builds that, the sources. Trials of different
// origins are never pooled.
func (l *Lab) origin() string {
	parts := []string{
		strings.Join(l.Launcher.Command, "\x00"), l.Build, fmt.Sprint(l.Isolate), l.hash(l.input),
		l.hash(filepath.Join(l.Working, parametersName)),
	}
	for _, v := range l.Defaults {
		parts = append(parts, v.String())
	}
	if l.Build != "" {
		parts = append(parts, l.sourcesHash())
	} else {
		parts = append(parts, l.executableHash(l.Working))
	}
	return digest(strings.Join(parts, "\n"))
}

// programs returns the executables that the command names in a folder, or that a script does
// which it names. It leaves out those on PATH, which are launchers.
func (l *Lab) programs(folder string) (paths []string) {
	var visit func(words []string, depth int)
	visit = func(words []string, depth int) {
		for _, word := range words {
			path := word
			if !filepath.IsAbs(word) {
				path = filepath.Join(folder, word)
			}
			if slices.Contains(paths, path) || isDriver(path) {
				continue
			}
			script := launch.ScriptText(path)
			if script != "" || isExecutable(path) {
				paths = append(paths, path)
			}
			if script != "" && depth > 0 {
				visit(splitWords(script), depth-1)
			}
		}
	}
	visit(l.relocate(splitWords(strings.Join(l.Launcher.Command, " ")), folder), 1)
	return paths
}

func isDriver(path string) bool {
	return slices.Contains([]string{"dvm", "dvm_drv"}, filepath.Base(path))
}

func isExecutable(path string) bool {
	_, err := exec.LookPath(absolute(path))
	return err == nil
}

func splitWords(script string) []string {
	return strings.FieldsFunc(script, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|<>()'\"=", r) })
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // it fails only if the current folder is gone
	return path
}

// hashed is a file's hash, for as long as it has the stamp.
type hashed struct {
	stamp
	hash string
}

func (l *Lab) hash(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if known := l.hashes[path]; known.stamp != stampOf(info) {
		l.hashes[path] = hashed{stamp: stampOf(info), hash: hashFile(path)}
	}
	return l.hashes[path].hash
}

// executableHash stands for what a run in a folder starts.
func (l *Lab) executableHash(folder string) string {
	var hashes []string
	for _, path := range l.programs(folder) {
		hashes = append(hashes, l.hash(path))
	}
	return strings.Join(hashes, " ")
}
