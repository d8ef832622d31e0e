// Package made gives tests the accounts of runs, from a few figures or from testdata.
package made

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile"
)

// Run returns the account of a file.
func Run(t testing.TB, f *statfile.File) *account.Account {
	return account.Of(corpus.Analyze(t, f))
}

// Timed returns a run on a grid for each of some times.
func Timed(t testing.TB, grid []int, seconds ...float64) (runs []*account.Account) {
	for _, time := range seconds {
		runs = append(runs, Run(t, corpus.Timed(grid, 1, time)))
	}
	return runs
}

// Uneven returns a run on one axis whose ranks work for these times.
func Uneven(t testing.TB, seconds ...float64) *account.Account {
	f := corpus.Timed([]int{len(seconds)}, 1, 0)
	for rank, p := range f.Processes {
		p.Intervals[0].Times[0].Productive = seconds[rank]
	}
	return Run(t, f)
}

// Loops returns a run of one process, with a parallel loop for each of some times. Each is entered that often.
func Loops(t testing.TB, entries float64, seconds ...float64) *account.Account {
	f := corpus.Tree(1, 1+len(seconds), corpus.Siblings)
	intervals := f.Processes[0].Intervals
	for i, time := range seconds {
		loop := &intervals[1+i]
		loop.Type, loop.Entries, loop.Times = statfile.TypeParallel, entries, statfile.Matrix{{Productive: time}}
	}
	intervals[0].Times = nil
	return Run(t, f)
}

// Stored returns the runs below a folder of testdata.
func Stored(t testing.TB, folder string) (runs []*account.Account) {
	corpus.Check(t, filepath.WalkDir(corpus.Testdata(folder), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".gz+") && filepath.Base(path) != "whole.gz+" {
			below, _ := filepath.Rel(corpus.Testdata(""), path)
			run := Run(t, corpus.Decode(t, below))
			run.Name = below
			runs = append(runs, run)
		}
		return err
	}))
	return runs
}
