package input_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/statfile"
)

// found returns the name of each stream at path, with its processes or its error.
func found(path string, stdin []byte) (all []string) {
	for s := range (input.Finder{Stdin: bytes.NewReader(stdin), MaxMemory: 1 << 30}).Find(path) {
		f, err := (*statfile.File)(nil), s.Err
		if err == nil {
			f, err = statfile.Decode(s)
		}
		name := filepath.ToSlash(strings.TrimPrefix(s.Name, path))
		s.Close()
		if err != nil {
			all = append(all, name+": "+err.Error())
		} else {
			all = append(all, fmt.Sprint(name, ": ", len(f.Processes)))
		}
	}
	return all
}

func results(t *testing.T) string {
	run := corpus.Named(t, "heat-s390x").Bytes(t)
	return corpus.Folder(t, map[string][]byte{
		"p10/renamed": run, "p2/sts.gz+.gz": corpus.Gzip(run), "p2/job.log": []byte("1 2 3\n"),
		"p2/solver": []byte("\x7fELF"), "p2/empty": nil, ".git/old": run,
	})
}

func TestFoldersAreSearchedByContent(t *testing.T) {
	dir := results(t)
	os.Symlink("p10", filepath.Join(dir, "latest")) // it would count as a repeat
	os.Symlink("..", filepath.Join(dir, "p2", "up"))
	clitest.Equal(t, []string{"/p2/sts.gz+.gz: 4", "/p10/renamed: 4"}, found(dir, nil))
}

func TestArchivesAreFolders(t *testing.T) {
	var tarred, zipped bytes.Buffer
	files, asTar, asZip := os.DirFS(results(t)), tar.NewWriter(&tarred), zip.NewWriter(&zipped)
	corpus.Check(t, errors.Join(asTar.AddFS(files), asTar.Close(), asZip.AddFS(files), asZip.Close()))
	for name, content := range map[string][]byte{
		"tar": tarred.Bytes(), "tgz": corpus.Gzip(tarred.Bytes()), "zip": zipped.Bytes(),
	} {
		path := filepath.Join(corpus.Folder(t, map[string][]byte{name: content}), name)
		clitest.Equal(t, []string{"/p10/renamed: 4", "/p2/sts.gz+.gz: 4"},
			slices.Sorted(slices.Values(found(path, nil))))
		clitest.Equal(t, 2, len(found("-", content)))
		cut := fmt.Sprint(found("-", content[:len(content)*2/3]))
		if !strings.Contains(cut, "truncated") && !strings.Contains(cut, "damaged") {
			t.Errorf("a cut %s gives %s", name, cut)
		}
	}
}

func TestPackedFiles(t *testing.T) {
	run := corpus.Named(t, "raw-amd64")
	with := func(program string) func(*testing.T) []byte {
		return func(t *testing.T) []byte {
			return []byte(clitest.Exec(t, "", nil, program, "-c", run.Path).Want(t, 0).Stdout)
		}
	}
	for name, pack := range map[string]func(*testing.T) []byte{
		"xz": with("xz"), "bzip2": with("bzip2"),
		"zstd": func(t *testing.T) []byte { return corpus.Must(zstd.NewWriter(nil))(t).EncodeAll(run.Bytes(t), nil) },
	} {
		t.Run(name, func(t *testing.T) {
			packed := pack(t)
			clitest.Equal(t, []string{"standard input: 2"}, found("-", packed))
			clitest.Equal(t, []string{"standard input: 2"}, found("-", corpus.Gzip(packed)))
			packed[len(packed)/2] ^= 1
			if got := found("-", packed); len(got) != 1 || got[0] == "standard input: 2" {
				t.Errorf("damage gives %q", got)
			}
		})
	}
}
