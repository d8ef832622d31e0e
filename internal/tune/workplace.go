package tune

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
)

// DVM writes its statistics into the working folder: as sts.gz+, which each run replaces,
// or as prog.P.K.sts.gz+ under a number that is not yet taken.

const keptEnding = ".before-stattune"

// workplace is the working folder during a run.
type workplace struct {
	kept   []string               // the names of the files that are set aside
	before map[string]fs.FileInfo // the other statistics files
}

func isReplaced(name string) bool {
	perRank, _ := filepath.Match("sts_[0-9]*.gz+", name)
	return name == "sts.gz+" || perRank
}

func statisticsHere() (files map[string]fs.FileInfo, err error) {
	entries, err := os.ReadDir(".")
	files = map[string]fs.FileInfo{}
	for _, entry := range entries {
		name := entry.Name()
		if info, err := entry.Info(); err == nil && (isReplaced(name) || strings.HasSuffix(name, statisticsEnding)) {
			files[name] = info
		}
	}
	return files, err
}

// clearWorkplace sets aside the files that a run would replace.
func clearWorkplace() (w *workplace, err error) {
	w = &workplace{}
	w.before, err = statisticsHere()
	for _, name := range slices.Sorted(maps.Keys(w.before)) {
		if !isReplaced(name) {
			continue
		}
		if err := os.Rename(name, name+keptEnding); err != nil {
			return w, err
		}
		w.kept = append(w.kept, name)
		delete(w.before, name)
	}
	return w, err
}

// fresh returns the statistics files that have appeared.
func (w *workplace) fresh() (names []string, err error) {
	files, err := statisticsHere()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if w.before[name] == nil {
			names = append(names, name)
		}
	}
	return names, err
}

// restore puts back what was set aside, in place of whatever the run left under those names.
func (w *workplace) restore() (err error) {
	for _, name := range w.kept {
		err = cmp.Or(err, os.Rename(name+keptEnding, name))
	}
	return err
}

// recoverKept puts back what a search that was killed had set aside. A file that has taken
// its name since may be anybody's, so that is kept too, under the name returned.
func recoverKept() (renamed []string, err error) {
	leftovers, _ := filepath.Glob("sts*" + keptEnding) // the pattern is valid
	for _, leftover := range leftovers {
		name := strings.TrimSuffix(leftover, keptEnding)
		if exists(name) {
			free := name + ".later"
			for number := 2; exists(free); number++ {
				free = fmt.Sprint(name, ".later", number)
			}
			if err := os.Rename(name, free); err != nil {
				return renamed, err
			}
			renamed = append(renamed, free)
		}
		if err := os.Rename(leftover, name); err != nil {
			return renamed, err
		}
	}
	return renamed, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// fileAway moves a file into the search's folder, which may be on another file system.
func fileAway(name, to string) error {
	err := safefile.Write(to, func(w io.Writer) error {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	})
	if err != nil {
		return err
	}
	return os.Remove(name)
}
