package terminal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

const spanRow = "%10v  %-24s  %-16s  %s"

// Spans returns a function that shows each span on a line, under a heading for its record.
func (s Screen) Spans() func(statfile.Span) {
	var last statfile.Span
	return func(span statfile.Span) {
		if last.Record == "" {
			s.line(s.paint(dim, fmt.Sprintf(spanRow, "offset", "bytes", "field", "value")))
		}
		if span.Rank != last.Rank || span.Record != last.Record {
			s.line(s.paint(bold, spanHeading(span)))
		}
		last = span
		s.span(span)
	}
}

func spanHeading(span statfile.Span) string {
	if span.Rank == statfile.None {
		return span.Record
	}
	return fmt.Sprintf("rank %d, %s", span.Rank, span.Record)
}

func (s Screen) span(span statfile.Span) {
	const mostBytes = 8
	shown := fmt.Sprintf("% x", span.Bytes[:min(len(span.Bytes), mostBytes)])
	if len(span.Bytes) > mostBytes {
		shown += "…"
	}
	row := strings.TrimRight(fmt.Sprintf(spanRow, span.Offset, shown, span.Name, spanValue(span)), " ")
	if span.Fault == nil {
		s.line(row)
		return
	}
	if span.Name != "" {
		s.line(s.paint(failure, row))
	}
	mark := strings.Repeat("^", max(widths.StringWidth(shown), 2))
	s.wrap(failure, strings.Repeat(" ", 12), mark+" error: "+text.Escape(span.Fault.Error()))
}

func spanValue(span statfile.Span) string {
	value := span.Value
	switch span.Type {
	case layout.NoType:
		value = text.Count(span.Size, "byte")
	case layout.String:
		value = cmp.Or(text.Escape(value), `""`)
	case layout.Address:
		address, _ := strconv.ParseUint(value, 10, 64)
		value = fmt.Sprintf("%#x", address)
	}
	if span.Meaning != "" {
		value += " (" + span.Meaning + ")"
	}
	return value
}
