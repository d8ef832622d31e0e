package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// A process stores its events in one list, in the order they happened. Pairing
// needs them the other way round: the k-th event of one kind in one interval is the
// same collective call on every member. So one pass over the list deals each stamp
// out to the column of its interval and kind (see pairing.go).
//
// The same pass matches starts to waits, which is the only place where that is
// done. A wait belongs to the latest start of its operation with the same handle,
// in any interval. If the caller wants the calls, the pass also notes when each one
// ends, so that calls.go can list them without looking ahead.

// kinds is one more than the last statfile.Kind.
const kinds = 41

// role is what the pass does with a kind of event.
type role uint8

const (
	unpaired   role = iota // a form that the runtime never writes
	paired                 // entering a blocking call, or returning from any but a start
	entersWait             // paired too
	endsStart
)

var roles = func() (roles [kinds]role) {
	for op := range statfile.Operations {
		roles[statfile.Enter(op, statfile.FormBlocking)] = paired
		roles[statfile.Return(op, statfile.FormBlocking)] = paired
		roles[statfile.Enter(op, statfile.FormWait)] = entersWait
		roles[statfile.Return(op, statfile.FormWait)] = paired
		roles[statfile.Return(op, statfile.FormStart)] = endsStart
	}
	return roles
}()

// start is a return from the start of an asynchronous call.
type start struct {
	handle uint64
	time   float64
	call   int // its place in callLog.ends
}

// starts holds the latest start of one operation for each handle. The latest of
// all stays out of the map, since its wait usually comes next.
type starts struct {
	latest  start
	some    bool
	earlier map[uint64]start
}

func (s *starts) add(next start) {
	if s.some && s.latest.handle != next.handle {
		if s.earlier == nil {
			s.earlier = map[uint64]start{}
		}
		s.earlier[s.latest.handle] = s.latest
	}
	s.latest, s.some = next, true
}

func (s *starts) find(handle uint64) (start, bool) {
	if s.some && s.latest.handle == handle {
		return s.latest, true
	}
	found, ok := s.earlier[handle]
	return found, ok
}

// eventSorter deals out the events of one process after another.
type eventSorter struct {
	columns [][]*column // by interval ID, then by rising kind
	slots   []int32     // by the process's interval and kind: the place in piles, from 1
	piles   []pile
}

// eventFacts is what the pass learns about a process.
type eventFacts struct {
	first, last float64 // the extremes of the finite stamps
	stepBack    float64 // the most by which a stamp precedes an earlier one
	notFinite   bool
	orphans     bool // some waits have no start
}

// sort takes valid events, and the run's ID for each of the process's intervals.
// The log may be nil.
func (s *eventSorter) sort(events []statfile.Event, members []Member, ids []int, log *callLog) eventFacts {
	facts := eventFacts{first: math.Inf(1), last: math.Inf(-1)}
	if len(events) == 0 {
		return facts
	}
	s.makePiles(events, members, ids)
	var started [statfile.Operations]starts
	for i := range events {
		e := &events[i]
		switch {
		case e.Time-e.Time != 0: // NaN or infinite
			facts.notFinite = true
		case e.Time > facts.last:
			facts.last = e.Time
			fallthrough
		default:
			if facts.last-e.Time > facts.stepBack {
				facts.stepBack = facts.last - e.Time
			}
			if e.Time < facts.first {
				facts.first = e.Time
			}
		}
		call := statfile.None
		if log != nil {
			call = log.add(e)
		}
		role := roles[e.Kind]
		if role == endsStart {
			started[e.Kind.Operation()].add(start{handle: e.Handle, time: e.Time, call: call})
		}
		if role != paired && role != entersWait {
			continue
		}
		p := &s.piles[s.slots[e.Interval*kinds+int(e.Kind)]-1]
		if role == entersWait {
			own, found := started[e.Kind.Operation()].find(e.Handle)
			facts.orphans = facts.orphans || !found
			if found {
				p.addStart(own.time)
				log.endFlight(own.call, call)
			}
		}
		p.add(e.Time)
	}
	for i := range s.piles {
		s.piles[i].close()
	}
	return facts
}

// makePiles counts the events of each interval and kind, so that the pass never
// has to grow a column.
func (s *eventSorter) makePiles(events []statfile.Event, members []Member, ids []int) {
	s.slots = append(s.slots[:0], make([]int32, len(members)*kinds)...)
	for i := range events {
		s.slots[events[i].Interval*kinds+int(events[i].Kind)]++
	}
	s.piles = s.piles[:0]
	for slot, count := range s.slots {
		kind := statfile.Kind(slot % kinds)
		if count == 0 || roles[kind] != paired && roles[kind] != entersWait {
			continue
		}
		if len(s.piles) == cap(s.piles) {
			s.piles = append(s.piles, pile{})
		} else {
			s.piles = s.piles[:len(s.piles)+1] // with its buffer from the last process
		}
		index := slot / kinds
		s.piles[len(s.piles)-1].open(s.column(ids[index], kind), &members[index], int(count))
		s.slots[slot] = int32(len(s.piles))
	}
}

func (s *eventSorter) column(id int, kind statfile.Kind) *column {
	for len(s.columns) <= id {
		s.columns = append(s.columns, nil)
	}
	i, found := slices.BinarySearchFunc(s.columns[id], kind, func(c *column, kind statfile.Kind) int { return cmp.Compare(c.kind, kind) })
	if !found {
		s.columns[id] = slices.Insert(s.columns[id], i, &column{kind: kind})
	}
	return s.columns[id][i]
}
