package workspace

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Stamp changes when a file does.
type Stamp struct {
	Mode     fs.FileMode `json:"mode"`
	Size     int64       `json:"size"`
	Modified int64       `json:"modified"`
	Changed  int64       `json:"changed"` // which no program can set back; 0 where it is not known
}

// StampOf returns that of a file.
func StampOf(info fs.FileInfo) Stamp {
	if info.IsDir() {
		return Stamp{Mode: info.Mode()}
	}
	return Stamp{Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeTime(info)}
}

// StampAt returns that of what a path leads to. It is zero if there is nothing.
func StampAt(path string) Stamp {
	if info, err := os.Stat(path); err == nil {
		return StampOf(info)
	}
	return Stamp{}
}

// Text returns the content of a short text file, or else "".
func Text(path string) string {
	const largest = 4 << 20
	if stamp := StampAt(path); !stamp.Mode.IsRegular() || stamp.Size > largest {
		return ""
	}
	content, _ := os.ReadFile(path) // what cannot be read is no text
	if bytes.IndexByte(content, 0) >= 0 {
		return ""
	}
	return string(content)
}

func isWithin(path, folder string) bool {
	rest, begins := strings.CutPrefix(path, folder)
	return begins && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// existingPart returns the longest beginning of an absolute path that exists.
func existingPart(path string) string {
	for path != filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}

// physical returns an absolute path without its links, also where its end does not exist.
func physical(path string) string {
	const mostLinks = 40
	for range mostLinks {
		existing := existingPart(path)
		rest := path[len(existing):]
		if resolved, err := filepath.EvalSymlinks(existing); err == nil {
			return filepath.Join(resolved, rest)
		}
		target, err := os.Readlink(existing)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(physical(filepath.Dir(existing)), target)
		}
		path = filepath.Join(target, rest)
	}
	return path
}

// write makes a new file, and so never writes through a link.
func write(path string, content io.Reader, mode fs.FileMode) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	if err := file.Chmod(mode.Perm()); err != nil {
		return err
	}
	return file.Close()
}

// Unlock makes a read-only folder of a copy writable, and returns what undoes that.
func Unlock(folder string) (lock func()) {
	const ownerWrites = 0o200
	own := StampAt(folder).Mode
	if !own.IsDir() || own&ownerWrites != 0 || os.Chmod(folder, own|ownerWrites) != nil { // a write reports that
		return func() {}
	}
	return func() { os.Chmod(folder, own) }
}

// WriteText puts a new file in the place of any that has the path, even in a copy of a read-only folder.
func WriteText(path, content string, mode fs.FileMode) error {
	defer Unlock(filepath.Dir(path))()
	return write(path, strings.NewReader(content), mode)
}

// CopyFile does the same with the content of another file.
func CopyFile(from, to string, mode fs.FileMode) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return write(to, file, mode)
}

// SetTime sets when a file was modified.
func SetTime(path string, modified time.Time) error { return os.Chtimes(path, modified, modified) }

// Recently returns the latest time that a file of a copy may have, so that a write changes it even where a file
// system keeps only whole seconds.
func Recently() time.Time { return time.Now().Add(-2 * time.Second) }

// Remove deletes a folder of ours with all in it, even with folders that are read-only.
func Remove(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	filepath.WalkDir(folder, func(path string, e fs.DirEntry, _ error) error {
		if e != nil && e.IsDir() {
			os.Chmod(path, 0o700) // the removal reports what this could not mend
		}
		return nil
	})
	return os.RemoveAll(folder)
}

// Listing has the stamp of everything below a folder, by its path from there.
type Listing map[string]Stamp

// List returns that of a folder. It follows no link.
func List(folder string) Listing {
	all := Listing{}
	filepath.WalkDir(folder, func(path string, e fs.DirEntry, _ error) error {
		if path == folder {
			return nil
		}
		if info, err := e.Info(); err == nil { // or else it has gone
			all[path[len(folder)+1:]] = StampOf(info)
		}
		return nil
	})
	return all
}
