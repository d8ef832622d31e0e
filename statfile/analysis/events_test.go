package analysis_test

import (
	"bytes"
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// callsByDefinition searches ahead from each event, as slowly as the manual puts it.
func callsByDefinition(events []statfile.Event, intervals []*analysis.Interval) (calls []analysis.Call) {
	clock, now := make([]float64, len(events)), math.Inf(-1)
	for i, e := range events {
		if !math.IsNaN(e.Time) {
			now = max(now, e.Time)
		}
		clock[i] = now
	}
	for i, e := range events {
		op, form := e.Kind.Operation(), e.Kind.Form()
		isStart := form == statfile.FormStart
		if math.IsNaN(e.Time) || e.Kind.IsReturn() != isStart {
			continue
		}
		next := slices.IndexFunc(events[i+1:], func(later statfile.Event) bool {
			if !isStart {
				return later.Kind == statfile.Return(op, form) && !math.IsNaN(later.Time)
			}
			isWait := later.Kind == statfile.Enter(op, statfile.FormWait) && !math.IsNaN(later.Time)
			return later.Handle == e.Handle && (isWait || later.Kind == e.Kind)
		})
		c := analysis.Call{Kind: statfile.Enter(op, form), Interval: intervals[e.Interval], Begin: clock[i]}
		c.End, c.Unfinished = clock[i+1+next], next < 0 || events[i+1+next].Kind == e.Kind
		if c.Unfinished {
			c.End = c.Begin
		}
		calls = append(calls, c)
	}
	return calls
}

func TestCallsOfRandomEventsAreThoseOfTheDefinition(t *testing.T) {
	const processes, intervals, events = 3, 4, 5000
	random, f := rand.New(rand.NewPCG(1, 2)), corpus.Tree(processes, intervals, corpus.Siblings)
	for rank, p := range f.Processes {
		for i := range events {
			e := statfile.Event{
				Kind: statfile.Kind(1 + random.IntN(40)), Interval: random.IntN(intervals), Handle: random.Uint64N(3),
				Time: float64(i) + 9*float64(rank)*random.Float64(), // only the first clock never steps back
			}
			if random.IntN(20) == 0 {
				e.Time = math.NaN()
			}
			p.Events = append(p.Events, e)
		}
	}
	var got [][]analysis.Call
	options := analysis.Options{OnCalls: func(_ *statfile.Process, calls iter.Seq[analysis.Call]) error {
		got = append(got, slices.Collect(calls))
		return nil
	}}
	for _, options.SkipPairing = range []bool{false, true} {
		got = nil
		run := corpus.Must(options.Read(bytes.NewReader(corpus.Encode(t, f))))(t)
		for rank, p := range f.Processes {
			if want := callsByDefinition(p.Events, run.Intervals); !slices.Equal(got[rank], want) {
				t.Errorf("rank %d: its %d calls are not the %d of the definition", rank, len(got[rank]), len(want))
			}
		}
	}
}

func TestLongColumnsArePairedCallByCall(t *testing.T) {
	const processes, intervals, rounds = 2, 3, 3000
	started := statfile.Return(statfile.OpShadow, statfile.FormStart)
	entered := statfile.Enter(statfile.OpShadow, statfile.FormWait)
	random, f := rand.New(rand.NewPCG(3, 4)), corpus.Tree(processes, intervals, corpus.Siblings)
	var synchronization, overlap [intervals]float64
	for round := range rounds {
		now, interval := 1.7e9+float64(round/1000*3600+round), 1+random.IntN(intervals-1) // with pauses of an hour
		var starts, waits [processes]float64
		for rank, p := range f.Processes {
			starts[rank], waits[rank] = now+float64(random.IntN(8))/64, now+float64(8+random.IntN(8))/64
			p.Events = append(p.Events, statfile.Event{Kind: started, Time: starts[rank]},
				statfile.Event{Kind: entered, Interval: interval, Time: waits[rank]})
		}
		for _, stamp := range waits {
			synchronization[interval] += slices.Max(waits[:]) - stamp
			overlap[interval] += stamp - slices.Max(starts[:])
		}
	}
	run := corpus.Must(analysis.Read(bytes.NewReader(corpus.Encode(t, f))))(t)
	for id := 1; id < intervals; id++ {
		wantNear(t, "synchronization", run.Intervals[id].Times.Synchronization, synchronization[id])
		wantNear(t, "overlap", run.Intervals[id].Times.Overlap, overlap[id])
	}
}

func TestListingCallsBesidePairingCountsAgainstTheLimit(t *testing.T) {
	const events = 50_000
	file, listed := corpus.Encode(t, corpus.Tangle(1, events)), 0
	options := analysis.Options{
		Input: statfile.ReadOptions{MaxMemory: 24 * events},
		OnCalls: func(*statfile.Process, iter.Seq[analysis.Call]) error {
			listed++
			return nil
		},
	}
	if _, err := options.Read(bytes.NewReader(file)); !errors.Is(err, statfile.ErrMemory) || listed > 0 {
		t.Errorf("got %v, after the calls of %d processes", err, listed)
	}
	options.SkipPairing = true
	if _, err := options.Read(bytes.NewReader(file)); err != nil || listed != 1 {
		t.Errorf("without pairing: %v, and the calls of %d processes", err, listed)
	}
}

func TestARefusalDoesNotSupposeThatAllEventsAreKept(t *testing.T) {
	const processes, events, whileDecoding = 16, 5000, 16 // bytes for each event
	file := corpus.Encode(t, corpus.Tangle(processes, events))
	options := analysis.Options{Input: statfile.ReadOptions{MaxMemory: events * whileDecoding / 2}}
	_, err := options.Read(bytes.NewReader(file))
	shortage, refused := errors.AsType[*statfile.MemoryError](err)
	if !refused || shortage.Needed > processes*events*whileDecoding/2 {
		t.Errorf("got %v", err)
	}
}
