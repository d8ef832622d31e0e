package record

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/recording/ledger"
	"github.com/dvmstat/dvmstat/statfile"
)

// The default limits for [Recorder.Health].
const (
	DefaultWarnAfter  = 10 * time.Second
	DefaultErrorAfter = 600 * time.Second
)

// Config describes one task of a job. The zero value is a job of one task with one slot.
type Config struct {
	Task  int // from 0
	Tasks int // in the job; 0 means 1
	Slots int // in this task; 0 means 1

	Program string // source name of the root interval; the executable's by default
	Host    string // this machine's name by default

	// WarnAfter and ErrorAfter are how long a slot may go without an event before
	// its state is Warning, and Error. 0 means the default.
	WarnAfter, ErrorAfter time.Duration

	// Now replaces the clock, for tests and for replaying a log.
	Now func() time.Time
}

// Recorder records one task. It and its slots are safe for use by several goroutines.
type Recorder struct {
	config Config
	start  time.Time
	slots  []*Slot
}

// Start starts the clock of every slot.
func Start(c Config) (*Recorder, error) {
	c.Tasks, c.Slots = cmp.Or(c.Tasks, 1), cmp.Or(c.Slots, 1)
	c.WarnAfter, c.ErrorAfter = cmp.Or(c.WarnAfter, DefaultWarnAfter), cmp.Or(c.ErrorAfter, DefaultErrorAfter)
	if c.Program == "" && len(os.Args) > 0 {
		c.Program = filepath.Base(os.Args[0])
	}
	if c.Host == "" {
		c.Host, _ = os.Hostname() // a file may lack it
	}
	if err := c.validate(); err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	r := &Recorder{config: c, start: time.Now()}
	if c.Now != nil {
		r.start = c.Now()
	}
	for number := range c.Slots {
		r.slots = append(r.slots, newSlot(r, number))
	}
	return r, nil
}

func (c Config) validate() error {
	switch {
	case c.Tasks < 0 || c.Tasks > statfile.MaxProcesses:
		return fmt.Errorf("%d tasks are not from 1 to %d", c.Tasks, statfile.MaxProcesses)
	case c.Task < 0 || c.Task >= c.Tasks:
		return fmt.Errorf("task %d is not from 0 to %d", c.Task, c.Tasks-1)
	case c.Slots < 0 || c.Slots > statfile.MaxThreads:
		return fmt.Errorf("%d slots are not from 1 to %d", c.Slots, statfile.MaxThreads)
	case c.WarnAfter < 0 || c.ErrorAfter < 0:
		return errors.New("a health limit is negative")
	}
	return cmp.Or(ledger.CheckName(c.Program), ledger.CheckName(c.Host))
}

// Slots returns the task's slots, by number.
func (r *Recorder) Slots() []*Slot { return slices.Clone(r.slots) }

func (r *Recorder) elapsed() time.Duration {
	if r.config.Now != nil {
		return r.config.Now().Sub(r.start)
	}
	return time.Since(r.start) // cheaper than time.Now: it reads one clock, not two
}

// Close finishes every slot, and returns what the task recorded. The error holds
// the first mistake of each slot, such as an interval left open. The Task is
// usable even then: what was open ends now.
func (r *Recorder) Close() (*Task, error) {
	task := &Task{ID: r.config.Task, Tasks: r.config.Tasks}
	var mistakes []error
	files := map[string]bool{}
	for _, s := range r.slots {
		p, mistake := s.close()
		task.Processes, mistakes = append(task.Processes, p), append(mistakes, mistake)
		maps.Copy(files, s.files) // a finished slot adds none
	}
	shortenSources(task.Processes, files)
	return task, errors.Join(mistakes...)
}
