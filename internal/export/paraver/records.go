package paraver

import (
	"bufio"
	"cmp"
	"container/heap"
	"fmt"
	"strconv"
	"time"

	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/statfile"
)

// thread is a row of the trace, and how far it has been written. It does without fmt,
// and turns each time into digits once: a run can have a hundred million records.
type thread struct {
	task, number int
	place        string // the start of its records, after their type
	hasStates    bool
	spans        flattener
	span         timeline.Span // the next to write, if more
	more         bool
	inside       bool // of that span

	next          time.Duration // the time of its next records
	digits, spare []byte        // of that time
}

func newThread(task, number int, row *timeline.Row, hasStates bool) *thread {
	return &thread{
		task: task, number: number, place: fmt.Sprintf(":0:1:%d:%d:", task, number), hasStates: hasStates,
		spans: flattener{source: row.Cursor()}, digits: []byte("0"),
	}
}

// advance adds the state that lasts until a time.
func (t *thread) advance(b []byte, until time.Duration, state int) []byte {
	digits := strconv.AppendInt(t.spare[:0], int64(until), 10)
	if t.hasStates && t.next < until {
		b = append(append(append(append(append(b, '1'), t.place...), t.digits...), ':'), digits...)
		b = append(strconv.AppendInt(append(b, ':'), int64(state), 10), '\n')
	}
	t.next, t.digits, t.spare = until, digits, t.digits
	return b
}

// run goes on to the next span, or to the end of the trace.
func (t *thread) run(b []byte, end time.Duration) []byte {
	t.span, t.more = t.spans.next()
	if t.more {
		end = t.span.Begin
	}
	return t.advance(b, end, running)
}

var callField, flightField, intervalField = fmt.Sprint(":", callEvent, ":"), fmt.Sprint(":", flightEvent,
	":"), fmt.Sprint(":", intervalEvent, ":")

func (t *thread) event(b, at []byte, kind statfile.Kind, interval int) []byte {
	field := callField
	if t.span.Kind.Form() == statfile.FormStart {
		field = flightField
	}
	b = strconv.AppendInt(append(append(append(append(b, '2'), t.place...), at...), field...), int64(kind), 10)
	return append(strconv.AppendInt(append(b, intervalField...), int64(interval), 10), '\n')
}

// step adds the records at the thread's next time.
func (t *thread) step(b []byte, end time.Duration) []byte {
	t.inside = !t.inside
	if !t.inside {
		return t.run(t.event(b, t.digits, 0, 0), end)
	}
	state := groupCommunication
	if t.span.Kind.Operation() == statfile.OpIO {
		state = inputOutput
	} else if t.span.Kind.Form() == statfile.FormWait {
		state = waiting
	}
	at := t.digits
	return t.event(t.advance(b, t.span.End, state), at, t.span.Kind, t.span.Interval+1)
}

// writeRecords merges the threads by time.
func writeRecords(w *bufio.Writer, threads []*thread, end time.Duration) {
	var pending threadHeap
	for _, t := range threads {
		w.Write(t.run(w.AvailableBuffer(), end))
		if t.more {
			pending = append(pending, t)
		}
	}
	for heap.Init(&pending); len(pending) > 0; {
		w.Write(pending[0].step(w.AvailableBuffer(), end))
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
	case a.next != b.next:
		return a.next < b.next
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
