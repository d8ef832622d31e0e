package record

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/dvmstat/dvmstat/internal/recording/ledger"
	"github.com/dvmstat/dvmstat/statfile"
)

// ErrUnbalanced is wrapped by the error for an end without its beginning, or the reverse.
var ErrUnbalanced = ledger.ErrUnbalanced

// Slot records one thread of work. A method that returns an error has changed
// nothing, unless it says otherwise; [Recorder.Close] reports the error again.
//
// A slot holds up to 50,000 different intervals; the time of any further ones
// counts for their parent. It stamps up to 2 million waits, and only sums the rest.
type Slot struct {
	recorder *Recorder
	number   int

	mutex    sync.Mutex
	ledger   *ledger.Ledger
	byCaller map[caller]int
	files    map[string]bool // of the callers
	mistake  error
}

func newSlot(r *Recorder, number int) *Slot {
	return &Slot{
		recorder: r, number: number, ledger: ledger.New(r.config.Program, r.start), byCaller: map[caller]int{},
		files: map[string]bool{},
	}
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
	if err := s.ledger.Ready(); err != nil {
		return s.note(err)
	}
	return s.enter(s.ledger.Find(ledger.Site{Source: source, Line: line, Expr: expr}))
}

func (s *Slot) beginAtCaller(pc uintptr, expr int64) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ledger.Ready(); err != nil {
		return s.note(err)
	}
	return s.enter(s.findCaller(pc, expr))
}

func (s *Slot) enter(index int, err error) error {
	s.ledger.Begin(index, s.recorder.elapsed())
	return s.note(err)
}

// End closes the innermost interval.
func (s *Slot) End() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ledger.Ready(); err != nil {
		return s.note(err)
	}
	return s.note(s.ledger.End(s.recorder.elapsed()))
}

// BeginWait starts time that the slot spends waiting for others in a collective
// operation. Until EndWait, it can begin and end nothing else.
func (s *Slot) BeginWait(op statfile.Operation) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ledger.Ready(); err != nil {
		return s.note(err)
	}
	return s.note(s.ledger.BeginWait(op, s.recorder.elapsed()))
}

// EndWait ends what BeginWait started.
func (s *Slot) EndWait() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.note(s.ledger.EndWait(s.recorder.elapsed()))
}

// Finish says that the slot has no more work, so that it is never late. If
// something is still open, Finish ends it and returns an error.
func (s *Slot) Finish() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.note(s.ledger.Finish(s.recorder.elapsed()))
}

// close returns the slot as a process that ran alone, and its first mistake.
func (s *Slot) close() (*statfile.Process, error) {
	s.Finish()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.ledger.Process(s.number, s.recorder.config.Host), s.mistake
}

// note names the slot in an error, and keeps the first one.
func (s *Slot) note(err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("record: slot %d: %w", s.number, err)
	if s.mistake == nil {
		s.mistake = err
	}
	return err
}
