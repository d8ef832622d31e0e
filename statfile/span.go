package statfile

import (
	"bytes"
	"fmt"
	"iter"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/layout"
)

// Span is some bytes of a file, and what they are: a field, a stretch of blank records, or
// filler. The spans of a buffer follow each other without a gap.
type Span struct {
	Rank     int    // None at the start of the container
	Record   string // as in Error
	Interval int    // the index of the interval that it is part of, or None
	Offset   int64  // as in Error
	Size     int64
	Name     string // such as "nline", "threads[2].userTime" or "gap"

	// Bytes is nil for a stretch of zeros, and for a whole buffer in its container.
	Bytes []byte

	Type    layout.Type // NoType if it has no Value
	Value   string      // a number in decimal, at full precision, or a string's own bytes
	Meaning string      // such as "PAR" for a type of 22, or "zeros"; may be empty

	// Fault is what is wrong here. It ends the spans of its buffer. If no one field is to
	// blame, the span is empty and stands where decoding stopped.
	Fault error
}

// InBuffer reports whether the span is part of a buffer, and not of the container.
func (s Span) InBuffer() bool { return s.Record != recordContainer }

// spans ranges over those of a buffer, up to its fault.
func (l *listing) spans(rank int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for i := range l.pieces {
			for s := range l.spansOf(&l.pieces[i]) {
				s.Rank = rank
				if s.Offset <= l.blamed && l.blamed < s.Offset+s.Size {
					s.Fault = l.fault.Err
				}
				if !yield(s) || s.Fault != nil {
					return
				}
			}
		}
		if l.fault != nil {
			yield(Span{Rank: rank, Record: l.fault.Record, Interval: None, Offset: l.end(), Fault: l.fault.Err})
		}
	}
}

func (l *listing) spansOf(p *piece) iter.Seq[Span] {
	switch {
	case p.strings != nil:
		return l.stringSpans(p)
	case p.isBlank || p.fields == nil:
		return func(yield func(Span) bool) { yield(l.stretchSpan(p)) }
	}
	return l.fieldSpans(p)
}

// span returns that of the bytes b, which begin at an offset within the piece.
func (p *piece) span(at int, b []byte, name string) Span {
	s := Span{Interval: None, Offset: p.offset + int64(at), Size: int64(len(b)), Name: name, Bytes: b}
	record := p.at
	switch record.record {
	case recordInterval:
		s.Interval = record.index
	case recordEvent: // the last one is stored first
		record.index -= p.indexAt(at)
	}
	s.Record = record.String()
	return s
}

// indexAt returns which of the topic's records holds an offset within the piece.
func (p *piece) indexAt(at int) int { return (int(p.offset-p.start) + at) / p.size }

func (l *listing) stretchSpan(p *piece) Span {
	s := p.span(0, p.bytes, p.name)
	s.Size = int64(p.length)
	switch {
	case p.isCut:
		s.Fault = l.fault.Err
	case !p.isBlank:
		s.Meaning = "stale"
	case p.blankIsZero:
		s.Meaning = "zeros"
	default:
		s.Meaning, s.Bytes = "unused", bytes.Repeat(p.blank[:p.size], p.length/p.size)
	}
	if p.fields != nil {
		s.Name = l.shape.elementName(p.name, p.indexAt(0))
		if count := p.length / p.size; count > 1 {
			s.Name += fmt.Sprintf(" and %d more", count-1)
		}
	}
	return s
}

func (l *listing) stringSpans(p *piece) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for i, at := 0, 0; at < p.length || p.isCut; i++ {
			name, b := "other names", p.bytes[at:]
			value, _, terminated := bytes.Cut(b, []byte{0})
			isKnown := i < len(p.strings)
			if isKnown {
				name, b = p.strings[i], b[:min(len(value)+1, len(b))]
			}
			s := p.span(at, b, name)
			if terminated && isKnown {
				s.Type, s.Value = layout.String, string(value)
			} else if p.isCut {
				s.Fault = l.fault.Err
			}
			if !yield(s) {
				return
			}
			at += len(b)
		}
	}
}

func (l *listing) fieldSpans(p *piece) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for start := 0; start < p.length || p.isCut; start += p.size {
			element := l.shape.elementName(p.name, p.indexAt(start))
			for _, f := range p.fields {
				at, name := start+f.Offset, element+f.Name
				if element != "" && f.Name != "" {
					name = element + "." + f.Name
				}
				s := p.span(at, p.bytes[at:min(at+f.Size, p.length)], name)
				if len(s.Bytes) < f.Size {
					s.Fault = l.fault.Err
				} else {
					s.Type, s.Value = f.Type, valueOf(f.Type, l.order(), s.Bytes)
					s.Meaning = l.meaning(name, s.Bytes)
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

// elementName names a record of an array. It is empty for one that stands alone.
func (s *shape) elementName(array string, index int) string {
	switch array {
	case "":
		return ""
	case arrayCells:
		return fmt.Sprintf("%s[%v][%v]", array, s.groups[index/len(s.groups)], s.groups[index%len(s.groups)])
	case arrayMetrics:
		return fmt.Sprintf("%s[%d].%s[%d]", arrayDevices, index/int(s.generation), array, index%int(s.generation))
	}
	return fmt.Sprintf("%s[%d]", array, index)
}

func valueOf(t layout.Type, order layout.ByteOrder, b []byte) string {
	switch t {
	case layout.Signed:
		return strconv.FormatInt(order.Int(b), 10)
	case layout.Float:
		return text.Exact(order.Float(b))
	case layout.String:
		value, _, _ := bytes.Cut(b, []byte{0})
		return string(value)
	}
	return strconv.FormatUint(order.Uint(b), 10)
}

// meaning explains the fields that hold a code or a link.
func (l *listing) meaning(field string, b []byte) string {
	switch field {
	case "mpstype":
		return MessageLayer(l.order().Int(b)).String()
	case "type":
		if n := l.order().Uint(b); n <= uint64(TypeUser) {
			return IntervalType(n).String()
		}
	case "nitem":
		if n := l.order().Uint(b); n <= uint64(2*callKinds) {
			return Kind(n).String()
		}
	case "valvar":
		if l.order().Int(b) == NoExpr {
			return "none"
		}
	case "up", "next", "down":
		if pointer := l.order().Uint(b); pointer != 0 {
			return fmt.Sprint("offset ", (pointer-l.base)&l.shape.largestPointer())
		}
		return "none"
	}
	return ""
}
