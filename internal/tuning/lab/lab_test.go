//go:build unix

package lab_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

func open(t *testing.T, o lab.Options) *lab.Lab {
	t.Helper()
	l := corpus.Must(lab.Open(t.Context(), o))(t)
	t.Cleanup(func() { l.Close() })
	return l
}

func request(grid ...int) store.Request {
	return store.Request{Candidate: store.Candidate{Choice: dvm.Choice{Grid: grid, Threads: 1}}, Purpose: store.Search}
}

func submit(t *testing.T, l *lab.Lab, r store.Request) *store.Trial {
	t.Helper()
	corpus.Check(t, l.Submit(t.Context(), r))
	return l.Trials()[len(l.Trials())-1]
}

func outcomes(l *lab.Lab) string {
	var all []string
	for _, t := range l.Trials() {
		all = append(all, fmt.Sprintf("%v %s", t.Grid, t.Outcome))
	}
	return strings.Join(all, ", ")
}

func read(t *testing.T, path string) string { return string(corpus.Must(os.ReadFile(path))(t)) }

func write(t *testing.T, path, content string) {
	corpus.Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	corpus.Check(t, os.WriteFile(path, []byte(content), 0o777))
}

func TestAFolderServesOneSearch(t *testing.T) {
	m := mockdvm.New(t, nil)
	open(t, m.Options())
	_, err := lab.Open(t.Context(), m.Options())
	clitest.Contains(t, fmt.Sprint(err), "another stattune is using")
}

func TestHowARunEnds(t *testing.T) {
	for want, program := range map[string]func(r *mockdvm.Run){
		"took 1.00 s":        func(*mockdvm.Run) {},
		"took 1.00 s ":       func(r *mockdvm.Run) { r.Name = "prog.4.1.sts.gz+" },
		"left no statistics": func(r *mockdvm.Run) { r.Name = "" },
		"status 11; DVM says: RTS err": func(r *mockdvm.Run) {
			r.Output, r.Err = "*** RTS err 1", job.ExitError("status 11")
		},
		"not a number, in line 2": func(r *mockdvm.Run) { r.Output = "\neps = NaN" },
		"the run stopped early":   func(r *mockdvm.Run) { r.Alter = mockdvm.Loop(1, true) },
	} {
		m := mockdvm.New(t, nil)
		m.Program = program
		clitest.Contains(t, submit(t, open(t, m.Options()), request(2, 2)).Describe(), strings.TrimSpace(want))
	}
}

func TestLaterRunsChangeVerdicts(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) {
		r.Alter = mockdvm.Loop(100, false)
		if r.On("2x2") {
			r.Output = "sum = 9.5"
		} else if r.On("1x4") {
			r.Alter = mockdvm.Loop(2, false)
		}
	}
	l := open(t, m.Options())
	for _, grid := range [][]int{{2, 2}, {4, 1}, {1, 4}} {
		submit(t, l, request(grid...))
	}
	clitest.Equal(t, "[2 2] good, [4 1] differs, [1 4] stopped", outcomes(l))
	submit(t, l, request(1, 1))
	l.Close()
	clitest.Equal(t, "[2 2] differs, [4 1] good, [1 4] stopped, [1 1] good", outcomes(open(t, m.Options())))
}

func TestAnyOtherInputIsAnotherSearch(t *testing.T) {
	for name, change := range map[string]func(m *mockdvm.Machine, o *lab.Options){
		"sub/make.def":       func(m *mockdvm.Machine, _ *lab.Options) { write(t, m.Path("sub/make.def"), "2") },
		"the standard input": func(_ *mockdvm.Machine, o *lab.Options) { o.Input = strings.NewReader("2") },
		"--tolerance":        func(_ *mockdvm.Machine, o *lab.Options) { o.Tolerance = 0.1 },
		"--ignore": func(_ *mockdvm.Machine, o *lab.Options) {
			o.Ignore = append(o.Ignore, regexp.MustCompile("a"))
		},
		"--node-cores": func(_ *mockdvm.Machine, o *lab.Options) { o.Launcher.NodeCores = 2 },
		"the program icx": func(*mockdvm.Machine, *lab.Options) {
			module := t.TempDir()
			write(t, filepath.Join(module, "icx"), "")
			t.Setenv("PATH", module+string(filepath.ListSeparator)+os.Getenv("PATH"))
		},
		"out":    func(m *mockdvm.Machine, _ *lab.Options) { corpus.Check(t, os.Mkdir(m.Path("out"), 0o777)) },
		"$CPATH": func(*mockdvm.Machine, *lab.Options) { t.Setenv("CPATH", t.TempDir()) },
		"$PFORT": func(*mockdvm.Machine, *lab.Options) { t.Setenv("PFORT", "other") },
		"": func(m *mockdvm.Machine, _ *lab.Options) {
			write(t, m.Path("sub/make.def"), "1")
			write(t, m.Path("slurm-12.out"), "of another job")
			write(t, m.Path("tune.log"), "stattune: run 1 of 9")
		},
	} {
		m := mockdvm.New(t, nil)
		write(t, m.Path("sub/make.def"), "1")
		o := m.Options()
		first := open(t, o)
		submit(t, first, request(4, 1))
		first.Close()
		change(m, &o)
		second := open(t, o)
		if name == "" {
			clitest.Equal(t, "[4 1] good", outcomes(second))
			continue
		}
		clitest.Equal(t, "[4 1]", outcomes(second)+fmt.Sprint(second.Hint().Grid))
		clitest.Contains(t, m.Said, "these have changed: "+name)
	}
}

func TestAnEditThatChangesNoCodeIsNotRun(t *testing.T) {
	m := mockdvm.New(t, map[string][]byte{"a.c": []byte("a")})
	m.Shell = func(c job.Command) error { return os.WriteFile(filepath.Join(c.Folder, "prog"), []byte("\x00"), 0o777) }
	o := m.Options()
	o.Build = "cc"
	l, r := open(t, o), request(2, 2)
	r.Against = submit(t, l, r).Number
	r.Variant = store.Variant{{Kind: edit.Order, Source: "a.c", Replacements: []edit.Replacement{{To: 1}}}}
	clitest.Equal(t, "no_effect 1", fmt.Sprint(submit(t, l, r).Outcome, " ", len(m.Runs)))
}

func TestADeliveryLosesNoWorkOfTheUsers(t *testing.T) {
	m := mockdvm.New(t, map[string][]byte{"results/notes.txt": []byte("mine")})
	o := m.Options()
	o.Input = strings.NewReader("secret")
	l := open(t, o)
	best := corpus.Must(l.Deliver(t.Context(), request(2, 2).Candidate))(t).Folder
	write(t, filepath.Join(best, "own.dat"), "a week")
	corpus.Must(l.Deliver(t.Context(), request(4, 1).Candidate))(t)
	clitest.Equal(t, "a week", read(t, m.Path("results/.earlier/best-1/own.dat")))
	clitest.Equal(t, "mine", read(t, filepath.Join(best, "results/notes.txt")))
	clitest.Contains(t, read(t, filepath.Join(best, "run.sh")), "launch 4 1 ./prog <stattune.input")
	clitest.Equal(t, 0o600, corpus.Must(os.Stat(filepath.Join(best, "stattune.input")))(t).Mode())
	clitest.Lacks(t, "<"+read(t, m.Path("results/.gitignore")), "<*")
}

// The folder is as format version 2 has it, with a job that has ended since.
func TestAFolderOfVersion2OpensWhole(t *testing.T) {
	const record = `{"number":%d,"grid":[2,1],"threads":1,"gpus":0,"purpose":"search","origin":"0123456789abcdef",` +
		`"outcome":"%s","compared":true,"started":"2026-01-02T03:04:05Z","elapsed":1,"queued":true}`
	statistics := corpus.Read(t, "studies/wave/2x1/r1.gz+")
	m := mockdvm.New(t, map[string][]byte{
		"results/stattune.json":         []byte(`{"version":2,"command":["launch"],"origin":"0123456789abcdef"}`),
		"results/2x1-t1/001.trial.json": fmt.Appendf(nil, record, 1, "good"), "results/2x1-t1/001.sts.gz+": statistics,
		"results/2x1-t1/002.trial.json": fmt.Appendf(nil, record, 2, "pending"),
		"results/.work/run-002/sts.gz+": statistics,
		"results/2x1-t1/003.trial.json": fmt.Appendf(nil, record, 3, "pending"), "results/.work/run-003/prog": nil,
	})
	l := open(t, m.Options())
	clitest.Equal(t, "0 3 [2 1] 4",
		fmt.Sprint(len(l.Trials()), len(l.All()), l.Hint().Grid, submit(t, l, request(2)).Number))
	clitest.Equal(t, string(statistics), read(t, m.Path("results/2x1-t1/002.sts.gz+")))
	clitest.Equal(t, "", read(t, m.Path("results/.work/run-003/prog")))
}

func TestDamagedFoldersAreRefused(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"format version 9":           {"stattune.json": `{"version":9}`},
		"it is not a record":         {"stattune.json": `{"version":3}`, "2-t1/001.trial.json": `{"grid":[0]}`},
		"it names no grid":           {"stattune.json": `{"version":1}`, "2-t1/001.failed": `{}`},
		"best is not from stattune":  {"best/mine": ""},
		".work is not from stattune": {".work/input": ""},
	} {
		m := mockdvm.New(t, nil)
		for name, content := range files {
			write(t, m.Path("results/"+name), content)
		}
		_, err := lab.Open(t.Context(), m.Options())
		clitest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestRemovingABanAllowsTheConfiguration(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Err = job.ExitError("exit status 1") }
	l := open(t, m.Options())
	corpus.Check(t, os.Remove(submit(t, l, request(2, 2)).File(".failed")))
	l.Close()
	clitest.Equal(t, "[2 2] excused", outcomes(open(t, m.Options())))
}

func TestAQueuedJobIsResumedOrFoundDead(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Name, r.Output = "", fmt.Sprint("Submitted batch job ", r.Number) }
	m.Shell = func(job.Command) error { return nil } // squeue lists no job
	o := m.Options()
	o.Wait = true
	l := open(t, o)
	submit(t, l, request(2, 2))
	l.Close()
	m.Leave(m.Runs[0], "sts.gz+")
	l = open(t, o)
	corpus.Check(t, l.Collect(t.Context()))
	clitest.Equal(t, "[2 2] good", outcomes(l))
	clitest.Slow(t, "it asks the queue twice, ten seconds apart")
	submit(t, l, request(4, 1))
	corpus.Check(t, l.Collect(t.Context()))
	clitest.Equal(t, "[2 2] good, [4 1] failed", outcomes(l))
}

func TestALateJobIsUsedByTheNextCall(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Name = "" }
	o := m.Options()
	o.Wait, o.Timeout = true, time.Second/10
	l := open(t, o)
	submit(t, l, request(2, 2))
	corpus.Check(t, l.Collect(t.Context()))
	clitest.Equal(t, "[2 2] late", outcomes(l))
	l.Close()
	m.Leave(m.Runs[0], "sts.gz+")
	l = open(t, o)
	corpus.Check(t, l.Collect(t.Context()))
	clitest.Equal(t, "[2 2] good", outcomes(l))
}

func TestOnlyTheProgramsOwnFailureLasts(t *testing.T) {
	for exit, want := range map[job.ExitError]string{"exit status 3": "failed", "signal: terminated": "excused"} {
		m := mockdvm.New(t, nil)
		m.Program = func(r *mockdvm.Run) { r.Err = exit }
		l := open(t, m.Options())
		submit(t, l, request(2, 2))
		l.Close()
		clitest.Equal(t, "[2 2] "+want, outcomes(open(t, m.Options())))
	}
}

func TestAJobThatAFullQueueRefusesIsSubmittedAgain(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) {
		if len(m.Runs) == 2 || r.On("1x4") {
			r.Name, r.Output, r.Err = "", "too many jobs", job.ExitError("exit status 1")
		}
	}
	o := m.Options()
	o.Wait = true
	l := open(t, o)
	submit(t, l, request(2, 2))
	submit(t, l, request(4, 1))
	clitest.Contains(t, submit(t, l, request(1, 4)).Reason, "too many jobs")
	clitest.Equal(t, "[2 2] good, [4 1] good, [1 4] failed", outcomes(l))
	l.Close()
	clitest.Equal(t, "[2 2] good, [4 1] good, [1 4] excused", outcomes(open(t, o)))
}

func TestThePageOfASearchIsNoInputOfIt(t *testing.T) {
	m := mockdvm.New(t, nil)
	origin := func() string {
		l := open(t, m.Options())
		defer l.Close()
		return l.Origin
	}
	first := origin()
	write(t, m.Path("report.html"), read(t, "../../report/html/assets/page.html"))
	clitest.Equal(t, first, origin())
	write(t, m.Path("mine.html"), "<html>")
	clitest.Equal(t, false, first == origin())
}
