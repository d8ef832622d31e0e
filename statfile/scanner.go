package statfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/dvmstat/dvmstat/internal/base/sparsez"
	"github.com/dvmstat/dvmstat/layout"
)

// source is a buffer's bytes: a *sparsez.Reader or a plainSource.
type source interface {
	Peek(n int) ([]byte, error)
	Discard(n int) (int, error)
	Repeats(period int) (plain, repeated int)
}

// plainSource knows of no repeats.
type plainSource struct{ *bufio.Reader }

func (plainSource) Repeats(int) (plain, repeated int) { return len(zeros), 0 }

// zeros stands in for data after an error, and is what gaps are written from.
var zeros [sparsez.MaxPeek]byte

// scanner walks through one buffer. It keeps its first error and from then on
// returns zeros, so that a record reads as a list of fields with one check.
type scanner struct {
	src    source
	order  layout.ByteOrder
	rank   int
	offset int64
	end    int64 // where the current part of the buffer ends
	endsAt string
	at     place
	start  int64 // offset of that record
	memory int64 // what the model may still take
	err    *Error

	listing *listing
}

func (s *scanner) begin(record string, index int) { s.at, s.start = place{record, index}, s.offset }

func (s *scanner) failAt(offset int64, cause error) {
	if s.err == nil && cause != nil {
		s.err = &Error{Rank: s.rank, Record: s.at.String(), Offset: offset, Err: cause}
	}
}

// fail blames the current record, unless cause is nil.
func (s *scanner) fail(cause error) { s.failAt(s.start, cause) }

// failField blames a field of r, the first part of the current record.
func (s *scanner) failField(r record, name string, cause error) {
	if cause != nil {
		s.blame(s.start+int64(r.field(name).Offset), cause)
	}
}

// blame is failAt for the offset of the very field that is wrong.
func (s *scanner) blame(offset int64, cause error) {
	if s.listing != nil && s.err == nil && cause != nil {
		s.listing.blamed = offset
	}
	s.failAt(offset, cause)
}

// charge counts bytes of the model against the memory limit.
func (s *scanner) charge(n int64) {
	s.memory -= n
	if s.memory < 0 {
		s.fail(ErrMemory)
	}
}

func (s *scanner) short(wanted, got int, err error) {
	s.failAt(s.offset, shortRead(int64(wanted), int64(got), err))
}

// shortRead calls the end of the input a truncation, and keeps any other cause.
func shortRead(wanted, got int64, err error) error {
	if err != io.EOF && err != io.ErrUnexpectedEOF {
		return err
	}
	return fmt.Errorf("truncated: wanted %d more bytes, got %d: %w", wanted, got, io.ErrUnexpectedEOF)
}

func (s *scanner) within(n int) bool {
	if s.offset+int64(n) > s.end {
		s.fail(fmt.Errorf("it runs past offset %d, the end that %s gives", s.end, s.endsAt))
	}
	return s.err == nil
}

// peek returns the next n bytes, at most len(zeros), until the next call.
func (s *scanner) peek(n int) []byte {
	if !s.within(n) {
		return zeros[:n]
	}
	b, err := s.src.Peek(n)
	if len(b) < n {
		s.breakOff(b)
		s.short(n, len(b), err)
		return zeros[:n]
	}
	return b
}

func (s *scanner) skip(n int) {
	if !s.within(n) {
		return
	}
	if s.listing != nil {
		s.skipListed(n)
		return
	}
	got, err := s.src.Discard(n)
	if got < n {
		s.short(n, got, err)
	}
	s.offset += int64(got)
}

func (s *scanner) take(n int) []byte {
	b := s.peek(n)
	s.skip(n)
	return b
}

func (s *scanner) cursor(r record, b []byte) *cursor {
	return &cursor{order: s.order, fields: r.fields, bytes: b}
}

func (s *scanner) read(r record) *cursor { return s.cursor(r, s.take(r.size)) }

// scanStretches passes over count records, and visits some in a row at a time. It
// leaves out blank ones where the source knows that they repeat.
func (s *scanner) scanStretches(t *table, count int, visit func(first int, records []byte)) {
	for index := 0; index < count && s.err == nil; {
		plain, repeated := s.src.Repeats(t.size)
		taken := min(plain/t.size+1, len(zeros)/t.size, count-index)
		records := s.take(taken * t.size)
		visit(index, records)
		index += taken
		if rest := plain + repeated - len(records); len(records) > plain && rest > 0 &&
			t.isBlank(records[len(records)-t.size:]) {
			copies := min(rest/t.size, count-index)
			s.skip(copies * t.size)
			index += copies
		}
	}
}

// scanTable passes over count records, and visits those that are not blank.
func (s *scanner) scanTable(t *table, count int, visit func(index int, record []byte)) {
	s.scanStretches(t, count, func(index int, records []byte) {
		for len(records) > 0 {
			if some := records[:min(len(t.blank), len(records))]; t.isBlank(some) {
				records, index = records[len(some):], index+len(some)/t.size
				continue
			}
			for ; t.isBlank(records[:t.size]); index++ {
				records = records[t.size:]
			}
			visit(index, records[:t.size])
			records, index = records[t.size:], index+1
		}
	})
}

// appendString takes a NUL-terminated string.
func (s *scanner) appendString(name []byte) []byte {
	for s.within(1) {
		chunk, _ := s.src.Peek(int(min(256, s.end-s.offset)))
		if len(chunk) == 0 { // an input that ends after the string is the fault of the next record
			chunk = s.peek(1)
		}
		part, _, terminated := bytes.Cut(chunk, []byte{0})
		name = append(name, part...)
		s.fail(checkLimit("the length of the source name", uint64(len(name)), maxSourceName))
		if terminated {
			s.skip(len(part) + 1)
			break
		}
		s.skip(len(part))
	}
	return name
}
