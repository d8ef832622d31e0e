package record_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
	"github.com/dvmstat/dvmstat/statfile/record"
)

// Two tasks of two slots run a stage, and the last slot has three times the work.
// A made-up clock keeps the output the same; real programs leave Now out.
func Example() {
	var tasks []*record.Task
	for id, work := range [][]time.Duration{{time.Second, time.Second}, {time.Second, 3 * time.Second}} {
		start := time.Unix(1e9, 0)
		now := start
		recorder, err := record.Start(record.Config{Task: id, Tasks: 2, Slots: 2, Now: func() time.Time { return now }})
		if err != nil {
			log.Fatal(err)
		}
		for i, slot := range recorder.Slots() {
			now = start
			slot.BeginAt("prepare", 1, statfile.NoExpr)
			now = now.Add(work[i])
			slot.End()
		}
		task, err := recorder.Close() // reports any mistake of Begin and End too
		if err != nil {
			log.Fatal(err)
		}
		tasks = append(tasks, task)
	}

	f, err := record.Merge(tasks...) // statfile.WriteFile would store it
	if err != nil {
		log.Fatal(err)
	}
	run, err := analysis.Analyze(f)
	if err != nil {
		log.Fatal(err)
	}
	top := run.Findings[0]
	fmt.Println("grid", f.Grid)
	fmt.Println(top.Interval.Source, "loses", top.Seconds, "s to", top.Cause, "with rank", top.Worst[0].Process.Rank)
	// Output:
	// grid [2 2]
	// prepare loses 6 s to imbalance with rank 3
}

// A program that is the only task of its job records a loop, and writes the file.
func ExampleTask_File() {
	recorder, err := record.Start(record.Config{})
	if err != nil {
		log.Fatal(err)
	}
	slot := recorder.Slots()[0]
	for range 3 {
		slot.Begin()
		// Compute here.
		slot.BeginWait(statfile.OpReduction)
		// Wait for the others here.
		slot.EndWait()
		slot.End()
	}
	task, err := recorder.Close()
	if err != nil {
		log.Fatal(err)
	}
	f, err := task.File()
	if err != nil {
		log.Fatal(err)
	}

	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	loop := f.Processes[0].Intervals[1]
	fmt.Println(loop.Source, loop.Entries, statfile.WriteFile(filepath.Join(dir, "sts.gz+"), f))
	// Output: example_test.go 3 <nil>
}

func ExampleRecorder_Health() {
	now := time.Unix(1e9, 0)
	recorder, err := record.Start(record.Config{Slots: 2, Now: func() time.Time { return now }})
	if err != nil {
		log.Fatal(err)
	}
	recorder.Slots()[0].Begin()
	recorder.Slots()[1].Finish()
	now = now.Add(time.Minute)

	health := recorder.Health()
	for number, slot := range health.Slots {
		fmt.Println("slot", number, slot.State, slot.SinceEvent)
	}
	fmt.Println(health.State.Verdict())
	// Output:
	// slot 0 W 1m0s
	// slot 1 R 1m0s
	// WARNING
}
