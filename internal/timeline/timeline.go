// Package timeline turns synchronization records into spans of time. They are the
// only time stamps in a file: intervals have totals, and no place on a timeline.
package timeline

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/describe"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Span is a collective call, or the time from the start of an asynchronous one to its wait.
type Span struct {
	Begin, End time.Duration // since the run's earliest stamp
	Kind       statfile.Kind // of entering; its form is FormStart between a start and its wait
	Unfinished bool          // no return was recorded, so it is an instant
	Interval   *analysis.Interval
}

// Name names a kind of span: "Reduction wait".
func Name(k statfile.Kind) string {
	return describe.Operation(k.Operation()) + [...]string{"", " in flight", " wait", " (unknown form)"}[k.Form()]
}

// Track is the spans of one process.
type Track struct {
	Process *statfile.Process
	Calls   []Span   // they nest; by Begin, and the longer first
	Lanes   [][]Span // from starts to waits; those in one lane do not overlap
}

// Timeline is the collective calls of a run.
type Timeline struct {
	Run    *analysis.Run
	Length time.Duration
	file   *statfile.File
	origin float64
}

// New returns an error that says why if f, whose analysis run is, has no timeline.
func New(f *statfile.File, run *analysis.Run) (*Timeline, error) {
	first, last := math.Inf(1), math.Inf(-1)
	for _, p := range f.Processes {
		for _, e := range p.Events {
			if usable(e) {
				first, last = min(first, e.Time), max(last, e.Time)
			}
		}
	}
	const longest = 4e9 // seconds; their nanoseconds fit an int64
	switch {
	case first > last:
		return nil, errors.New("the file has no synchronization records, so no timeline; " +
			"DVM records collective calls only when the program runs with IsTimeVariation=1")
	case last-first > longest:
		return nil, errors.New("the time stamps lie over a century apart, so no timeline can be drawn")
	}
	t := &Timeline{Run: run, file: f, origin: first}
	t.Length = t.since(last)
	return t, nil
}

// usable is false for the stamps that the analysis warns of.
func usable(e statfile.Event) bool { return text.Finite(e.Time) }

func (t *Timeline) since(stamp float64) time.Duration {
	return time.Duration(math.Round((stamp - t.origin) * 1e9))
}

// Start returns the earliest stamp, or 1970 if that is no plausible date.
func (t *Timeline) Start() time.Time {
	if t.origin < 0 || t.origin > 1e11 {
		return time.Unix(0, 0).UTC()
	}
	return time.Unix(int64(t.origin), 0).UTC()
}

// Tracks ranges over the processes' tracks, and makes one at a time.
func (t *Timeline) Tracks(yield func(Track) bool) {
	intervals := map[*statfile.Process][]*analysis.Interval{}
	for _, p := range t.Run.Processes {
		intervals[p] = make([]*analysis.Interval, len(p.Intervals))
	}
	for _, iv := range t.Run.Intervals {
		for _, m := range iv.Members {
			intervals[m.Process][m.Index] = iv
		}
	}
	for i, p := range t.Run.Processes {
		track := t.track(t.file.Processes[i].Events, intervals[p])
		if track.Process = p; !yield(track) {
			return
		}
	}
}

func (t *Timeline) track(events []statfile.Event, intervals []*analysis.Interval) Track {
	type group struct {
		op     statfile.Operation
		handle uint64
	}
	var (
		calls, flights []Span
		now            time.Duration
		entered        = map[statfile.Kind][]int{} // indexes of calls
		started        = map[group]int{}           // indexes of flights
	)
	for _, e := range events {
		if !usable(e) {
			continue
		}
		now = max(now, t.since(e.Time)) // a clock that was set back must not turn spans around
		op, form := e.Kind.Operation(), e.Kind.Form()
		span := Span{now, now, statfile.Enter(op, form), true, intervals[e.Interval]}
		switch {
		case form == statfile.FormStart && e.Kind.IsReturn():
			started[group{op, e.Handle}], flights = len(flights), append(flights, span)
		case form == statfile.FormStart: // never recorded
		case e.Kind.IsReturn():
			for _, i := range entered[span.Kind] {
				calls[i].End, calls[i].Unfinished = now, false
			}
			entered[span.Kind] = entered[span.Kind][:0]
		default:
			entered[span.Kind], calls = append(entered[span.Kind], len(calls)), append(calls, span)
			if i, found := started[group{op, e.Handle}]; found && form == statfile.FormWait {
				flights[i].End, flights[i].Unfinished = now, false
				delete(started, group{op, e.Handle})
			}
		}
	}
	return Track{Calls: nest(calls), Lanes: assignLanes(slices.DeleteFunc(flights, func(s Span) bool { return s.Unfinished }))}
}

// nest cuts a call short where it would outlast the one that it began in.
func nest(calls []Span) []Span {
	slices.SortStableFunc(calls, func(a, b Span) int { return cmp.Or(cmp.Compare(a.Begin, b.Begin), cmp.Compare(b.End, a.End)) })
	var open []time.Duration // ends
	for i := range calls {
		c := &calls[i]
		for len(open) > 0 && open[len(open)-1] <= c.Begin {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			c.End = min(c.End, open[len(open)-1])
		}
		open = append(open, c.End)
	}
	return calls
}

// assignLanes takes spans by Begin, and uses as few lanes as it can.
func assignLanes(spans []Span) (lanes [][]Span) {
	byEnd, laneOf := make([]int, len(spans)), make([]int, len(spans))
	for i := range byEnd {
		byEnd[i] = i
	}
	slices.SortStableFunc(byEnd, func(a, b int) int { return cmp.Compare(spans[a].End, spans[b].End) })
	for i, s := range spans {
		// The span that ends first frees its lane first, and only once.
		if first := byEnd[0]; first < i && spans[first].End <= s.Begin && spans[first].Begin < s.Begin {
			laneOf[i], byEnd = laneOf[first], byEnd[1:]
		} else {
			laneOf[i], lanes = len(lanes), append(lanes, nil)
		}
		lanes[laneOf[i]] = append(lanes[laneOf[i]], s)
	}
	return lanes
}
