// Package ledger records the time of one thread of work to nested intervals. It is the
// core of statfile/record, which adds a clock and a lock, and of statrec, which
// replays a log. Times count from the start of the task.
package ledger

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/statfile"
)

// These keep a ledger within the 2 GiB buffer of a statistics file.
const (
	maxIntervals = 50_000
	maxEvents    = 1 << 22
	maxName      = 4096
)

// ErrUnbalanced is wrapped by the error for an end without its beginning, or the reverse.
var ErrUnbalanced = errors.New("unbalanced")

// Site is what tells an interval from its siblings.
type Site struct {
	Source     string
	Line, Expr int64
}

// Ledger is the account of one thread of work.
type Ledger struct {
	start     time.Time
	intervals []interval
	indexes   map[position]int
	open      []frame // the root first
	events    []statfile.Event
	dropped   bool // some events

	last      time.Duration // of the latest event
	waiting   bool
	operation statfile.Operation // waited in
	finished  bool

	ended           int64
	inEnded, waited time.Duration
}

type position struct {
	parent int
	Site
}

type interval struct {
	position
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

// New returns a ledger whose root is named after the program.
func New(program string, start time.Time) *Ledger {
	root := interval{
		position: position{parent: statfile.None, Site: Site{Source: program, Expr: statfile.NoExpr}}, entries: 1,
	}
	return &Ledger{start: start, intervals: []interval{root}, open: []frame{{}}}
}

// Current returns the index of the innermost open interval.
func (l *Ledger) Current() int { return l.open[len(l.open)-1].interval }

// Ready returns an error if nothing can begin or end now.
func (l *Ledger) Ready() error {
	switch {
	case l.finished:
		return errors.New("it has finished")
	case l.waiting:
		return fmt.Errorf("%w: EndWait must come first", ErrUnbalanced)
	}
	return nil
}

// Find returns the index of a child of the current interval, which it adds if it is
// new. If it cannot, it returns the current one with the error, so that ends still match.
func (l *Ledger) Find(site Site) (int, error) {
	at := position{parent: l.Current(), Site: site}
	if index, known := l.indexes[at]; known {
		return index, nil
	}
	if len(l.intervals) == maxIntervals {
		return at.parent,
			fmt.Errorf("it has %d different intervals; the time of further ones counts for their parent", maxIntervals)
	}
	if err := CheckName(site.Source); err != nil {
		return at.parent, err
	}
	if l.indexes == nil {
		l.indexes = map[position]int{}
	}
	l.indexes[at] = len(l.intervals)
	l.intervals = append(l.intervals, interval{position: at})
	return len(l.intervals) - 1, nil
}

// CheckName refuses a name that a file could not hold.
func CheckName(name string) error {
	if len(name) > maxName || strings.ContainsRune(name, 0) {
		return fmt.Errorf("the name %.40q holds a NUL or more than %d bytes", name, maxName)
	}
	return nil
}

// Begin enters an interval that Find has returned.
func (l *Ledger) Begin(index int, now time.Duration) {
	l.advance(now)
	if index != l.Current() {
		l.intervals[index].entries++
	}
	l.open = append(l.open, frame{interval: index, since: l.last})
}

// End leaves the innermost interval.
func (l *Ledger) End(now time.Duration) error {
	if len(l.open) == 1 {
		return fmt.Errorf("%w: End without Begin", ErrUnbalanced)
	}
	since := l.Suspend(now)
	l.ended++
	l.inEnded += l.last - since
	return nil
}

// Suspend leaves the innermost interval without ending it, and returns when it began.
func (l *Ledger) Suspend(now time.Duration) (since time.Duration) {
	l.advance(now)
	innermost := len(l.open) - 1
	since, l.open = l.open[innermost].since, l.open[:innermost]
	return since
}

// Resume goes on with a suspended interval, maybe under another parent. That is no new entry.
func (l *Ledger) Resume(index int, since time.Duration) {
	l.open = append(l.open, frame{interval: index, since: since})
}

// BeginWait starts time spent waiting in an operation.
func (l *Ledger) BeginWait(op statfile.Operation, now time.Duration) error {
	if op >= statfile.Operations {
		return fmt.Errorf("there is no operation %d", op)
	}
	l.advance(now)
	l.waiting, l.operation = true, op
	l.intervals[l.Current()].waits[op].calls++
	l.stamp(statfile.Enter(op, statfile.FormBlocking))
	return nil
}

// EndWait ends what BeginWait started.
func (l *Ledger) EndWait(now time.Duration) error {
	if !l.waiting {
		return fmt.Errorf("%w: EndWait without BeginWait", ErrUnbalanced)
	}
	l.advance(now)
	l.waiting = false
	l.stamp(statfile.Return(l.operation, statfile.FormBlocking))
	return nil
}

// Finish closes the account. What is still open ends now, and is an error.
func (l *Ledger) Finish(now time.Duration) (err error) {
	if at := l.intervals[l.Current()].Site; l.waiting {
		err = fmt.Errorf("%w: BeginWait without EndWait in %s:%d", ErrUnbalanced, at.Source, at.Line)
	} else if len(l.open) > 1 {
		err = fmt.Errorf("%w: Begin without End at %s:%d", ErrUnbalanced, at.Source, at.Line)
	}
	if err != nil {
		l.advance(now)
	}
	l.open, l.waiting, l.finished = l.open[:1], false, true
	return err
}

// advance records the time since the last event. A clock that goes back stands still.
func (l *Ledger) advance(now time.Duration) {
	passed := max(now-l.last, 0)
	l.last += passed
	if iv := &l.intervals[l.Current()]; l.waiting {
		iv.waits[l.operation].time += passed
		l.waited += passed
	} else {
		iv.own += passed
	}
}

func (l *Ledger) stamp(kind statfile.Kind) {
	if len(l.events) == maxEvents {
		l.dropped = true
		return
	}
	at := float64(l.start.Add(l.last).UnixNano()) / 1e9
	l.events = append(l.events, statfile.Event{Kind: kind, Interval: l.Current(), Time: at})
}
