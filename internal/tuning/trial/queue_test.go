//go:build unix

package trial_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/tuning/trial"
	"github.com/dvmstat/dvmstat/statfile"
)

// queued returns a machine whose command only submits jobs, and the options to wait for them.
func queued(t *testing.T) (*mockdvm.Machine, trial.Options) {
	t.Parallel()
	m := mockdvm.New(t, map[string][]byte{"sts.gz+": []byte("mine")})
	m.Program = func(r *mockdvm.Run) { r.Name, r.Output = "", fmt.Sprintln("Submitted batch job", r.Number) }
	m.Shell = func(trial.Command) error { return nil } // squeue lists no job
	o := m.Options()
	o.Wait = true
	return m, o
}

func TestALateJobKeepsItsOwnFile(t *testing.T) {
	m, o := queued(t)
	o.Timeout = time.Nanosecond
	lab := open(t, o)
	submit(t, lab, 2, 2)
	corpus.Check(t, lab.Collect(t.Context()))
	submit(t, lab, 4, 1)
	clitest.Equal(t, "[2 2] late, [4 1] pending", outcomes(lab))
	m.Leave(m.Runs[0], "sts.gz+")
	corpus.Check(t, lab.Collect(t.Context()))
	clitest.Equal(t, "[2 2] good, [4 1] late", outcomes(lab))
	lab.Close()
	clitest.Contains(t, m.Said, "stay in")
	clitest.Equal(t, "mine", read(t, m.Path("sts.gz+.before-stattune")))
}

func TestAQueuedJobIsResumed(t *testing.T) {
	m, o := queued(t)
	lab := open(t, o)
	submit(t, lab, 2)
	lab.Close()
	lab = open(t, o)
	clitest.Equal(t, "[2] pending", outcomes(lab))
	lab.Close()
	m.Leave(m.Runs[0], "sts.gz+")
	lab = open(t, o)
	clitest.Equal(t, "[2] good", outcomes(lab))
	lab.Close()
	clitest.Equal(t, "mine", read(t, m.Path("sts.gz+")))
}

func TestAJobThatDiesEndsTheWait(t *testing.T) {
	m, o := queued(t)
	lab := open(t, o)
	made := submit(t, lab, 2)
	write(t, m.Path("slurm-1.out"), "*** RTS fatal err 1: no memory\n")
	corpus.Check(t, lab.Collect(t.Context()))
	clitest.Contains(t, made.Describe(), "its job ended", "no memory")
}

func TestAForgottenWaitLosesNothing(t *testing.T) {
	m, o := queued(t)
	o.Wait = false
	lab := open(t, o)
	wantError(t, lab.Submit(t.Context(), request(2)), "add --wait")
	lab.Close()
	m.Leave(m.Runs[0], "sts.gz+")
	clitest.Equal(t, "mine", read(t, m.Path("sts.gz+.before-stattune")))
}

func TestAStrangersRunIsKeptUnderItsGrid(t *testing.T) {
	m, o := queued(t)
	o.Timeout = time.Nanosecond
	lab := open(t, o)
	submit(t, lab, 2, 2)
	m.Leave(&mockdvm.Run{Grid: []int{1, 4}, Threads: 1, Seconds: 1, Folder: m.Working}, "sts.gz+")
	corpus.Check(t, lab.Collect(t.Context()))
	clitest.Equal(t, "[2 2] late, [1 4] good", outcomes(lab))
}

func TestAnotherProgramsRunIsNotTaken(t *testing.T) {
	m, o := queued(t)
	o.Timeout = time.Nanosecond
	lab := open(t, o)
	submit(t, lab, 2, 2)
	m.Leave(m.Runs[0], "sts.gz+")
	corpus.Check(t, lab.Collect(t.Context()))
	submit(t, lab, 4, 1)
	m.Leave(&mockdvm.Run{Grid: []int{1, 1}, Threads: 1, Seconds: 1, Folder: m.Working,
		Alter: func(f *statfile.File) { f.Processes[0].Intervals[0].Source = "other.c" }}, "sts.gz+")
	corpus.Check(t, lab.Collect(t.Context()))
	lab.Close()
	clitest.Equal(t, "[2 2] good, [4 1] late", outcomes(open(t, o)))
}

func TestAnInterruptionDoesNotWaitForOutput(t *testing.T) {
	m, o := queued(t)
	lab := open(t, o)
	submit(t, lab, 2)
	m.Leave(m.Runs[0], "sts.gz+")
	m.Shell = func(c trial.Command) error {
		t.Error("it still ran", c.Arguments)
		return nil
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	corpus.Check(t, lab.Collect(interrupted))
	clitest.Equal(t, "[2] good", outcomes(lab))
}
