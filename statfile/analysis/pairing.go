package analysis

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// A member waited in a call for as long as its stamp precedes the latest stamp of
// any member. The latest stamps are kept up as processes pass, one number a call.
// The sums cannot be taken yet: a later member may have fewer events, and only the
// calls that all have are paired. So each member's own stamps are kept too, packed.
// Stamps count from 1970, so the bit patterns of two that are less than eight minutes
// apart differ by a 32-bit step, which loses nothing.

// column holds the events of one kind in one interval.
type column struct {
	kind    statfile.Kind
	latest  []float64 // by call
	starts  []float64 // for entering a wait: the latest return from its start, or never
	members []series  // those that have such events, by rank
}

// never is before every stamp.
var never = math.Inf(-1)

// series is one member's stamps in a column.
type series struct {
	member *Member
	first  uint64   // the bits from which the steps count
	steps  []int32  // between bit patterns, or leap
	leaps  []uint64 // the bits of each stamp that is too far for a step
}

const leap = math.MinInt32

// pile is a series in the making.
type pile struct {
	series
	column   *column
	starts   []float64 // for entering a wait: the return from each one's start, or never
	count    int
	previous uint64 // bits of the last stamp
}

// open returns the bytes by which the column has grown.
func (p *pile) open(c *column, m *Member, steps []int32, starts []float64) (grown int64) {
	before := cap(c.latest) + cap(c.starts)
	c.latest = padWithNever(c.latest, len(steps))
	if roles[c.kind] == entersWait {
		c.starts = padWithNever(c.starts, len(steps))
	}
	*p = pile{column: c, starts: starts, series: series{member: m, steps: steps}}
	return int64(cap(c.latest)+cap(c.starts)-before) * stampMemory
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

// addStart precedes the add of its wait.
func (p *pile) addStart(stamp float64) {
	p.starts[p.count] = stamp
}

func (p *pile) add(stamp float64) {
	bits := math.Float64bits(stamp)
	step := int64(bits - p.previous)
	if step != int64(int32(step)) || step == leap {
		step = p.leapTo(bits)
	}
	p.steps[p.count], p.previous = int32(step), bits
	p.count++
}

func (p *pile) leapTo(bits uint64) (step int64) {
	if p.count == 0 {
		p.first = bits
		return 0
	}
	p.leaps = append(p.leaps, bits)
	return leap
}

// close brings the latest stamps up to date. Doing so in add would wait for memory at
// every event, as the piles take turns.
func (p *pile) close() {
	own, latest := p.stamps(), p.column.latest[:len(p.steps)]
	for k, step := range p.steps {
		latest[k] = max(latest[k], own.after(step))
	}
	for k, stamp := range p.starts {
		p.column.starts[k] = max(p.column.starts[k], stamp)
	}
	p.column.members = append(p.column.members, p.series)
}

// stamps unpacks a series.
type stamps struct {
	bits  uint64
	leaps []uint64
}

func (s *series) stamps() stamps { return stamps{bits: s.first, leaps: s.leaps} }

func (s *stamps) after(step int32) float64 {
	if s.bits += uint64(step); step == leap {
		s.bits, s.leaps = s.leaps[0], s.leaps[1:]
	}
	return math.Float64frombits(s.bits)
}

// lead is how a member's stamps in a column lie to the latest ones.
type lead struct {
	early   int     // stamps that precede the latest one of the call before
	seconds float64 // the sum of what all precede the latest one of their own call by
}

// pair adds synchronization, variation and overlap to the members of an interval
// that has that many, and sets their leads. It reports whether they all had the same
// number of events.
func (c *column) pair(members int, leads *[]lead) (equal bool) {
	if *leads = (*leads)[:0]; len(c.members) < members {
		return false
	}
	calls := len(c.latest)
	for i := range c.members {
		calls = min(calls, len(c.members[i].steps))
	}
	for i := range c.members {
		*leads = append(*leads, c.pairSeries(&c.members[i], calls))
	}
	return calls == len(c.latest)
}

func (c *column) pairSeries(s *series, calls int) lead {
	figures := &s.member.Operations[c.kind.Operation()]
	sum := &figures.Synchronization
	if c.kind.IsReturn() {
		sum = &figures.Variation
	}
	waited, overlap, before, early := *sum, figures.Overlap, never, 0
	own, steps, starts := s.stamps(), s.steps[:calls], c.starts
	for k, latest := range c.latest[:calls] {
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
	ahead := lead{early: early, seconds: waited - *sum}
	*sum, figures.Overlap = waited, overlap
	return ahead
}
