package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// naming returns a run with one interval, whose source has that name.
func naming(t *testing.T, source string) []byte { return made(t, source, 1, 1, 2) }

func TestOnlySourcesAreEmbedded(t *testing.T) {
	secret := []byte("      program secret\n")
	dir := corpus.Folder(t, map[string][]byte{".env": secret, "notes.f": []byte("secret notes\n"), "real.f": secret})
	corpus.Check(t, os.Symlink(".env", filepath.Join(dir, "link.f")))
	for name, words := range map[string]string{
		".env": "lacks the extension", "link.f": "lacks the extension", "notes.f": "do not fit",
	} {
		page := statdump.OK(t, "html", "-o", "-", "--source", dir, corpus.Stored(t, "run", naming(t, name)))
		clitest.Contains(t, page, words)
		clitest.Lacks(t, page, "secret", filepath.Dir(dir))
	}
	result := statdump.Run("html", "-o", "-", "--source", dir, corpus.Stored(t, "run", atLineOne(t, "real.f")))
	clitest.Contains(t, result.Want(t, 0, "holds the text of "+filepath.Join(dir, "real.f")).Stdout, "program secret")
}

func atLineOne(t *testing.T, source string) []byte {
	f := corpus.Must(statfile.Decode(bytes.NewReader(naming(t, source))))(t)
	f.Processes[0].Intervals[0].Line = 1
	return corpus.Encode(t, f)
}

func TestEachRunTakesTheNearestSource(t *testing.T) {
	program := corpus.Read(t, "faults/uneven-loop/before/plate.f")
	edited := bytes.Replace(program, []byte("res = 0"), []byte("res = 77"), 1)
	files := map[string][]byte{
		"a/1/run": corpus.Repeat(t, 1), "a/plate.f": program, "b/1/run": corpus.Repeat(t, 2), "b/plate.f": edited,
	}
	dir := corpus.Folder(t, files)
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	for _, flags := range [][]string{{"--source", a, "--source", b}, {"--source", dir}} {
		page := statdump.OK(t, append([]string{"html", "-o", "-", a, b}, flags...)...)
		clitest.Equal(t, []int{1, 1}, []int{strings.Count(page, "res = 0"), strings.Count(page, "res = 77")})
	}
	clitest.Contains(t, statdump.OK(t, "source", "--all", b), "res = 77")
	archive := corpus.Tar(t, corpus.Entry{Name: "runs/run", Content: corpus.Repeat(t, 1)},
		corpus.Entry{Name: "src/plate.f", Content: edited})
	clitest.Contains(t, statdump.OK(t, "source", "--all", corpus.Stored(t, "job.tar", archive)), "res = 77")
	clitest.Contains(t, statdump.Pipe(archive, "source", "--all", "-").Want(t, 0).Stdout, "res = 77")
}

func TestRefusedSourcesSayWhy(t *testing.T) {
	dir := corpus.Folder(t,
		map[string][]byte{"in/run": corpus.Repeat(t, 1), "plate.f": bytes.Repeat([]byte("\n"), 1<<20)})
	corpus.Check(t, os.Symlink("../plate.f", filepath.Join(dir, "in", "plate.f")))
	clitest.Contains(t, statdump.OK(t, filepath.Join(dir, "in")), "a link to outside")
	clitest.Contains(t, statdump.OK(t, dir, "--source", dir, "--max-memory", "64M"), "a link to outside")
	corpus.Check(t, os.Remove(filepath.Join(dir, "in", "plate.f")))
	clitest.Contains(t, statdump.OK(t, dir, "--max-memory", "64M"), "too large for --max-memory")
}

func TestSourcesInSubfoldersAreFound(t *testing.T) {
	program := corpus.Read(t, "faults/uneven-loop/before/plate.f")
	files := map[string][]byte{
		"run": corpus.Repeat(t, 1), "src/solver/plate.f": program, "results/stattune.json": nil,
		"results/plate.f": bytes.Replace(program, []byte("res = 0"), []byte("res = 77"), 1),
	}
	dir := corpus.Folder(t, files)
	clitest.Contains(t, statdump.OK(t, "source", "--all", filepath.Join(dir, "run")), "res = 0")
	clitest.Contains(t, statdump.OK(t, "source", "--all", "--source", dir, corpus.Stored(t, "run", files["run"])),
		"res = 0")
	clitest.Equal(t, statdump.OK(t, "plan", "--cores", "4", "--source", filepath.Join(dir, "src", "solver")),
		statdump.OK(t, "plan", "--cores", "4", "--source", dir))

	corpus.Check(t, os.Remove(filepath.Join(dir, "results", "stattune.json")))
	clitest.Contains(t, statdump.OK(t, filepath.Join(dir, "run")), "source was found")
}
