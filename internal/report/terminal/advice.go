package terminal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// advice explains the largest items in full, and unless all is set gives only the titles of a few more.
func (s Screen) advice(d *wording.Diagnosis, all bool) {
	const explained, titled = 2, 4
	if d.Scope != "" {
		s.wrap(plain, "", d.Scope)
	}
	s.line("")
	if len(d.Advice) == 0 {
		s.wrap(good, "", d.NoAdvice())
	}
	for i, a := range d.Advice {
		if i == titled && !all {
			s.wrap(dim, "   ", fmt.Sprintf("… %d more; --all explains every item.", len(d.Advice)-i))
			break
		}
		s.item(i, a, all || i < explained || len(d.Advice) <= explained+1 && len(d.Run.Intervals) <= shortTree)
	}
	for _, note := range d.Notes {
		s.wrap(dim, "Note: ", note)
	}
}

func (s Screen) item(position int, a wording.Advice, explain bool) {
	lead := fmt.Sprintf("%d. ", position+1)
	indent := strings.Repeat(" ", len(lead))
	a.Place = keepEnd(a.Place, 60)
	s.wrap(bold, lead, a.Title())
	if !explain {
		return
	}
	s.wrap(plain, indent, a.Evidence)
	if a.Pointer != "" {
		s.wrap(plain, indent, a.Pointer)
	}
	for _, q := range a.Quotes {
		s.line(s.paint(blue, widths.Truncate(fmt.Sprintf("%s%d: %s", indent, q.Line, q.Text), s.Width, "…")))
	}
	for i, f := range a.Fixes {
		s.wrap(plain, indent, f.Words)
		if f.Command != "" && i == len(a.Edits())-1 {
			s.wrap(plain, indent, f.HowToPatch())
		}
	}
	if a.Limits != "" {
		s.wrap(plain, indent, a.Limits)
	}
}

// Source shows the run's sources, with time, efficiency and advice in the margin.
func (s Screen) Source(d *wording.Diagnosis, all bool) {
	const margin = "%8s %6s %6s %5s "
	s.introduce(d.Run)
	s.headline(d.Run.Root())
	for _, file := range d.Sources.Files {
		s.heading(text.Escape(file.Path))
		s.line(s.paint(dim, strings.TrimRight(fmt.Sprintf(margin, "time", "share", "eff.", "line"), " ")))
		marks := d.Marks(file)
		for _, row := range file.Listing(d.Run, d.Outline, slices.Collect(maps.Keys(marks)), all) {
			if row.Folded > 0 {
				s.line(s.paint(dim, fmt.Sprintf(margin+"%s", "", "", "", "…", text.Count(row.Folded, "line"))))
				continue
			}
			figures, with := fmt.Sprintf(margin, "", "", "", fmt.Sprint(row.Line)), dim
			if len(row.Intervals) > 0 {
				seconds, efficiency := row.Time()
				share := text.Percent(seconds / d.Run.Root().Times.Execution)
				figures = fmt.Sprintf(margin, text.Seconds(seconds), share, text.Percent(efficiency),
					fmt.Sprint(row.Line))
				with = bold
			}
			s.line(strings.TrimRight(s.paint(with, figures)+row.Text, " "))
			for _, i := range marks[row.Line] {
				s.wrap(alert, fmt.Sprintf(margin, "", "", "", "^"), fmt.Sprintf("%d. %s", i+1, d.Advice[i].Claim))
			}
		}
	}
	s.advice(d, true)
}
