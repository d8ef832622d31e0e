//go:build unix

package main

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func enterWith(t *testing.T, path string) {
	clitest.NeedDVM(t)
	t.Chdir(corpus.Folder(t, map[string][]byte{"prog.c": corpus.Read(t, path)}))
}

func TestAProgramGetsFasterWithDVM(t *testing.T) {
	enterWith(t, "edits/calls/before/calls.c")
	result := stattune.Run("--cores", "2", "--runs", "12", "--build", "dvm c {flags} -o prog prog.c", "--",
		"dvm", "run", "{grid}", "./prog").Want(t, 0)
	clitest.Contains(t, result.Stdout, "times as fast", "Put the expression of spread into the loop")
	const again = "cd stattune-results/best && rm prog && ./build.sh && ./run.sh"
	clitest.Contains(t, clitest.Exec(t, ".", nil, "sh", "-c", again).Want(t, 0).Stdout, "total")
}

func TestAWrongProgramIsFoundOutWithDVM(t *testing.T) {
	enterWith(t, "edits/wrong/unrenewed.c")
	clitest.CompileWithDVM(t, ".", "prog.c")
	result := stattune.Run("--cores", "2", "--", "dvm", "run", "{grid}", "./prog").Want(t, 0)
	clitest.Contains(t, result.Stdout, "prog.c:19: the program has a bug", "result depends on the grid")
	clitest.Lacks(t, result.Stdout, "dvm run 2 1")
}
