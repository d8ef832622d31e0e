// Package trace writes a timeline as Chrome trace JSON, for Perfetto.
package trace

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
)

type writer struct {
	out       *bufio.Writer
	separator string
	arguments []string // of a span, by interval ID
	pid, tid  int
}

// Write writes a process for each rank. Its first thread holds the calls, and the
// others the spans from starts to waits. Ids count from 1: viewers reserve 0.
func Write(out *bufio.Writer, t *timeline.Timeline) error {
	w := writer{out: out}
	for id, name := range wording.Intervals(t.Run) {
		w.arguments = append(w.arguments, fmt.Sprintf(`,"args":{"interval":%s,"interval_id":%d}}`, quote(name), id))
	}
	out.WriteString(`{"displayTimeUnit":"ms","traceEvents":[`)
	for _, track := range t.Tracks {
		p := track.Process
		w.pid = p.Rank + 1
		w.thread(fmt.Sprint("rank ", p.Rank), "call", track.Calls)
		w.describe("process_name", `"name":`+quote(wording.Rank(p)))
		w.describe("process_sort_index", fmt.Sprint(`"sort_index":`, p.Rank))
		for i, lane := range track.Lanes {
			w.thread(fmt.Sprintf("rank %d in flight %d", p.Rank, i+1), "in_flight", lane)
		}
	}
	out.WriteString("\n]}\n")
	return t.Err()
}

func quote(s string) string {
	b, _ := json.Marshal(s)
	return string(b)
}

// head returns the start of an event of the current thread.
func (w *writer) head(phase, name string) string {
	return fmt.Sprintf("%s\n{\"ph\":%q,\"name\":%q,\"pid\":%d,\"tid\":%d,", w.separator, phase, name, w.pid, w.tid)
}

func (w *writer) describe(name, argument string) {
	w.out.WriteString(w.head("M", name) + `"args":{` + argument + "}}")
	w.separator = ","
}

// thread does without fmt for each span: a run can have a hundred million.
func (w *writer) thread(name, category string, row *timeline.Row) {
	w.tid++
	w.describe("thread_name", `"name":`+quote(name))
	type form struct {
		kind       statfile.Kind
		unfinished bool
	}
	heads := map[form]string{}
	var line []byte
	for s := range row.All {
		key := form{kind: s.Kind, unfinished: s.Unfinished}
		head, known := heads[key]
		if !known {
			phase := "X"
			if s.Unfinished {
				phase = "i"
			}
			head = w.head(phase, wording.Call(s.Kind)) + fmt.Sprintf(`"cat":%q,"ts":`, category)
			heads[key] = head
		}
		line = appendMicroseconds(append(line[:0], head...), s.Begin)
		if s.Unfinished {
			line = append(line, `,"s":"t"`...)
		} else {
			line = appendMicroseconds(append(line, `,"dur":`...), s.End-s.Begin)
		}
		line = append(line, w.arguments[s.Interval]...)
		w.out.Write(line)
	}
}

func appendMicroseconds(b []byte, d time.Duration) []byte {
	rest := d.Nanoseconds() % 1000
	return append(strconv.AppendInt(b, d.Microseconds(), 10), '.', byte('0'+rest/100), byte('0'+rest/10%10),
		byte('0'+rest%10))
}
