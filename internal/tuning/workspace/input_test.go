//go:build linux

package workspace

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestALongPathIsRelativeOnlyWhereThatIsRight(t *testing.T) {
	for script, isRelative := range map[string]bool{
		"f95 a.f90; ./prog input":                           true,
		"cd $PBS_O_WORKDIR\nqsub prog input":                true,
		"cd \"$(dirname \"$0\")\"\n./prog input":            true,
		"cc a.c; ./prog input":                              false,
		"f95 a.f90; cd case; ../prog ../input":              false,
		"cd $SLURM_SUBMIT_DIR && cd case; ../prog ../input": false,
		"mpirun -wdir case prog input":                      false,
		"qsub prog input":                                   false,
	} {
		line := "mesh" + strings.Repeat(" ", 80) + "@/w/mesh\n"
		top := home(t, map[string]string{"w/go.sh": script, "w/input": line, "w/mesh": "1", "w/a.c": "int a;",
			"w/a.f90": "end"})
		if strings.Contains(script, "a.c") {
			corpus.Check(t, Remove(filepath.Join(top, "w/a.f90")))
		} else {
			corpus.Check(t, Remove(filepath.Join(top, "w/a.c")))
		}
		c := made(t, corpus.Must(take(t, top, "sh go.sh"))(t))
		if got := Text(filepath.Join(c.Folder, "input")); strings.HasSuffix(got, " ./mesh\n") != isRelative {
			t.Errorf("%q gives %q", script, got)
		}
	}
}

func TestEachVariableThatAScriptNamesIsAnInput(t *testing.T) {
	for _, use := range []string{"ifdef BIG", "prog ${BIG:+-b}", "prog $((BIG*2))", "printenv BIG"} {
		top := home(t, map[string]string{"w/Makefile": use})
		t.Setenv("BIG", "1")
		s := corpus.Must(take(t, top, "make"))(t)
		clitest.Equal(t, []string{"BIG"}, made(t, s).BuildVariables())
		t.Setenv("BIG", "2")
		if maps.Equal(s.Fingerprints(), corpus.Must(take(t, top, "make"))(t).Fingerprints()) {
			t.Errorf("%q: the change is not noticed", use)
		}
	}
}

func TestAnInputThatFortranHoldsOpenIsOne(t *testing.T) {
	top := home(t, map[string]string{"w/in.dat": "5", "w/run.txt": "", "w/wing.e387": "", "w/job.o387": "",
		"w/mesh.e001": ""})
	holder := exec.Command("sleep", "60")
	holder.Stdin = corpus.Must(os.OpenFile(filepath.Join(top, "w/in.dat"), os.O_RDWR, 0))(t)
	holder.Stdout = corpus.Must(os.OpenFile(filepath.Join(top, "w/run.txt"), os.O_WRONLY, 0))(t)
	corpus.Check(t, holder.Start())
	defer holder.Process.Kill()
	names := slices.Sorted(maps.Keys(corpus.Must(take(t, top, "prog wing.e387"))(t).Fingerprints()))
	clitest.Equal(t, []string{"in.dat", "mesh.e001", "wing.e387"}, names)
}
