package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// gather lists the working folder, and all outside it that links and texts lead to.
func (s *Snapshot) gather() error {
	for _, given := range s.Shared {
		path := physical(s.resolve(given))
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("--share %s: there is no such file or folder", given)
		}
		if isWithin(s.Working, path) {
			return fmt.Errorf("--share %s holds the current folder, which must be copied; name the large input itself",
				given)
		}
		if err := s.add(path, shared, ""); err != nil {
			return err
		}
	}
	if err := s.add(s.Working, copied, ""); err != nil {
		return err
	}
	if err := s.followTexts(); err != nil {
		return err
	}
	s.noteLive()
	return nil
}

func (s *Snapshot) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Working, path)
}

// add enters a file, or a folder with all in it.
func (s *Snapshot) add(path string, r role, cause string) error {
	if r != tool && r != input && !isWithin(path, s.Working) {
		s.addPassage(filepath.Dir(path))
	}
	var links []*entry
	err := s.walk(path, func(e *entry) error {
		if known := s.entries[e.path]; known != nil && known.role != passage && known.role != tool &&
			known.role != input {
			return fs.SkipDir
		}
		if len(s.entries) >= mostFiles {
			return fmt.Errorf("%s has over %d files%s, which is too many to check after each trial; run stattune in "+
				"a folder that holds only this program", path, mostFiles, (&entry{cause: cause}).why())
		}
		e.cause = cause
		s.enter(e, r, path)
		if e.link != "" && e.role == copied {
			links = append(links, e)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, link := range links {
		if err := s.followLink(link); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) enter(e *entry, r role, root string) {
	switch {
	case e.role == unread:
	case r == shared && e.path != root:
		e.role = inShared
	case r == copied && e.Mode.IsRegular() && e.Mode&0o111 == 0 && s.IsLeftover(e.path):
		e.role = leftover
	default:
		e.role = r
	}
	if e.role == copied && e.Mode.IsRegular() {
		s.bytes += e.Size
	}
	if e.path == root && e.Mode.IsDir() && r != input {
		s.trees = append(s.trees, root)
	}
	s.entries[e.path] = e
}

// walk visits a path and all below it that a snapshot may hold. A visit may answer fs.SkipDir for any entry.
func (s *Snapshot) walk(path string, visit func(e *entry) error) error {
	info, err := os.Lstat(path)
	if err == nil && info.Mode().Type() == fs.ModeNamedPipe && !slices.Contains(s.pipes, path) {
		s.pipes = append(s.pipes, path)
	}
	if err != nil || s.isIgnored(path, info) {
		return nil // it has gone, or lies in a folder that cannot be searched
	}
	e := &entry{path: path, Stamp: StampOf(info)}
	var children []fs.DirEntry
	if info.IsDir() {
		children, err = os.ReadDir(path)
	} else if info.Mode().Type() == fs.ModeSymlink {
		e.link, err = os.Readlink(path)
	}
	if err != nil {
		e.role = unread
	}
	if err := visit(e); errors.Is(err, fs.SkipDir) {
		return nil
	} else if err != nil {
		return err
	}
	for _, child := range children {
		if err := s.walk(filepath.Join(path, child.Name()), visit); err != nil {
			return err
		}
	}
	return nil
}

// What version control, editors and network file systems keep for themselves.
var bookkeeping = text.Pattern(`^(\.(git|svn|hg)|\..*\.sw[a-p]|\.#.*|#.*#|\.nfs[0-9a-f]{8,})$`)

func (s *Snapshot) isIgnored(path string, info fs.FileInfo) bool {
	isSpecial := info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0
	return isSpecial || path != s.Working && (bookkeeping().MatchString(info.Name()) || s.IsSkipped(path))
}

// checkPipes fails if a script uses one that it does not make. Its other end may lie anywhere.
func (s *Snapshot) checkPipes() error {
	for _, path := range s.pipes {
		if s.Names(filepath.Base(path)) && !s.Names("mkfifo") {
			return fmt.Errorf("%s is a named pipe, which a copy cannot have; let your script make it with mkfifo",
				s.Name(path))
		}
	}
	return nil
}

// addPassage lets a copy have a folder outside the working one, without its content.
func (s *Snapshot) addPassage(folder string) {
	s.isClosed = false
	for !isWithin(folder, s.top) {
		s.top = filepath.Dir(s.top)
	}
	if info, err := os.Stat(folder); err == nil && s.entries[folder] == nil {
		s.entries[folder] = &entry{path: folder, role: passage, Stamp: StampOf(info)}
	}
}

// followLink adds what a link leads to, so that the copy's link can lead to a copy of that.
func (s *Snapshot) followLink(link *entry) error {
	link.target = physical(link.path)
	cause := "the link " + s.Name(link.path)
	switch info, err := os.Stat(link.target); {
	case s.holds(link.target), s.isSystem(link.target):
		return nil
	case err != nil: // a write through the link would create it
		s.addPassage(existingPart(link.target))
		return nil
	case !info.IsDir() && !info.Mode().IsRegular():
		return nil
	case !info.IsDir() && info.Mode()&0o111 != 0 && s.isInstalled(link.target): // it finds its parts by its own place
		return nil
	case info.IsDir() && isWithin(s.Working, link.target):
		s.addPassage(link.target)
		return nil
	case !info.IsDir() && !isWritable(link.target):
		return s.add(link.target, shared, cause)
	}
	return s.add(link.target, copied, cause)
}

// holds reports whether a copy has a place for a path, whether or not that exists.
func (s *Snapshot) holds(path string) bool {
	e := s.entries[path]
	return e != nil && e.role != passage && e.role != tool && e.role != input ||
		slices.ContainsFunc(s.trees, func(tree string) bool { return isWithin(path, tree) })
}

// isShared reports whether a path lies in what copies only link to.
func (s *Snapshot) isShared(path string) bool {
	e := s.entries[existingPart(path)]
	return e != nil && (e.role == shared || e.role == inShared)
}

// opening is how another process has a file open.
type opening uint8

const (
	notOpen opening = iota
	toWrite
	toReadToo // as Fortran opens even its input
)

// noteLive finds the files that grow during a search without being part of it.
func (s *Snapshot) noteLive() {
	written := filesBeingWritten()
	for _, e := range s.entries {
		if e.role == copied && e.Mode.IsRegular() && (written[e.path] != notOpen || s.isLog(e.path)) {
			e.role = live
			isNamedLog := written[e.path] == notOpen && jobsLog().MatchString(e.path) && s.mayBeData(e.path)
			isNamedData := s.Names(filepath.Base(e.path)) && !logsName().MatchString(filepath.Base(e.path))
			e.mayBeInput = written[e.path] == toReadToo || isNamedLog || isNamedData && !s.isLog(e.path)
		}
	}
}

// OpenLogs returns the names of those that look like logs.
func (s *Snapshot) OpenLogs() (names []string) {
	for _, e := range s.sorted() {
		if e.role == live && !e.mayBeInput && logsName().MatchString(filepath.Base(e.path)) {
			names = append(names, s.Name(e.path))
		}
	}
	return names
}

var logsName = text.Pattern(`(?i)log|out|err`)

// jobsLog matches what a batch system writes for the user's own jobs, from a host whose processes cannot be seen.
var jobsLog = text.Pattern(`^slurm-[\d_]+\.(out|err)$|\.[oe][1-9]\d{2,}$`)

// mayBeData takes a file with the name of a job's log, such as xsec.e200. A job's errors have its output beside them.
func (s *Snapshot) mayBeData(path string) bool {
	name, ending := filepath.Base(path), filepath.Ext(path)
	isAlone := strings.HasPrefix(ending, ".e") && s.entries[stemOf(path)+".o"+ending[2:]] == nil
	return s.Names(name) || s.Names(strings.TrimRight(name, "0123456789")) || isAlone && !s.Names(stemOf(name))
}

func (s *Snapshot) isLog(path string) bool {
	if isOfJob := jobsLog().MatchString(filepath.Base(path)); isOfJob || s.Logs == nil {
		return isOfJob
	}
	info, err := os.Lstat(path)
	return err == nil && slices.ContainsFunc(s.Logs, func(log fs.FileInfo) bool { return os.SameFile(log, info) })
}
