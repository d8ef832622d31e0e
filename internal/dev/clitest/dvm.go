package clitest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// NeedDVM skips the test unless DVM is on PATH. It does so even in CI, which has none.
func NeedDVM(t testing.TB) {
	if _, err := exec.LookPath("dvm"); err != nil || testing.Short() {
		t.Skip("needs DVM: put its dvm script on PATH")
	}
}

// CompileWithDVM builds a source in a folder as prog. Further sources may stand among the flags.
func CompileWithDVM(t testing.TB, folder, source string, flags ...string) {
	t.Helper()
	compiler := "f"
	if strings.HasPrefix(filepath.Ext(source), ".c") {
		compiler = "c"
	}
	arguments := append(append([]string{compiler}, flags...), "-o", "prog", source)
	Exec(t, folder, nil, "dvm", arguments...).Want(t, 0)
}

// RunWithDVM returns what prog prints on a grid, such as "2 2".
func RunWithDVM(t testing.TB, folder, grid string) string {
	t.Helper()
	arguments := append(append([]string{"run"}, strings.Fields(grid)...), "./prog")
	environment := []string{"DVMH_NUM_THREADS=1", "DVMH_SET_AFFINITY=0"}
	return Exec(t, folder, environment, "dvm", arguments...).Want(t, 0).Stdout
}
