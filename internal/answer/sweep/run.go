// Package sweep answers questions about many runs: which configuration is best,
// whether a change is real, and how a program will scale. It gives facts; package
// wording makes sentences of them.
package sweep

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Run is the little that is kept of an analysis.
type Run struct {
	Name   string
	Header statfile.Header
	Setup
	Missing           []int
	Version, Platform string
	Warnings          []string

	Time    float64
	Flaw    string       // why it says nothing of the program's speed, if so
	Leading advice.Cause // of the first advice, or NoCause

	// Outline has the intervals without members or times. Runs that are alike share it.
	Outline *analysis.Run
	Figures []Figures // by interval ID
	costs   []cost
}

// NoCause stands for the program's own work, which is no loss.
const NoCause = advice.Causes

// Setup is what a run was given.
type Setup struct {
	Grid                        []int
	Processes, Threads, Devices int
}

// Cores returns processes × threads.
func (s Setup) Cores() int { return s.Processes * s.Threads }

// compare takes the grids 4 and 4x1 for the same.
func (s Setup) compare(other Setup) int {
	cut := func(grid []int) []int {
		for len(grid) > 0 && grid[len(grid)-1] == 1 {
			grid = grid[:len(grid)-1]
		}
		return grid
	}
	return cmp.Or(s.Threads-other.Threads, s.DevicesEach()-other.DevicesEach(), s.Processes-other.Processes,
		s.Devices-other.Devices, slices.Compare(cut(other.Grid), cut(s.Grid)))
}

// DevicesEach returns the GPUs of a process, rounded up.
func (s Setup) DevicesEach() int { return (s.Devices + s.Processes - 1) / s.Processes }

// Figures are those of one interval.
type Figures struct {
	Time, Efficiency float64
	Members, Missing int
}

// parts is a place's share of the wall time by cause, and lastly its useful work.
type parts [advice.Causes + 1]float64

func (p *parts) sum() (seconds float64) {
	for _, part := range p {
		seconds += part
	}
	return seconds
}

func (p *parts) add(other parts) {
	for cause, seconds := range other {
		p[cause] += seconds
	}
}

// cost is what a place adds to the run, with the waiting that it causes elsewhere.
type cost struct {
	interval int // the ID of its first one
	parts
}

// Summarize keeps what a sweep or a comparison needs.
func Summarize(report *advice.Report) *Run {
	run := report.Run
	r := &Run{
		Name: run.Name, Header: run.Header, Missing: run.Missing, Warnings: run.Warnings,
		Setup:   Setup{Grid: run.Grid, Processes: len(run.Processes) + len(run.Missing), Threads: run.Threads(), Devices: run.Devices()},
		Version: run.Processes[0].Version, Platform: run.Processes[0].Platform,
		Time: run.Root().Times.Execution, Leading: NoCause, Outline: outline(run), Figures: make([]Figures, len(run.Intervals)),
		costs: make([]cost, len(report.Places)),
	}
	r.Devices = r.Devices * r.Processes / len(run.Processes)
	switch {
	case !report.Judged:
		r.Flaw = "its times are zero, or not numbers"
	case run.StoppedEarly():
		r.Flaw = "the run stopped early, so its time is not the program's"
	}
	if cause, some := report.Leading(); some {
		r.Leading = cause
	}
	for id, iv := range run.Intervals {
		r.Figures[id] = Figures{Time: iv.Times.Execution, Efficiency: iv.Efficiency(), Members: len(iv.Members), Missing: iv.Missing}
	}
	for i, p := range report.Places {
		c := &r.costs[i]
		c.interval, c.parts[NoCause] = p.Intervals[0].ID, p.Useful
		for cause, seconds := range p.Charged {
			c.parts[cause] = seconds
			if advice.Cause(cause) >= advice.IdleThreads {
				c.parts[NoCause] -= seconds
			}
		}
	}
	return r
}

// outline keeps what tells intervals apart. Of an operation, that is whether it is used.
func outline(run *analysis.Run) *analysis.Run {
	bare := &analysis.Run{Intervals: make([]*analysis.Interval, len(run.Intervals))}
	for id, iv := range run.Intervals {
		own := &analysis.Interval{ID: id, Level: iv.Level, Source: iv.Source, Line: iv.Line, EndLine: iv.EndLine, Type: iv.Type, Expr: iv.Expr, Count: iv.Count}
		for op, o := range iv.Operations {
			if o.Calls > 0 {
				own.Operations[op].Calls = 1
			}
		}
		bare.Intervals[id] = own
		if iv.Parent != nil {
			own.Parent = bare.Intervals[iv.Parent.ID]
			own.Parent.Children = append(own.Parent.Children, own)
		}
	}
	return bare
}

func (r *Run) total() (sum parts) {
	for _, c := range r.costs {
		sum.add(c.parts)
	}
	return sum
}
