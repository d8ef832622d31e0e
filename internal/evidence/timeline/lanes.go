package timeline

import "container/heap"

// lanes is a heap of the last span in each lane, with the one that ends first on top.
type lanes struct {
	last  []occupant
	taken int
}

type occupant struct {
	begin, end  float64
	order, lane int
}

// take returns the lane for the next span by beginning. It uses as few as it can.
func (l *lanes) take(begin, end float64) int {
	next := occupant{begin: begin, end: end, order: l.taken, lane: len(l.last)}
	l.taken++
	if len(l.last) > 0 && l.last[0].end <= begin && l.last[0].begin < begin {
		next.lane = l.last[0].lane
		l.last[0] = next
		heap.Fix(l, 0)
	} else {
		heap.Push(l, next)
	}
	return next.lane
}

func (l *lanes) Len() int      { return len(l.last) }
func (l *lanes) Swap(i, j int) { l.last[i], l.last[j] = l.last[j], l.last[i] }
func (l *lanes) Push(o any)    { l.last = append(l.last, o.(occupant)) }
func (l *lanes) Pop() any      { panic("a lane is never given up") }

func (l *lanes) Less(i, j int) bool {
	a, b := l.last[i], l.last[j]
	return a.end < b.end || a.end == b.end && a.order < b.order
}
