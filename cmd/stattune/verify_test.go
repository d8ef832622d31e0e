//go:build unix

package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

type place struct {
	Source, Variable string
	Line             int
}

type verified struct {
	Verdict, Text string
	First         place
	Correction    *struct{ Patch string }
	Trials        int
	Loops, Probed int
}

// verifyHere runs --verify on some sources in the working folder.
func verifyHere(t *testing.T, flags string, sources ...string) (v verified) {
	compiler := "f"
	if strings.HasSuffix(sources[0], ".c") {
		compiler = "c"
	}
	build := strings.Join(slices.Concat([]string{"dvm", compiler, flags, "-o prog"}, sources), " ")
	result := stattune.Run("--verify", "--json", "--cores", "4", "--build", build, "--", "dvm", "run", "{grid}",
		"./prog")
	if err := json.Unmarshal([]byte(result.Stdout), &v); err != nil {
		t.Fatal(err, result.Stderr)
	}
	return v
}

func TestMistakesAreFoundWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	var truth map[string]struct {
		place
		Sources []string
	}
	corpus.Check(t, json.Unmarshal(corpus.Read(t, "bugs/truth.json"), &truth))
	for name, want := range truth {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			corpus.Check(t, os.CopyFS(folder, os.DirFS(corpus.Testdata("bugs/"+name))))
			t.Chdir(folder)
			slices.Reverse(want.Sources) // modules first
			got := verifyHere(t, "", want.Sources...)
			clitest.Equal(t, want.Line, got.First.Line)
			clitest.Equal(t, want.Source+" "+want.Variable, got.First.Source+" "+got.First.Variable)
			if want.Line > 0 {
				clitest.Exec(t, ".", nil, "patch", "-p1", "-i", got.Correction.Patch).Want(t, 0)
				got = verifyHere(t, "", want.Sources...)
			}
			if got.Verdict != "same" || got.Trials > 6 || got.Probed < got.Loops {
				t.Errorf("%+v", got)
			}
		})
	}
}
