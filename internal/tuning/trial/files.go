package trial

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
)

// stamp changes when a file does.
type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp {
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
}

// stampAt is zero if there is no such file.
func stampAt(path string) stamp {
	if info, err := os.Stat(path); err == nil {
		return stampOf(info)
	}
	return stamp{}
}

// mayBeNewer reports whether a file may have been written after some time. A file system's clock
// is coarse, and some, such as Lustre, keep only whole seconds.
func mayBeNewer(path string, than time.Time) bool {
	const tick = 10 * time.Millisecond
	modified, earliest := time.Unix(0, stampAt(path).modified), than.Add(-tick)
	if modified.Nanosecond() == 0 {
		earliest = earliest.Truncate(time.Second)
	}
	return !modified.Before(earliest)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// hashFile returns "" for a file that cannot be read.
func hashFile(path string) string {
	hash := sha256.New()
	if appendFile(hash, path) != nil {
		return ""
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func appendFile(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// copySafely makes a copy that is whole and on the disk, or none.
func copySafely(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return safefile.Write(to, func(w io.Writer) error { return appendFile(w, from) })
}

// replaceFile writes a new file, and never through a link to one that others share.
func replaceFile(path string, data []byte, mode fs.FileMode) error {
	os.Remove(path) // there may be none
	return os.WriteFile(path, data, mode)
}
