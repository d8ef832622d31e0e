package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Lookup is a path outside the working folder that a trial has tried, by its name from there.
type Lookup struct {
	Name      string
	IsListing bool // it wanted all that a folder has
}

// Lacks returns the name of what the copies need for a lookup to go as it does for the user, or "" if they have that.
// Of a small folder they get all, since a program may read a series of files. A name that ends with a slash is that of
// a folder without its content, and one with /* stands for its small files and empty folders.
func (s *Snapshot) Lacks(l Lookup) string {
	path := filepath.Join(s.Working, l.Name)
	info, err := os.Stat(path)
	folder := filepath.Dir(path)
	switch {
	case s.holds(path), slices.ContainsFunc(strings.Split(l.Name, "/"), bookkeeping().MatchString), s.IsSkipped(path):
		return ""
	case err != nil && isWithin(s.Working, folder), isWithin(s.Working, path) && !l.IsListing:
		return "" // git and others search all the folders above
	case err != nil && StampAt(folder).Mode.IsDir() && !s.Has(folder):
		return filepath.Dir(l.Name) + "/"
	case err != nil:
		return ""
	case info.IsDir() && l.IsListing && s.isSmallFolder(path):
		return l.Name
	case info.IsDir() && l.IsListing && !s.isInstalled(path):
		return l.Name + "/*"
	case s.Has(path), !info.IsDir() && (!info.Mode().IsRegular() || s.IsLeftover(path)):
		return ""
	case info.IsDir():
		return l.Name + "/"
	case s.isSmallFolder(folder):
		return filepath.Dir(l.Name)
	}
	return l.Name
}

// Above returns such a name for the folder above all that the copies have.
func (s *Snapshot) Above() string {
	name, _ := filepath.Rel(s.Working, filepath.Dir(s.top)) // both are absolute
	return name + "/"
}

// addNeeded adds what earlier trials have lacked.
func (f *follower) addNeeded() error {
	m := mention{document: &document{name: "a path that a trial computed", kind: command}}
	for _, name := range f.Needed {
		var err error
		switch folder, last := filepath.Split(name); last {
		case "":
			f.addPassage(filepath.Join(f.Working, folder))
		case "*":
			err = f.addListed(filepath.Join(f.Working, folder), m.place())
		default:
			err = f.followRelative(m, f.Working, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) addListed(folder, cause string) error {
	const most, mostBytes = 2000, 256 << 20
	f.addPassage(folder)
	children, _ := os.ReadDir(folder) // what cannot be read has none
	slices.SortStableFunc(children, func(a, b os.DirEntry) int {
		return cmp.Compare(StampAt(filepath.Join(folder, a.Name())).Size, StampAt(filepath.Join(folder, b.Name())).Size)
	})
	var size int64
	for _, child := range children[:min(len(children), most)] {
		path := filepath.Join(folder, child.Name())
		size += StampAt(path).Size
		switch {
		case strings.HasPrefix(child.Name(), ".") || f.holds(path) || size > mostBytes:
		case child.IsDir():
			f.addPassage(path)
		case StampAt(path).Mode.IsRegular():
			if err := f.add(path, copied, cause); err != nil {
				return err
			}
		}
	}
	return nil
}

// followMatches adds what a word with a wildcard matches above the folder, since no trial can ask for that by name.
func (f *follower) followMatches(m mention, pattern string) error {
	if !strings.Contains(pattern, "../") || m.kind != command && m.kind != script || m.isReplaced() {
		return nil
	}
	for _, folder := range m.folders {
		// A bad pattern matches nothing.
		matches, _ := filepath.Glob(filepath.Join(folder, strings.TrimRight(pattern, ")`")))
		for _, path := range slices.DeleteFunc(matches, func(path string) bool { return !isSmallFile(path) }) {
			name, _ := filepath.Rel(f.Working, path) // both are absolute
			if err := f.followRelative(m, f.Working, name); err != nil {
				return err
			}
		}
	}
	return nil
}
