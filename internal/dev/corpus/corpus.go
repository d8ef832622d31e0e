// Package corpus gives tests, benchmarks and fuzz targets their files: those in
// testdata, and those of the larger corpus beside the checkout where it exists.
package corpus

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Root returns the top folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Testdata returns the path of a file or folder below testdata.
func Testdata(path string) string { return filepath.Join(Root(), "testdata", path) }

func outside(folder string) string { return filepath.Join(Root(), "..", "shared", "corpus", folder) }

// Public returns the path of another's run, and skips the test if it is not there.
func Public(t testing.TB, path string) string {
	path = filepath.Join(outside("public"), path)
	if _, err := os.Stat(path); err != nil {
		t.Skip(Absent)
	}
	return path
}

// File is a statistics file with expected results.
type File struct {
	Name     string // such as "heat-s390x"
	Path     string
	Derived  bool // written by another encoder, not by the runtime
	expected string
}

func find(dir, expected string) []File {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.sts*"))
	files := make([]File, len(paths))
	for i, path := range paths {
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		files[i] = File{name, path, strings.HasPrefix(name, "classic-") || name == "odd-names", expected}
	}
	return files
}

// Local returns the files in testdata.
func Local() []File {
	return find(Testdata(""), Testdata("expected"))
}

// Outside returns the large and the public files, which the project does not carry.
func Outside() (files []File) {
	for _, folder := range []string{"large", "public"} {
		dir := outside(folder)
		files = append(files, find(dir, dir)...)
	}
	return files
}

// Absent says what is missing where Outside returns nothing.
const Absent = "needs the large and public corpus in ../shared/corpus"

// Each runs test on every file, as parallel subtests.
func Each(t *testing.T, test func(*testing.T, File)) {
	outside := Outside()
	for _, f := range append(Local(), outside...) {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			test(t, f)
		})
	}
	if len(outside) == 0 {
		t.Run("large and public", func(t *testing.T) { t.Skip(Absent) })
	}
}

// Named returns one file. It skips the test if that file may be in the absent corpus.
func Named(t testing.TB, name string) File {
	t.Helper()
	outside := Outside()
	for _, f := range append(Local(), outside...) {
		if f.Name == name {
			return f
		}
	}
	if len(outside) == 0 {
		t.Skip(name, Absent)
	}
	t.Fatalf("the corpus has no %s", name)
	return File{}
}

// Large reports whether the file is one of those for benchmarks.
func (f File) Large() bool { return filepath.Base(filepath.Dir(f.Path)) == "large" }

// Bytes returns the file as stored.
func (f File) Bytes(t testing.TB) []byte { return Must(os.ReadFile(f.Path))(t) }

// Expected returns the expected results whose names, after the file's own and a
// dot, match pattern. They are keyed by that part, such as "pa-l1.txt".
func (f File) Expected(t testing.TB, pattern string) map[string][]byte {
	results, prefix := map[string][]byte{}, filepath.Join(f.expected, f.Name+".")
	for _, path := range Must(filepath.Glob(prefix + pattern + "*"))(t) {
		content := Must(os.ReadFile(path))(t)
		key, compressed := strings.CutSuffix(strings.TrimPrefix(path, prefix), ".gz")
		if compressed {
			content = Gunzip(t, content)
		}
		results[key] = content
	}
	return results
}

// Must fails the test on an error: use it as Must(os.ReadFile(path))(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		Check(t, err)
		return value
	}
}

// Check fails the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Gzip compresses data.
func Gzip(data []byte) []byte {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	w.Write(data)
	w.Close()
	return b.Bytes()
}

// Gunzip undoes Gzip.
func Gunzip(t testing.TB, data []byte) []byte {
	t.Helper()
	return Must(io.ReadAll(Must(gzip.NewReader(bytes.NewReader(data)))(t)))(t)
}
