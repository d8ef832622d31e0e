// Package trace writes a timeline as Chrome trace JSON, for Perfetto.
package trace

import (
	"bufio"
	"encoding/json"
	"fmt"
	"time"

	"github.com/dvmstat/dvmstat/internal/describe"
	"github.com/dvmstat/dvmstat/internal/timeline"
)

type writer struct {
	out       *bufio.Writer
	separator string
	labels    []string // as JSON strings, by interval ID
	pid, tid  int
}

// Write writes a process for each rank. Its first thread holds the calls, and the
// others the spans from starts to waits. Ids count from 1: viewers reserve 0.
func Write(out *bufio.Writer, t *timeline.Timeline) {
	w := writer{out: out, labels: describe.Labels(t.Run)}
	for i, label := range w.labels {
		w.labels[i] = quote(label)
	}
	out.WriteString(`{"displayTimeUnit":"ms","traceEvents":[`)
	for track := range t.Tracks {
		p := track.Process
		w.pid = p.Rank + 1
		w.thread(fmt.Sprint("rank ", p.Rank), "call", track.Calls)
		w.event("M", "process_name", `"args":{"name":`+quote(describe.Rank(p))+"}")
		w.event("M", "process_sort_index", fmt.Sprintf(`"args":{"sort_index":%d}`, p.Rank))
		for i, lane := range track.Lanes {
			w.thread(fmt.Sprintf("rank %d in flight %d", p.Rank, i+1), "in_flight", lane)
		}
	}
	out.WriteString("\n]}\n")
}

func quote(s string) string {
	b, _ := json.Marshal(s)
	return string(b)
}

func (w *writer) event(phase, name, rest string) {
	fmt.Fprintf(w.out, "%s\n{\"ph\":%q,\"name\":%q,\"pid\":%d,\"tid\":%d,%s}", w.separator, phase, name, w.pid, w.tid, rest)
	w.separator = ","
}

func (w *writer) thread(name, category string, spans []timeline.Span) {
	w.tid++
	w.event("M", "thread_name", `"args":{"name":`+quote(name)+"}")
	for _, s := range spans {
		phase, extent := "X", `"dur":`+microseconds(s.End-s.Begin)
		if s.Unfinished {
			phase, extent = "i", `"s":"t"`
		}
		w.event(phase, timeline.Name(s.Kind), fmt.Sprintf(`"cat":%q,"ts":%s,%s,"args":{"interval":%s,"interval_id":%d}`,
			category, microseconds(s.Begin), extent, w.labels[s.Interval.ID], s.Interval.ID))
	}
}

func microseconds(d time.Duration) string {
	return fmt.Sprintf("%d.%03d", d.Microseconds(), d.Nanoseconds()%1000)
}
