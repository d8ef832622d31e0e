//go:build unix

package launch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

func TestARunGetsWhatWasAskedFor(t *testing.T) {
	const site, handOver = "#!/bin/sh\ndvmdir='/site'\nexport DVMH_PPN=4\nexport DVMH_NUM_THREADS='2'\n",
		`exec "$dvmdir/bin/dvm_drv" "$@"`
	for _, c := range []struct{ script, line, obstacle string }{
		{"#!/bin/sh\n" + handOver, "DVMH_NUM_THREADS=4 dvm run 2 2 ./prog", ""},
		{site + handOver, "DVMH_PPN=2 DVMH_NUM_THREADS=4 /site/bin/dvm_drv run 2 2 ./prog", ""},
		{site + "module load mpi\n" + handOver, "DVMH_PPN=2 DVMH_NUM_THREADS=4 dvm run 2 2 ./prog", "line 3 of"},
		{"#!/bin/sh\nexport DVMH_NUM_THREADS=${DVMH_NUM_THREADS:-1}\n", "DVMH_NUM_THREADS=4 dvm run 2 2 ./prog", ""},
	} {
		folder := t.TempDir()
		corpus.Check(t, os.WriteFile(filepath.Join(folder, "dvm"), []byte(c.script), 0o777))
		t.Setenv("PATH", folder)
		l, choice := Usual(""), dvm.Choice{Grid: []int{2, 2}, Threads: 4}
		clitest.Equal(t, c.line, l.Line(choice))
		clitest.Equal(t, c.obstacle, l.Obstacle(choice)[:len(c.obstacle)])
		clitest.Equal(t, c.obstacle == "", l.Obstacle(choice) == "")
	}
}

func TestNamesStayTextInACommandLine(t *testing.T) {
	t.Setenv("PATH", "")
	clitest.Equal(t, `DVMH_NUM_THREADS=1 dvm run 2 './a;$(b)'`,
		Usual("a;$(b).c").Line(dvm.Choice{Grid: []int{2}, Threads: 1}))
}
