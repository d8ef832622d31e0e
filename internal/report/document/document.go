// Package document puts answers together from sentences, tables and pictures. Each
// answer is assembled once, here; an output only lays the blocks out.
package document

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/report/table"
)

// Document is what a command says.
type Document []*Section

// Section is about one program, or one side of a comparison.
type Section struct {
	Title  string
	Blocks []Block

	IsAside bool // an output that can fold it does so
}

// Block is a piece of a section. Its Kind says which field it has. Its text is escaped.
type Block struct {
	Kind    Kind
	Text    string
	Links   []Link // in the order of the Text
	Table   table.Table
	Draw    func() string    // makes a picture as SVG, for outputs that show one; with a Text, it is folded under that
	Program *repeats.Program // whose configurations are set side by side

	Rows      int  // of a table, that a short output shows; 0 for all
	InCaption bool // an output that has only the tables puts this text in their captions, as it does notes
}

// Link is some words of a text that name an interval, for outputs that can lead there.
type Link struct {
	Words string
	To    table.Link
}

// Kind is what a block is for.
type Kind uint8

// The kinds.
const (
	Sentence Kind = iota
	Verdict       // a sentence that answers the question
	Point         // a sentence under a heading
	Warning
	Note    // says what the runs cannot show, or how to read a table
	Heading // of the blocks after it
	Code    // lines to copy
	Table
	Picture
	Diff       // lines to copy, which must not be indented
	SideBySide // lets the reader choose two configurations
)

// HasDiff reports whether the document quotes a source in one.
func (d Document) HasDiff() bool {
	return slices.ContainsFunc(d, func(s *Section) bool {
		return slices.ContainsFunc(s.Blocks, func(b Block) bool { return b.Kind == Diff })
	})
}

func (d *Document) section(title string) *Section {
	s := &Section{Title: title}
	*d = append(*d, s)
	return s
}

// say adds a block for each text that is not empty.
func (s *Section) say(kind Kind, texts ...string) {
	for _, words := range texts {
		if words != "" {
			s.Blocks = append(s.Blocks, Block{Kind: kind, Text: words})
		}
	}
}

// sayWith adds a block with links, unless the text is empty.
func (s *Section) sayWith(kind Kind, words string, links []Link) {
	if words != "" {
		s.Blocks = append(s.Blocks, Block{Kind: kind, Text: words, Links: links})
	}
}

// show adds a table unless it is empty, and its legend if it has marks.
func (s *Section) show(t table.Table, rows int) {
	if len(t.Rows) == 0 {
		return
	}
	s.Blocks = append(s.Blocks, Block{Kind: Table, Table: t, Rows: rows})
	if t.HasMarks() {
		s.say(Note, t.Legend)
	}
}

func (s *Section) draw(picture func() string) {
	s.Blocks = append(s.Blocks, Block{Kind: Picture, Draw: picture})
}
