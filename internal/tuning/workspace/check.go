package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A program can still find the user's files by a path that it computes. So they are checked after each
// build and run. A change may also be the user's own, so what is found is never deleted, only moved.

// ChangeError says that some of the user's files changed during a trial.
type ChangeError struct {
	Restored []string
	Lost     []string // they could not be put back
	Aside    string   // the folder with what was found in their places
}

// Error implements error.
func (e *ChangeError) Error() string {
	const named = 5
	message := "your files changed during a trial, so the search has stopped."
	if e.Restored != nil {
		message += fmt.Sprintf(" These are now as they were before: %s. What had been written is in %s.",
			(&text.Distinct{Names: e.Restored}).List(named), e.Aside)
	}
	if e.Lost != nil {
		message += fmt.Sprintf(" These could NOT be put back: %s.", (&text.Distinct{Names: e.Lost}).List(named))
	}
	return message + " If the program or a script wrote them, make it use a relative path. If you did, take your " +
		"version back, and start the search again"
}

// Check compares the user's files with the snapshot. If some have changed, it moves those into a new
// folder, puts the earlier ones back, and returns a ChangeError.
func (s *Snapshot) Check(aside string) error {
	s.keepStrays()
	if s.changed != nil { // it names the folder that has what was found
		return s.changed
	}
	var changed []string
	for _, path := range s.changes() {
		isShared := s.isShared(filepath.Dir(path)) || s.entries[path] != nil && s.entries[path].role == shared
		if isWithin(path, s.Working) || isShared && !s.IsGuarded {
			changed = append(changed, path)
		} else if err := s.acceptChange(path, filepath.Join(aside, s.asideName(path))); err != nil {
			return err
		}
	}
	if len(changed) == 0 {
		return nil
	}
	report := &ChangeError{Aside: aside}
	s.changed = report
	for _, path := range changed {
		if err := s.restore(path, filepath.Join(aside, s.asideName(path))); err != nil {
			report.Lost = append(report.Lost, fmt.Sprintf("%s (%v)", s.Name(path), err))
			s.isNeeded = s.isNeeded || s.entries[path] != nil && s.entries[path].stored != ""
		} else {
			report.Restored = append(report.Restored, s.Name(path))
		}
	}
	return report
}

// acceptChange leaves a file outside the working folder as it is, since trials use their own copies, and another job
// of the user's is the likelier writer. In case it was a trial, the earlier content is kept.
func (s *Snapshot) acceptChange(path, aside string) error {
	e := s.entries[path]
	if e == nil {
		s.entries[path] = &entry{path: path, role: live}
		return nil
	}
	e.isUnchecked = true
	if e.stored == "" {
		return nil
	}
	s.foreignChanges = append(s.foreignChanges, Stray{Path: path, Place: e.cause, Earlier: aside})
	if err := os.MkdirAll(filepath.Dir(aside), 0o777); err != nil {
		return err
	}
	return CopyFile(e.stored, aside, e.Mode)
}

func (s *Snapshot) asideName(path string) string {
	if isWithin(path, s.Working) {
		return s.Name(path)
	}
	return filepath.Join("outside", strings.TrimPrefix(path, filepath.VolumeName(path)))
}

// changes returns the paths that are new, gone or different, each folder before its content.
func (s *Snapshot) changes() (paths []string) {
	now := map[string]*entry{}
	note := func(e *entry) error {
		now[e.path] = e
		known := s.entries[e.path]
		if known == nil && !s.holdsOnlySkipped(e.path) {
			paths = append(paths, e.path)
		}
		if known == nil || known.role == live {
			return filepath.SkipDir
		}
		return nil
	}
	for _, e := range s.sorted() {
		if e.role != passage && now[e.path] == nil {
			s.walk(e.path, note) // note gives no error
		}
		if e.role != passage && e.role != live && !e.isUnchecked && e.differsFrom(now[e.path]) {
			paths = append(paths, e.path)
		}
	}
	slices.Sort(paths)
	if len(paths) == 0 {
		return nil
	}
	written := filesBeingWritten()
	return slices.DeleteFunc(paths, func(path string) bool {
		isNewLog := s.entries[path] == nil && (written[path] != notOpen || s.isLog(path))
		if isNewLog {
			s.entries[path] = &entry{path: path, role: live}
		}
		return isNewLog
	})
}

// holdsOnlySkipped reports whether a path is a folder that was only made to hold, say, the results of another search.
func (s *Snapshot) holdsOnlySkipped(path string) bool {
	children, _ := os.ReadDir(path) // a file has none
	return len(children) > 0 && !slices.ContainsFunc(children, func(child os.DirEntry) bool {
		inner := filepath.Join(path, child.Name())
		return !s.IsSkipped(inner) && !(child.IsDir() && s.holdsOnlySkipped(inner))
	})
}

// differsFrom takes a file that was only touched for the same. The other may be nil.
func (e *entry) differsFrom(now *entry) bool {
	switch {
	case now == nil || now.Mode != e.Mode || now.link != e.link || now.Size != e.Size:
		return true
	case now.Stamp == e.Stamp || e.link != "":
		return false
	case e.hash == "" && now.Modified != e.Modified, e.hash != "" && hashOf(e.path) != e.hash:
		return true
	}
	e.Stamp = now.Stamp
	return false
}

func hashOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	io.Copy(hash, file) // a failure gives another hash
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (s *Snapshot) restore(path, aside string) error {
	e := s.entries[path]
	info, err := os.Lstat(path)
	switch {
	case e != nil && e.Mode.IsRegular() && e.stored == "":
		return errors.New("there is no copy of it")
	case e != nil && e.Mode.IsDir() && err == nil && info.IsDir():
		return os.Chmod(path, e.Mode.Perm())
	case err == nil:
		if err := moveAside(path, aside, info); err != nil {
			return err
		}
	}
	switch {
	case e == nil:
		return nil
	case e.Mode.IsDir():
		return os.Mkdir(path, e.Mode.Perm())
	case e.link != "":
		return os.Symlink(e.link, path)
	}
	return e.putBack()
}

func moveAside(path, aside string, info os.FileInfo) error {
	if err := os.MkdirAll(filepath.Dir(aside), 0o777); err != nil {
		return err
	}
	err := os.Rename(path, aside)
	if err == nil || !info.Mode().IsRegular() {
		return err
	}
	if err := CopyFile(path, aside, info.Mode()); err != nil { // it lies on another file system
		return err
	}
	return os.Remove(path)
}

func (e *entry) putBack() error {
	stored, err := os.Open(e.stored)
	if err != nil {
		return err
	}
	defer stored.Close()
	err = safefile.Write(e.path, func(w io.Writer) error {
		_, err := io.Copy(w, stored)
		return err
	})
	if err != nil {
		return fmt.Errorf("%w; its earlier content is in %s", err, e.stored)
	}
	if err := os.Chmod(e.path, e.Mode.Perm()); err != nil {
		return err
	}
	return os.Chtimes(e.path, time.Time{}, time.Unix(0, e.Modified))
}

// Checked returns how many files Check has found unchanged: in the working folder, and outside it.
func (s *Snapshot) Checked() (inside, outside int) {
	for _, e := range s.entries {
		switch {
		case e.Mode.IsDir() || e.role == live || e.role == tool || e.isUnchecked:
		case isWithin(e.path, s.Working):
			inside++
		default:
			outside++
		}
	}
	return inside, outside
}

// CheckReadInPlace fails if a trial has changed its copy of a file that the program reads by its full path. The run has
// then had another input than it would have for the user.
func (c *Copy) CheckReadInPlace() error {
	for _, path := range slices.Sorted(maps.Keys(c.snapshot.readInPlace)) {
		own := c.pathOf(path)
		stamp := StampAt(own)
		if stamp != (Stamp{}) && stamp.Mode.IsRegular() && stamp.Modified != StampAt(path).Modified &&
			hashOf(own) != hashOf(path) {
			return fmt.Errorf("the trial wrote its own %s, but %s reads yours by its full path; give it a relative "+
				"one there", c.snapshot.Name(path), c.snapshot.readInPlace[path])
		}
	}
	return nil
}
