package timeline_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/statfile"
)

func spans(row *timeline.Row) (all [][2]time.Duration) {
	for s := range row.All {
		all = append(all, [2]time.Duration{s.Begin / time.Second, s.End / time.Second})
	}
	return all
}

func TestCallsNestAndFlightsTakeLanes(t *testing.T) {
	f := corpus.Tree(1, 1, corpus.Chain)
	enter, leave := statfile.Enter, statfile.Return
	const shadow, io = statfile.OpShadow, statfile.OpIO
	f.Processes[0].Events = []statfile.Event{
		{Kind: leave(shadow, statfile.FormStart), Handle: 1, Time: 100},
		{Kind: leave(shadow, statfile.FormStart), Handle: 2, Time: 101},
		{Kind: enter(shadow, statfile.FormWait), Handle: 1, Time: 102},
		{Kind: leave(shadow, statfile.FormWait), Handle: 1, Time: 103},
		{Kind: enter(shadow, statfile.FormWait), Handle: 2, Time: 104},
		{Kind: enter(io, statfile.FormBlocking), Time: 105},
		{Kind: leave(shadow, statfile.FormWait), Handle: 2, Time: 106},
		{Kind: leave(io, statfile.FormBlocking), Time: 107},
	}
	var got [][][2]time.Duration
	for _, row := range corpus.Timeline(t, f).Tracks[0].Rows() {
		got = append(got, spans(row))
	}
	if diff := cmp.Diff([][][2]time.Duration{{{2, 3}, {4, 6}, {5, 6}}, {{0, 2}}, {{1, 4}}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestEverySpanComesBackFromTheSpool(t *testing.T) {
	line := corpus.Timeline(t, corpus.Tangle(2, 300_000))
	var count int64
	for _, track := range line.Tracks {
		for _, row := range track.Rows() {
			var last time.Duration
			for s := range row.All {
				if s.Begin < last || s.End < s.Begin || s.End > line.Length {
					t.Fatalf("%+v follows one that began at %v", s, last)
				}
				count, last = count+1, s.Begin
			}
		}
	}
	if count != line.Spans || count < 100_000 || line.Err() != nil {
		t.Errorf("read %d of %d spans: %v", count, line.Spans, line.Err())
	}
}
