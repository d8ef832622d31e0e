package html

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/report/document"
)

// topic is a section of a document.
type topic struct {
	Title  string
	Open   bool
	Blocks []block
}

// block has the one field that its kind needs.
type block struct {
	Kind    string
	Text    string
	Table   int // its position in pageData.Tables
	Picture template.HTML
}

var kindNames = [...]string{
	document.Sentence: "sentence", document.Verdict: "verdict", document.Point: "sentence", document.Warning: "warning",
	document.Note: "note", document.Heading: "heading", document.Code: "code", document.Table: "table", document.Picture: "picture",
}

// topics is what a page says of its runs together.
type topics struct {
	rendered []template.HTML
	tables   []json.RawMessage
	notes    []string

	positions map[*account.Account]int
	room      budget
	share     budget // of it, for a table
}

func newTopics(p Page, runs []*Run) *topics {
	t := &topics{positions: map[*account.Account]int{}, room: topicsBudget}
	for position, r := range runs {
		for _, run := range r.standsFor {
			t.positions[run] = position
		}
	}
	t.share = topicsBudget / budget(2*min(max(len(p.Document), 1), 16))
	for i, section := range p.Document {
		if !t.add(section) {
			more := text.Count(len(p.Document)-i, "more section")
			t.notes = append(t.notes, more+" did not fit this page; the commands for a terminal list all.")
			break
		}
	}
	if len(runs) < p.Read {
		const note = "All %d runs count above, and %d are shown in full below. To see another, make a page of it alone."
		t.notes = append(t.notes, fmt.Sprintf(note, p.Read, len(runs)))
	}
	var skipped []string
	for _, s := range p.Skipped {
		skipped = append(skipped, "Skipped "+s.Name+": "+s.Reason)
	}
	t.notes = append(t.notes, clipSentences(skipped)...)
	return t
}

// add reports whether there was room for the section.
func (t *topics) add(section *document.Section) bool {
	const mostOpen = 3
	out := topic{Title: clipSentence(cmp.Or(section.Title, "Did it help?")), Open: len(t.rendered) < mostOpen}
	for _, b := range section.Blocks {
		if shown, fits := t.block(b); fits {
			out.Blocks = append(out.Blocks, shown)
		}
	}
	part := render("topic", out)
	if len(part) > int(t.room) {
		return false
	}
	t.rendered, t.room = append(t.rendered, part), t.room-budget(len(part))
	return true
}

func (t *topics) block(b document.Block) (out block, fits bool) {
	out = block{Kind: kindNames[b.Kind], Text: clipSentence(b.Text)}
	switch b.Kind {
	case document.Code:
		out.Text = b.Text // a part of it would be worse than none
		return out, len(b.Text) < int(t.share)
	case document.Picture:
		out.Picture = template.HTML(b.Draw())
		return out, len(out.Picture) < int(t.share)
	case document.Table:
		data := spend(&t.room, newTable(b.Table, min(t.share, t.room/2), t.positions))
		if data == nil {
			return out, false
		}
		out.Table, t.tables = len(t.tables), append(t.tables, data)
	}
	return out, true
}
