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

// column holds what the members' events of one kind in one interval have in common.
type column struct {
	kind    statfile.Kind
	latest  []float64 // by call
	starts  []float64 // for entering a wait: the latest return from its start, or never
	members int       // that have such events
	calls   int       // that they all have
	paired  bool      // they are all the interval's members
	early   bool      // nearly all stamps of some member precede the latest one of the call before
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
}

const leap = math.MinInt32

// pile is a series in the making.
type pile struct {
	series
	steps    []int32
	leaps    []uint64
	starts   []float64 // for entering a wait: the return from each one's start, or never
	previous uint64    // bits of the last stamp
}

// open returns the bytes by which the column has grown.
func (p *pile) open(c *column, index int, steps []int32, starts []float64) (grown int64) {
	before := cap(c.latest) + cap(c.starts)
	c.latest = padWithNever(c.latest, len(steps))
	if roles[c.kind] == entersWait {
		c.starts = padWithNever(c.starts, len(steps))
	}
	*p = pile{series: series{column: c, index: int32(index)}, steps: steps, starts: starts}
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
	c, own := p.column, stamps{bits: p.first, leaps: p.leaps}
	latest := c.latest[:len(p.steps)]
	for k, step := range p.steps {
		raise(&latest[k], own.after(step))
	}
	for k, stamp := range p.starts {
		raise(&c.starts[k], stamp)
	}
	c.members++
	if c.members == 1 || len(latest) < c.calls {
		c.calls = len(latest)
	}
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
	return c.paired && c.calls == len(c.latest)
}

// each visits every series with its steps. The visit may unpack any first ones of them.
func (p *packedStamps) each(visit func(s *series, own stamps, steps []int32)) {
	steps, leaps := p.steps, p.leaps
	for i := range p.series {
		s := &p.series[i]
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
		if c := s.column; c.paired {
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
	c.early = c.early || early >= len(c.latest)-1-len(c.latest)/20
}
