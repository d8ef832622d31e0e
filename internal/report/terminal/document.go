package terminal

import (
	"strings"

	"github.com/dvmstat/dvmstat/internal/report/document"
)

// Document lays out a document. Unless all is set, it shortens long tables.
func (s Screen) Document(d document.Document, all bool) {
	started := false
	gap := func() {
		if started {
			s.line("")
		}
	}
	for _, section := range d {
		if section.Title != "" {
			gap()
			s.wrap(bold, "", section.Title)
			started = true
		}
		for _, b := range section.Blocks {
			if b.Kind == document.Picture {
				continue
			}
			if b.Kind == document.Table || b.Kind == document.Heading {
				gap()
			}
			s.block(b, all)
			started = true
		}
	}
}

func (s Screen) block(b document.Block, all bool) {
	switch b.Kind {
	case document.Verdict:
		s.wrap(good, "", b.Text)
	case document.Point:
		s.wrap(plain, "  ", b.Text)
	case document.Warning:
		s.wrap(alert, "WARNING: ", b.Text)
	case document.Note:
		s.wrap(dim, "", b.Text)
	case document.Heading:
		s.wrap(bold, "", b.Text)
	case document.Code:
		for line := range strings.SplitSeq(b.Text, "\n") {
			s.line(s.paint(blue, "  "+line))
		}
	case document.Diff:
		for line := range strings.SplitSeq(b.Text, "\n") {
			s.line(s.paint(blue, line))
		}
	case document.Table:
		if b.Rows > 0 && !all {
			b.Table.Shorten(b.Rows)
		}
		s.titledTable(b.Table)
	default:
		s.wrap(plain, "", b.Text)
	}
}
