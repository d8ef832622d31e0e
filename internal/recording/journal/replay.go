package journal

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/recording/ledger"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/record"
)

// slotReplay is a slot's events, played into a ledger.
type slotReplay struct {
	*ledger.Ledger
	open     []Event
	warnings []string

	last, setBack time.Duration // the latest event, and by how much the clock has stepped back
}

// leastStep is more than the stamps of emits that run at once can be out of order.
const leastStep = 2 * time.Second

// at turns a reading of the clock into time since the start. After the clock has stepped
// back, time goes on from the last event: only what passed across the step is lost.
func (s *slotReplay) at(sinceStart time.Duration) time.Duration {
	if step := s.last - (sinceStart + s.setBack); step > leastStep {
		s.setBack += step
		s.warn("the clock stepped back by " + text.Seconds(step.Seconds()) +
			" or more; the time between the two events around that step is lost")
	}
	s.last = max(s.last, sinceStart+s.setBack)
	return s.last
}

// replay plays one slot, which is used if it has a file. One that has closed all that it opened has finished.
func (t *Task) replay(slot int, used bool) (s *slotReplay, err error) {
	var events []Event
	var torn []int
	if used {
		events, torn, err = t.read(slot)
		if err != nil {
			return nil, err
		}
	}
	start := time.Unix(0, t.Start)
	s = &slotReplay{Ledger: ledger.New("statrec", start)}
	if len(torn) > 0 {
		s.warn(fmt.Sprintf("skipped %s cut short, the first in %s, line %d", text.Count(len(torn), "event"),
			t.slotPath(slot), torn[0]))
	}
	for _, e := range events {
		if now := s.at(e.Time.Sub(start)); e.Value != 0 {
			s.Begin(s.find(e), now)
			s.open = append(s.open, e)
		} else {
			s.end(e.Type, now)
		}
	}
	if len(events) > 0 && len(s.open) == 0 {
		s.Finish(0)
	}
	return s, nil
}

func (s *slotReplay) warn(warning string) {
	if !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}

func (s *slotReplay) find(e Event) int {
	index, err := s.Find(ledger.Site{Source: e.Name, Line: e.Type, Expr: e.Value})
	if err != nil {
		s.warn(err.Error())
	}
	return index
}

// end closes the innermost interval of a type. Types need not nest, but intervals
// must: those within it go on in its parent.
func (s *slotReplay) end(eventType int64, now time.Duration) {
	for i, e := range slices.Backward(s.open) {
		if e.Type != eventType {
			continue
		}
		s.open = slices.Delete(s.open, i, i+1)
		inner := s.open[i:]
		began := make([]time.Duration, len(inner))
		for j := range slices.Backward(inner) {
			began[j] = s.Suspend(now)
		}
		s.End(now)
		for j, e := range inner {
			s.Resume(s.find(e), began[j])
		}
		return
	}
	s.warn(fmt.Sprintf("skipped a close of type %d, as none was open", eventType))
}

// replayAll plays every slot of the tasks, and returns the warnings, those that visit adds too.
func replayAll(tasks []*Task, visit func(t *Task, slot int, s *slotReplay)) (warnings []string, err error) {
	for _, t := range tasks {
		files, err := os.ReadDir(t.dir)
		if err != nil {
			return nil, err
		}
		for slot := range t.Slots {
			_, used := slices.BinarySearchFunc(files, slotName(slot), func(file os.DirEntry, name string) int {
				return strings.Compare(file.Name(), name)
			})
			s, err := t.replay(slot, used)
			if err != nil {
				return nil, err
			}
			visit(t, slot, s)
			for _, w := range s.warnings {
				warnings = append(warnings, fmt.Sprintf("task %d, slot %d: %s", t.ID, slot, w))
			}
		}
	}
	return warnings, nil
}

func (t *Task) elapsed(now time.Time) time.Duration { return now.Sub(time.Unix(0, t.Start)) }

// Status is the health of one slot.
type Status struct {
	Task, Slot int
	Host       string
	ledger.Health
}

// Health returns the status of every slot at a time, and warnings.
func Health(
	tasks []*Task, warnAfter, errorAfter time.Duration, now time.Time,
) (all []Status, warnings []string, err error) {
	warnings, err = replayAll(tasks, func(t *Task, slot int, s *slotReplay) {
		all = append(all, Status{
			Task: t.ID, Slot: slot, Host: t.Host, Health: s.Health(t.elapsed(now)+s.setBack, warnAfter, errorAfter),
		})
	})
	return all, warnings, err
}

// Merge returns the tasks as one file, and warnings. What is still open ends now.
func Merge(tasks []*Task, now time.Time) (f *statfile.File, warnings []string, err error) {
	var recorded []*record.Task
	warnings, err = replayAll(tasks, func(t *Task, slot int, s *slotReplay) {
		if slot == 0 {
			recorded = append(recorded, &record.Task{ID: len(recorded), Tasks: len(tasks)})
		}
		if n := len(s.open); n > 0 {
			last := s.open[n-1]
			s.warn(fmt.Sprintf("closed %s still open; the innermost is %s, type %d, value %d",
				text.Count(n, "interval"), last.Name, last.Type, last.Value))
		}
		s.Finish(t.elapsed(now) + s.setBack) // its error is that warning
		task := recorded[len(recorded)-1]
		task.Processes = append(task.Processes, s.Process(slot, t.Host))
	})
	if err != nil {
		return nil, nil, err
	}
	if last := tasks[len(tasks)-1].ID; last != len(tasks)-1 {
		warnings = slices.Insert(warnings, 0,
			fmt.Sprintf("only %d of the tasks 0 to %d were started; their slots get the ranks in order",
				len(tasks), last))
	}
	f, err = record.Merge(recorded...)
	return f, warnings, err
}
