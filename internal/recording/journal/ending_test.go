package journal

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// job is a recording of three tasks, and the file that its endings write.
type job struct {
	dir     string
	output  *statfile.File
	written time.Time
}

func newJob(t *testing.T) *job {
	j, start := &job{dir: filepath.Join(t.TempDir(), "state")}, time.Now().Add(-time.Minute)
	for id := range 3 {
		corpus.Check(t, Init(j.dir, id, 2, start))
		for slot := range 2 {
			task := corpus.Must(Open(j.dir, id))(t)
			corpus.Check(t, task.Emit(slot, Event{Time: start, Type: 1, Value: 1}))
			corpus.Check(t, task.Emit(slot, Event{Time: start.Add(time.Duration(1+id+slot) * time.Second), Type: 1}))
		}
	}
	return j
}

func (j *job) end() error {
	return Ending{
		Dir: j.dir, Output: "out", Confirm: func() error { return nil }, Warn: func(...string) {},
		Existing: func() (*statfile.File, time.Time) { return j.output, j.written },
		Write: func(f *statfile.File) error {
			j.output, j.written = f, time.Now()
			return nil
		},
	}.Run()
}

func (j *job) wantWhole(t *testing.T) {
	t.Helper()
	if j.output == nil || len(j.output.Processes) != 6 ||
		slices.ContainsFunc(j.output.Processes, func(p *statfile.Process) bool { return len(p.Intervals) != 2 }) {
		t.Errorf("the output is not whole: %+v", j.output)
	}
	if left, _ := os.ReadDir(j.dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// atStep ends the job, and calls act before that step. It reports whether there was one.
func (j *job) atStep(step int, act func()) (reached bool) {
	defer func() { beforeStep = func() {} }()
	beforeStep = func() {
		step--
		if step == -1 {
			reached = true
			act()
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		j.end()
	}()
	<-done
	return reached
}

func TestAnEndingStoppedAtAnyStepCanBeRepeated(t *testing.T) {
	for step := 0; ; step++ {
		j := newJob(t)
		if !j.atStep(step, runtime.Goexit) {
			clitest.Equal(t, 14, step)
			return
		}
		corpus.Check(t, j.end())
		j.wantWhole(t)
	}
}

func TestASecondEndingMayOvertakeAtAnyStep(t *testing.T) {
	for step := 0; ; step++ {
		j := newJob(t)
		if !j.atStep(step, func() { j.end() }) {
			return
		}
		j.wantWhole(t)
	}
}

func TestWhatEarlierReleasesLeaveStillFinishes(t *testing.T) {
	for name, removed := range map[string][]string{
		"a task":             {"task-0"},
		"a slot":             {"task-0/slot-1"},
		"a task's manifest":  {"task-0", "task-1/task.json"},
		"all but the debris": {"task-0", "task-1", "task-2/task.json"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t)
			j.output, _, _ = Merge(corpus.Must(OpenAll(j.dir))(t), time.Now())
			corpus.Check(t, os.MkdirAll(filepath.Join(j.dir, ".old-1", "ending"), 0o777))
			for _, path := range removed {
				corpus.Check(t, os.RemoveAll(filepath.Join(j.dir, path)))
			}
			corpus.Check(t, j.end())
			j.wantWhole(t)
		})
	}
}

func TestASmallerJobReplacesAnEarlierOne(t *testing.T) {
	j := newJob(t)
	corpus.Check(t, j.end())
	j.written = j.written.Add(-time.Second)
	corpus.Check(t, Init(j.dir, 1, 2, time.Now()))
	corpus.Check(t, j.end())
	clitest.Equal(t, 2, len(j.output.Processes))
}
