//go:build unix

package trial_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/trial"
	"github.com/dvmstat/dvmstat/statfile"
)

func TestAnEarlierNumberedFileIsLeftAlone(t *testing.T) {
	const name = "prog.2.1.sts.gz+"
	m := mockdvm.New(t, map[string][]byte{name: corpus.Encode(t, corpus.Timed([]int{2}, 1, 7))})
	m.Program = func(r *mockdvm.Run) { r.Name = "" }
	clitest.Equal(t, trial.Failed, submit(t, open(t, m.Options()), 2).Outcome)
	corpus.Must(os.Stat(m.Path(name)))(t)
}

func TestWhyARunIsNotTheOneAskedFor(t *testing.T) {
	const script = "#!/bin/sh\nexport DVMH_NUM_THREADS=4\nexec \"$dvmdir/bin/dvm_drv\" \"$@\"\n"
	for want, program := range map[string]func(r *mockdvm.Run){
		"":                        func(*mockdvm.Run) {},
		"does not pass {grid} on": func(r *mockdvm.Run) { r.Grid = []int{4, 1} },
		"line 2 of":               func(r *mockdvm.Run) { r.Threads = 4 },
	} {
		m := mockdvm.New(t, map[string][]byte{"usr.par": []byte("ProcWeightList=1,1;")})
		write(t, m.Path("prog"), script)
		m.Program = program
		o := m.Options()
		o.Launcher.StatesDevices = true
		made := submit(t, open(t, o), 2, 2)
		clitest.Contains(t, m.Said, want)
		clitest.Equal(t, []bool{want == "", true}, []bool{made.Asked == nil, made.Weights == nil})
	}
}

func TestStatisticsThatCannotBeUsed(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Grid = slices.Repeat([]int{1}, dvm.MostAxes+1) }
	clitest.Contains(t, submit(t, open(t, m.Options()), 2).Reason, "more axes or cores")

	small := mockdvm.New(t, nil).Options()
	small.MaxMemory = 1
	clitest.Equal(t, true, errors.Is(open(t, small).Submit(t.Context(), request(2)), statfile.ErrMemory))

	elsewhere := mockdvm.New(t, map[string][]byte{"usr.par": []byte("StatFileName=../x;")}).Options()
	elsewhere.Isolate = true
	_, err := trial.Open(elsewhere)
	wantError(t, err, "leads out of the working folder")
}

func TestARunThatCannotBeMovedIsAnError(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) {
		r.Threads = 4
		corpus.Check(t, os.MkdirAll(m.Path("results/2-t4/001.log/obstacle"), 0o777))
	}
	wantError(t, open(t, m.Options()).Submit(t.Context(), request(2)), "rename")
}

func TestAChangedLauncherIsNoOtherProgram(t *testing.T) {
	m := mockdvm.New(t, nil)
	write(t, m.Path("prog"), "#!/bin/sh\n./dvm run 2\n")
	lab := open(t, m.Options())
	write(t, m.Path("dvm"), "#!/bin/sh\n")
	clitest.Equal(t, trial.Good, submit(t, lab, 2).Outcome)
}

func TestAFolderOfVersion1GetsRecords(t *testing.T) {
	m := mockdvm.New(t, map[string][]byte{
		"results/stattune.json":    []byte(`{"version":1}`),
		"results/2-t1/001.sts.gz+": corpus.Encode(t, corpus.Timed([]int{2}, 1, 7)),
	})
	lab := open(t, m.Options())
	clitest.Contains(t, read(t, m.Path("results/2-t1/001.trial.json")), lab.Origin)
}

func TestVerdictsAreNotMadeAgain(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Output = fmt.Sprintf("sum = %d.5\n", r.Number%2) }
	lab := open(t, m.Options())
	submit(t, lab, 2)
	submit(t, lab, 4)
	corpus.Check(t, os.RemoveAll(m.Path("results/4-t1")))
	submit(t, lab, 8)
	clitest.Equal(t, "[2] good, [4] differs, [8] good", outcomes(lab))
	_, err := os.Stat(m.Path("results/4-t1"))
	clitest.Equal(t, true, errors.Is(err, fs.ErrNotExist))
	lab.Close()
	corpus.Check(t, os.Remove(m.Path("results/2-t1/001.out")))
	clitest.Equal(t, "[2] good, [8] good", outcomes(open(t, m.Options())))
}

func TestWithACheckNoLineIsCompared(t *testing.T) {
	m := mockdvm.New(t, nil)
	m.Program = func(r *mockdvm.Run) { r.Output = fmt.Sprintln("seed", 100+r.Number) }
	m.Shell = func(trial.Command) error { return nil }
	o := m.Options()
	o.Check = "judge"
	lab := open(t, o)
	submit(t, lab, 2)
	submit(t, lab, 2)
	clitest.Equal(t, "", m.Said)
}

func TestAFileSystemMayKeepOnlyWholeSeconds(t *testing.T) {
	m, second := mockdvm.New(t, nil), time.Now().Truncate(time.Second)
	m.Program = func(r *mockdvm.Run) {
		m.Leave(r, r.Name)
		corpus.Check(t, os.Chtimes(m.Path(r.Name), second, second))
		r.Name = ""
	}
	lab := open(t, m.Options())
	submit(t, lab, 2)
	submit(t, lab, 2)
	clitest.Equal(t, "[2] good, [2] good", outcomes(lab))
}
