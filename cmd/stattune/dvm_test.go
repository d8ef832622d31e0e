//go:build unix

package main

import (
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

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

func TestAnOldCopyOfTheProgramIsNotTimedWithDVM(t *testing.T) {
	enterWith(t, "edits/calls/before/calls.c")
	clitest.CompileWithDVM(t, ".", "prog.c")
	clitest.Exec(t, ".", nil, "sh", "-c", "mkdir run && cp prog run && echo 'cd run; dvm run $* ./prog' >go.sh").Want(t,
		0)
	result := stattune.Run("--cores", "2", "--build", "dvm c -o prog prog.c", "--", "sh", "go.sh", "{grid}").Want(t, 1)
	clitest.Contains(t, result.Stderr, "ran run/prog, which the build did not write")
}

func TestAWrongProgramIsFoundOutWithDVM(t *testing.T) {
	enterWith(t, "edits/wrong/unrenewed.c")
	clitest.CompileWithDVM(t, ".", "prog.c")
	result := stattune.Run("--cores", "2", "--", "dvm", "run", "{grid}", "./prog").Want(t, 0)
	clitest.Contains(t, result.Stdout, "prog.c:19: the program has a bug", "result depends on the grid")
	clitest.Lacks(t, result.Stdout, "dvm run 2 1")
}

// With -O3 alone, gfortran cuts the loops of this program short.
func TestTheFlagsKeepFortransLoopsWholeWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	t.Chdir(corpus.Folder(t, map[string][]byte{"prog.f90": []byte(`program halves
  integer, parameter :: n = 600
  double precision :: u(n,n), v(n,n), total
!DVM$ DISTRIBUTE u(BLOCK,BLOCK)
!DVM$ ALIGN v(i,j) WITH u(i,j)
!DVM$ PARALLEL (j,i) ON u(i,j)
  do j = 1, n; do i = 1, n
    u(i,j) = i + j
  end do; end do
  do k = 1, 50
!DVM$ PARALLEL (j,i) ON v(i,j)
    do j = 1, n; do i = 1, n
      v(i,j) = u(i,j)/2 + k
    end do; end do
  end do
  total = 0
!DVM$ PARALLEL (j,i) ON v(i,j), REDUCTION(SUM(total))
  do j = 1, n; do i = 1, n
    total = total + v(i,j)
  end do; end do
  print *, total
end
`)}))
	summary := stattune.Run("--cores", "1", "--build", "dvm f -o prog prog.f90", "--", "dvm", "run", "{grid}",
		"./prog").Want(t, 0).Stdout
	clitest.Contains(t, summary, "-O3")
	clitest.Lacks(t, summary, "differs")
}

// The patch is faster, and right unless the second axis is cut.
func TestAPatchMustHoldOnTheWinningGridWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	const source = `#include <stdio.h>
#include <unistd.h>
#pragma dvm array distribute[block][block]
double u[40][40], v[40][40];
int main(void) {
#pragma dvm parallel([i][j] on u[i][j])
  for (int i = 0; i < 40; i++) for (int j = 0; j < 40; j++) u[i][j] = i + j;
  usleep(400000);
#pragma dvm parallel([i][j] on v[i][j]) shadow_renew(u)
  for (int i = 0; i < 2; i++) for (int j = 1; j < 40; j++) { usleep(5000); v[i][j] = u[i][j - 1]; }
  return 0;
}
`
	patched := strings.NewReplacer("usleep(400000);", "", " shadow_renew(u)", "", "u[i][j - 1]", "u[i][j - back]",
		"int main(void)", "int main(int back, char **words)").Replace(source)
	summary := summaryWithPatch(t, source, patched, "--from", "2x1", "--wait")
	clitest.Contains(t, summary, "v differs after the loop at prog.c:9", "Best so far: 1x2,")
	clitest.Lacks(t, summary, "depends on the grid", "with my.patch took")
	patched = strings.NewReplacer("usleep(400000);", "", " shadow_renew(u)", "").Replace(source)
	clitest.Contains(t, summaryWithPatch(t, source, patched, "--runs", "4"), "reads edges that are not renewed")
}

func summaryWithPatch(t *testing.T, source, patched string, flags ...string) string {
	clitest.NeedDVM(t)
	t.Chdir(corpus.Folder(t, map[string][]byte{
		"prog.c": []byte(source), "my.patch": []byte(udiff.Unified("a/prog.c", "b/prog.c", source, patched)),
	}))
	arguments := append(flags, "--cores", "2", "--patch", "my.patch", "--build", "dvm c -o prog prog.c", "--", "dvm",
		"run", "{grid}", "./prog")
	return stattune.Run(arguments...).Want(t, 0).Stdout
}

func TestAPatchMayAddTheFirstDirectivesWithDVM(t *testing.T) {
	const source = `#include <stdio.h>
#include <unistd.h>
double u[40];
int main(void) {
  double sum = 0;
  for (int i = 0; i < 40; i++) { usleep(15000); u[i] = i / 2.0; sum += u[i]; }
  printf("%f\n", sum);
  return 0;
}
`
	patched := strings.NewReplacer("double u", "#pragma dvm array distribute[block]\ndouble u",
		"  for", "#pragma dvm parallel([i] on u[i]) reduction(sum(sum))\n  for").Replace(source)
	clitest.Contains(t, summaryWithPatch(t, source, patched), "Best so far: 2 with my.patch")
}
