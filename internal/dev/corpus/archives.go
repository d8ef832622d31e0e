package corpus

import (
	"archive/tar"
	"bytes"
	"fmt"
	"path/filepath"
	"testing"
)

// Entry is a file in an archive or, if it has a Link, a link.
type Entry struct {
	Name    string
	Content []byte
	Link    string
	Hard    bool
}

// Tar returns an archive of the entries, in order.
func Tar(t testing.TB, entries ...Entry) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, e := range entries {
		header := &tar.Header{Name: e.Name, Size: int64(len(e.Content)), Linkname: e.Link, Mode: 0o644}
		if e.Hard {
			header.Typeflag = tar.TypeLink
		} else if e.Link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		Check(t, w.WriteHeader(header))
		Must(w.Write(e.Content))(t)
	}
	Check(t, w.Close())
	return b.Bytes()
}

// Stored writes content into a temporary folder, and returns its path.
func Stored(t testing.TB, name string, content []byte) string {
	return filepath.Join(Folder(t, map[string][]byte{name: content}), name)
}

// Repeat returns the i-th run, from 1, of the faulty program with an uneven loop.
func Repeat(t testing.TB, i int) []byte {
	return Read(t, fmt.Sprintf("faults/uneven-loop/before/r%d.gz+", i))
}
