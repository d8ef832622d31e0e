package analysis

import (
	"iter"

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

// callLog lists the events of a process whose stamps are numbers, the latest first. In
// that order the end of each call is met before its beginning.
type callLog struct {
	events  list[logged]
	returns [kinds]int32 // by the kind of entering: the place of the earliest return so far
}

// logged is an event in a callLog.
type logged struct {
	stamp float64
	slot  int32 // its interval and kind
	end   int32 // the place of the event that ends its call, or statfile.None
}

func newCallLog() *callLog {
	l := &callLog{events: list[logged]{spare: &spareLogged}}
	for kind := range l.returns {
		l.returns[kind] = statfile.None
	}
	return l
}

// add takes the event before the last one, and returns its place or statfile.None. With
// the return from a start comes the place of the first wait for it.
func (l *callLog) add(e *statfile.Event, wait int32) int32 {
	if !text.Finite(e.Time) {
		return statfile.None
	}
	t, end := traitsOf[e.Kind], wait
	switch {
	case t.role == endsStart:
	case t.beginsCall:
		end = l.returns[t.entering]
	default:
		l.returns[t.entering] = l.events.last() + 1
	}
	l.events.add(logged{stamp: e.Time, slot: int32(slotOf(e)), end: end})
	return l.events.last()
}

// holdClock makes the clock stand still where it was set back.
func (l *callLog) holdClock() {
	now := never
	for i := l.events.last(); i >= 0; i-- {
		e := l.events.at(i)
		now = max(now, e.stamp)
		e.stamp = now
	}
}

// calls ranges over them in order. It takes the run's intervals, and the ID for each of the process's.
func (l *callLog) calls(intervals []*Interval, ids []int) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for i := l.events.last(); i >= 0; i-- {
			e := l.events.at(i)
			t := traitsOf[uint32(e.slot)%kinds]
			if !t.beginsCall {
				continue
			}
			interval, end := intervals[ids[uint32(e.slot)/kinds]], e.stamp
			if e.end != statfile.None {
				end = l.events.at(e.end).stamp
			}
			if !yield(Call{
				Kind: t.entering, Interval: interval, Begin: e.stamp, End: end, Unfinished: e.end == statfile.None,
			}) {
				return
			}
		}
	}
}
