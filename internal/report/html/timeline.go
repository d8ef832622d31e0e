package html

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

const (
	mostSpans  = 240_000 // that are drawn one by one; more would make panning jerky
	mostCells  = 1 << 19 // bins of all rows, likewise
	mostRows   = 1024
	fewestBins = 64
	mostBins   = 1 << 16
	flightRows = 32 // with more, the rows are too thin for a second track
	levels     = 50 // of how full a bin is
)

// timelineData holds the collective calls: each one, or if they are too many, bins of them.
type timelineData struct {
	Absent      string   `json:"absent,omitempty"` // why there is no timeline
	Untrue      bool     `json:"untrue,omitempty"` // a clock was wrong
	Notes       []string `json:"notes"`
	Length      int64    `json:"length"` // nanoseconds
	RanksPerRow int      `json:"ranksPerRow"`
	Bins        int      `json:"bins"` // 0 for exact spans
	Rows        []row    `json:"rows"`
}

// row has three layers. An exact one holds four varints for each span: the step from the
// last beginning, the duration, the kind (plus 64 without a return) and the interval.
// A bin is 0 if empty, or else levels × its main operation + how full it is, from 1 to levels.
type row struct {
	Starts  []byte `json:"starts,omitempty"`
	Calls   []byte `json:"calls,omitempty"`
	Flights []byte `json:"flights,omitempty"`
	Stopped *int64 `json:"stopped,omitempty"` // when the recording did, if before the end
}

func newTimeline(t *timeline.Timeline, run *analysis.Run, room int) timelineData {
	if err := t.Finish(run); err != nil {
		return timelineData{Absent: wording.Sentence(err.Error())}
	}
	const rowSize = 64 // bytes of keys
	ranks, d := len(run.Processes)+len(run.Missing), timelineData{Length: max(int64(t.Length), 1), RanksPerRow: 1}
	if slices.ContainsFunc(run.Processes, func(p *statfile.Process) bool { return p.SmallBuffer }) {
		d.Length += d.Length / 6 // to show that the run went on
	}
	// Base64 takes the rest.
	if ranks > mostRows || t.Spans > mostSpans || !d.listSpans(t, ranks, (room-ranks*rowSize)*3/4) {
		d.binSpans(t, ranks, min(room/2, mostCells))
	}
	d.explain(t, d.markStops(t))
	return d
}

// listSpans reports whether all fit in that many bytes.
func (d *timelineData) listSpans(t *timeline.Timeline, ranks, room int) bool {
	const unfinished = 64
	var spans []timeline.Span // these two serve every row, since growing them takes longer than filling them
	var packed []byte
	list := func(rows ...*timeline.Row) []byte {
		var previous time.Duration
		spans, packed = slices.AppendSeq(spans[:0], spansOf(rows)), packed[:0]
		slices.SortStableFunc(spans, func(a, b timeline.Span) int { return cmp.Compare(a.Begin, b.Begin) })
		for _, s := range spans {
			kind := uint64(s.Kind)
			if s.Unfinished {
				kind += unfinished
			}
			for _, n := range [...]uint64{
				uint64(s.Begin - previous), uint64(s.End - s.Begin), kind, uint64(s.Interval),
			} {
				packed = binary.AppendUvarint(packed, n)
			}
			previous = s.Begin
		}
		room -= len(packed)
		return append([]byte(nil), packed...)
	}
	d.Rows = make([]row, ranks)
	for _, track := range t.Tracks {
		d.Rows[track.Process.Rank] = row{
			Starts: list(track.Starts), Calls: list(track.Calls), Flights: list(track.Lanes...),
		}
	}
	return room >= 0
}

func (d *timelineData) binSpans(t *timeline.Timeline, ranks, cells int) {
	layers := 2
	if ranks <= flightRows {
		layers++
	}
	d.RanksPerRow = 1 + (ranks-1)/max(1, min(mostRows, cells/(layers*2*fewestBins)))
	d.Rows = make([]row, 1+(ranks-1)/d.RanksPerRow)
	d.Bins = int(min(int64(min(max(cells/(layers*len(d.Rows)), fewestBins), mostBins)), d.Length))
	width := 1 + time.Duration(d.Length)/time.Duration(d.Bins)
	d.Length = int64(width) * int64(d.Bins)

	h, tracks := newHistogram(d.Bins, width), t.Tracks
	for r := range d.Rows {
		end, _ := slices.BinarySearchFunc(tracks, (r+1)*d.RanksPerRow, func(track timeline.Track, rank int) int {
			return track.Process.Rank - rank
		})
		bins := func(rowsOf func(timeline.Track) []*timeline.Row) []byte {
			for _, track := range tracks[:end] {
				h.add(rowsOf(track)...)
			}
			return h.take(end)
		}
		d.Rows[r].Starts = bins(func(track timeline.Track) []*timeline.Row { return []*timeline.Row{track.Starts} })
		d.Rows[r].Calls = bins(func(track timeline.Track) []*timeline.Row { return []*timeline.Row{track.Calls} })
		if ranks <= flightRows {
			d.Rows[r].Flights = bins(func(track timeline.Track) []*timeline.Row { return track.Lanes })
		}
		tracks = tracks[end:]
	}
}

// markStops returns the ranks whose buffer filled up. A rank that a salvage left out has stopped at once.
func (d *timelineData) markStops(t *timeline.Timeline) (ranks []int) {
	stop := func(rank int, at time.Duration) {
		if r := &d.Rows[rank/d.RanksPerRow]; r.Stopped == nil || int64(at) < *r.Stopped {
			r.Stopped = new(int64(at))
		}
	}
	for _, track := range t.Tracks {
		if track.Process.SmallBuffer {
			stop(track.Process.Rank, t.Last(track))
			ranks = append(ranks, track.Process.Rank)
		}
	}
	for _, rank := range t.Run.Missing {
		if d.RanksPerRow == 1 {
			stop(rank, 0)
		}
	}
	return ranks
}

func (d *timelineData) explain(t *timeline.Timeline, stopped []int) {
	extent, untrue := "Every recorded call is drawn.", t.Run.Stamps.State == analysis.StampsUntrue
	if untrue {
		extent = "Where a clock jumped, calls lie on top of each other or at an edge, so many may not be seen."
	}
	if d.Bins > 0 {
		extent = fmt.Sprintf("The calls are too many to draw, so they are summed in bins of %s. The more of "+
			"a bin they fill, the taller or stronger it is. "+
			"This keeps every call: statconv --to trace -o trace.json %s",
			text.Seconds(float64(d.Length)/float64(d.Bins)/1e9), inCommand(t.Run))
	}
	if stopped != nil {
		extent = fmt.Sprintf("Recording stopped at the red mark on %s, where the buffer filled up. The run "+
			"took %s, and its later calls are missing. %s",
			text.Ranks(stopped), text.Seconds(t.Run.Root().Times.Execution), extent)
	}
	d.Notes = []string{extent, "Blank is time outside the stamped calls: computing, and the runtime's own work."}
	if slices.ContainsFunc(t.Tracks, func(track timeline.Track) bool { return len(track.Lanes) > 0 }) {
		d.Notes[1] += " DVM stamps when a rank leaves the start of an asynchronous call, but not when it " +
			"enters, so the stamps do not show who came late." +
			" A hatched bar is the rank's mean time in such starts in that interval."
	}
	if untrue {
		d.Untrue = true
		d.Notes = slices.Insert(d.Notes, 0,
			"A clock was wrong, so the times here cannot be trusted; see the warning above.")
	}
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
