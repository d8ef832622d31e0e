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

// The serial build sums rows, and the parallel one single elements.
func TestBothWaysToSumAgreeWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	for name, source := range map[string]string{
		"p.c": `#pragma dvm array distribute[block][block]
float a[9][150];
int main() {
#pragma dvm parallel([i][j] on a[i][j])
for (int i = 1; i < 9; i++) for (int j = 3; j <= 141; j++) a[i][j] = j == 7 ? 1e8 : j == 9 ? -1e9 : j - i * i;
return 0;
}
`,
		"p.f90": `program p
real(8) a(-80:70, 9)
!DVM$ DISTRIBUTE a(BLOCK, BLOCK)
!DVM$ PARALLEL (j, i) ON a(i, j)
do j = 2, 9
do i = -79, 69
a(i, j) = i * j
if (i == 7) a(i, j) = 1d8
end do
end do
end
`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			corpus.Check(t, os.WriteFile(name, []byte(source), 0o600))
			got := verifyHere(t, "", name)
			clitest.Equal(t, 1, got.Probed)
			clitest.Contains(t, got.Text, "Same: ", "the serial program")
		})
	}
}
