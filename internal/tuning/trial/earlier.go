package trial

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A run replaces the statistics that the user had in the working folder. So those are set aside during
// a search. A job can still overwrite them once they are back, so a copy stays among the results.

const asideEnding = ".before-stattune"

// clearWorkingFolder sets aside the files that a run would replace, and notes the others.
func (l *Lab) clearWorkingFolder() error {
	if err := l.recoverAside(); err != nil || l.Isolate {
		return err
	}
	for _, path := range l.names.in(l.Working, "") {
		if !l.names.isReplaced(path) {
			l.known[path] = stampAt(path)
			continue
		}
		if err := copySafely(path, l.earlierCopy(path)); err != nil {
			return fmt.Errorf("no run is made, since %s cannot be kept safe: %w", path, err)
		}
		if err := os.Rename(path, path+asideEnding); err != nil {
			return err
		}
		l.setAside = append(l.setAside, path)
	}
	return nil
}

// earlierCopy returns the place for the copy of a file: one that is free, or has the same content.
func (l *Lab) earlierCopy(path string) string {
	for number := 1; ; number++ {
		place := filepath.Join(l.Results, earlierName, fmt.Sprint(number), filepath.Base(path))
		if !exists(place) || hashFile(place) == hashFile(path) {
			return place
		}
	}
}

// recoverAside puts back what an earlier search left aside. A file that has taken its name since,
// and belongs to no trial, may be anybody's. So that is kept too.
func (l *Lab) recoverAside() error {
	for _, path := range l.names.in(l.Working, asideEnding) {
		if exists(path) {
			free := path + ".later"
			for number := 2; exists(free); number++ {
				free = fmt.Sprint(path, ".later", number)
			}
			if err := os.Rename(path, free); err != nil {
				return err
			}
			l.Say("a search was killed here; its earlier statistics are back, and the newer file is now " + free)
		}
		if err := os.Rename(path+asideEnding, path); err != nil {
			return err
		}
	}
	return nil
}

func (l *Lab) restoreEarlier() (err error) {
	for _, path := range l.setAside {
		if exists(path) || slices.ContainsFunc(l.all, (*Trial).isOpen) {
			l.Say("a run may still need the name " + path + ", so your earlier statistics stay in " + path +
				asideEnding)
			continue
		}
		if slices.ContainsFunc(l.all, func(t *Trial) bool { return t.Reason == noStatistics }) {
			l.Say("in case a job overwrites " + path + " later, a copy is in " + filepath.Join(l.Results, earlierName))
		}
		err = cmp.Or(err, os.Rename(path+asideEnding, path))
	}
	return err
}
