package analysis

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// A member waited in a call for as long as its stamp precedes the latest stamp of
// any member. The latest stamps are kept up as processes pass, one number a call.
// The sums cannot be taken yet: a later member may have fewer events, and only the
// calls that all have are paired. So each member's own stamps are kept too, packed.
// Neighbouring stamps share most of their bits, and the difference between their bit
// patterns takes two or three bytes as a varint, without losing any.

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
	count  int
	packed []byte

	early int     // stamps that precede the latest one of the call before
	lead  float64 // the sum of what all precede the latest one of their own call by
}

// pile is a series in the making.
type pile struct {
	series
	column   *column
	previous uint64 // bits of the last stamp
}

func (p *pile) open(c *column, m *Member, count int) {
	*p = pile{column: c, series: series{member: m, packed: p.packed[:0]}}
	c.latest = padWithNever(c.latest, count)
	if roles[c.kind] == entersWait {
		c.starts = padWithNever(c.starts, count)
	}
}

func padWithNever(stamps []float64, count int) []float64 {
	stamps = slices.Grow(stamps, max(count-len(stamps), 0))
	for len(stamps) < count {
		stamps = append(stamps, never)
	}
	return stamps
}

// addStart precedes the add of its wait.
func (p *pile) addStart(stamp float64) {
	p.column.starts[p.count] = max(p.column.starts[p.count], stamp)
}

func (p *pile) add(stamp float64) {
	p.column.latest[p.count] = max(p.column.latest[p.count], stamp)
	p.count++
	bits := math.Float64bits(stamp)
	p.packed = binary.AppendVarint(p.packed, int64(bits-p.previous))
	p.previous = bits
}

func (p *pile) close() {
	kept := p.series
	kept.packed = slices.Clone(p.packed)
	p.column.members = append(p.column.members, kept)
}

// stamps unpacks a series.
type stamps struct {
	packed []byte
	bits   uint64
}

func (s *stamps) next() float64 {
	change, size := binary.Varint(s.packed)
	s.packed, s.bits = s.packed[size:], s.bits+uint64(change)
	return math.Float64frombits(s.bits)
}

// pair adds synchronization, variation and overlap to the members of an interval
// that has that many. It reports whether they all had the same number of events.
func (c *column) pair(members int) (equal bool) {
	if len(c.members) < members {
		return false
	}
	calls := len(c.latest)
	for _, s := range c.members {
		calls = min(calls, s.count)
	}
	for i := range c.members {
		s := &c.members[i]
		figures := &s.member.Operations[c.kind.Operation()]
		sum := &figures.Synchronization
		if c.kind.IsReturn() {
			sum = &figures.Variation
		}
		waited, overlap, own := *sum, figures.Overlap, stamps{packed: s.packed}
		before := never
		for k, latest := range c.latest[:calls] {
			stamp := own.next()
			waited += latest - stamp
			if stamp < before {
				s.early++
			}
			before = latest
			if c.starts != nil && c.starts[k] != never {
				overlap += positive(stamp - c.starts[k])
			}
		}
		s.lead = waited - *sum
		*sum, figures.Overlap = waited, overlap
	}
	return calls == len(c.latest)
}
