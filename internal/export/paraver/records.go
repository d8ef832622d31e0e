package paraver

import (
	"bufio"
	"cmp"
	"container/heap"
	"fmt"
	"strconv"
	"time"

	"github.com/dvmstat/dvmstat/internal/timeline"
	"github.com/dvmstat/dvmstat/statfile"
)

// thread is a row of the trace, and how far it has been written.
type thread struct {
	task, number int
	place        string // the start of its records, after their type
	hasStates    bool
	spans        flattener
	span         timeline.Span // the next to write, if more
	more         bool
	inside       bool // of that span
}

func newThread(task, number int, row *timeline.Row, hasStates bool) *thread {
	t := &thread{task: task, number: number, place: fmt.Sprintf(":0:1:%d:%d", task, number), hasStates: hasStates, spans: flattener{source: row.Cursor()}}
	t.span, t.more = t.spans.next()
	return t
}

// next returns the time of the thread's next records.
func (t *thread) next() time.Duration {
	if t.inside {
		return t.span.End
	}
	return t.span.Begin
}

// record does without fmt: a run can have a hundred million.
func (t *thread) record(w *bufio.Writer, recordType byte, fields ...int64) {
	line := append(append(w.AvailableBuffer(), recordType), t.place...)
	for _, field := range fields {
		line = strconv.AppendInt(append(line, ':'), field, 10)
	}
	w.Write(append(line, '\n'))
}

func (t *thread) state(w *bufio.Writer, begin, end time.Duration, state int) {
	if t.hasStates && begin < end {
		t.record(w, '1', int64(begin), int64(end), int64(state))
	}
}

// run writes the state between two calls.
func (t *thread) run(w *bufio.Writer, from, end time.Duration) {
	if t.more {
		end = t.span.Begin
	}
	t.state(w, from, end, running)
}

func (t *thread) step(w *bufio.Writer, end time.Duration) {
	s, eventType, state := t.span, callEvent, groupCommunication
	switch {
	case s.Kind.Form() == statfile.FormStart:
		eventType = flightEvent
	case s.Kind.Operation() == statfile.OpIO:
		state = inputOutput
	case s.Kind.Form() == statfile.FormWait:
		state = waiting
	}
	event := func(at time.Duration, kind statfile.Kind, interval int) {
		t.record(w, '2', int64(at), int64(eventType), int64(kind), intervalEvent, int64(interval))
	}
	t.inside = !t.inside
	if t.inside {
		t.state(w, s.Begin, s.End, state)
		event(s.Begin, s.Kind, s.Interval+1)
		return
	}
	event(s.End, 0, 0)
	t.span, t.more = t.spans.next()
	t.run(w, s.End, end)
}

// writeRecords merges the threads by time.
func writeRecords(w *bufio.Writer, threads []*thread, end time.Duration) {
	var pending threadHeap
	for _, t := range threads {
		t.run(w, 0, end)
		if t.more {
			pending = append(pending, t)
		}
	}
	for heap.Init(&pending); len(pending) > 0; {
		pending[0].step(w, end)
		if pending[0].more {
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
	switch {
	case a.next() != b.next():
		return a.next() < b.next()
	case a.inside != b.inside: // closes come first
		return a.inside
	}
	return cmp.Or(a.task-b.task, a.number-b.number) < 0
}

func (h *threadHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
