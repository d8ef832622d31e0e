package analysis

import (
	"cmp"
	"iter"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// Run is the analysis of one file.
type Run struct {
	statfile.Header
	Processes []*statfile.Process // as added, but without their events
	Missing   []int               // ranks that a salvage left out
	Intervals []*Interval         // by ID; a parent comes before its children
	Findings  []Finding           // the largest first
	Warnings  []string
}

// Root returns the interval that covers the whole run.
func (r *Run) Root() *Interval { return r.Intervals[0] }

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

// Interval is a piece of the program, across all the processes that ran it.
type Interval struct {
	// ID counts the first rank's intervals as stored, then those new in the next
	// rank, and so on.
	ID       int
	Parent   *Interval // nil for the root
	Children []*Interval
	Level    int

	Source string
	Line   int64
	Type   statfile.IntervalType
	Expr   int64 // or statfile.NoExpr

	Count   int64     // times it was entered
	Members []*Member // the processes that have it, by rank

	// Shared reports whether every member says that all the members shared the
	// interval. If not, DVM defines Idle, Imbalance and Lost as 0.
	Shared bool

	// Times.Execution is that of the slowest member. Every other figure is the sum
	// over the members.
	Times      Times
	Operations [statfile.Operations]OperationTimes
}

// Total returns the processor time that the interval held: its execution time on
// every member.
func (iv *Interval) Total() float64 { return float64(iv.Times.Execution * float64(len(iv.Members))) }

// Efficiency returns the productive share of Total, or 0 if that is 0. It is the
// product of LoadBalance and CommunicationEfficiency.
func (iv *Interval) Efficiency() float64 { return ratio(iv.Times.Productive(), iv.Total()) }

// LoadBalance returns the POP factor: the members' mean productive time over the largest.
func (iv *Interval) LoadBalance() float64 {
	return ratio(iv.Times.Productive()/float64(len(iv.Members)), iv.mostProductive())
}

// CommunicationEfficiency returns the POP factor: the largest productive time of
// a member over the execution time.
func (iv *Interval) CommunicationEfficiency() float64 {
	return ratio(iv.mostProductive(), iv.Times.Execution)
}

func (iv *Interval) mostProductive() float64 {
	return iv.largest(func(t *Times) float64 { return t.Productive() })
}

func (iv *Interval) largest(figure func(*Times) float64) float64 {
	largest := figure(&iv.Members[0].Times)
	for _, m := range iv.Members[1:] {
		largest = max(largest, figure(&m.Times))
	}
	return largest
}

// Member returns a rank's part in the interval, or nil if it has none.
func (iv *Interval) Member(rank int) *Member {
	i, found := slices.BinarySearchFunc(iv.Members, rank, func(m *Member, rank int) int { return cmp.Compare(m.Process.Rank, rank) })
	if !found {
		return nil
	}
	return iv.Members[i]
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// Member is one process's part in an interval.
type Member struct {
	Process *statfile.Process
	Index   int // of the interval in Process.Intervals

	Times      Times // children included
	Operations [statfile.Operations]OperationTimes
	Own        OwnTimes // children left out
}

// Record returns the interval as the process stored it, with its matrix, threads
// and device measures.
func (m *Member) Record() *statfile.Interval { return &m.Process.Intervals[m.Index] }
