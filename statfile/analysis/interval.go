package analysis

import (
	"cmp"
	"path"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// Interval is a piece of the program, across all the processes that ran it.
type Interval struct {
	// ID counts the first rank's intervals as stored, then those new in the next
	// rank, and so on.
	ID       int
	Parent   *Interval // nil for the root
	Children []*Interval
	Level    int

	Source  string
	Line    int64
	EndLine int64 // approximate for a sequential loop or the root; may be below Line in an aborted run
	Type    statfile.IntervalType
	Expr    int64 // or statfile.NoExpr

	Count   int64     // times it was entered
	Members []*Member // the processes that have it, by rank

	// Missing is how many more processes had it, by the members' account, and were
	// left out by a salvage. Count and the operations' Calls make up for their shares.
	Missing int

	// Shared reports whether every member says that all the members, and the missing
	// ones, shared the interval. If not,
	// DVM defines Idle, Imbalance and Lost as 0.
	Shared bool
	Edges  Edges // of the interval itself

	// Times.Execution is that of the slowest member. Every other figure is the sum
	// over the members.
	Times      Times
	Operations [statfile.Operations]OperationTimes

	// StatedEfficiency is the one that a report printed, with more digits than its
	// rounded times would give. It is 0 in a run from a statistics file.
	StatedEfficiency float64
}

// String names the interval, as in "heat.fdv:25 USER 2". It is safe for a terminal:
// control characters and bytes that are not UTF-8 become escapes.
func (iv *Interval) String() string { return iv.site().Name(iv.Parent == nil) }

func (iv *Interval) isIn(source string) bool {
	return source == iv.Source || source == path.Base(iv.Source) || source == iv.site().File()
}

// Own returns the time in the interval itself, without its children, summed over the members.
func (iv *Interval) Own() (sum OwnTimes) {
	for _, m := range iv.Members {
		sum.Execution += m.Own.Execution
		sum.Productive += m.Own.Productive
		sum.Insufficient += m.Own.Insufficient
		sum.Communication += m.Own.Communication
	}
	return sum
}

// Lag returns the time by which a member finished before the slowest one. It is
// the member's Idle time, but is also defined where the interval is not Shared.
func (iv *Interval) Lag(m *Member) float64 { return iv.Times.Execution - m.Times.Execution }

// Unused returns the part of the interval's execution time in which a member did
// nothing productive: its repeated work, its communication and its Lag.
func (iv *Interval) Unused(m *Member) float64 {
	return m.Times.Insufficient() + m.Times.Communication + iv.Lag(m)
}

// Total returns the processor time that the interval held: its execution time on
// every member.
//
// The conversion of the product is not idle. On arm64, ppc64le and s390x the compiler
// fuses a multiplication with a later addition, and rounds once instead of twice. An
// explicit float64(a*b) forbids that, so every host prints the same last digit.
func (iv *Interval) Total() float64 { return float64(iv.Times.Execution * float64(len(iv.Members))) }

// Efficiency returns the productive share of Total, or 0 if that is 0. It is the
// product of LoadBalance and CommunicationEfficiency.
func (iv *Interval) Efficiency() float64 {
	if iv.StatedEfficiency != 0 {
		return iv.StatedEfficiency
	}
	return ratio(iv.Times.Productive(), iv.Total())
}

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
	i, found := slices.BinarySearchFunc(iv.Members, rank, func(m *Member, rank int) int {
		return cmp.Compare(m.Process.Rank, rank)
	})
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
	Parts      Split    // of Own.Execution
}

// Record returns the interval as the process stored it, with its matrix, threads
// and device measures.
func (m *Member) Record() *statfile.Interval { return &m.Process.Intervals[m.Index] }

// Threads returns the times of the member's threads that ran, children included.
func (m *Member) Threads() []statfile.ThreadTime { return m.Record().Threads }

// Measures returns what the member's devices recorded, children included.
func (m *Member) Measures() []statfile.Measure { return m.Record().Measures }

// Entries returns how often the member entered the interval.
func (m *Member) Entries() float64 {
	return m.Record().Entries * float64(max(m.Record().Processors, 1))
}
