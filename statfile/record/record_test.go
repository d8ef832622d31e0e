package record_test

import (
	"bytes"
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
	"github.com/dvmstat/dvmstat/statfile/record"
)

func start(t testing.TB, c record.Config) *record.Recorder { return corpus.Must(record.Start(c))(t) }

func reread(t *testing.T, f *statfile.File) *statfile.File {
	return corpus.Must(statfile.Decode(bytes.NewReader(corpus.Encode(t, f))))(t)
}

// In synctest's bubble the clock is a fake, and Sleep only moves it.
func TestUnevenWorkersAtABarrier(t *testing.T) {
	var tasks []*record.Task
	synctest.Test(t, func(t *testing.T) {
		recorders := []*record.Recorder{
			start(t, record.Config{Tasks: 2, Slots: 2}), start(t, record.Config{Task: 1, Tasks: 2, Slots: 2}),
		}
		var barrier, workers sync.WaitGroup
		barrier.Add(4)
		for rank, slot := range append(recorders[0].Slots(), recorders[1].Slots()...) {
			workers.Go(func() {
				time.Sleep(time.Second)
				slot.BeginExpr(7)
				time.Sleep(time.Duration(rank+1) * time.Second)
				slot.BeginWait(statfile.OpReduction)
				barrier.Done()
				barrier.Wait()
				slot.EndWait()
				slot.End()
			})
		}
		workers.Wait()
		tasks = []*record.Task{corpus.Must(recorders[1].Close())(t), corpus.Must(recorders[0].Close())(t)}
	})

	f := corpus.Must(record.Merge(tasks...))(t)
	f.Arch.Order ^= 1
	run := corpus.Analyze(t, reread(t, f))
	stage := run.Intervals[1]
	want := analysis.Times{
		Execution: 5, UserCPU: 10, InsufficientSystem: 4, Communication: 6, Lost: 10, Imbalance: 6, Synchronization: 6,
	}
	if diff := cmp.Diff(want, run.Root().Times) + cmp.Diff([]int{2, 2}, run.Grid); diff != "" || len(run.Warnings) > 0 {
		t.Errorf("warnings %q; (-want +got):\n%s", run.Warnings, diff)
	}
	if stage.Count != 1 || stage.Expr != 7 || stage.Operations[statfile.OpReduction].Count() != 1 ||
		stage.Member(3).Times.UserCPU != 4 {
		t.Errorf("the stage is %+v", stage)
	}

	for _, task := range tasks { // as if each program had written its own file
		task.Processes = reread(t, corpus.Must(task.File())(t)).Processes
	}
	if diff := cmp.Diff(f.Processes, corpus.Must(record.Merge(tasks...))(t).Processes); diff != "" {
		t.Errorf("merged from files (-direct +files):\n%s", diff)
	}
}

func TestIntervalsAreNamedByTheirCallers(t *testing.T) {
	r := start(t, record.Config{Program: "job"})
	slot := r.Slots()[0]
	_, _, line, _ := runtime.Caller(0)
	for range 2 {
		slot.Begin()
		slot.Begin()
		slot.End()
		slot.End()
	}
	want := []statfile.Interval{
		{Source: "job", Parent: statfile.None, Entries: 1},
		{Source: "record_test.go", Line: int64(line + 2), Entries: 2},
		{Source: "record_test.go", Line: int64(line + 3), Parent: 1, Entries: 2},
	}
	for i, got := range corpus.Must(r.Close())(t).Processes[0].Intervals {
		w := want[i]
		if got.Source != w.Source || got.Line != w.Line || got.Parent != w.Parent || got.Entries != w.Entries {
			t.Errorf("interval %d is %+v, want %+v", i, got, w)
		}
	}
}

func TestMistakesAreErrors(t *testing.T) {
	wait := func(s *record.Slot) error { return s.BeginWait(statfile.OpIO) }
	type steps = []func(*record.Slot) error
	begin, end, finish := (*record.Slot).Begin, (*record.Slot).End, (*record.Slot).Finish
	for want, steps := range map[string]steps{
		"unbalanced: End without Begin":         {begin, end, end},
		"unbalanced: EndWait without BeginWait": {(*record.Slot).EndWait},
		"unbalanced: EndWait must come first":   {begin, wait, end},
		"unbalanced: Begin without End":         {begin, finish},
		"unbalanced: BeginWait without EndWait": {wait, finish},
		"it has finished":                       {finish, begin},
		"no operation 9":                        {func(s *record.Slot) error { return s.BeginWait(9) }},
		"holds a NUL":                           {func(s *record.Slot) error { return s.BeginAt("\x00", 1, 1) }},
	} {
		r := start(t, record.Config{})
		var err error
		for _, step := range steps {
			corpus.Check(t, err)
			err = step(r.Slots()[0])
		}
		task, again := r.Close()
		if err == nil || !strings.Contains(err.Error(), want) || !errors.Is(again, err) ||
			errors.Is(err, record.ErrUnbalanced) != strings.HasPrefix(want, "unbalanced") {
			t.Errorf("got %v, and at Close %v; want %q", err, again, want)
		}
		reread(t, corpus.Must(task.File())(t))
	}
}

func TestTooManyIntervalsKeepTheirTime(t *testing.T) {
	now := time.Unix(1e9, 0)
	r := start(t, record.Config{Now: func() time.Time { return now }})
	slot := r.Slots()[0]
	slot.Begin()
	for i := range int64(60000) {
		slot.BeginExpr(i)
		now = now.Add(time.Second)
		corpus.Check(t, slot.End())
	}
	corpus.Check(t, slot.End())
	task, err := r.Close()
	f := corpus.Must(task.File())(t)
	root := corpus.Analyze(t, f).Root()
	if err == nil || root.Times.UserCPU != 60000 || f.BufferUse(f.Processes[0]) > statfile.MaxBufferSize {
		t.Errorf("error %v, %v productive seconds, %d intervals", err, root.Times.UserCPU,
			len(f.Processes[0].Intervals))
	}
}

func TestWrongConfigurationsAndMerges(t *testing.T) {
	for _, c := range []record.Config{
		{Task: 1}, {Task: -1}, {Tasks: -1}, {Slots: -1}, {Slots: 1 << 20}, {WarnAfter: -1}, {Host: "\x00"},
	} {
		if _, err := record.Start(c); err == nil {
			t.Errorf("Start accepts %+v", c)
		}
	}
	task := func(id, slots int) *record.Task {
		return corpus.Must(start(t, record.Config{Task: id, Tasks: 2, Slots: slots}).Close())(t)
	}
	for i, tasks := range [][]*record.Task{{}, {nil}, {task(0, 1)}, {task(1, 1), task(1, 1)}, {{Tasks: 1}}} {
		if _, err := record.Merge(tasks...); err == nil {
			t.Errorf("Merge accepts case %d", i)
		}
	}
	if grid := corpus.Must(record.Merge(task(0, 1), task(1, 3)))(t).Grid; !cmp.Equal(grid, []int{4}) {
		t.Errorf("unequal tasks have the grid %v", grid)
	}
}

func TestHealthOfEachSlotIsItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, record.Config{Slots: 4, ErrorAfter: 15 * time.Second})
		slots := r.Slots()
		time.Sleep(2 * time.Second)
		slots[1].Begin()
		slots[2].Begin()
		slots[3].Begin()
		time.Sleep(6 * time.Second)
		slots[1].BeginWait(statfile.OpShadow)
		slots[2].End()
		slots[2].Finish()
		time.Sleep(2 * time.Second)
		if state := r.Health().State; state != record.Running {
			t.Errorf("at the limit, but not past it: %v", state)
		}
		slots[3].End()
		time.Sleep(10 * time.Second)

		got := r.Health()
		want := record.Health{State: record.Error, Slots: []record.SlotHealth{
			{State: record.Error, SinceEvent: 20 * time.Second, IdlePercent: 100},
			{State: record.Warning, SinceEvent: 12 * time.Second, IdlePercent: 10, WaitPercent: 60},
			{
				Finished: true, SinceEvent: 12 * time.Second, Intervals: 1, IntervalsPerSecond: 0.125,
				MeanInterval: 6 * time.Second, IdlePercent: 25,
			},
			{
				SinceEvent: 10 * time.Second, Intervals: 1, IntervalsPerSecond: 0.05, MeanInterval: 8 * time.Second,
				IdlePercent: 60,
			},
		}}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(got, "HeapBytes")); diff != "" || got.HeapBytes == 0 {
			t.Errorf("heap %d; (-want +got):\n%s", got.HeapBytes, diff)
		}
	})
}

func TestSlotsAndHealthAtOnce(t *testing.T) {
	const rounds = 500
	r := start(t, record.Config{Slots: 4})
	var workers sync.WaitGroup
	for _, slot := range r.Slots() {
		workers.Go(func() {
			for range rounds {
				slot.Begin()
				r.Health()
				slot.End()
			}
		})
	}
	workers.Wait()
	count := corpus.Analyze(t, corpus.Must(corpus.Must(r.Close())(t).File())(t)).Intervals[1].Count
	if count != rounds {
		t.Errorf("%d entries, want %d", count, rounds)
	}
}

func TestReenteringAllocatesNothing(t *testing.T) {
	slot := start(t, record.Config{}).Slots()[0]
	if n := testing.AllocsPerRun(100, func() {
		slot.Begin()
		slot.BeginAt("inner", 1, 2)
		slot.End()
		slot.End()
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// BenchmarkReenter reports the cost of a Begin and its End over that of two calls of time.Now.
func BenchmarkReenter(b *testing.B) {
	const target = 3
	slot := start(b, record.Config{}).Slots()[0]
	for name, begin := range map[string]func(){
		"Begin": func() { slot.Begin() }, "BeginAt": func() { slot.BeginAt("stage", 1, 2) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				begin()
				slot.End()
			}
			baseline := time.Now()
			for range 2 * b.N {
				time.Now()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(time.Since(baseline)), "x-cost")
			b.ReportMetric(target, "x-target")
		})
	}
}
