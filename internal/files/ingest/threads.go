package ingest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/statfile"
)

// threads reads the block of threads. Without -t it has only the least and the most of
// each time, so the other times are NaN, or their threads are left out.
func (p *report) threads(s *sheet) {
	if !p.take("--- Threads characteristics") {
		return
	}
	for strings.HasPrefix(p.text, "Processor#") {
		rank := p.rank(strings.Trim(strings.TrimPrefix(strings.TrimSpace(p.text), "Processor"), "#: "))
		p.stop(p.memory.hold(memberMemory))
		p.next()
		p.take("Tmin")
		times := threadTimes{}
		for kind, label := range threadRows {
			if values := p.labelled(label, 5); values != nil {
				p.noteThread(times, values[1], kind, values[0])
				p.noteThread(times, values[3], kind, values[2])
			}
			p.next()
		}
		p.threadList(times)
		c := s.column(rank)
		for _, thread := range slices.Sorted(maps.Keys(times)) {
			c.threads = append(c.threads,
				statfile.ThreadTime{Thread: thread, User: times[thread][0], System: times[thread][1]})
			c.threadsAll = thread + 1
		}
	}
}

// threadTimes has the user and the system time of some threads.
type threadTimes map[int]*[2]float64

var threadRows = [2]string{"User time", "System time"}

// threadList reads the threads that -t names.
func (p *report) threadList(times threadTimes) {
	for strings.HasPrefix(p.text, "Thread[") {
		number := strings.Trim(p.text, "Thread[]")
		p.next()
		for kind, label := range threadRows {
			if values := p.labelled(label, 1); values != nil {
				p.noteThread(times, number, kind, values[0])
			}
			p.next()
		}
	}
}

func (p *report) noteThread(times threadTimes, number string, kind int, seconds string) {
	thread := int(p.whole(number, 1, statfile.MaxThreads)) - 1
	if times[thread] == nil {
		times[thread] = &[2]float64{math.NaN(), math.NaN()}
		p.stop(p.memory.hold(detailMemory))
	}
	times[thread][kind] = p.figure(seconds)
}

// labelled returns the values of the current row, or nil unless it has that label and that many.
func (l *lines) labelled(label string, count int) []string {
	own, values := l.row()
	if own != label {
		l.unexpected(fmt.Sprintf("the row %q", label))
	}
	if own != label || !l.expect(values, count) {
		return nil
	}
	return values
}
