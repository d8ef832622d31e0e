package analysis

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/dvmstat/dvmstat/statfile"
)

// A member waited in a call for as long as its stamp precedes the latest stamp of
// any member. The latest stamps are kept up as processes pass, one number a call.
// The sums cannot be taken yet: a later member may have fewer events, and only the
// calls that all have are paired. So each member's own stamps are kept too, packed.
// Stamps count from 1970, so the bit patterns of two that are less than eight minutes
// apart differ by a 32-bit step, which loses nothing.

// column holds what the members' events of one kind in one interval have in common.
type column struct {
	kind    statfile.Kind
	latest  []float64   // by call; nil if its stamps are skipped
	longest int         // the most calls of any member
	starts  []float64   // for entering a wait: the latest return from its start, or never
	members int         // that have such events
	calls   int         // that they all have
	paired  bool        // they are all the interval's members
	early   atomic.Bool // nearly all stamps of some member precede the latest one of the call before
}

// never is before every stamp.
var never = math.Inf(-1)

// packedStamps is those of one process, one series after another.
type packedStamps struct {
	series []series
	steps  []int32  // between bit patterns, or leap
	leaps  []uint64 // the bits of each stamp that is too far for a step
}

// series is one member's stamps in a column.
type series struct {
	column       *column
	first        uint64 // the bits from which the steps count
	index, count int32  // the member's interval in its process; its stamps
	kind         statfile.Kind
	keeps        bool // it has steps
}

const leap = math.MinInt32

// columns has those of a run, and the stamps of each process.
type columns struct {
	byInterval [][]*column    // by ID, then by rising kind
	packed     []packedStamps // by process
	grown      int64          // bytes that have yet to be counted against the limit
}

// add takes the stamps of the next process, and the run's ID for each of its intervals.
func (all *columns) add(d *dealt, ids []int) {
	began := d.began
	d.each(func(s *series, own stamps, steps []int32) {
		c := all.of(ids[s.index], s.kind)
		s.column = c
		c.members++
		c.longest = max(c.longest, int(s.count))
		if c.members == 1 || int(s.count) < c.calls {
			c.calls = int(s.count)
		}
		before := cap(c.latest) + cap(c.starts)
		c.latest = padWithNever(c.latest, len(steps))
		for k, step := range steps {
			raise(&c.latest[k], own.after(step))
		}
		if traitsOf[s.kind].role == entersWait {
			c.starts = padWithNever(c.starts, len(steps))
			for k, stamp := range began[:len(steps)] {
				raise(&c.starts[k], stamp)
			}
			began = began[len(steps):]
		}
		all.grown += int64(cap(c.latest)+cap(c.starts)-before) * stampMemory
	})
	all.packed = append(all.packed, d.packedStamps)
	all.grown += int64(len(d.series))*seriesMemory + int64(len(d.steps))*stepMemory + int64(cap(d.leaps))*stampMemory
}

func (all *columns) of(id int, kind statfile.Kind) *column {
	for len(all.byInterval) <= id {
		all.byInterval = append(all.byInterval, nil)
	}
	i := 0
	for i < len(all.byInterval[id]) && all.byInterval[id][i].kind < kind {
		i++
	}
	if i == len(all.byInterval[id]) || all.byInterval[id][i].kind != kind {
		all.grown += columnMemory
		all.byInterval[id] = slices.Insert(all.byInterval[id], i, &column{kind: kind})
	}
	return all.byInterval[id][i]
}

func padWithNever(stamps []float64, count int) []float64 {
	known := len(stamps)
	if count <= known {
		return stamps
	}
	stamps = slices.Grow(stamps, count-known)[:count]
	for i := known; i < count; i++ {
		stamps[i] = never
	}
	return stamps
}

// raise is max, but seldom writes.
func raise(latest *float64, stamp float64) {
	if !(stamp <= *latest) {
		*latest = max(*latest, stamp)
	}
}

// stamps unpacks a series.
type stamps struct {
	bits  uint64
	leaps []uint64
}

func (s *stamps) after(step int32) float64 {
	s.bits += uint64(step)
	if step == leap {
		s.bits, s.leaps = s.leaps[0], s.leaps[1:]
	}
	return math.Float64frombits(s.bits)
}

// settle takes the number of the interval's members, and reports whether they all
// had the same number of events.
func (c *column) settle(members int) (equal bool) {
	c.paired = c.members == members
	return c.paired && c.calls == c.longest
}

// each visits every series with its steps. The visit may unpack any first ones of them.
func (p *packedStamps) each(visit func(s *series, own stamps, steps []int32)) {
	steps, leaps := p.steps, p.leaps
	for i := range p.series {
		s := &p.series[i]
		if !s.keeps {
			visit(s, stamps{}, nil)
			continue
		}
		visit(s, stamps{bits: s.first, leaps: leaps}, steps[:s.count])
		for k := 0; k < int(s.count) && len(leaps) > 0; k++ {
			if steps[k] == leap {
				leaps = leaps[1:]
			}
		}
		steps = steps[s.count:]
	}
}

// pair adds synchronization, variation and overlap to the members of a process, once the columns are settled.
func (p *packedStamps) pair(parts []part) {
	p.each(func(s *series, own stamps, steps []int32) {
		if c := s.column; c.paired && s.keeps {
			c.pair(&parts[s.index].Operations[c.kind.Operation()], own, steps)
		}
	})
}

func (c *column) pair(figures *OperationTimes, own stamps, steps []int32) {
	sum := &figures.Synchronization
	if c.kind.IsReturn() {
		sum = &figures.Variation
	}
	waited, overlap, before, early := *sum, figures.Overlap, never, 0
	steps, starts := steps[:c.calls], c.starts
	for k, latest := range c.latest[:c.calls] {
		stamp := own.after(steps[k])
		waited += latest - stamp
		if stamp < before {
			early++
		}
		before = latest
		if starts != nil && starts[k] != never {
			overlap += positive(stamp - starts[k])
		}
	}
	*sum, figures.Overlap = waited, overlap
	if early >= len(c.latest)-1-len(c.latest)/20 {
		c.early.Store(true)
	}
}
