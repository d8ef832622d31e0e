//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

var stattune = clitest.Program(run)

// standIn is a script that replays a study for dvm run, after its first argument, a line of the shell.
const standIn = `study=$1; first=$2; shift 2; grid=$(IFS=x; echo "$*")
echo "grid $grid, threads $DVMH_NUM_THREADS"
eval "$first"
cp "$study/$grid/r1.gz+" sts.gz+`

// tuning returns a command line that tunes a study in a new working folder.
func tuning(t *testing.T, study, first string, flags ...string) []string {
	for _, program := range []string{"sh", "cp", "head", "sleep"} {
		clitest.Need(t, program)
	}
	replay := []string{
		"--dir", "results", "--", "sh", "-c", standIn, "-", corpus.Testdata("studies/" + study), first, "{grid}",
	}
	return append(flags, replay...)
}

func files(t *testing.T, pattern string) []string { return corpus.Must(filepath.Glob(pattern))(t) }

func read(t *testing.T, path string) string { return string(corpus.Must(os.ReadFile(path))(t)) }

func enter(t *testing.T) {
	corpus.Root() // before the working folder changes
	t.Chdir(corpus.Folder(t, map[string][]byte{"sts.gz+": corpus.Read(t, "studies/wave/1x32/r2.gz+")}))
}

func wantEarlierFile(t *testing.T) {
	t.Helper()
	clitest.Equal(t, []string{"sts.gz+"}, files(t, "sts*"))
	clitest.Equal(t, true, read(t, "sts.gz+") == string(corpus.Read(t, "studies/wave/1x32/r2.gz+")))
}

func TestFindsTheBestAndResumes(t *testing.T) {
	enter(t)
	stattune.Run(tuning(t, "seidel", "", "--cores", "32", "--runs", "2")...).Want(t, 0, "may need more axes",
		"run 2 of 2")
	result := stattune.Run(tuning(t, "seidel", "", "--cores", "32", "--runs", "6")...).Want(t, 0, "run 3 of 6")
	clitest.Lacks(t, result.Stderr, "run 1 of")
	clitest.Contains(t, result.Stdout, "Best so far: 4x8, the baseline", "32x1 seemed faster",
		"no runs were left to confirm", "'' 4 8")
	clitest.Equal(t, 6, len(files(t, "results/*/*.sts.gz+")))
	clitest.Equal(t, "grid 32x1, threads 1\n", read(t, files(t, "results/32x1-t1/*.log")[0]))
	wantEarlierFile(t)
}

func TestFailuresAreAvoided(t *testing.T) {
	enter(t)
	const hang = `case $grid in 16x1) (sleep 3; echo >"$SURVIVED") & sleep 9;; 1x16) cp "$study/$grid/r1.gz+" ` +
		`sts.gz+; exit 7;; esac`
	survived := filepath.Join(t.TempDir(), "survived")
	t.Setenv("SURVIVED", survived)
	list := corpus.Stored(t, "list", []byte("16x1\n1x16\n4x4\n8x2\n"))
	line := tuning(t, "seidel", hang, "--candidates", list)
	clitest.Contains(t, stattune.Run(line...).Want(t, 0, "was ended, as it is slower", "exit status 7").Stdout,
		"Best so far: 4x4")
	clitest.Lacks(t, stattune.Run(line...).Want(t, 0).Stderr, "run ")
	clitest.Equal(t, 0, len(files(t, "results/1x16-t1/*.gz+")))
	time.Sleep(2500 * time.Millisecond)
	clitest.Equal(t, 0, len(files(t, survived)))
	wantEarlierFile(t)
}

func TestAnEarlierFileIsNoResult(t *testing.T) {
	enter(t)
	line := tuning(t, "wave", "echo no licence; exit 0", "--cores", "32", "--axes", "2")
	stattune.Run(line...).Want(t, 1, "first runs all failed", "left no statistics file", "| no licence")
	clitest.Equal(t, 0, len(files(t, "results/*/*.failed")))
	stattune.Run("--cores", "4", "--", "./absent", "{grid}").Want(t, 1, "cannot be started")
	stattune.Run("--cores", "4", "--", "true").Want(t, 2, "{grid}")
	wantEarlierFile(t)
}

func TestWaitsForAWholeFile(t *testing.T) {
	enter(t)
	const submit = `f=$(mktemp -u prog.4.XXXX).sts.gz+; r=$study/$grid/r1.gz+; (sleep 0.1; head -c 99 $r ` +
		`>$f; sleep 0.2; cat $r >$f) & exit`
	stattune.Run(tuning(t, "wave", submit, "--cores", "4", "--axes", "2", "--runs", "2", "--wait")...).Want(t, 0)
	clitest.Equal(t, []int{2, 0}, []int{len(files(t, "results/[0-9]*/*.gz+")), len(files(t, "prog.*"))})
}

func TestInterruption(t *testing.T) {
	enter(t)
	stattune.Run(tuning(t, "wave", "kill -TERM $PPID; sleep 9", "--cores", "4", "--axes", "2")...).Want(t,
		130, "continues from")
	clitest.Equal(t, 0, len(files(t, "results/*/*.failed")))
	wantEarlierFile(t)
}

// The folder is as the first release of stattune wrote it, in a search that was then killed.
func TestAStoredFolderOpens(t *testing.T) {
	line := tuning(t, "wave", "", "--cores", "2", "--runs", "3")
	t.Chdir(corpus.Folder(t, map[string][]byte{
		"results/stattune.json":      []byte(`{"version":1,"command":["dvm","run","{grid}","./wave"]}`),
		"results/2x1-t1/001.sts.gz+": corpus.Read(t, "studies/wave/2x1/r1.gz+"),
		"results/1x2-t1/002.failed": []byte(
			`{"grid":[1,2],"threads":1,"gpus":0,"reason":"it passed the timeout of 1s"}`),
		"sts.gz+.before-stattune": []byte("earlier"), "sts.gz+": []byte("later"),
	}))
	stattune.Run(line...).Want(t, 0, "run 3 of 3", "has 2 earlier trials that this search does not count")
	clitest.Equal(t, 4, len(files(t, "results/[0-9]*/*.gz+")))
	clitest.Equal(t, true, read(t, "results/2x1-t1/001.sts.gz+") == string(corpus.Read(t, "studies/wave/2x1/r1.gz+")))
	clitest.Equal(t, "earlier later", read(t, "sts.gz+")+" "+read(t, "results/.earlier/sts.gz+-1"))
}
