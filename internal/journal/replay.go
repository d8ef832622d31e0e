package journal

import (
	"fmt"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/record"
)

// replay is a task's events, played into a recorder on their own clock.
type replay struct {
	task     *Task
	recorder *record.Recorder
	clock    time.Time
	slots    []*slotReplay
	warnings []string
}

type slotReplay struct {
	*record.Slot
	open    []opened
	paths   map[step]int  // the index that the recorder gives each interval
	resumed map[int]int64 // by that index: entries that only continue an earlier one
}

type opened struct {
	Event
	index int
}

type step struct {
	parent           int
	name             string
	eventType, value int64
}

// play leaves the clock at now. A slot that has closed all it opened has finished.
func (t *Task) play(config record.Config, now time.Time) (r *replay, err error) {
	r = &replay{task: t, clock: time.Unix(0, t.Start)}
	config.Slots, config.Host, config.Program, config.Now = t.Slots, t.Host, "statrec", func() time.Time { return r.clock }
	if r.recorder, err = record.Start(config); err != nil {
		return nil, fmt.Errorf("%s: %w", t.dir, err)
	}
	for number, slot := range r.recorder.Slots() {
		events, torn, err := t.read(number)
		if err != nil {
			return nil, err
		}
		if len(torn) > 0 {
			r.warn(number, fmt.Sprintf("skipped %s cut short, the first in %s, line %d", text.Count(len(torn), "event"), t.slotPath(number), torn[0]))
		}
		s := &slotReplay{Slot: slot, paths: map[step]int{}, resumed: map[int]int64{}}
		for _, e := range events {
			if r.clock = e.Time; e.Value != 0 {
				s.begin(e)
			} else if !s.end(e.Type) {
				r.warn(number, fmt.Sprintf("skipped a close of type %d, as none was open", e.Type))
			}
		}
		if len(events) > 0 && len(s.open) == 0 {
			s.Finish()
		}
		r.slots = append(r.slots, s)
	}
	r.clock = now
	return r, nil
}

func (r *replay) warn(slot int, warning string) {
	r.warnings = append(r.warnings, fmt.Sprintf("task %d, slot %d: %s", r.task.ID, slot, warning))
}

// begin and end leave the slot's errors for the recorder's Close to report.
func (s *slotReplay) begin(e Event) (index int) {
	at := step{0, e.Name, e.Type, e.Value}
	if len(s.open) > 0 {
		at.parent = s.open[len(s.open)-1].index
	}
	if s.BeginAt(e.Name, e.Type, e.Value) == nil && s.paths[at] == 0 {
		s.paths[at] = len(s.paths) + 1
	}
	s.open = append(s.open, opened{e, s.paths[at]})
	return s.paths[at]
}

// end closes the innermost interval of a type. Types need not nest, but intervals
// must: those within it go on in its parent.
func (s *slotReplay) end(eventType int64) (found bool) {
	for i, o := range slices.Backward(s.open) {
		if o.Type != eventType {
			continue
		}
		inner := slices.Clone(s.open[i+1:])
		for range s.open[i:] {
			s.End()
		}
		s.open = s.open[:i]
		for _, o := range inner {
			s.resumed[s.begin(o.Event)]++
		}
		return true
	}
	return false
}

// Status is the health of one slot.
type Status struct {
	Task, Slot int
	Host       string
	record.SlotHealth
}

// Health returns the status of every slot at a time, and warnings.
func Health(tasks []*Task, warnAfter, errorAfter time.Duration, now time.Time) (all []Status, warnings []string, err error) {
	for _, t := range tasks {
		r, err := t.play(record.Config{WarnAfter: warnAfter, ErrorAfter: errorAfter}, now)
		if err != nil {
			return nil, nil, err
		}
		for slot, h := range r.recorder.Health().Slots {
			all = append(all, Status{t.ID, slot, t.Host, h})
		}
		warnings = append(warnings, r.warnings...)
	}
	return all, warnings, nil
}

// Merge returns the tasks as one file, and warnings. What is still open ends now.
func Merge(tasks []*Task, now time.Time) (f *statfile.File, warnings []string, err error) {
	if last := tasks[len(tasks)-1].ID; last != len(tasks)-1 {
		warnings = append(warnings, fmt.Sprintf("only %d of the tasks 0 to %d were started; their slots get the ranks in order", len(tasks), last))
	}
	recorded := make([]*record.Task, len(tasks))
	for i, t := range tasks {
		r, err := t.play(record.Config{Task: i, Tasks: len(tasks)}, now)
		if err != nil {
			return nil, nil, err
		}
		recorded[i] = r.close()
		warnings = append(warnings, r.warnings...)
	}
	f, err = record.Merge(recorded...)
	return f, warnings, err
}

func (r *replay) close() *record.Task {
	for number, s := range r.slots {
		if n := len(s.open); n > 0 {
			last := s.open[n-1]
			r.warn(number, fmt.Sprintf("closed %s still open; the innermost is %s, type %d, value %d", text.Count(n, "interval"), last.Name, last.Type, last.Value))
		}
		for range s.open {
			s.End()
		}
	}
	task, err := r.recorder.Close()
	if err != nil {
		r.warnings = append(r.warnings, fmt.Sprintf("task %d: %v", r.task.ID, err))
	}
	for number, s := range r.slots {
		delete(s.resumed, 0) // those that the recorder had no room for
		for index, entries := range s.resumed {
			task.Processes[number].Intervals[index].Entries -= float64(entries)
		}
	}
	return task
}
