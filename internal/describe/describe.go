// Package describe has the words that every report uses for runs, intervals and
// findings. Names in what it returns are escaped.
package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// NamedRun is a run and what the user calls its file.
type NamedRun struct {
	Name string
	*analysis.Run
}

// Source returns an interval's source file.
func Source(iv *analysis.Interval) string { return cmp.Or(text.Escape(iv.Source), "?") }

// Label names an interval: "heat.fdv:25 USER 2".
func Label(iv *analysis.Interval) string {
	label := fmt.Sprint(Source(iv), ":", iv.Line)
	if iv.Parent != nil {
		label += " " + iv.Type.String()
	}
	if iv.Expr != statfile.NoExpr {
		label += fmt.Sprint(" ", iv.Expr)
	}
	return label
}

// Labels returns the label of every interval, by ID.
func Labels(run *analysis.Run) []string {
	labels := make([]string, len(run.Intervals))
	for id, iv := range run.Intervals {
		labels[id] = Label(iv)
	}
	return labels
}

// Ancestry returns iv, its parent and so on, and lastly the root. It leaves out
// the ones next to the root beyond most, so that a deep chain costs linear time.
func Ancestry(run *analysis.Run, iv *analysis.Interval, most int) []*analysis.Interval {
	var line []*analysis.Interval
	for ; iv.Parent != nil && len(line) < most-1; iv = iv.Parent {
		line = append(line, iv)
	}
	return append(line, run.Root())
}

// Path returns the labels from the root down to iv.
func Path(run *analysis.Run, iv *analysis.Interval) string {
	const most = 32
	var steps []string
	for _, ancestor := range slices.Backward(Ancestry(run, iv, most)) {
		steps = append(steps, Label(ancestor))
	}
	if iv.Level >= most {
		steps = slices.Insert(steps, 1, "...")
	}
	return strings.Join(steps, " > ")
}

// Host returns a process's host name.
func Host(p *statfile.Process) string { return cmp.Or(text.Escape(p.Host), "unknown host") }

// Rank names a process: "rank 2 (n1)".
func Rank(p *statfile.Process) string { return fmt.Sprintf("rank %d (%s)", p.Rank, Host(p)) }

// Distinct gathers names without repeats, in order of first appearance.
type Distinct struct {
	Names []string
	index map[string]int
}

// Add returns the name's index in Names.
func (d *Distinct) Add(name string) int {
	i, seen := d.index[name]
	if !seen {
		if d.index == nil {
			d.index = map[string]int{}
		}
		i = len(d.Names)
		d.index[name], d.Names = i, append(d.Names, name)
	}
	return i
}

// List names the first few, and counts the rest.
func (d *Distinct) List(most int) string {
	list := text.Escape(strings.Join(d.Names[:min(most, len(d.Names))], ", "))
	if len(d.Names) > most {
		list += fmt.Sprintf(" and %d more", len(d.Names)-most)
	}
	return list
}

// Where says what ran where: "4 processes (grid 2x2) on n1, n2; version 5.0, linux-amd64".
func Where(run *analysis.Run) string {
	var hosts, devices Distinct
	for _, p := range run.Processes {
		hosts.Add(Host(p))
		for _, d := range p.Devices {
			devices.Add(DeviceName(d))
		}
	}
	where := text.Count(len(run.Processes), "process")
	if len(run.Grid) > 1 && len(run.Processes) > 1 {
		where += " (grid " + text.Join(run.Grid, "x") + ")"
	}
	where += " on " + hosts.List(3)
	if len(devices.Names) > 0 {
		where += ", with " + devices.List(2)
	}
	first := run.Processes[0]
	return where + text.Escape(fmt.Sprintf("; version %s, %s", first.Version, first.Platform))
}

// DeviceName returns a device's name, as DVM's report gives it.
func DeviceName(d statfile.Device) string { return cmp.Or(text.Escape(d.Name), "Unknown") }

// Operation returns an operation's name in a table.
func Operation(op statfile.Operation) string {
	return [...]string{"I/O", "Reduction", "Shadow", "Remote access", "Redistribution"}[op]
}
