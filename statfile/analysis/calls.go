package analysis

import (
	"iter"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// Call is a collective call of one process or, if its form is [statfile.FormStart],
// the time from the start of an asynchronous call to the wait for it.
type Call struct {
	Kind     statfile.Kind // that of entering it
	Interval *Interval     // where it began; its figures are final only once the Run is

	// Begin and End are seconds on the host's clock, which is taken to stand still
	// where it was set back. They are equal if the call is Unfinished.
	Begin, End float64
	Unfinished bool // no return, or no wait, was recorded
}

// CallsFunc receives the calls of one process, by rising Begin. They can be ranged
// over only until it returns. Stamps that are not numbers are left out.
type CallsFunc func(p *statfile.Process, calls iter.Seq[Call]) error

// callLog notes when each call of a process ends.
type callLog struct {
	ends    []float64 // NaN until then
	entered [kinds][]int
	now     float64
	starts  starts
}

func beginsCall(k statfile.Kind) bool { return k.IsReturn() == (k.Form() == statfile.FormStart) }

// take begins anew with the events of a process.
func (l *callLog) take(events []statfile.Event) {
	calls := 0
	for i := range events {
		if beginsCall(events[i].Kind) {
			calls++
		}
	}
	*l = callLog{ends: slices.Grow(l.ends[:0], calls), now: never, starts: l.starts}
	l.starts.reset(len(events))
	for i := range events {
		e := &events[i]
		call := l.add(e)
		switch roles[e.Kind] {
		case endsStart:
			start := l.starts.claim(flight{handle: e.Handle, op: e.Kind.Operation()})
			start.known, start.call = true, call
		case entersWait:
			if start := l.starts.claim(flight{handle: e.Handle, op: e.Kind.Operation()}); start.known {
				l.endFlight(start.call, call)
			}
		}
	}
}

// add returns the place of the call that e begins, or statfile.None.
func (l *callLog) add(e *statfile.Event) int {
	if !text.Finite(e.Time) {
		return statfile.None
	}
	l.now = max(l.now, e.Time)
	entered := &l.entered[statfile.Enter(e.Kind.Operation(), e.Kind.Form())]
	if !beginsCall(e.Kind) {
		for _, call := range *entered {
			l.ends[call] = l.now
		}
		*entered = (*entered)[:0]
		return statfile.None
	}
	call := len(l.ends)
	l.ends = append(l.ends, math.NaN())
	if e.Kind.Form() != statfile.FormStart {
		*entered = append(*entered, call)
	}
	return call
}

// endFlight ends a start at its first wait.
func (l *callLog) endFlight(start, wait int) {
	if start != statfile.None && wait != statfile.None && math.IsNaN(l.ends[start]) {
		l.ends[start] = l.now
	}
}

// calls ranges over the logged events. It takes the run's interval for each of the process's.
func (l *callLog) calls(events []statfile.Event, interval func(index int) *Interval) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		now, ends := never, l.ends
		for i := range events {
			e := &events[i]
			if !text.Finite(e.Time) {
				continue
			}
			now = max(now, e.Time)
			if !beginsCall(e.Kind) {
				continue
			}
			c := Call{
				Kind: statfile.Enter(e.Kind.Operation(), e.Kind.Form()), Interval: interval(e.Interval), Begin: now,
				End: ends[0],
			}
			if math.IsNaN(c.End) {
				c.End, c.Unfinished = now, true
			}
			ends = ends[1:]
			if !yield(c) {
				return
			}
		}
	}
}
