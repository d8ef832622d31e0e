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
