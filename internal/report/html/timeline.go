package html

import (
	"iter"
	"time"

	"github.com/dvmstat/dvmstat/internal/label"
	"github.com/dvmstat/dvmstat/internal/timeline"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

const (
	spanSize   = 60 // bytes of one exact span, at most
	mostRows   = 1024
	fewestBins = 64
	mostBins   = 1 << 16
	mostCells  = 1 << 20 // bins of all rows; more would make panning jerky
	flightRows = 32      // with more, the rows are too thin for a second track
	levels     = 50      // of how full a bin is
)

// timelineData holds the collective calls: each one, or if they are too many, bins of them.
type timelineData struct {
	Absent      string   `json:"absent,omitempty"` // why there is no timeline
	Length      int64    `json:"length"`           // nanoseconds
	Operations  []string `json:"operations"`
	Kinds       []string `json:"kinds"` // names of spans, by statfile.Kind
	Records     int64    `json:"records"`
	RanksPerRow int      `json:"ranksPerRow"`
	Bins        int      `json:"bins"` // 0 for exact spans
	Calls       []row    `json:"calls"`
	Flights     []row    `json:"flights"`
}

type row struct {
	// Spans holds four numbers for each: begin, duration (-1 without a return), kind and interval.
	Spans []int64 `json:"spans,omitempty"`
	// A bin is 0 if empty, or else levels × its main operation + how full it is, from 1 to levels.
	Bins []byte `json:"bins,omitempty"`
}

func newTimeline(t *timeline.Timeline, run *analysis.Run, room int) timelineData {
	if err := t.Finish(run); err != nil {
		return timelineData{Absent: err.Error()}
	}
	data := timelineData{Length: max(int64(t.Length), 1), RanksPerRow: 1, Kinds: []string{""}}
	for op := range statfile.Operations {
		data.Operations = append(data.Operations, label.Operation(op))
	}
	for k := statfile.Kind(1); !k.IsReturn(); k++ {
		data.Kinds = append(data.Kinds, label.Call(k))
	}
	ranks := len(run.Processes) + len(run.Missing)
	data.Records = run.Stamps.Count
	if ranks <= mostRows && t.Spans+int64(ranks) <= int64(room/spanSize) {
		data.listSpans(t, ranks)
	} else {
		data.binSpans(t, ranks, min(room*2/3, mostCells)) // base64 and its quotes take the rest
	}
	return data
}

func (d *timelineData) listSpans(t *timeline.Timeline, ranks int) {
	list := func(rows ...*timeline.Row) (r row) {
		for s := range spansOf(rows) {
			duration := s.End - s.Begin
			if s.Unfinished {
				duration = -1
			}
			r.Spans = append(r.Spans, int64(s.Begin), int64(duration), int64(s.Kind), int64(s.Interval))
		}
		return r
	}
	d.Calls, d.Flights = make([]row, ranks), make([]row, ranks)
	for _, track := range t.Tracks {
		d.Calls[track.Process.Rank], d.Flights[track.Process.Rank] = list(track.Calls), list(track.Lanes...)
	}
}

func (d *timelineData) binSpans(t *timeline.Timeline, ranks, cells int) {
	d.RanksPerRow = 1 + (ranks-1)/max(1, min(mostRows, cells/(4*fewestBins)))
	rows := 1 + (ranks-1)/d.RanksPerRow
	d.Calls = make([]row, rows)
	if ranks <= flightRows {
		d.Flights = make([]row, rows)
	}
	d.Bins = int(min(int64(min(max(cells/(rows+len(d.Flights)), fewestBins), mostBins)), d.Length))

	width := 1 + time.Duration(d.Length)/time.Duration(d.Bins)
	d.Length = int64(width) * int64(d.Bins)
	calls, flights := newHistogram(d.Bins, width), newHistogram(d.Bins, width)
	current := 0
	finishRow := func() {
		d.Calls[current].Bins = calls.take(min(d.RanksPerRow, ranks-current*d.RanksPerRow))
		if d.Flights != nil {
			d.Flights[current].Bins = flights.take(d.RanksPerRow)
		}
	}
	for _, track := range t.Tracks {
		if next := track.Process.Rank / d.RanksPerRow; next != current {
			finishRow()
			current = next
		}
		calls.add(track.Calls)
		if d.Flights != nil {
			flights.add(track.Lanes...)
		}
	}
	finishRow()
}

func spansOf(rows []*timeline.Row) iter.Seq[timeline.Span] {
	return func(yield func(timeline.Span) bool) {
		for _, row := range rows {
			for s := range row.All {
				if !yield(s) {
					return
				}
			}
		}
	}
}
