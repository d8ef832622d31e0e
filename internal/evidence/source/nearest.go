package source

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// plan returns the folders in which to look for a run's sources, the nearest first.
// Those of a later list are tried only if an earlier one has no file of the name.
//
// Near a run are its own folder, those above it up to the path given, and the rest of
// its archive. If the user has named folders, what lies in those comes first.
func (l *Library) plan(run, given string) [][]string {
	near := append(foldersAbove(run, given), l.inArchiveOf(run)...)
	if info, err := os.Stat(given); err == nil && !info.IsDir() {
		near = append(near, filepath.Dir(given))
	}
	if l.Given == nil {
		return [][]string{append(near, ".")}
	}
	named := slices.DeleteFunc(slices.Clone(near), func(folder string) bool {
		return !slices.ContainsFunc(l.Given, func(top string) bool { return isWithin(folder, top) })
	})
	return [][]string{append(named, byNearness(run, l.Given)...), near}
}

// inArchiveOf returns the folders with sources in the archive that holds a run.
func (l *Library) inArchiveOf(run string) []string {
	archive := run
	for !exists(filepath.Dir(archive)) || !exists(archive) && filepath.Dir(archive) != "." {
		archive = filepath.Dir(archive)
	}
	var folders text.Distinct
	for _, name := range slices.Sorted(maps.Keys(l.archived)) {
		if strings.HasPrefix(name, archive+string(filepath.Separator)) {
			folders.Add(filepath.Dir(name))
		}
	}
	return byNearness(run, folders.Names)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil || path == filepath.Dir(path)
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

func isWithin(path, folder string) bool {
	rest, err := filepath.Rel(absolute(folder), absolute(path))
	return err == nil && filepath.IsLocal(rest)
}

// byNearness orders folders by how much of the run's path they share, and otherwise leaves them.
func byNearness(run string, folders []string) []string {
	shared := func(folder string) int { return len(text.CommonPath([]string{absolute(run), absolute(folder)})) }
	return slices.SortedStableFunc(slices.Values(folders), func(a, b string) int { return shared(b) - shared(a) })
}

// foldersAbove returns a run's folder, and those above it up to the path given.
func foldersAbove(run, given string) (folders []string) {
	for folder := filepath.Dir(run); ; folder = filepath.Dir(folder) {
		folders = append(folders, folder)
		if folder == given || len(folder) < len(given) || folder == filepath.Dir(folder) {
			return folders
		}
	}
}
