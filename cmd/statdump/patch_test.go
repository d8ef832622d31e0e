package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

type patched struct {
	Edits []struct {
		Kind, Source, Text, Diff string
		Line                     int
	}
}

func editLines(t *testing.T, args ...string) (lines []int) {
	for _, e := range clitest.JSON[patched](t, statdump.Run(append([]string{"patch", "--json"}, args...)...).Want(t,
		0).Stdout).Edits {
		lines = append(lines, e.Line)
	}
	return lines
}

func TestAPatchApplies(t *testing.T) {
	const name = "src/my gradients.f90"
	source := strings.NewReplacer("\n", "\r\n", "Three", "\xd2\xf0\xe8").Replace(
		string(corpus.Read(t, "edits/gradients/before/gradients.f90")))
	for _, command := range []string{"git apply", "patch -p1"} {
		clitest.Need(t, strings.Fields(command)[0])
		folder := corpus.Folder(t, map[string][]byte{name: []byte(source)})
		diff := statdump.Run("patch", folder).Want(t, 0, "gradients.f90:23: renewal", "patch -p1 in").Stdout
		clitest.Exec(t, folder, nil, "sh", "-c", command+` <"$0"`, corpus.Stored(t, "diff", []byte(diff))).Want(t, 0)
		after := string(corpus.Must(os.ReadFile(filepath.Join(folder, name)))(t))
		clitest.Equal(t, []int{1, 1, strings.Count(after, "\n")},
			[]int{strings.Count(after, "SHADOW_RENEW"), strings.Count(after, "\xd2\xf0\xe8"),
				strings.Count(after, "\r\n")})
		clitest.Equal(t, "", statdump.Run("patch", folder).Want(t, 0, "no edit to offer").Stdout)
	}
}

func TestChoosingEdits(t *testing.T) {
	source, run := corpus.Testdata("edits/strides/before/strides.f"), corpus.Testdata("edits/strides/before/r1.gz+")
	clitest.Equal(t, []int{15, 22}, editLines(t, source))
	clitest.Equal(t, []int{22}, editLines(t, source, "--line", "22", "--kind", "order,inline"))
	clitest.Equal(t, nil, editLines(t, source, "--kind", "renewal"))
	slowSecond := corpus.Decode(t, "edits/strides/before/r1.gz+")
	for _, p := range slowSecond.Processes {
		for i := range p.Intervals {
			if p.Intervals[i].Line == 22 {
				p.Intervals[i].Times[0].Productive += 9
			}
		}
	}
	clitest.Equal(t, []int{22, 15}, editLines(t, source, corpus.Save(t, slowSecond)))
	statdump.Run("patch", corpus.Testdata("edits/traps/diagonal.c"), "--all").Want(t, 0, "Not offered", "diagonal")
	statdump.Run("patch", source, "--kind", "fusion").Want(t, 2, "renewal")
	statdump.Run("patch", run).Want(t, 1, "no source")
	statdump.Run("patch", corpus.Stored(t, "a.c", []byte(`#include "a.c"`))).Want(t, 1, "a.c: line 1: includes")
	statdump.Run("patch", corpus.Stored(t, "a.c", []byte("\xff\xfex\x00"))).Want(t, 1, "UTF-16")
}

func TestAdviceHasTheSameEdits(t *testing.T) {
	for name, want := range map[string]string{
		"calls": "slow_code false", "order": "slow_code false", "peak": "remote false", "gradients": "shadow true",
	} {
		folder := corpus.Testdata("edits/" + name + "/before")
		output := statdump.OK(t, folder, "--json")
		edits := clitest.JSON[patched](t, statdump.Run("patch", "--json", folder).Want(t, 0).Stdout).Edits
		found := ""
		for _, a := range clitest.JSON[advised](t, output).Advice {
			for _, f := range a.Fixes {
				if f.Diff == edits[0].Diff && strings.Contains(f.Text, "statdump patch") {
					found = fmt.Sprint(a.Cause, " ", f.Gain != nil)
				}
			}
		}
		clitest.Equal(t, want, found)
	}
}

func TestPatchSaysWhatWasRead(t *testing.T) {
	order := corpus.Read(t, "edits/order/before/order.c")
	for name, c := range map[string]struct{ content, says string }{
		"order.c": {string(order), "understood 1 file, 1 procedure and 3 parallel loops"},
		"broken.c": {"int main( {{{ this is not C\n",
			"broken.c:1: not understood: the text here could not be read as C"},
		"mac.c": {strings.ReplaceAll(string(order), "\n", "\r"),
			"mac.c:1: not understood: the lines end in CR alone"},
		"order.cc": {string(order), "order.cc:1: not understood: the file is in C++"},
		"old.hpf":  {"      end\n", "old.hpf:1: not understood: the file is in HPF"},
		"calls.f": {"      x = 1\n      call other\n      end\n",
			"calls.f:2: not understood: the procedure other is not"},
		"many.f": {strings.Repeat("      pause\n", 25) + "      end\n",
			"5 more were not understood; --all names them"},
	} {
		result := statdump.Run("patch", corpus.Stored(t, name, []byte(c.content))).Want(t, 0, c.says)
		clitest.Lacks(t, result.Stderr, "no edit to offer")
	}
	type reading struct {
		Read struct {
			Loops struct{ All, Understood int } `json:"parallel_loops"`
			Gaps  []struct {
				Source, Cause string
				Line          int
			} `json:"not_understood"`
		}
	}
	renamed := corpus.Testdata("edits/hard/function-renamed-by-flag.c")
	alone := corpus.Stored(t, "a.c", corpus.Must(os.ReadFile(renamed))(t))
	output := statdump.Run("patch", "--json", alone).Want(t, 0, "give -DUPWIND or -UUPWIND", "in what was understood")
	clitest.Equal(t, "{{{3 2} [{a.c chosen 13}]}}", fmt.Sprint(clitest.JSON[reading](t, output.Stdout)))
}

func TestPatchTakesTheFlagsOfTheCompiler(t *testing.T) {
	chosen := corpus.Stored(t, "a.c", corpus.Read(t, "edits/hard/sum-of-chosen-type.c"))
	clitest.Equal(t, nil, editLines(t, chosen))
	clitest.Equal(t, []int{18}, editLines(t, chosen, "-USINGLE"))
	statdump.Run("patch", chosen, "-D", "SINGLE", "--all").Want(t, 0, "single precision")
	statdump.Run("patch", chosen, "-D1x").Want(t, 2, "not the name of a macro")
	statdump.Run("patch", chosen, "-Iabsent").Want(t, 1, "-I absent is not a folder")

	main := corpus.Read(t, "edits/hard/macro-in-unfound-header/main.c")
	folder := corpus.Folder(t, map[string][]byte{
		"src/main.c": main, "own/stencil.h": []byte("#define NEIGHBOURS(i, j) u[i][j]\n"),
		"src/include/stencil.h": []byte("#define NEIGHBOURS(i, j) u[i][j]\n"),
		"far/stencil.h":         corpus.Read(t, "edits/hard/macro-in-unfound-header/inc/stencil.h"),
	})
	source := filepath.Join(folder, "src")
	const advice = "in include, where it lies; give that with -I"
	clitest.Equal(t, "", statdump.Run("patch", source).Want(t, 0, advice).Stdout)
	clitest.Equal(t, []int{17}, editLines(t, source, "-I", filepath.Join(folder, "own")))
	clitest.Equal(t, nil, editLines(t, source, "-I", filepath.Join(folder, "far"), "-I", filepath.Join(folder, "own")))
}

func TestAFileWithTwoNamesIsPatchedOnce(t *testing.T) {
	folder := corpus.Folder(t, map[string][]byte{"src/real.c": corpus.Read(t, "edits/order/before/order.c")})
	real := filepath.Join(folder, "src", "real.c")
	corpus.Check(t, os.Symlink("real.c", filepath.Join(folder, "src", "link.c")))
	corpus.Check(t, os.Symlink("src/real.c", filepath.Join(folder, "above.c")))
	corpus.Check(t, os.Link(real, filepath.Join(folder, "src", "same.c")))
	diff := statdump.Run("patch", folder).
		Want(t, 0, "src/real.c:26", "understood 1 file, 1 procedure and 3 parallel loops").Stdout
	clitest.Equal(t, []int{1, 1}, []int{strings.Count(diff, "+++ "), strings.Count(diff, "+++ b/src/real.c")})
	clitest.Contains(t, statdump.Run("patch", filepath.Join(folder, "src", "link.c")).Want(t, 0).Stdout, "+++ b/real.c")
}

func TestRarerExtensionsAreNotPassedOver(t *testing.T) {
	folder := corpus.Folder(t, map[string][]byte{"a.cxx": []byte("int main() {}\n"), "b.f08": []byte("end\n")})
	statdump.Run("patch", folder).Want(t, 0, "understood 1 of 2 files", "a.cxx:1: not understood: the file is in C++")
}

func TestABugInALinkedFileIsNamedOnce(t *testing.T) {
	source := strings.ReplaceAll(string(corpus.Read(t, "edits/order/before/order.c")), "shadow_renew(a)", "")
	folder := corpus.Folder(t, map[string][]byte{"src/real.c": []byte(source)})
	corpus.Check(t, os.Symlink("src/real.c", filepath.Join(folder, "above.c")))
	clitest.Equal(t, 1, strings.Count(statdump.Run("patch", folder).Want(t, 0).Stderr, "the program has a bug"))
}

func TestALinkIsNoSecondDefinitionUnlessItIncludesOtherFiles(t *testing.T) {
	files := map[string][]byte{
		"main.c":     []byte("int size(void);\nint main(void) { return size(); }\n"),
		"lib/size.c": []byte("#include \"size.h\"\nint size(void) { return N; }\n"),
		"size.h":     []byte("#define N 1\n"),
	}
	for _, want := range []string{"understood 3 files, 2 procedures", "size has more than one definition"} {
		folder := corpus.Folder(t, files)
		corpus.Check(t, os.Symlink("lib/size.c", filepath.Join(folder, "size.c")))
		statdump.Run("patch", folder, "-I", folder).Want(t, 0, want)
		files["lib/size.h"] = []byte("#define N 2\n")
	}
}
