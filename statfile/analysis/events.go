package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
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

// eventSorter deals out the events of one process after another.
type eventSorter struct {
	columns [][]*column    // by interval ID, then by rising kind
	packed  []packedStamps // by process
	slots   []int32        // by the process's interval and kind: the place in piles, from 1
	used    []int          // the slots that have a pile
	starts  starts
	piles   []pile
	began   []float64 // the piles' starts
	grown   int64     // bytes that have yet to be counted against the limit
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
func (s *eventSorter) sort(events []statfile.Event, ids []int, log *callLog) eventFacts {
	facts := eventFacts{first: math.Inf(1), last: math.Inf(-1)}
	s.packed = append(s.packed, packedStamps{})
	if len(events) == 0 {
		return facts
	}
	packed := &s.packed[len(s.packed)-1]
	packed.steps = s.makePiles(events, ids)
	s.starts.reset(len(events))
	slots, piles, last := s.slots, s.piles, facts.last
	for i := range events {
		e := &events[i]
		if e.Time >= last && e.Time <= math.MaxFloat64 && facts.first <= last { // as nearly always
			last = e.Time
		} else {
			last = facts.note(e.Time, last)
		}
		call := statfile.None
		if log != nil {
			call = log.add(e)
		}
		switch roles[e.Kind] {
		case endsStart:
			s.starts.add(flight{handle: e.Handle, op: e.Kind.Operation()}, e.Time, call)
		case entersWait:
			began, startCall, found := s.starts.find(flight{handle: e.Handle, op: e.Kind.Operation()})
			if found {
				log.endFlight(startCall, call)
			} else {
				facts.orphans, began = true, never
			}
			piles[slots[e.Interval*kinds+int(e.Kind)]-1].addStart(began)
			fallthrough
		case paired:
			piles[slots[e.Interval*kinds+int(e.Kind)]-1].add(e.Time)
		}
	}
	facts.last = last
	packed.series = make([]series, len(piles))
	for i := range piles {
		p := &piles[i]
		p.close()
		packed.series[i], packed.leaps = p.series, append(packed.leaps, p.leaps...)
	}
	s.grown += int64(len(piles))*seriesMemory + int64(cap(packed.leaps))*stampMemory
	return facts
}

// note takes a stamp that may be the first, go back or be no number, and returns the latest one.
func (f *eventFacts) note(stamp, last float64) float64 {
	if !text.Finite(stamp) {
		f.notFinite = true
		return last
	}
	f.first, f.stepBack = min(f.first, stamp), max(f.stepBack, last-stamp)
	return max(last, stamp)
}

// makePiles counts the events of each interval and kind, so that the pass never
// has to grow a column. It returns the room for their steps.
func (s *eventSorter) makePiles(events []statfile.Event, ids []int) []int32 {
	slots := append(s.slots[:0], make([]int32, len(ids)*kinds)...)
	for i := range events {
		slots[events[i].Interval*kinds+int(events[i].Kind)]++
	}
	total, waits := 0, 0
	s.slots, s.piles, s.used = slots, s.piles[:0], s.used[:0]
	for slot, count := range slots {
		if count == 0 {
			continue
		}
		switch roles[slot%kinds] {
		case entersWait:
			waits += int(count)
			fallthrough
		case paired:
			s.used, total = append(s.used, slot), total+int(count)
		}
	}
	all := make([]int32, total)
	steps := all
	s.grown += int64(total)*stepMemory + int64(max(waits-cap(s.began), 0))*stampMemory
	s.began = slices.Grow(s.began[:0], waits)
	began := s.began[:waits]
	for i, slot := range s.used {
		index, count := slot/kinds, slots[slot]
		var starts []float64
		if roles[slot%kinds] == entersWait {
			starts, began = began[:count], began[count:]
		}
		s.piles = append(s.piles, pile{})
		s.grown += s.piles[i].open(s.column(ids[index], statfile.Kind(slot%kinds)), index, steps[:count:count], starts)
		steps, slots[slot] = steps[count:], int32(i+1)
	}
	return all
}

func (s *eventSorter) column(id int, kind statfile.Kind) *column {
	for len(s.columns) <= id {
		s.columns = append(s.columns, nil)
	}
	i, found := slices.BinarySearchFunc(s.columns[id], kind, func(c *column, kind statfile.Kind) int { return cmp.Compare(c.kind, kind) })
	if !found {
		s.grown += columnMemory
		s.columns[id] = slices.Insert(s.columns[id], i, &column{kind: kind})
	}
	return s.columns[id][i]
}
