package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

var start = time.Unix(1.7e9, 0)

func newTask(t testing.TB) (dir string, tasks []*Task) {
	dir = filepath.Join(t.TempDir(), "state")
	corpus.Check(t, Init(dir, 0, 1, start))
	return dir, corpus.Must(OpenAll(dir))(t)
}

// emit takes the seconds, the type and the value of each event.
func emit(t testing.TB, task *Task, events ...[3]int64) {
	for _, e := range events {
		corpus.Check(t, task.Emit(0,
			Event{Time: start.Add(time.Duration(e[0]) * time.Second), Type: e[1], Value: e[2], Name: "stage"}))
	}
}

func TestStagesAfterTheClockStepsBackKeepTheirTime(t *testing.T) {
	_, tasks := newTask(t)
	emit(t, tasks[0], [3]int64{0, 1, 1}, [3]int64{100, 1, 0}, [3]int64{-3500, 2, 1}, [3]int64{-3400, 2, 0})
	f, warnings, err := Merge(tasks, start.Add(-3400*time.Second))
	corpus.Check(t, err)
	clitest.Contains(t, fmt.Sprint(warnings), "clock stepped back by 1.00 h")
	clitest.Equal(t, 100.0, corpus.Analyze(t, f).Intervals[2].Times.Execution)
}

func TestCrossedIntervalsCountOnce(t *testing.T) {
	_, tasks := newTask(t)
	emit(t, tasks[0], [3]int64{0, 1, 1}, [3]int64{1, 2, 1}, [3]int64{2, 1, 0}, [3]int64{5, 2, 0})
	all, _, err := Health(tasks, time.Hour, time.Hour, start.Add(5*time.Second))
	corpus.Check(t, err)
	clitest.Equal(t, "2 of 3s", fmt.Sprint(all[0].Intervals, " of ", all[0].MeanInterval))
}

func TestEveryAcknowledgedEventReachesTheFile(t *testing.T) {
	for range 10 {
		dir, tasks := newTask(t)
		var acknowledged atomic.Int64
		var writers sync.WaitGroup
		for w := range int64(4) {
			writers.Go(func() {
				for tasks[0].Emit(0, Event{Time: start, Type: w, Value: 1}) == nil {
					acknowledged.Add(1)
				}
			})
		}
		for acknowledged.Load() < 20 {
			runtime.Gosched()
		}
		corpus.Must(seal(tasks))(t)
		f, _, err := Merge(tasks, start)
		corpus.Check(t, errors.Join(err, Ending{Dir: dir}.remove([]string{tasks[0].dir})))
		writers.Wait()
		if recorded := int64(len(f.Processes[0].Intervals) - 1); recorded < acknowledged.Load() {
			t.Fatalf("%d events were acknowledged, and %d recorded", acknowledged.Load(), recorded)
		}
	}
}

func TestAClosingEventFindsADistantOpening(t *testing.T) {
	_, tasks := newTask(t)
	emit(t, tasks[0], [3]int64{0, 7, 1})
	fill(t, tasks[0], 5000)
	emit(t, tasks[0], [3]int64{1, 7, 0})
	if tasks[0].Emit(0, Event{Time: start, Type: 7}) == nil {
		t.Error("it was closed twice")
	}
}

// fill adds that many events, in pairs.
func fill(t testing.TB, task *Task, events int) {
	pair := fmt.Sprintf("\n1 %d 1 1 \"a\"\n\n1 %[1]d 1 0 \"a\"\n", start.UnixNano())
	old, _ := os.ReadFile(task.slotPath(0))
	corpus.Check(t, os.WriteFile(task.slotPath(0), append(old, strings.Repeat(pair, events/2)...), 0o666))
}

// BenchmarkClosing reports the time to close an interval after a million events, over that after a hundred.
func BenchmarkClosing(b *testing.B) {
	var times [2]time.Duration
	var tasks [2]*Task
	for i, events := range []int{100, 1_000_000} {
		_, all := newTask(b)
		tasks[i] = all[0]
		fill(b, tasks[i], events)
	}
	for b.Loop() {
		for i, task := range tasks {
			emit(b, task, [3]int64{0, 2, 1})
			began := time.Now()
			emit(b, task, [3]int64{0, 2, 0})
			times[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-time")
}
