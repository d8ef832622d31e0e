package main

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

func stampsOf(t *testing.T, path string) string {
	return clitest.JSON[struct{ Stamps string }](t, statdump.OK(t, "--json", path)).Stamps
}

func TestWrongClocksAreNamedAndMarked(t *testing.T) {
	for name, words := range map[string]string{"ahead": "ahead of", "step": "stepped back"} {
		path := corpus.Testdata("cases/clock-" + name + ".sts.gz+")
		clitest.Contains(t, statdump.Run(path, "--interval", "0").Want(t, 0, "clock", words).Stdout, "s?",
			"depends on a wrong clock")
		clitest.Equal(t, "untrue", stampsOf(t, path))
	}
	corpus.Each(t, func(t *testing.T, f corpus.File) {
		clitest.Lacks(t, statdump.Run(f.Path).Want(t, 0).Stderr, "clock")
	})
	clitest.Lacks(t, statdump.Run("sweep", corpus.Testdata("faults"), corpus.Testdata("sweeps")).Want(t, 0).Stderr,
		"clock")
}

func TestWhatWasNotMeasuredIsNotZero(t *testing.T) {
	nosync := corpus.Path(t, "nosync-amd64")
	clitest.Contains(t, statdump.OK(t, nosync, "--interval", "0"), "synchronization not recorded",
		"IsTimeVariation=1", "usr.par")
	clitest.Equal(t, []string{"absent", "partial", "sound"}, []string{
		stampsOf(t, nosync), stampsOf(t, corpus.Path(t, "smallbuff-amd64")), stampsOf(t, corpus.Path(t, "heat-i386")),
	})
	clitest.Lacks(t, statdump.OK(t, corpus.Path(t, "only-amd64"), "--interval", "3"), "lost 0 s")
	statdump.Run("check", corpus.Path(t, "aborted-amd64")).Want(t, 1, "stopped early")
}

func TestFiguresAfterASalvage(t *testing.T) {
	type counts struct {
		Intervals []struct {
			Count      int
			Operations map[string]struct{ Calls float64 }
		}
	}
	six := corpus.Named(t, "six-amd64")
	cut := six.Bytes(t)[:len(six.Bytes(t))*6/10]
	want := clitest.JSON[counts](t, statdump.OK(t, "--json", six.Path))
	want.Intervals[8].Count /= 2 // inner loops, which each rank ran by itself
	want.Intervals[12].Count /= 2
	clitest.Equal(t, want, clitest.JSON[counts](t,
		statdump.Pipe(cut, "--json", "--salvage", "-").Want(t, 0, "missing").Stdout), nineDecimals)
	clitest.Lacks(t, statdump.Pipe(cut, "compare", "--salvage", six.Path, "-").Want(t, 0).Stdout, "scaling")

	summary := statdump.Pipe(cut, "--salvage", "-").Want(t, 0).Stdout
	lost := regexp.MustCompile(`Lost (\S+ \S+) of`).FindStringSubmatch(summary)[1]
	if strings.Count(summary, lost) < 2 {
		t.Errorf("the tree does not lose the headline's %s:\n%s", lost, summary)
	}

	four := corpus.Load(t, "heat-s390x")
	four.Container = statfile.Raw
	raw := corpus.Encode(t, four)
	raw[7+four.Arch.VMSHeader().Size()] ^= 4 // in the grid of rank 0
	statdump.Pipe(raw, "--salvage", "-").Want(t, 0, "salvaged 3 of 4", "missing: rank 0")
}

func TestOddThreadTimesAreCounted(t *testing.T) {
	f := corpus.Load(t, "accel-amd64")
	f.Processes[0].Intervals[0].Threads[0].User = -1000
	got := clitest.JSON[struct {
		Intervals []struct{ Times map[string]float64 }
	}](t, statdump.Run("--json", corpus.Save(t, f)).Want(t, 0, "counted as they are").Stdout)
	if user := got.Intervals[0].Times["threads_user"]; user > -900 {
		t.Errorf("the threads ran %v s", user)
	}
}

func TestMistakenFilesAreExplained(t *testing.T) {
	whole := corpus.Named(t, "heat-i386").Bytes(t)
	for words, content := range map[string][]byte{
		"Git LFS":          []byte("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"),
		"before DVM wrote": nil,
		"text":             bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n")),
	} {
		statdump.Pipe(content, "-").Want(t, 1, words)
	}
	statdump.Pipe(slices.Concat(whole, whole), "-").Want(t, 0, "concatenated")
}

func TestAsPeopleType(t *testing.T) {
	heat := corpus.Path(t, "heat-s390x")
	report := func(flags ...string) string {
		return statdump.OK(t, append([]string{"pa", heat, "-", "-l", "0"}, flags...)...)
	}
	clitest.Equal(t, report("-n", "2-4"), report("-n", "2-"))
	clitest.Equal(t, report("-n", "1,3"), report("-n", "1", "-n", "3"))
	clitest.Equal(t, len(report("-m", "i"))+len(report("-m", "j"))-len(report()), len(report("-m", "i", "-m", "j")))
	clitest.Contains(t, report("-n", "9"), "Parallelization efficiency")
	clitest.Equal(t, 2,
		strings.Count(statdump.OK(t, "records", "--json", "--rank", "0", "--rank", "3", "--max-memory", "1.5G", heat),
			"\n"))

	clitest.Contains(t, statdump.OK(t, "help", "pa"), "Usage: statdump pa")
	statdump.Run("swep", heat).Want(t, 2, "did you mean statdump sweep")
	statdump.Run(heat, heat).Want(t, 2, "statdump compare", "statdump sweep")
	clitest.Contains(t, statdump.Pipe(made(t, "a.c", 1, 1, 3e5), "-").Stdout, "Took 3.47 d")

	t.Setenv("TERM", "dumb")
	if output := statdump.OK(t, heat); strings.ContainsFunc(output, func(r rune) bool { return r > unicode.MaxASCII }) {
		t.Errorf("not ASCII:\n%s", output)
	}
}

func TestReportsReplaceWhatIsNoRun(t *testing.T) {
	dir := corpus.Folder(t, map[string][]byte{
		"digits": []byte("2024 results\n"), "cut": corpus.Gzip(corpus.Read(t, "expected/heat-i386.pa.txt"))[:300],
	})
	for _, name := range []string{"digits", "cut"} {
		statdump.OK(t, "pa", corpus.Path(t, "heat-i386"), filepath.Join(dir, name))
	}
}
