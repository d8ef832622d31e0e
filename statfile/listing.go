package statfile

import (
	"bytes"

	"github.com/dvmstat/dvmstat/layout"
)

// The decoder says what it expects next, and a listing keeps that with the bytes that it then
// passes. So a listing cannot disagree with the decoder. It is shown once the buffer is
// judged, since a wrong link is found long after it was read.

// listing is what the decoder has passed of one buffer. It is nil unless it is wanted.
type listing struct {
	topic  *topic
	pieces []piece
	shape  *shape // the last that the decoder used
	base   uint64 // pbuffer
	fault  *Error // the decoder's own; the container may have another
	blamed int64  // an offset in the field at fault, or None
}

// topic is what the decoder takes some bytes for: records of one layout, strings, or filler.
type topic struct {
	table
	at      place
	start   int64
	name    string   // of an array or of filler
	strings []string // their names
}

// piece is a stretch of a topic.
type piece struct {
	*topic
	offset  int64
	length  int
	bytes   []byte // nil if it is blank
	isBlank bool
	isCut   bool // the input ends here
}

// pieceMemory is what a piece and its topic take, without the bytes.
const pieceMemory = 256

// The arrays of records, under DVM's names.
const (
	arrayGrid    = "grid"
	arrayDevices = "gpu"
	arrayCells   = "times"
	arrayMetrics = "metrics"
	arrayThreads = "threads"
)

// filler is blank or stale by the 16 bytes, so that a zero among stale bytes does not split them.
var filler = table{record: record{size: 16}, blank: zeros[:], blankIsZero: true}

func (s *scanner) expect(r record) {
	if s.listing != nil {
		s.announce(topic{table: table{record: r}})
	}
}

func (s *scanner) expectArray(name string, t *table) {
	if s.listing != nil {
		s.announce(topic{table: *t, name: name})
	}
}

func (s *scanner) expectStrings(names []string) {
	if s.listing != nil {
		s.announce(topic{table: table{record: record{size: 1}}, strings: names})
	}
}

func (s *scanner) skipFiller(name string, n int) {
	s.expectArray(name, &filler)
	s.skip(n)
}

func (s *scanner) announce(t topic) {
	t.at, t.start = s.at, s.offset
	s.listing.topic = &t
}

// skipListed is skip for a buffer that is listed.
func (s *scanner) skipListed(n int) {
	unit, done := s.listing.topic.size, 0
	for done < n && s.err == nil {
		wanted := min(n-done, len(zeros)/unit*unit)
		b, err := s.src.Peek(wanted)
		done += len(b)
		if len(b) < wanted {
			s.breakOff(b)
			s.short(n, done, err)
		} else {
			s.keep(b)
		}
		s.src.Discard(len(b))
	}
	s.offset += int64(done)
}

// breakOff lists the last bytes of an input that ends too soon.
func (s *scanner) breakOff(rest []byte) {
	if s.listing != nil {
		whole := len(rest) - len(rest)%s.listing.topic.size
		s.keep(rest[:whole])
		s.keepPiece(rest[whole:], false).isCut = true
	}
}

// keep adds bytes to the listing, and only counts the blank ones.
func (s *scanner) keep(b []byte) {
	for len(b) > 0 {
		n, isBlank := s.listing.topic.leadingRun(b)
		s.keepPiece(b[:n], isBlank)
		b = b[n:]
	}
}

func (s *scanner) keepPiece(b []byte, isBlank bool) *piece {
	l := s.listing
	last := l.last()
	if continues := last.topic == l.topic && (isBlank && last.isBlank || last.strings != nil); !continues {
		l.pieces = append(l.pieces, piece{topic: l.topic, offset: l.end(), isBlank: isBlank})
		s.charge(pieceMemory)
	}
	p := l.last()
	p.length += len(b)
	if !isBlank {
		p.bytes = append(p.bytes, b...)
		s.charge(int64(len(b)))
	}
	return p
}

func (l *listing) last() *piece {
	if len(l.pieces) == 0 {
		return &piece{}
	}
	return &l.pieces[len(l.pieces)-1]
}

func (l *listing) end() int64 { return l.last().offset + int64(l.last().length) }

func (l *listing) order() layout.ByteOrder { return orderByMark(l.pieces[0].bytes) }

// leadingRun returns the length of the records at the start of b that are all blank, or all in use.
func (t *table) leadingRun(b []byte) (n int, isBlank bool) {
	switch {
	case t.blank == nil:
		return len(b), false
	case t.blankIsZero && bytes.Equal(b, zeros[:len(b)]):
		return len(b), true
	}
	isBlankAt := func(at int) bool { return t.isBlank(b[at:min(at+t.size, len(b))]) }
	isBlank = isBlankAt(0)
	for n < len(b) && isBlankAt(n) == isBlank {
		n += t.size
	}
	return min(n, len(b)), isBlank
}
