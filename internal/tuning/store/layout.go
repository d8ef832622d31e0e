package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// UsualName is that of the folder, unless the user gives another.
const UsualName = "stattune-results"

// The names in the folder, beside those of the trials. Those with a dot are hidden, so no command takes their
// files for runs.
const (
	BestName       = "best"
	PatchName      = "best.patch"
	CorrectionName = "correction.patch"
	MarkName       = ".stattune" // in best: what it is a copy of

	bestTreeName, summaryName           = ".best", "summary.json"
	workName, earlierName, contentsName = ".work", ".earlier", ".results"
	verificationName                    = "verification.json"
	ignoreName                          = ".gitignore"
)

var (
	ownNames = []string{
		manifestName, BestName, PatchName, bestTreeName, summaryName, workName, earlierName, contentsName,
		CorrectionName, verificationName,
	}
	configurationName = text.Pattern(`^\d+(x\d+)*-t\d+(-g\d+)?$`)
	temporaryName     = text.Pattern(`^\.(stattune\.json|(summary|verification)\.json|(best|correction)\.patch)`)
)

func isOwnName(name string) bool {
	return slices.Contains(ownNames, name) || configurationName().MatchString(name)
}

// Holds reports whether a path is the folder of some search, or one of our files in a folder that the user has
// files in too. The folder must have been prepared.
func (f *Folder) Holds(path string) bool {
	if isOurs(filepath.Base(path)) && IsFolder(filepath.Dir(path)) {
		return true
	}
	info, err := os.Lstat(path)
	if err == nil && os.SameFile(info, f.own) { // a program may write into one of another name
		return info.Name() == UsualName && f.hasOnlyOwn
	}
	if err != nil || !info.IsDir() || !IsFolder(path) {
		return false
	}
	entries, _ := os.ReadDir(path) // what cannot be read has nothing of the user's for a copy
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isOurs(e.Name()) })
}

func isOurs(name string) bool {
	return isOwnName(name) || name == ignoreName || temporaryName().MatchString(name)
}

// Prepare makes the folder ready for a search. It refuses one in which a search would replace the user's files.
func (f *Folder) Prepare() (err error) {
	entries, err := os.ReadDir(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	ignored := "*"
	f.hasOnlyOwn = true
	for _, e := range entries {
		switch name := e.Name(); {
		case !isOwnName(name):
			f.hasOnlyOwn = f.hasOnlyOwn && name == ignoreName
			ignored = "/" + strings.Join(append(ownNames, ignoreName, "[0-9]*-t[0-9]*/"), "\n/")
		case f.Version == 0 && name != workName:
			return fmt.Errorf("%s is not from stattune, which would replace it; give --dir another folder",
				filepath.Join(f.Path, name))
		}
	}
	if f.Version == 0 && exists(f.Work("")) && !exists(f.Work(ignoreName)) {
		return fmt.Errorf("%s is not from stattune; give --dir another folder", f.Work(""))
	}
	if err := os.MkdirAll(f.Path, 0o777); err != nil {
		return err
	}
	for _, private := range []string{f.Work(""), f.Content("")} {
		if err := makePrivate(private); err != nil {
			return err
		}
	}
	if err := hideFromGit(f.Path, ignored); err != nil {
		return err
	}
	f.own, err = os.Stat(f.Path)
	if err != nil || f.Version > 0 {
		return err
	}
	f.Version = formatVersion
	return writeJSON(filepath.Join(f.Path, manifestName), f.manifest)
}

func makePrivate(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if err := os.Chmod(folder, 0o700); err != nil {
		return err
	}
	return hideFromGit(folder, "*")
}

func hideFromGit(folder, patterns string) error {
	path := filepath.Join(folder, ignoreName)
	if exists(path) {
		return nil
	}
	return os.WriteFile(path, []byte(patterns+"\n"), 0o666)
}

// Begin makes the search with some inputs the latest. It returns the names of those that differ from the last one's.
func (f *Folder) Begin(command []string, inputs map[string]string) (changed []string, err error) {
	var all strings.Builder
	earlier := maps.Clone(f.Inputs)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		fmt.Fprintf(&all, "%q %q\n", name, inputs[name])
		stored := string([]rune(name)) // JSON has no bytes of other encodings
		if f.Inputs != nil && cmp.Or(f.Inputs[name], f.Inputs[stored]) != inputs[name] {
			changed = append(changed, name)
		}
		delete(earlier, name)
		delete(earlier, stored)
	}
	changed = append(changed, slices.Sorted(maps.Keys(earlier))...)
	f.manifest = manifest{Version: formatVersion, Command: command, Origin: Digest(all.String()), Inputs: inputs}
	return changed, writeJSON(filepath.Join(f.Path, manifestName), f.manifest)
}

// Work returns the path of something that is needed only while jobs run.
func (f *Folder) Work(name string) string { return filepath.Join(f.Path, workName, name) }

// Content returns the path of a file that a run wrote, by its hash.
func (f *Folder) Content(hash string) string {
	return filepath.Join(f.Path, contentsName, filepath.Base("/"+hash))
}

// BestTree returns where the best copy lies if it needs folders around it.
func (f *Folder) BestTree() string { return filepath.Join(f.Path, bestTreeName) }

// Aside returns a free path for something that the user may want back.
func (f *Folder) Aside(name string) string {
	for number := 1; ; number++ {
		path := filepath.Join(f.Path, earlierName, fmt.Sprint(strings.TrimPrefix(name, "."), "-", number))
		if !exists(path) {
			return path
		}
	}
}

// MoveAside moves a file or a folder to such a path, and returns that.
func (f *Folder) MoveAside(path string) (string, error) {
	place := f.Aside(filepath.Base(path))
	if err := os.MkdirAll(filepath.Dir(place), 0o777); err != nil {
		return "", err
	}
	return place, os.Rename(path, place)
}

// Delivery is where a candidate is ready to use.
type Delivery struct {
	Folder string
	Shell  string   // for its scripts
	Patch  string   // empty unless the search builds
	Edited []string // the user's files that have been changed in the folder since an earlier call made it
}
