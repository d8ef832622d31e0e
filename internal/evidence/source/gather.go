package source

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// UnitsBelow returns the paths of the sources in a folder and the folders within it. It leaves out
// hidden folders, and those that a test refuses.
func UnitsBelow(folder string, isSkipped func(folder string) bool) (paths []string, err error) {
	const most = 100_000
	seen := 0
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		seen++
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case seen > most:
			return fmt.Errorf("%s has over %d files; name the folder of the sources", folder, most)
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || isSkipped(path)):
			return fs.SkipDir
		case !entry.IsDir() && IsUnit(name):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

// resultsMark is the file by which a folder of stattune's is known. Its sources are only copies.
const resultsMark = "stattune.json"

// unitsNear returns the paths of the sources in a folder, or in an archive's, and a few levels below it. Unlike
// UnitsBelow it gives up silently, since the folder may be anything.
func (l *Library) unitsNear(top string) []string {
	const deepest, mostEntries = 4, 5000
	if paths, isKnown := l.near[top]; isKnown {
		return paths
	}
	var paths []string
	for path := range l.archived {
		if IsUnit(path) && strings.HasPrefix(path, top+string(filepath.Separator)) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	level, seen := []string{top}, 0
	for depth := 0; depth <= deepest; depth++ {
		var next []string
		for _, folder := range level {
			if seen > mostEntries || depth > 0 && exists(filepath.Join(folder, resultsMark)) {
				continue
			}
			entries, _ := os.ReadDir(folder) // what cannot be read is unknown
			seen += len(entries)
			for _, entry := range entries {
				if path := filepath.Join(folder, entry.Name()); !entry.IsDir() && IsUnit(entry.Name()) {
					paths = append(paths, path)
				} else if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
					next = append(next, path)
				}
			}
		}
		level = next
	}
	if l.near == nil {
		l.near = map[string][]string{}
	}
	l.near[top] = paths
	return paths
}

// Top returns the folder in which a diff of some files and folders applies. That is the folder itself if
// there is just one. Otherwise it is the current one if that holds them all, or else the nearest that does.
func Top(files, folders []string) string {
	all := slices.Clone(folders)
	for _, path := range files {
		all = append(all, filepath.Dir(path))
	}
	if len(folders) == 1 && len(files) == 0 {
		return folders[0]
	}
	if !slices.ContainsFunc(all, func(folder string) bool { return !filepath.IsLocal(folder) }) {
		return "."
	}
	top := absolute(all[0])
	for _, folder := range all {
		for !isWithin(folder, top) && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
	}
	return top
}
