package analysis

import (
	"iter"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// Run is the analysis of one file.
type Run struct {
	Name string // what messages call the file; see statfile.ReadOptions
	statfile.Header
	Processes []*statfile.Process // as added, but without their events
	Missing   []int               // ranks that a salvage left out
	Intervals []*Interval         // by ID; a parent comes before its children
	Findings  []Finding           // the largest first
	Stamps    Stamps
	Warnings  []string

	Form  string // empty for a statistics file; else what held the figures, such as "report"
	Lacks Lack
}

// Root returns the interval that covers the whole run.
func (r *Run) Root() *Interval { return r.Intervals[0] }

// Threads returns the most threads that a process had, and at least 1.
func (r *Run) Threads() int {
	threads := 1
	for _, p := range r.Processes {
		threads = max(threads, p.Threads)
	}
	return threads
}

// Devices returns the number of GPUs, summed over the processes. One that several
// processes share counts for each.
func (r *Run) Devices() (devices int) {
	for _, p := range r.Processes {
		devices += len(p.Devices)
	}
	return devices
}

// DepthFirst ranges over the intervals in the order of a printed tree.
func (r *Run) DepthFirst() iter.Seq[*Interval] {
	return func(yield func(*Interval) bool) {
		for stack := []*Interval{r.Root()}; len(stack) > 0; {
			iv := stack[len(stack)-1]
			if !yield(iv) {
				return
			}
			stack = append(stack[:len(stack)-1], iv.Children...)
			slices.Reverse(stack[len(stack)-len(iv.Children):])
		}
	}
}

// Enclosing returns the innermost intervals around a source line, by ID. One loop
// is several intervals if it has several callers or expressions. The source is
// named as stored, as [Interval.String] shows it, or without its folders. Lines
// above the root's first one belong to the root. A report has no last lines, so there
// it is the intervals that begin nearest above.
func (r *Run) Enclosing(source string, line int64) []*Interval {
	var found []*Interval
	for _, iv := range r.Intervals {
		switch {
		case line < iv.Line || line > max(iv.Line, iv.EndLine) && (iv.EndLine != 0 || r.Form == "") || !iv.isIn(source):
		case len(found) == 0 || iv.Line > found[0].Line:
			found = []*Interval{iv}
		case iv.Line == found[0].Line:
			found = append(found, iv)
		}
	}
	if len(found) == 0 && line > 0 && line < r.Root().Line && r.Root().isIn(source) {
		return []*Interval{r.Root()}
	}
	return found
}
