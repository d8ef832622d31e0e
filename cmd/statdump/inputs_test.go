package main

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func runsIn(t *testing.T, result clitest.Result) int {
	t.Helper()
	return clitest.JSON[swept](t, result.Stdout).Programs[0].Configurations[0].Runs
}

func TestLinksInAnArchive(t *testing.T) {
	archive := corpus.Tar(t,
		corpus.Entry{Name: "a/sts.gz+", Link: "../.store/1"},
		corpus.Entry{Name: ".store/1", Content: corpus.Repeat(t, 1)},
		corpus.Entry{Name: ".store/2", Content: corpus.Repeat(t, 2)},
		corpus.Entry{Name: "b/sts.gz+", Link: ".store/2", Hard: true},
		corpus.Entry{Name: "c/sts.gz+", Content: corpus.Repeat(t, 3)},
		corpus.Entry{Name: "d/sts.gz+", Link: "/elsewhere/sts.gz+"})
	stored := corpus.Stored(t, "runs.tgz", corpus.Gzip(archive))
	clitest.Equal(t, 3,
		runsIn(t, statdump.Run("sweep", "--json", stored).Want(t, 0, "d/sts.gz+: it is a link to /elsewhere")))
	clitest.Equal(t, 1,
		runsIn(t, statdump.Pipe(archive, "sweep", "--json", "-").Want(t, 0, "a/sts.gz+: it is a link", "b/sts.gz+")))
}

func TestAnArchiveCutBetweenMembers(t *testing.T) {
	archive := corpus.Tar(t, corpus.Entry{Name: "1", Content: corpus.Repeat(t, 1)})
	clitest.Equal(t, "", statdump.Pipe(archive, "sweep", "-").Want(t, 0).Stderr)
	statdump.Pipe(archive[:len(archive)-1024], "sweep", "-").Want(t, 0, "truncated, so runs may be missing")
}

func TestMembersThatShareAName(t *testing.T) {
	var entries []corpus.Entry
	for i := range 60 {
		entries = append(entries, corpus.Entry{Name: "sts.gz+", Content: made(t, "a.c", 1<<(i%2), 1, 8+float64(i)/100)})
	}
	clitest.Contains(t, statdump.OK(t, "html", "-o", "-", corpus.Stored(t, "runs.tar", corpus.Tar(t, entries...))),
		"60 runs in 2")
}

func TestUnsupportedIsNotDamaged(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	corpus.Must(w.CreateRaw(&zip.FileHeader{Name: "run", Method: 12}))(t)
	corpus.Check(t, w.Close())
	clitest.Lacks(t, statdump.Pipe(archive.Bytes(), "-").Want(t, 1, "a zip made with bzip2 is unsupported").Stderr,
		"damaged")
	header := []byte("\xfd7zXZ\x00\x00\x0f") // an unknown kind of check
	header = binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE(header[6:]))
	clitest.Lacks(t, statdump.Pipe(header, "-").Want(t, 1, "xz filter or check is unsupported").Stderr, "damaged")
}

func TestAFailureOfOursIsNoDamagedRun(t *testing.T) {
	dir := corpus.Folder(t,
		map[string][]byte{"long": corpus.Encode(t, corpus.Tangle(1, 400_000)), "short": corpus.Repeat(t, 1)})
	t.Setenv("TMPDIR", filepath.Join(dir, "absent"))
	clitest.Lacks(t, statdump.Run("html", "-o", "-", dir).Want(t, 1,
		"long: cannot keep data in the temporary folder").Stderr, "skipped")
}

func TestRanksAreNotRepeats(t *testing.T) {
	clitest.Equal(t, 1,
		runsIn(t, statdump.Run("sweep", "--json", corpus.Testdata("cases/per-rank")).Want(t, 0, "statconv --merge")))
}

func TestCopiesAreNotRepeats(t *testing.T) {
	one := corpus.Repeat(t, 1)
	dir := corpus.Folder(t, map[string][]byte{
		"1": one, "copy": one, "2": corpus.Repeat(t, 2),
		"all.tar": corpus.Tar(t, corpus.Entry{Name: "2", Content: corpus.Repeat(t, 2)}),
	})
	clitest.Equal(t, 2, runsIn(t, statdump.Run("sweep", "--json", dir, dir).Want(t, 0, "is a copy of", "counts once")))
}

func TestAnOutputNeverReplacesAnInput(t *testing.T) {
	files := map[string][]byte{
		"sts.gz+": corpus.Repeat(t, 1), "plate.f": corpus.Read(t, "faults/uneven-loop/before/plate.f"),
		"other.txt": reportOf(t, corpus.Testdata("faults/uneven-loop/before/r2.gz+")),
	}
	dir := corpus.Folder(t, files)
	for _, name := range []string{"plate.f", "other.txt"} {
		statdump.Run("html", dir, "--source", dir, "-o", filepath.Join(dir, name)).Want(t, 1, "is an input")
		clitest.Equal(t, files[name], corpus.Must(os.ReadFile(filepath.Join(dir, name)))(t))
	}
	for range 2 {
		statdump.OK(t, "html", dir, "-o", filepath.Join(dir, "page.html"))
	}
	statdump.Run("sweep", dir, "--plot", filepath.Join(dir, "x.pdf")).Want(t, 2, "only SVG")
}
