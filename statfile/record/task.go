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

// close returns the slot as a process that ran alone, and its first mistake.
func (s *Slot) close() (*statfile.Process, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.finish()
	p := &statfile.Process{Rank: s.number, Threads: 1, Events: slices.Clip(s.events), SmallBuffer: s.dropped}
	for _, iv := range s.intervals {
		p.Intervals = append(p.Intervals, iv.stored())
	}
	p.Link()
	return p, s.mistake
}

func (iv interval) stored() statfile.Interval {
	out := statfile.Interval{
		Source: iv.source, Line: iv.line, EndLine: iv.line, Type: statfile.TypeUser, Expr: iv.expr,
		Parent: iv.parent, Processors: 1, Entries: float64(iv.entries),
	}
	own := statfile.Cell{Row: statfile.GroupUser, Column: statfile.GroupUser, Productive: iv.own.Seconds()}
	if iv.parent == statfile.None {
		out.Type, own = statfile.TypeSequential, statfile.Cell{Row: statfile.GroupSystem, Column: statfile.GroupSystem, Lost: iv.own.Seconds()}
	}
	out.Times.Add(own) // Add leaves out a cell of zeros
	for op := range statfile.Operations {
		w := iv.waits[op]
		out.Times.Add(statfile.Cell{Row: statfile.GroupUser, Column: op.Group(), Calls: float64(w.calls)})
		out.Times.Add(statfile.Cell{Row: op.Group(), Column: statfile.GroupMessagePassing, Calls: float64(w.calls), Lost: w.time.Seconds()})
	}
	return out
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
		for _, original := range t.Processes {
			p := *original
			p.Rank, p.Intervals = len(f.Processes), slices.Clone(p.Intervals)
			f.Processes = append(f.Processes, &p)
		}
	}
	if f.Grid = []int{len(f.Processes)}; rectangular {
		f.Grid = []int{len(tasks), len(tasks[0].Processes)}
	}
	share(f.Processes)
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
	for slot, p := range t.Processes {
		for i := 1; i < len(p.Intervals); i++ {
			if parent := p.Intervals[i].Parent; parent < 0 || parent >= i {
				return fmt.Errorf("task %d, slot %d: the parent of interval %d is not an earlier interval", t.ID, slot, i)
			}
		}
	}
	return nil
}

// share says in each interval how many processes have it, and gives each its part
// of the entries and calls, as the runtime does.
func share(processes []*statfile.Process) {
	ids, members := map[site]int{}, []int64{int64(len(processes))}
	idsByRank := make([][]int, len(processes))
	for rank, p := range processes {
		own := make([]int, len(p.Intervals))
		for i := 1; i < len(own); i++ {
			iv := &p.Intervals[i]
			at := site{own[iv.Parent], iv.Source, iv.Line, iv.Expr}
			if ids[at] == 0 {
				ids[at], members = len(members), append(members, 0)
			}
			own[i] = ids[at]
			members[own[i]]++
		}
		idsByRank[rank] = own
	}
	for rank, p := range processes {
		for i, id := range idsByRank[rank] {
			iv := &p.Intervals[i]
			weight := float64(max(iv.Processors, 1)) / float64(members[id])
			iv.Processors, iv.Entries, iv.Times = members[id], iv.Entries*weight, slices.Clone(iv.Times)
			for c := range iv.Times {
				iv.Times[c].Calls *= weight
			}
		}
	}
}
