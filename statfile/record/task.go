package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/ledger"
	"github.com/dvmstat/dvmstat/internal/tree"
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
		if i := tree.FirstOrphan(len(p.Intervals), func(i int) int { return p.Intervals[i].Parent }); i != tree.None {
			return fmt.Errorf("task %d, slot %d: the parent of interval %d is not an earlier interval", t.ID, slot, i)
		}
	}
	return nil
}

// share says in each interval how many processes have it, and gives each its part
// of the entries and calls, as the runtime does.
func share(processes []*statfile.Process) {
	type site struct {
		ledger.Site
		kind statfile.IntervalType
	}
	var matcher tree.Matcher[site]
	idsByRank, members := make([][]int, len(processes)), map[int]int64{}
	for rank, p := range processes {
		idsByRank[rank] = matcher.Match(len(p.Intervals), func(i int) (int, site) {
			iv := &p.Intervals[i]
			return iv.Parent, site{Site: ledger.Site{Source: iv.Source, Line: iv.Line, Expr: iv.Expr}, kind: iv.Type}
		})
		for _, id := range idsByRank[rank] {
			members[id]++
		}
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
