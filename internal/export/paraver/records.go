package paraver

import (
	"bufio"
	"cmp"
	"container/heap"
	"fmt"
	"time"

	"github.com/dvmstat/dvmstat/internal/timeline"
	"github.com/dvmstat/dvmstat/statfile"
)

// thread is a row of the trace, and how far it has been written.
type thread struct {
	task, number int
	hasStates    bool
	spans        []timeline.Span // still to write, without overlap
	inside       bool            // of the first of them
}

// next returns the time of the thread's next records, and 0 if they close a span.
func (t *thread) next() (time.Duration, int) {
	if t.inside {
		return t.spans[0].End, 0
	}
	return t.spans[0].Begin, 1
}

func (t *thread) state(w *bufio.Writer, begin, end time.Duration, state int) {
	if t.hasStates && begin < end {
		fmt.Fprintf(w, "1:0:1:%d:%d:%d:%d:%d\n", t.task, t.number, begin, end, state)
	}
}

// run writes the state between two calls.
func (t *thread) run(w *bufio.Writer, from, end time.Duration) {
	if len(t.spans) > 0 {
		end = t.spans[0].Begin
	}
	t.state(w, from, end, running)
}

func (t *thread) step(w *bufio.Writer, end time.Duration) {
	s, eventType, state := t.spans[0], callEvent, groupCommunication
	switch {
	case s.Kind.Form() == statfile.FormStart:
		eventType = flightEvent
	case s.Kind.Operation() == statfile.OpIO:
		state = inputOutput
	case s.Kind.Form() == statfile.FormWait:
		state = waiting
	}
	event := func(at time.Duration, kind statfile.Kind, interval int) {
		fmt.Fprintf(w, "2:0:1:%d:%d:%d:%d:%d:%d:%d\n", t.task, t.number, at, eventType, kind, intervalEvent, interval)
	}
	if t.inside = !t.inside; t.inside {
		t.state(w, s.Begin, s.End, state)
		event(s.Begin, s.Kind, s.Interval.ID+1)
		return
	}
	event(s.End, 0, 0)
	t.spans = t.spans[1:]
	t.run(w, s.End, end)
}

// writeRecords merges the threads by time.
func writeRecords(w *bufio.Writer, threads []*thread, end time.Duration) {
	var pending threadHeap
	for _, t := range threads {
		if t.run(w, 0, end); len(t.spans) > 0 {
			pending = append(pending, t)
		}
	}
	for heap.Init(&pending); len(pending) > 0; {
		if pending[0].step(w, end); len(pending[0].spans) > 0 {
			heap.Fix(&pending, 0)
		} else {
			heap.Pop(&pending)
		}
	}
}

// threadHeap is a heap.Interface with the thread that comes next on top.
type threadHeap []*thread

func (h threadHeap) Len() int      { return len(h) }
func (h threadHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *threadHeap) Push(t any)   { *h = append(*h, t.(*thread)) }

func (h threadHeap) Less(i, j int) bool {
	a, b := h[i], h[j]
	aTime, aOpens := a.next()
	bTime, bOpens := b.next()
	return cmp.Or(cmp.Compare(aTime, bTime), aOpens-bOpens, a.task-b.task, a.number-b.number) < 0
}

func (h *threadHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
