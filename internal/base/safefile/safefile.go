// Package safefile replaces files so that a failure or an interruption loses
// nothing: it writes beside the target, syncs, and then renames.
package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
)

// pending holds the temporary files that exist. Its lock is also held while they
// are renamed, so that Abandon never cuts a set of files in two.
var pending = struct {
	sync.Mutex
	names map[string]bool
}{names: map[string]bool{}}

// Abandon removes the temporary files of every write in progress and stops those
// writes for good. It is for a program about to exit on a signal.
func Abandon() {
	pending.Lock()
	for name := range pending.names {
		os.Remove(name)
	}
}

// Write replaces the file at path with what fill writes. A symbolic link is
// followed, and an existing file's permissions are kept, as are its owner and group
// where the system allows. A device, a pipe or an open descriptor is written to, not replaced.
func Write(path string, fill func(io.Writer) error) error {
	return WriteAll([]string{path}, func(w []io.Writer) error { return fill(w[0]) })
}

// WriteAll is Write for several files: all are replaced, or none.
func WriteAll(paths []string, fill func([]io.Writer) error) error {
	outputs, writers := make([]*output, len(paths)), make([]io.Writer, len(paths))
	for i, path := range paths {
		o := &output{path: path}
		defer o.discard()
		if err := o.open(); err != nil {
			return o.explain(err)
		}
		outputs[i], writers[i] = o, o
	}
	if err := fill(writers); err != nil {
		return err
	}
	for _, o := range outputs {
		if err := o.finish(); err != nil {
			return o.explain(err)
		}
	}
	pending.Lock()
	defer pending.Unlock()
	return install(outputs)
}

type output struct {
	path   string // as the caller named it
	target string // with links followed
	temp   string // empty for a device or a pipe
	file   *os.File
}

func (o *output) open() error {
	info, err := os.Stat(o.path)
	exists := err == nil
	if exists {
		o.file, err = openDescriptor(followLinks(o.path))
		if o.file != nil || err != nil {
			return err
		}
		// Renaming would succeed on a write-protected file, so ask first.
		o.file, err = os.OpenFile(o.path, os.O_WRONLY, 0)
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		o.file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	o.target = followLinks(o.path)
	pending.Lock()
	defer pending.Unlock()
	temp := nameBeside(o.target)
	o.file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	o.temp, pending.names[temp] = temp, true
	if exists {
		keepOwner(o.file, info)
		return o.file.Chmod(info.Mode().Perm())
	}
	return nil
}

// followLinks also follows a link to a file that does not exist yet. The caller
// has ruled out a loop. Paths are not cleaned, as ".." may follow a linked folder.
func followLinks(path string) string {
	for {
		next, err := os.Readlink(path)
		if _, isDescriptor := descriptorAt(path); err != nil || isDescriptor {
			return path
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = dir + next
		}
		path = next
	}
}

// descriptorAt knows the names of this process's open files, such as /dev/fd/3.
func descriptorAt(path string) (number int, ok bool) {
	number, err := strconv.Atoi(filepath.Base(path))
	if err != nil {
		return 0, false
	}
	folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
	return number, folder == "/dev/fd" || folder == fmt.Sprintf("/proc/%d/fd", os.Getpid())
}

// SyncFolder makes the name of a file that Write has replaced survive a crash.
func SyncFolder(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return syncFolder(filepath.Dir(followLinks(path)))
}

func nameBeside(path string) string {
	dir, _ := filepath.Split(path)
	return dir + ".dvmstat-" + rand.Text()[:12] + ".tmp"
}

func (o *output) Write(p []byte) (int, error) {
	n, err := o.file.Write(p)
	return n, o.explain(err)
}

// Fd lets a caller ask whether the output is a terminal.
func (o *output) Fd() uintptr { return o.file.Fd() }

// explain names the file that the user asked for instead of the temporary one.
func (o *output) explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", o.path, err)
}

func (o *output) finish() error {
	if o.temp != "" {
		if err := o.file.Sync(); err != nil {
			return err
		}
	}
	return o.file.Close()
}

func (o *output) discard() {
	o.file.Close()
	if o.temp != "" {
		pending.Lock()
		defer pending.Unlock()
		os.Remove(o.temp)
		delete(pending.names, o.temp)
	}
}

// install renames the first output into place, then the rest. If the rest fail,
// it puts back what was there.
func install(outputs []*output) error {
	if len(outputs) == 0 {
		return nil
	}
	o, rest := outputs[0], outputs[1:]
	if o.temp == "" {
		return install(rest)
	}
	if len(rest) == 0 {
		return o.explain(os.Rename(o.temp, o.target))
	}
	backup := nameBeside(o.target)
	err := os.Rename(o.target, backup)
	existed := err == nil
	if !existed && !errors.Is(err, fs.ErrNotExist) {
		return o.explain(err)
	}
	err = o.explain(os.Rename(o.temp, o.target))
	if err == nil {
		err = install(rest)
	}
	switch {
	case err == nil:
		os.Remove(backup)
	case existed:
		err = errors.Join(err, os.Rename(backup, o.target))
	default:
		os.Remove(o.target)
	}
	return err
}
