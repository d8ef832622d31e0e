//go:build unix

package main

import (
	"os"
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

func TestProjectsAreTunedInCopiesWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	for name, result := range map[string]string{"pool": "data/level.txt", "rod": "heat.bin"} {
		project, folder := corpus.Testdata("projects/"+name), t.TempDir()
		corpus.Check(t, os.CopyFS(folder, os.DirFS(project)))
		t.Chdir(folder)
		summary := stattune.Run("--cores", "2", "--runs", "14", "--build", "make", "--", "dvm", "run", "{grid}",
			"./"+name).Want(t, 0).Stdout
		clitest.Contains(t, summary, "Reorder the loops", "): "+result, "Your files are unchanged")
		clitest.Lacks(t, summary, "do not count", "WARNING")
		clitest.Exec(t, ".", nil, "diff", "-r", "-x", "stattune-results", project, ".").Want(t, 0)
	}
}

func TestAWrongProgramIsFoundOutWithDVM(t *testing.T) {
	enterWith(t, "edits/wrong/unrenewed.c")
	clitest.CompileWithDVM(t, ".", "prog.c")
	result := stattune.Run("--cores", "2", "--", "dvm", "run", "{grid}", "./prog").Want(t, 0)
	clitest.Contains(t, result.Stdout, "prog.c:19: the program has a bug", "result depends on the grid")
	clitest.Lacks(t, result.Stdout, "dvm run 2 1")
}
