package terminal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// advice explains the largest item in full. Unless all is set, it gives only the titles and the first
// fixes of a few more.
func (s Screen) advice(d *wording.Diagnosis, all bool) {
	const titled = 3
	if d.Mixed != nil {
		s.wrap(alert, "WARNING: ", d.Scope)
	}
	if len(d.Advice) == 0 {
		s.wrap(good, "", d.NoAdvice())
	}
	for i, a := range d.Advice {
		if i == titled && !all {
			s.wrap(dim, "   ", fmt.Sprintf("… %d more; --all explains every item.", len(d.Advice)-i))
			break
		}
		lead := fmt.Sprintf("%d. ", i+1)
		indent := strings.Repeat(" ", len(lead))
		a.Place = keepEnd(a.Place, 60)
		s.wrap(bold, lead, a.Title())
		switch {
		case all:
			s.explain(a, indent, len(a.Fixes))
		case i == 0:
			s.explain(a, indent, 2)
		case len(a.Fixes) > 0 && i == 1:
			s.fixes(a, indent, 1)
		}
	}
	if d.Scope != "" && d.Mixed == nil {
		s.wrap(dim, "", d.Scope)
	}
}

func (s Screen) explain(a wording.Advice, indent string, mostFixes int) {
	s.wrap(plain, indent, a.Evidence+" "+a.Pointer)
	for _, q := range a.Quotes {
		s.line(s.paint(blue, widths.Truncate(indent+q.String(), s.Width, "…")))
	}
	s.fixes(a, indent, mostFixes)
	if a.Limits != "" {
		s.wrap(plain, indent, a.Limits)
	}
}

// fixes shows the first few. The edits come first, and share one command.
func (s Screen) fixes(a wording.Advice, indent string, most int) {
	edits := len(a.Edits())
	for i, f := range a.Fixes[:min(len(a.Fixes), most)] {
		s.wrap(plain, indent, f.Words)
		if f.Command != "" && i == min(edits, most)-1 {
			more := ""
			if edits > most {
				more = fmt.Sprintf("There are %d such edits. ", edits)
			}
			s.wrap(plain, indent, more+f.HowToPatch())
		}
	}
}

func (s Screen) notes(d *wording.Diagnosis, all bool) {
	const most = 2
	for i, note := range d.Notes {
		if i == most && !all {
			s.wrap(dim, "", fmt.Sprintf("--all shows %s.", text.Count(len(d.Notes)-most, "more note")))
			return
		}
		s.wrap(dim, "Note: ", note)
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
	s.line("")
	s.advice(d, true)
	s.notes(d, true)
}
