//go:build unix

package trial_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/trial"
)

func open(t *testing.T, o trial.Options) *trial.Lab {
	t.Helper()
	lab := corpus.Must(trial.Open(o))(t)
	t.Cleanup(func() { lab.Close() })
	return lab
}

func request(grid ...int) trial.Request {
	return trial.Request{Candidate: trial.Candidate{Choice: dvm.Choice{Grid: grid, Threads: 1}}, Purpose: trial.Search}
}

func submit(t *testing.T, lab *trial.Lab, grid ...int) *trial.Trial {
	t.Helper()
	corpus.Check(t, lab.Submit(t.Context(), request(grid...)))
	return lab.Trials()[len(lab.Trials())-1]
}

func outcomes(lab *trial.Lab) string {
	var all []string
	for _, t := range lab.Trials() {
		all = append(all, fmt.Sprintf("%v %s", t.Grid, t.Outcome))
	}
	return strings.Join(all, ", ")
}

func read(t *testing.T, path string) string { return string(corpus.Must(os.ReadFile(path))(t)) }

func write(t *testing.T, path, content string) {
	corpus.Check(t, os.WriteFile(path, []byte(content), 0o777))
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	clitest.Contains(t, fmt.Sprint(err), words...)
}

func TestFoldersAreLocked(t *testing.T) {
	m, other := mockdvm.New(t, nil), mockdvm.New(t, nil)
	open(t, m.Options())
	sameWorking, sameResults, inPlace := m.Options(), other.Options(), other.Options()
	sameWorking.Results, sameResults.Results, inPlace.Results = other.Path("r"), m.Path("results"), other.Working
	for words, o := range map[string]trial.Options{
		"in this working folder": sameWorking, "another --dir": sameResults, "must not be the working": inPlace,
	} {
		_, err := trial.Open(o)
		wantError(t, err, words)
	}
}

func TestHowARunEnds(t *testing.T) {
	for want, program := range map[string]func(r *mockdvm.Run){
		"[2 2] good: took": func(*mockdvm.Run) {},
		"[2 2] failed: failed: the command " +
			"ended": func(r *mockdvm.Run) { r.Err = trial.ExitError("exit status 7") },
		"[2 2] failed: failed: it left no": func(r *mockdvm.Run) { r.Name = "" },
		"[2 2] failed: failed: the run stopped": func(r *mockdvm.Run) {
			r.Alter = mockdvm.Loop(5, true)
		},
		"[2 2] timed_out: failed: it " +
			"passed": func(r *mockdvm.Run) { r.Err = context.DeadlineExceeded },
		"[2 2] differs: does not count: its result is not a number": func(r *mockdvm.Run) { r.Output = "eps = NaN\n" },
		"[4 1] good": func(r *mockdvm.Run) { r.Grid = []int{4, 1} },
		"DVM says: RTS err 036.020": func(r *mockdvm.Run) {
			r.Output, r.Err = "*** RTS err 036.020: wrong call\n", trial.ExitError("exit status 11")
		},
	} {
		m := mockdvm.New(t, nil)
		m.Program = program
		lab := open(t, m.Options())
		made := submit(t, lab, 2, 2)
		clitest.Contains(t, outcomes(lab)+": "+made.Describe(), want)
		clitest.Equal(t, []string(nil), corpus.Must(filepath.Glob(m.Path("sts*")))(t))
		clitest.Equal(t, made.Outcome != trial.Good || made.Asked != nil, len(made.Avoided()) > 0)
	}
}

func TestARunIsFiledUnderWhatItHolds(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Threads = 4 }
	made := submit(t, open(t, m.Options()), 2, 2)
	clitest.Contains(t, made.Account.Name+m.Said, "2x2-t4/001.sts.gz+", "had 4 threads per process, not 1")
	clitest.Equal(t, 1, made.Asked.Threads)
}

func TestARunThatStoppedEarlyDoesNotCount(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Alter = mockdvm.Loop([]float64{1, 500, 490}[r.Number-1], false) }
	lab := open(t, m.Options())
	for _, rows := range []int{1, 2, 4} {
		submit(t, lab, rows, 4/rows)
	}
	clitest.Equal(t, "[1 4] stopped, [2 2] good, [4 1] good", outcomes(lab))
}

func TestTheRunOnOneCoreHasTheRightResult(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Output = fmt.Sprintf("start\nsum = %d.5\n", r.Grid[0]) }
	lab := open(t, m.Options())
	submit(t, lab, 2, 2)
	clitest.Equal(t, &trial.Difference{Trial: 1, Line: 2, Expected: "sum = 2.5", Found: "sum = 1.5"},
		submit(t, lab, 1, 4).Difference)
	submit(t, lab, 1, 1)
	clitest.Equal(t, "[2 2] differs, [1 4] good, [1 1] good", outcomes(lab))
}

func TestTheUsersCheckJudgesInstead(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Output = fmt.Sprintln("sum =", r.Number) }
	m.Shell = func(c trial.Command) error {
		if strings.Contains(read(t, c.Variables[0].Value), "3") {
			return trial.ExitError("exit status 1")
		}
		return nil
	}
	o := m.Options()
	o.Check = "judge"
	lab := open(t, o)
	for _, rows := range []int{1, 2, 4} {
		submit(t, lab, rows)
	}
	clitest.Equal(t, "[1] good, [2] good, [4] differs", outcomes(lab))
}

func TestAnotherExecutableIsAnotherSearch(t *testing.T) {
	m := mockdvm.New(t, nil)
	lab := open(t, m.Options())
	submit(t, lab, 2)
	write(t, m.Path("prog"), "rebuilt\x00")
	wantError(t, lab.Submit(t.Context(), request(4)), "has changed during the search")
	lab.Close()
	lab = open(t, m.Options())
	clitest.Equal(t, 2, submit(t, lab, 4).Number)
	clitest.Equal(t, "[4] good", outcomes(lab))
	clitest.Contains(t, m.Said, "1 trial of another build")
}

func TestIsolatedTrialsBeginAlikeAndGetTheInput(t *testing.T) {
	large := strings.Repeat("x", 2<<20)
	m := mockdvm.New(t, map[string][]byte{"mesh": []byte(large), "state": []byte(large), "sts.gz+": []byte("mine")})
	var meshes []os.FileInfo
	m.Program = func(r *mockdvm.Run) {
		clitest.Equal(t, []bool{false, false, true}, []bool{r.Has("checkpoint", "1"), r.Has("state", "y"),
			r.Input == "7"})
		write(t, filepath.Join(r.Folder, "checkpoint"), "1")
		if r.Number > 2 {
			write(t, filepath.Join(r.Folder, "state"), "y")
		}
		meshes = append(meshes, corpus.Must(os.Stat(filepath.Join(r.Folder, "mesh")))(t))
	}
	o := m.Options()
	o.Isolate, o.Input = true, strings.NewReader("7")
	lab := open(t, o)
	for range 5 {
		submit(t, lab, 2)
	}
	clitest.Equal(t, true, os.SameFile(meshes[0], meshes[1]))
	clitest.Equal(t, true, read(t, m.Path("state")) == large && read(t, m.Path("sts.gz+")) == "mine")
}

func TestEarlierStatisticsAreKept(t *testing.T) {
	for name, parameters := range map[string]string{
		"sts.gz+": "", "sts.gz": "StatCompressScheme=0;", "x.gz+": "StatFileName=x;",
	} {
		m := mockdvm.New(t, map[string][]byte{name: []byte("mine"), "usr.par": []byte(parameters)})
		m.Program = func(r *mockdvm.Run) { r.Name = name }
		lab := open(t, m.Options())
		clitest.Equal(t, trial.Good, submit(t, lab, 2).Outcome)
		lab.Close()
		clitest.Equal(t, "mine mine", read(t, m.Path(name))+" "+read(t, m.Path("results/.earlier/1/"+name)))
	}
}

func TestARunThatCannotBeStoredIsNotLost(t *testing.T) {
	m := mockdvm.New(t, nil)
	obstacle := m.Path("results/2-t1/001.sts.gz+")
	m.Program = func(*mockdvm.Run) { corpus.Check(t, os.MkdirAll(obstacle+"/full", 0o777)) }
	lab := open(t, m.Options())
	wantError(t, lab.Submit(t.Context(), request(2)), "the finished run stays in")
	lab.Close()
	corpus.Check(t, os.RemoveAll(obstacle))
	clitest.Equal(t, "[2] good", outcomes(open(t, m.Options())))
}

func TestDamagedFoldersAreRefused(t *testing.T) {
	for words, files := range map[string]map[string]string{
		"format version 3":        {"stattune.json": `{"version":3}`},
		"not a record of a trial": {"stattune.json": `{"version":2}`, "2-t1/001.trial.json": `{"grid":[0]}`},
		"names no grid":           {"stattune.json": `{"version":1}`, "2-t1/001.failed": `{}`},
	} {
		content := map[string][]byte{}
		for name, text := range files {
			content[name] = []byte(text)
		}
		_, err := trial.ReadFolder(corpus.Folder(t, content))
		wantError(t, err, words)
	}
}

func TestRemovingABanAllowsTheConfiguration(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Name = "" }
	lab := open(t, m.Options())
	submit(t, lab, 2)
	lab.Close()
	corpus.Check(t, os.Remove(m.Path("results/2-t1/001.failed")))
	clitest.Equal(t, "[2] excused", outcomes(open(t, m.Options())))
}
