package timeline

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// chunkSize is small because a merge by time holds a chunk of every row.
const chunkSize = 8 << 10

// store holds the chunks of all rows, and keeps its first error.
type store struct {
	file safefile.Spool
	err  error
}

type chunk struct {
	offset int64
	size   int
}

// Row is a sequence of spans. Each is stored as its kind, its interval, and the
// steps in the bit patterns of its two stamps, which are small as varints.
type Row struct {
	timeline *Timeline
	nests    bool
	chunks   []chunk
	pending  []byte
	previous uint64 // bits of the last Begin
}

const unfinishedBit = 0x80

func (r *Row) add(c analysis.Call) {
	kind, begin := byte(c.Kind), math.Float64bits(c.Begin)
	if c.Unfinished {
		kind |= unfinishedBit
	}
	r.pending = binary.AppendUvarint(append(r.pending, kind), uint64(c.Interval.ID))
	r.pending = binary.AppendUvarint(r.pending, begin-r.previous)
	r.pending = binary.AppendUvarint(r.pending, math.Float64bits(c.End)-begin)
	r.previous = begin
	r.timeline.Spans++
	if len(r.pending) >= chunkSize {
		r.flush()
	}
}

func (r *Row) flush() {
	s := &r.timeline.store
	if len(r.pending) > 0 && s.err == nil {
		r.chunks = append(r.chunks, chunk{offset: s.file.Size(), size: len(r.pending)})
		_, s.err = s.file.Write(r.pending)
	}
	r.pending = r.pending[:0]
}

func (r *Row) close() {
	r.flush()
	r.pending = nil
}

// All ranges over the spans of a finished timeline's row.
func (r *Row) All(yield func(Span) bool) {
	for c := r.Cursor(); ; {
		if s, more := c.Next(); !more || !yield(s) {
			return
		}
	}
}

// Cursor returns a reader for the row of a finished timeline. A nil Row is empty.
func (r *Row) Cursor() *Cursor {
	if r == nil {
		return &Cursor{}
	}
	c := &Cursor{row: r, chunks: r.chunks}
	c.ahead, c.more = c.unpack()
	return c
}

// Cursor reads the spans of a row one by one.
type Cursor struct {
	row            *Row
	chunks         []chunk
	buffer, unread []byte
	previous       uint64

	ahead Span
	more  bool            // ahead is valid
	ties  []Span          // spans with one Begin, the next one last
	open  []time.Duration // the ends of the calls around the last one
}

// Next returns the next span. In a row of calls, it cuts one short where it would
// outlast the call that it began in.
func (c *Cursor) Next() (Span, bool) {
	s, more := c.next()
	if !more {
		return s, false
	}
	if !c.row.nests {
		return s, true
	}
	for len(c.open) > 0 && c.open[len(c.open)-1] <= s.Begin {
		c.open = c.open[:len(c.open)-1]
	}
	if len(c.open) > 0 {
		s.End = min(s.End, c.open[len(c.open)-1])
	}
	c.open = append(c.open, s.End)
	return s, true
}

// next puts the longer of calls that begin together first, since it holds the others.
func (c *Cursor) next() (Span, bool) {
	if len(c.ties) == 0 {
		if !c.more {
			return Span{}, false
		}
		s := c.ahead
		c.ahead, c.more = c.unpack()
		if !c.more || c.ahead.Begin != s.Begin || !c.row.nests {
			return s, true
		}
		for c.ties = append(c.ties, s); c.more && c.ahead.Begin == s.Begin; c.ahead, c.more = c.unpack() {
			c.ties = append(c.ties, c.ahead)
		}
		slices.SortStableFunc(c.ties, func(a, b Span) int { return cmp.Compare(b.End, a.End) })
		slices.Reverse(c.ties)
	}
	s := c.ties[len(c.ties)-1]
	c.ties = c.ties[:len(c.ties)-1]
	return s, true
}

func (c *Cursor) unpack() (Span, bool) {
	t := c.row.timeline
	if len(c.unread) == 0 {
		if len(c.chunks) == 0 || t.store.err != nil {
			return Span{}, false
		}
		next := c.chunks[0]
		c.chunks, c.buffer = c.chunks[1:], slices.Grow(c.buffer[:0], next.size)[:next.size]
		_, t.store.err = t.store.file.ReadAt(c.buffer, next.offset)
		if t.store.err != nil {
			return Span{}, false
		}
		c.unread = c.buffer
	}
	kind := c.unread[0]
	c.unread = c.unread[1:]
	interval := c.number()
	c.previous += c.number()
	return Span{
		Begin: t.since(math.Float64frombits(c.previous)), End: t.since(math.Float64frombits(c.previous + c.number())),
		Kind: statfile.Kind(kind &^ unfinishedBit), Unfinished: kind&unfinishedBit != 0, Interval: int(interval),
	}, true
}

func (c *Cursor) number() uint64 {
	n, size := binary.Uvarint(c.unread)
	c.unread = c.unread[size:]
	return n
}
