package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// alone copies a file of testdata to where no source lies.
func alone(t *testing.T, path string) string {
	return corpus.Stored(t, "sts.gz+", corpus.Read(t, path))
}

func TestABuildIsNotToldToUseTheFlagThatItHas(t *testing.T) {
	measured := corpus.Decode(t, "faults/clean/before/r1.gz+")
	slowHost := corpus.Decode(t, "faults/slow-host/before/r1.gz+")
	for rank, p := range measured.Processes {
		p.Intervals[3].Times = append(p.Intervals[3].Times,
			statfile.Cell{Row: statfile.GroupStatistics, Column: statfile.GroupSystem, Lost: 0.1})
		for _, id := range []int{0, 1, 2, 4} { // one loop cannot tell a slow host from uneven work
			slowHost.Processes[rank].Intervals[id].Times = nil
		}
	}
	for want, path := range map[string]string{
		"without the -e flag":            corpus.Save(t, measured),
		"A run on other hosts would":     corpus.Save(t, slowHost),
		"add -noH to the command":        alone(t, "regions/short/real/r1.gz+"),
		"compiling with -noH would show": alone(t, "regions/tied/simulated/r1.gz+"),
	} {
		output := statdump.OK(t, path, "--all")
		clitest.Contains(t, output, want)
		clitest.Lacks(t, output, "-e1")
	}
	clitest.Lacks(t, statdump.OK(t, alone(t, "edits/calls/before/r1.gz+"), "--all"), "-noH")
}

func TestACompileCommandNamesEveryFileOrIsNotGiven(t *testing.T) {
	run := corpus.Timed([]int{2}, 1, 1)
	for _, p := range run.Processes {
		p.Intervals[0].Source, p.Intervals[0].Line, p.Intervals[0].EndLine = "main.c", 1, 25
	}
	files := map[string][]byte{"sts.gz+": corpus.Encode(t, run)}
	main := "int main() {\n#pragma dvm region\n{\n#pragma dvm parallel(1)\nfor (int i = 0; i < 9; i++); }\n"
	for i := range 19 {
		main += fmt.Sprintf("part%d();\n", i)
		files[fmt.Sprintf("part%d.c", i)] = fmt.Appendf(nil, "void part%d() {}\n", i)
	}
	files["main.c"] = []byte(main + "}\n")
	notes := func() string { return strings.Join(adviceOn(t, corpus.Folder(t, files)).Notes, " ") }
	_, command, _ := strings.Cut(notes(), "dvm c -noH -e1 -o main ")
	clitest.Equal(t, 20, strings.Count(command, ".c"))
	for _, absent := range []string{"part7.c", "main.c"} {
		delete(files, absent)
		clitest.Contains(t, notes(), "add -noH -e1 to the command that compiles the program")
		clitest.Lacks(t, notes(), "dvm c")
	}
}

func TestAReportClaimsNothingThatItsFileContradicts(t *testing.T) {
	paths := corpus.Must(filepath.Glob(corpus.Testdata("faults/*/whole.gz+")))(t)
	for _, path := range []string{"heat-s390x.sts.gz+", "studies/seidel/8x1/r1.gz+", "studies/slab/4x1x1/r1.gz+"} {
		paths = append(paths, corpus.Testdata(path))
	}
	for _, path := range paths {
		var causes []string
		for _, a := range adviceOn(t, path).Advice {
			causes = append(causes, a.Cause, a.OrCause)
		}
		for _, level := range []string{"0", "1", "9"} {
			report := adviceOn(t, corpus.Stored(t, "a.txt", []byte(statdump.OK(t, "pa", path, "-", "-l", level))))
			for _, a := range report.Advice {
				isSure := a.OrCause == "" && !strings.Contains(a.Evidence, "does not record")
				isLarge := a.Seconds > 0.12*report.Intervals[0].Times.Execution
				if isSure && (isLarge && !slices.Contains(causes, a.Cause) || a.Cause == "overhead") {
					t.Errorf("%s, to level %s: %s: %s", path, level, a.Cause, a.Evidence)
				}
				if !isSure {
					clitest.Lacks(t, a.Remedy, "only once", "too short")
				}
			}
		}
	}
	clitest.Contains(t, statdump.OK(t, corpus.Testdata("expected/heat-s390x.pa.txt")),
		"it may be collecting these statistics", "as -e4 does")
	clitest.Contains(t, statdump.OK(t, corpus.Testdata("expected/heat-s390x.pa-l1.txt")), "If dvm pa was given -l")
}
