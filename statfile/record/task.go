package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

// Task is what one task recorded.
//
// To merge the tasks of several programs, let each write its [Task.File]. Then
// read them, and make a Task of each file's processes.
type Task struct {
	ID, Tasks int                 // as in Config
	Processes []*statfile.Process // one for each slot
}

// File returns the task as a job of its own.
func (t *Task) File() (*statfile.File, error) { return Merge(&Task{Tasks: 1, Processes: t.Processes}) }

// Merge makes one file of all the tasks of a job, given in any order. Its ranks
// go by task, then by slot. Its grid is tasks × slots, or one row if the tasks'
// slots differ in number. Intervals with the same name and parent count as shared.
//
// The file is in the form that DVM 5.0 writes on amd64. The tasks stay unchanged.
func Merge(tasks ...*Task) (*statfile.File, error) {
	if len(tasks) == 0 || slices.Contains(tasks, nil) {
		return nil, errors.New("record: a task to merge is missing")
	}
	tasks = slices.SortedFunc(slices.Values(tasks), func(a, b *Task) int { return cmp.Compare(a.ID, b.ID) })
	arch, _ := layout.ParseArch("amd64")
	f := &statfile.File{Header: statfile.Header{Arch: arch, Generation: statfile.DVMH22}}
	rectangular := true
	for id, t := range tasks {
		if err := t.check(id, len(tasks)); err != nil {
			return nil, fmt.Errorf("record: %w", err)
		}
		rectangular = rectangular && len(t.Processes) == len(tasks[0].Processes)
		f.Processes = append(f.Processes, t.Processes...)
	}
	f.Grid = []int{len(f.Processes)}
	if rectangular {
		f.Grid = []int{len(tasks), len(tasks[0].Processes)}
	}
	var err error
	f.Processes, err = statfile.Join(f.Processes...)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	return f, nil
}

func (t *Task) check(id, tasks int) error {
	switch {
	case t.Tasks != tasks:
		return fmt.Errorf("task %d is one of %d, but %d are being merged", t.ID, t.Tasks, tasks)
	case t.ID != id:
		return fmt.Errorf("the tasks are not numbered from 0 to %d: task %d stands where %d belongs", tasks-1, t.ID, id)
	case len(t.Processes) == 0 || slices.Contains(t.Processes, nil):
		return fmt.Errorf("task %d lacks a process", t.ID)
	}
	return nil
}
