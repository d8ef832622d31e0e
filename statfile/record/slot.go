package record

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/dvmstat/dvmstat/statfile"
)

// These keep a slot within the 2 GiB buffer of a statistics file.
const (
	maxIntervals = 50_000
	maxEvents    = 1 << 22
	maxName      = 4096
)

// ErrUnbalanced is wrapped by the error for an end without its beginning, or the reverse.
var ErrUnbalanced = errors.New("unbalanced")

// Slot records one thread of work. A method that returns an error has changed
// nothing, unless it says otherwise; [Recorder.Close] reports the error again.
//
// A slot holds up to 50,000 different intervals; the time of any further ones
// counts for their parent. It stamps up to 2 million waits, and only sums the rest.
type Slot struct {
	recorder *Recorder
	number   int

	mutex     sync.Mutex
	intervals []interval
	bySite    map[site]int
	byCaller  map[caller]int
	open      []frame // the root first
	events    []statfile.Event
	dropped   bool // some events

	last      time.Duration // of the latest event
	waiting   bool
	operation statfile.Operation // waited in
	finished  bool
	mistake   error

	ended           int64
	inEnded, waited time.Duration
}

type interval struct {
	site
	entries int64
	own     time.Duration // outside its children and its waits
	waits   [statfile.Operations]struct {
		calls int64
		time  time.Duration
	}
}

type frame struct {
	interval int
	since    time.Duration
}

func newSlot(r *Recorder, number int) *Slot {
	root := interval{site: site{statfile.None, r.config.Program, 0, statfile.NoExpr}, entries: 1}
	return &Slot{recorder: r, number: number, intervals: []interval{root}, open: []frame{{}}, bySite: map[site]int{}, byCaller: map[caller]int{}}
}

// Begin opens an interval named by the caller's file and line, within the one that is open.
func (s *Slot) Begin() error {
	var pc [1]uintptr
	runtime.Callers(2, pc[:])
	return s.beginAtCaller(pc[0], statfile.NoExpr)
}

// BeginExpr is Begin with an expression: each value makes an interval of its own.
func (s *Slot) BeginExpr(expr int64) error {
	var pc [1]uintptr
	runtime.Callers(2, pc[:])
	return s.beginAtCaller(pc[0], expr)
}

// BeginAt opens an interval with a name of the caller's choosing. Its expr may be
// [statfile.NoExpr]. A source of over 4,096 bytes, or with a NUL, gives an error,
// yet the interval still needs its End.
func (s *Slot) BeginAt(source string, line, expr int64) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ready(); err != nil {
		return err
	}
	return s.enter(s.find(site{s.current(), source, line, expr}))
}

func (s *Slot) beginAtCaller(pc uintptr, expr int64) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ready(); err != nil {
		return err
	}
	return s.enter(s.findCaller(pc, expr))
}

// enter stays in the parent if the interval could not be made, so that ends still match.
func (s *Slot) enter(index int, err error) error {
	s.advance()
	if err != nil {
		s.open = append(s.open, frame{s.current(), s.last})
		return s.fail(err)
	}
	s.intervals[index].entries++
	s.open = append(s.open, frame{index, s.last})
	return nil
}

// End closes the innermost interval.
func (s *Slot) End() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ready(); err != nil {
		return err
	}
	if len(s.open) == 1 {
		return s.fail(fmt.Errorf("%w: End without Begin", ErrUnbalanced))
	}
	s.advance()
	innermost := len(s.open) - 1
	s.ended++
	s.inEnded += s.last - s.open[innermost].since
	s.open = s.open[:innermost]
	return nil
}

// BeginWait starts time that the slot spends waiting for others in a collective
// operation. Until EndWait, it can begin and end nothing else.
func (s *Slot) BeginWait(op statfile.Operation) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ready(); err != nil {
		return err
	}
	if op >= statfile.Operations {
		return s.fail(fmt.Errorf("there is no operation %d", op))
	}
	s.advance()
	s.waiting, s.operation = true, op
	s.intervals[s.current()].waits[op].calls++
	s.stamp(statfile.Enter(op, statfile.FormBlocking))
	return nil
}

// EndWait ends what BeginWait started.
func (s *Slot) EndWait() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.waiting {
		return s.fail(fmt.Errorf("%w: EndWait without BeginWait", ErrUnbalanced))
	}
	s.advance()
	s.waiting = false
	s.stamp(statfile.Return(s.operation, statfile.FormBlocking))
	return nil
}

// Finish says that the slot has no more work, so that it is never late. If
// something is still open, Finish ends it and returns an error.
func (s *Slot) Finish() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.finish()
}

func (s *Slot) finish() (err error) {
	if at := s.intervals[s.current()].site; s.waiting {
		err = fmt.Errorf("%w: BeginWait without EndWait in %s:%d", ErrUnbalanced, at.source, at.line)
	} else if len(s.open) > 1 {
		err = fmt.Errorf("%w: Begin without End at %s:%d", ErrUnbalanced, at.source, at.line)
	}
	if err != nil {
		s.advance()
		err = s.fail(err)
	}
	s.open, s.waiting, s.finished = s.open[:1], false, true
	return err
}

func (s *Slot) current() int { return s.open[len(s.open)-1].interval }

func (s *Slot) ready() error {
	switch {
	case s.finished:
		return s.fail(errors.New("it has finished"))
	case s.waiting:
		return s.fail(fmt.Errorf("%w: EndWait must come first", ErrUnbalanced))
	}
	return nil
}

func (s *Slot) fail(err error) error {
	err = fmt.Errorf("record: slot %d: %w", s.number, err)
	if s.mistake == nil {
		s.mistake = err
	}
	return err
}

// advance books the time since the last event. A clock that goes back stands still.
func (s *Slot) advance() {
	passed := max(s.recorder.elapsed()-s.last, 0)
	s.last += passed
	if iv := &s.intervals[s.current()]; s.waiting {
		iv.waits[s.operation].time += passed
		s.waited += passed
	} else {
		iv.own += passed
	}
}

func (s *Slot) stamp(kind statfile.Kind) {
	if s.dropped = len(s.events) == maxEvents; !s.dropped {
		at := float64(s.recorder.start.Add(s.last).UnixNano()) / 1e9
		s.events = append(s.events, statfile.Event{Kind: kind, Interval: s.current(), Time: at})
	}
}
