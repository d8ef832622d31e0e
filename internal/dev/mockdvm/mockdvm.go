// Package mockdvm stands in for DVM in tests of trials and searches, and starts no process.
package mockdvm

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/statfile"
)

// Run is what the mock does for one command. A test's function may change any of it.
type Run struct {
	Number  int // from 1
	Grid    []int
	Threads int
	Folder  string
	Input   string
	Values  map[string]string // the variables that it was given

	Seconds float64
	Output  string
	Name    string                 // of the statistics; with none, it leaves none
	Alter   func(f *statfile.File) // may be nil
	Err     error
}

// On reports whether the run has a grid, such as 2x2.
func (r *Run) On(grid string) bool {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Grid), "[]"), " ", "x") == grid
}

// Has reports whether a file of the run's folder holds some text.
func (r *Run) Has(name, text string) bool {
	data, _ := os.ReadFile(filepath.Join(r.Folder, name))
	return strings.Contains(string(data), text)
}

// Machine is a job.Runner with a working folder.
type Machine struct {
	Working string
	Program func(r *Run)              // may be nil
	Shell   func(c job.Command) error // for builds, checks and squeue
	Runs    []*Run
	Said    string

	t testing.TB
}

// New returns a machine whose working folder has an executable, prog, and some files.
func New(t testing.TB, files map[string][]byte) *Machine {
	m := &Machine{Working: corpus.Folder(t, files), t: t}
	corpus.Check(t, os.WriteFile(m.Path("prog"), []byte("first\x00"), 0o777))
	return m
}

// Path returns that of a file in the working folder.
func (m *Machine) Path(name string) string { return filepath.Join(m.Working, name) }

// Options returns those of a lab on the machine.
func (m *Machine) Options() lab.Options {
	return lab.Options{
		Working: m.Working, Results: m.Path("results"), Runner: m,
		Launcher: launch.Launcher{Command: []string{"launch", "{grid}", "./prog"}},
		Say:      func(message string) { m.Said += message + "\n" },
	}
}

// Run implements job.Runner.
func (m *Machine) Run(_ context.Context, c job.Command) error {
	if c.Arguments[0] != "launch" {
		return m.Shell(c)
	}
	r := &Run{
		Number: len(m.Runs) + 1, Folder: c.Folder, Values: map[string]string{}, Seconds: 1,
		Output: "sum = 12.5\n", Name: "sts.gz+",
	}
	for _, word := range c.Arguments[1 : len(c.Arguments)-1] {
		r.Grid = append(r.Grid, corpus.Must(strconv.Atoi(word))(m.t))
	}
	for _, v := range c.Variables {
		r.Values[v.Name] = v.Value
	}
	r.Threads = corpus.Must(strconv.Atoi(r.Values["DVMH_NUM_THREADS"]))(m.t)
	if c.Input != nil {
		r.Input = string(corpus.Must(io.ReadAll(c.Input))(m.t))
	}
	m.Runs = append(m.Runs, r)
	if m.Program != nil {
		m.Program(r)
	}
	if _, err := c.Output.WriteString(r.Output); err != nil {
		return err
	}
	if r.Name != "" {
		m.Leave(r, r.Name)
	}
	return r.Err
}

// Leave writes a run's statistics, as its job does when it ends.
func (m *Machine) Leave(r *Run, name string) {
	f := corpus.Timed(r.Grid, r.Threads, r.Seconds)
	if r.Alter != nil {
		r.Alter(f)
	}
	corpus.Check(m.t, os.WriteFile(filepath.Join(r.Folder, name), corpus.Encode(m.t, f), 0o666))
}

// Loop gives a file a parallel loop that was entered some times. If it is left open, the run
// looks like one that DVM stopped there.
func Loop(entries float64, isOpen bool) func(f *statfile.File) {
	return func(f *statfile.File) {
		for _, p := range f.Processes {
			loop := p.Intervals[0]
			loop.Type, loop.Line, loop.EndLine, loop.Parent = statfile.TypeParallel, 10, 20, 0
			loop.Entries *= entries
			calls := 3 * entries // to create, map and end it
			if isOpen {
				loop.EndLine, calls = loop.Line, 1
			}
			loop.Times = statfile.Matrix{{Column: statfile.GroupMapLoop, Calls: calls / float64(loop.Processors)}}
			p.Intervals = append(p.Intervals, loop)
			p.Link()
		}
	}
}
