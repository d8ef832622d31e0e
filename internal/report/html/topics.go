package html

import (
	"encoding/json"
	"fmt"
	"html/template"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// topic is a program of a sweep, or a side of a comparison.
type topic struct {
	Title  string
	Open   bool
	Blocks []block
}

// block is shown in the order of its fields.
type block struct {
	Heading             string
	Warnings, Sentences []string
	Tables              []int // positions in pageData.Tables
	Notes               []string
	Plots               []template.HTML
}

// topics is what a page says of its runs together.
type topics struct {
	rendered []template.HTML
	tables   []json.RawMessage
	notes    []string
	first    int                   // the run to show at first
	letters  map[*sweep.Run]string // that mark the sides of a comparison

	positions map[*sweep.Run]int
	room      budget
	share     budget // of it, for a table
}

func newTopics(p Page, runs []*Run) *topics {
	t := &topics{positions: map[*sweep.Run]int{}, letters: map[*sweep.Run]string{}, room: topicsBudget}
	for position, r := range runs {
		t.positions[r.summary] = position
	}
	if p.Sweep != nil {
		t.addSweep(p.Sweep)
	} else if p.Comparison != nil {
		t.addComparison(p.Comparison)
	}
	if len(runs) < p.Read {
		t.notes = append(t.notes, fmt.Sprintf("All %d runs count above, and %d are shown in full below. To see another, make a page of it alone.", p.Read, len(runs)))
	}
	var skipped []string
	for _, s := range p.Skipped {
		skipped = append(skipped, "Skipped "+s.Name+": "+s.Reason)
	}
	t.notes = append(t.notes, clipSentences(skipped)...)
	return t
}

// table adds the tables that have rows, and returns their positions.
func (t *topics) table(all ...table.Table) (positions []int) {
	for _, each := range all {
		if len(each.Rows) == 0 {
			continue
		}
		if data := spend(&t.room, newTable(each, min(t.share, t.room/2), t.positions)); data != nil {
			positions, t.tables = append(positions, len(t.tables)), append(t.tables, data)
		}
	}
	return positions
}

// add reports whether there was room for the topic.
func (t *topics) add(title string, blocks ...block) bool {
	const mostOpen = 3
	for i := range blocks {
		b := &blocks[i]
		b.Warnings, b.Sentences, b.Notes = clipSentences(b.Warnings), clipSentences(b.Sentences), clipSentences(b.Notes)
	}
	part := render("topic", topic{Title: clipSentence(title), Open: len(t.rendered) < mostOpen, Blocks: blocks})
	if len(part) > int(t.room) {
		return false
	}
	t.rendered, t.room = append(t.rendered, part), t.room-budget(len(part))
	return true
}

func (t *topics) addSweep(s *sweep.Sweep) {
	t.share, t.first = topicsBudget/budget(2*min(len(s.Programs), 16)), t.positions[s.Programs[0].Fastest.Typical]
	for i, p := range s.Programs {
		if !t.add(wording.ProgramTitle(p), t.program(p)...) {
			t.notes = append(t.notes, fmt.Sprintf("%s did not fit this page; statdump sweep lists all.", text.Count(len(s.Programs)-i, "more program")))
			return
		}
	}
}

func (t *topics) program(p *sweep.Program) []block {
	configurations := table.Configurations(p)
	head := block{Warnings: wording.SweepWarnings(p), Sentences: wording.Choices(p), Tables: t.table(configurations), Notes: wording.SweepNotes(p)}
	if configurations.HasMarks() {
		head.Notes = slices.Insert(head.Notes, 0, table.ConfigurationsLegend+".")
	}
	if slices.ContainsFunc(p.Configurations, func(c *sweep.Configuration) bool { return c.Cores() != p.Configurations[0].Cores() }) {
		head.Plots = []template.HTML{template.HTML(plot.Inline(p, plot.Time)), template.HTML(plot.Inline(p, plot.Speedup))}
	}
	blocks := []block{head}
	for _, s := range p.Series {
		if len(s.Best) > 1 {
			blocks = append(blocks, block{
				Heading: wording.SeriesTitle("Scaling by loop", p, s), Sentences: wording.Scaling(s), Tables: t.table(table.Loops(s)),
				Notes: []string{"Each time is what the loop adds to the run on that many processes, with the waiting that it causes elsewhere."},
			})
		}
		if s.Outlook != nil {
			blocks = append(blocks, block{Heading: wording.SeriesTitle("Forecast", p, s), Sentences: wording.Outlook(s)})
		}
	}
	return blocks
}

func (t *topics) addComparison(c *sweep.Comparison) {
	t.share, t.first = topicsBudget/budget(len(c.Sides)+1), t.positions[c.Sides[0].Typical]
	head := block{Tables: t.table(table.Sides(c))}
	for i, side := range c.Sides {
		for _, run := range side.Runs {
			t.letters[run] = wording.Letter(i) + ": "
		}
		for _, w := range slices.Concat(wording.SideWarnings(c, i), side.Typical.Warnings) {
			head.Warnings = append(head.Warnings, wording.Letter(i)+": "+w)
		}
	}
	if note := wording.UnknownNoise(c); note != "" {
		head.Notes = []string{note}
	}
	t.add("Did it help?", head)
	for side := 1; side < len(c.Sides); side++ {
		pair := table.Pair(c, side)
		b := block{Tables: t.table(pair[:]...)}
		if culprits := wording.Culprits(c, side); culprits != "" {
			b.Sentences = []string{culprits}
		}
		if pair[0].HasMarks() {
			b.Notes = []string{table.PairLegend + "."}
		}
		t.add(wording.Change(c, side), b)
	}
}
