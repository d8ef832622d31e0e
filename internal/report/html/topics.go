package html

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// topic is a section of a document.
type topic struct {
	Title  string
	Open   bool
	Blocks []block
}

// block has the one field that its kind needs.
type block struct {
	Kind     string
	Text     string
	Pieces   []link // of the Text; one that leads nowhere has no address
	Position int    // in pageData.Tables, or pageData.Ledgers
	Picture  template.HTML
}

var kindNames = [...]string{
	document.Sentence: "sentence", document.Verdict: "verdict", document.Point: "sentence", document.Warning: "warning",
	document.Note: "note", document.Heading: "heading", document.Code: "code", document.Diff: "code",
	document.Table: "table", document.Picture: "picture", document.SideBySide: "ledger",
}

// topics is what a page says of its runs together.
type topics struct {
	rendered  []template.HTML
	tables    []json.RawMessage
	ledgers   []json.RawMessage
	notes     []string
	selection string // says that some runs are not there in full

	targets
	room  budget
	share budget // of it, for a table
}

// targets is where a row about a run can lead: to the run in full, or else to the account of its configuration.
type targets struct {
	positions map[*account.Account]int
	accounts  map[*account.Account]accountAddress
}

func newTopics(p Page, runs []*Run) *topics {
	t := &topics{room: topicsBudget}
	t.targets = targets{positions: map[*account.Account]int{}, accounts: map[*account.Account]accountAddress{}}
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
		const note = "All %d runs count, and %d are here in full. To see another, make a page of it alone."
		t.selection = fmt.Sprintf(note, p.Read, len(runs))
	}
	t.notes = append(t.notes, clipSentences(whySkipped(p.Skipped))...)
	return t
}

// whySkipped has a sentence for each reason.
func whySkipped(skipped []load.Skipped) (sentences []string) {
	const mostNames = 4
	var reasons text.Distinct
	names := map[string][]string{}
	for _, s := range skipped {
		reasons.Add(s.Reason)
		names[s.Reason] = append(names[s.Reason], s.Name)
	}
	for _, reason := range reasons.Names {
		which := names[reason][0]
		if len(names[reason]) > 1 {
			which = "each of " + (&text.Distinct{Names: names[reason]}).List(mostNames)
		}
		sentences = append(sentences, "Skipped "+which+": "+reason)
	}
	return sentences
}

// add reports whether there was room for the section.
func (t *topics) add(section *document.Section) bool {
	const mostOpen = 3
	out := topic{Title: clipSentence(cmp.Or(section.Title, "Did it help?"))}
	out.Open = len(t.rendered) < mostOpen && !section.IsAside
	ledger := t.addLedger(section) // first, since the rows above it lead there
	for _, b := range section.Blocks {
		if b.Kind == document.SideBySide {
			out.Blocks = append(out.Blocks, ledger)
		} else if shown, fits := t.block(b); fits {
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
	out.Pieces = t.pieces(out.Text, b.Links)
	switch b.Kind {
	case document.Code, document.Diff:
		if len(b.Text) >= int(t.share) { // a part of it would be worse than none
			return t.block(document.Block{Kind: document.Note, Text: "These lines are too long for this page."})
		}
		out.Text = wording.Portable(b.Text)
	case document.Picture:
		out.Picture = template.HTML(b.Draw())
		return out, len(out.Picture) < int(t.share)
	case document.Table:
		data := spend(&t.room, newTable(b.Table, min(t.share, t.room/2), &t.targets))
		if data == nil {
			return out, false
		}
		out.Position, t.tables = len(t.tables), append(t.tables, data)
	}
	return out, true
}

// pieces cuts a text at its links to runs that the page has in full.
func (to *targets) pieces(words string, links []document.Link) (all []link) {
	for _, l := range links {
		position, shown := to.positions[l.To.Run]
		before, after, found := strings.Cut(words, l.Words)
		if shown && found {
			address := fmt.Sprintf("#run=%d&interval=%d", position, l.To.Interval)
			all, words = append(all, link{Words: before}, link{Address: address, Words: l.Words}), after
		}
	}
	return append(all, link{Words: words})
}

// addLedger keeps as many places of a section's program as fit, and returns the block that stands for them.
func (t *topics) addLedger(section *document.Section) block {
	const mostPlaces = 64
	at := slices.IndexFunc(section.Blocks, func(b document.Block) bool { return b.Kind == document.SideBySide })
	for places := mostPlaces; at >= 0 && places > 0; places /= 4 {
		p, room := section.Blocks[at].Program, min(t.share, t.room/2)
		data := spend(&room, newLedger(p, places, t.positions))
		if data == nil {
			continue
		}
		for i, c := range p.Configurations {
			t.accounts[c.Typical] = accountAddress{Ledger: len(t.ledgers), Configuration: i}
		}
		t.ledgers, t.room = append(t.ledgers, data), t.room-budget(len(data))
		return block{Kind: kindNames[document.SideBySide], Position: len(t.ledgers) - 1}
	}
	return block{
		Kind: kindNames[document.Note], Text: "They are too many for this page; statdump compare takes any two.",
	}
}
