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

func TestACompileCommandIsGivenOnlyWhereItIsSurelyRight(t *testing.T) {
	const c, fortran = "\n#pragma dvm parallel(1)\nfor (int i = 0; i < 9; i++);\n}\n",
		"\n!dvm$ parallel (i)\ndo i = 1, 9\nenddo\nend\n"
	for name, want := range map[string]struct {
		files   []string // names and contents; the first has the main program
		flags   []string
		command string
	}{
		"C alone":       {files: []string{"a.c", "int main() {" + c}, command: "dvm c -e1 -o a a.c"},
		"Fortran alone": {files: []string{"a.f90", "program a" + fortran}, command: "dvm f -e1 -o a a.f90"},
		"a call":        {files: []string{"a.c", "int main() { b();" + c, "b.c", "void b() {}"}},
		"a lost file":   {files: []string{"a.c", "int main() { b();" + c}},
		"data beside":   {files: []string{"a.c", "int n; int main() {" + c, "b.c", "int n = 3;"}},
		"extern data":   {files: []string{"a.c", "extern int n; int main() {" + c}},
		"block data":    {files: []string{"a.f90", "program a\ncommon /b/ x" + fortran}},
		"a module":      {files: []string{"a.f90", "program a\nuse b" + fortran, "b.f90", "module b\nend\n"}},
		"a header":      {files: []string{"a.c", "#include \"b.h\"\nint main() {" + c, "b.h", "int n;"}},
		"a setting":     {files: []string{"a.c", "#ifndef N\n#define N 9\n#endif\nint main() {" + c}},
		"a lost macro":  {files: []string{"a.c", "int main() { int n = N;" + c}},
		"a macro":       {files: []string{"a.c", "int main() { int n = N;" + c}, flags: []string{"-D", "N=9"}},
	} {
		t.Run(name, func(t *testing.T) {
			run := corpus.Timed([]int{2}, 1, 1)
			for _, p := range run.Processes {
				root := &p.Intervals[0]
				root.Source, root.Line, root.EndLine = want.files[0], 1, int64(strings.Count(want.files[1], "\n"))
			}
			files := map[string][]byte{"sts.gz+": corpus.Encode(t, run)}
			for file := range slices.Chunk(want.files, 2) {
				files[file[0]] = []byte(file[1])
			}
			notes := adviceOn(t, append(want.flags, corpus.Folder(t, files))...).Notes
			clitest.Equal(t, 1, len(notes))
			words, command, _ := strings.Cut(notes[0], ":\n")
			clitest.Contains(t, words, "-e1 to the")
			clitest.Equal(t, want.command, command)
		})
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

func TestAReportIsNoSurerOfSerialWorkThanItsFile(t *testing.T) {
	path := corpus.Path(t, "only-amd64")
	for _, input := range []string{path, corpus.Stored(t, "a.txt", []byte(statdump.OK(t, "pa", path, "-")))} {
		serial := adviceOn(t, input).Advice[1]
		clitest.Equal(t, "serial overhead true", fmt.Sprint(serial.Cause, " ", serial.OrCause, " ", serial.Gain == nil))
	}
}
