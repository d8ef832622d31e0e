package paraver

import (
	"math"
	"time"

	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
)

// flattener turns nested spans into a sequence, in which an inner one interrupts the
// outer. Each lasts a nanosecond at least, or its close would precede its open.
type flattener struct {
	source *timeline.Cursor // nil at its end
	open   []timeline.Span
	ready  []timeline.Span
	taken  int // of ready
	now    time.Duration
}

func (f *flattener) next() (timeline.Span, bool) {
	for f.taken == len(f.ready) {
		if f.source == nil {
			return timeline.Span{}, false
		}
		f.ready, f.taken = f.ready[:0], 0
		f.read()
	}
	f.taken++
	return f.ready[f.taken-1], true
}

func (f *flattener) read() {
	s, more := f.source.Next()
	if !more {
		f.closeUntil(math.MaxInt64)
		f.source = nil
		return
	}
	f.closeUntil(s.Begin)
	if len(f.open) > 0 {
		f.emit(f.open[len(f.open)-1], s.Begin)
	}
	f.open = append(f.open, s)
}

func (f *flattener) closeUntil(at time.Duration) {
	for ; len(f.open) > 0 && f.open[len(f.open)-1].End <= at; f.open = f.open[:len(f.open)-1] {
		innermost := f.open[len(f.open)-1]
		f.emit(innermost, innermost.End)
	}
}

func (f *flattener) emit(s timeline.Span, until time.Duration) {
	if s.Begin == s.End || until > max(s.Begin, f.now) {
		s.Begin = max(s.Begin, f.now)
		s.End = max(until, s.Begin+1)
		f.ready, f.now = append(f.ready, s), s.End
	}
}

// flatEnd returns when a row ends once it is flat. The trace's first line must say so.
func flatEnd(row *timeline.Row) time.Duration {
	f := flattener{source: row.Cursor()}
	for more := true; more; {
		_, more = f.next()
	}
	return f.now
}
