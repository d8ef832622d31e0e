package terminal

import (
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/describe"
)

// section shows a table under its title, unless it is empty.
func (s Screen) section(t describe.Table) {
	if len(t.Rows) == 0 {
		return
	}
	if s.line(""); t.Title != "" {
		s.wrap(bold, "", t.Title)
	}
	s.table(t, unstyled)
	if t.More > 0 {
		s.line(s.paint(dim, fmt.Sprintf("… %d more; --all shows them", t.More)))
	}
}

func unstyled(_, _ int) style { return plain }

// table lines up a table. Its first left-aligned column gives way on a narrow screen.
func (s Screen) table(t describe.Table, cellStyle func(row, column int) style) {
	const gap, narrowest = "  ", 12
	sizes, left, headings := make([]int, len(t.Headings)), make([]bool, len(t.Headings)), make([]string, len(t.Headings))
	total, flexible := -len(gap), -1
	for c, heading := range t.Headings {
		headings[c], left[c] = strings.CutPrefix(heading, "<")
		sizes[c] = widths.StringWidth(headings[c])
		for _, row := range t.Rows {
			sizes[c] = max(sizes[c], widths.StringWidth(row[c]))
		}
		if total += sizes[c] + len(gap); left[c] && flexible < 0 {
			flexible = c
		}
	}
	if flexible >= 0 && total > s.Width {
		sizes[flexible] = max(sizes[flexible]-(total-s.Width), min(sizes[flexible], narrowest))
	}

	write := func(row []string, styleOf func(column int) style) {
		cells := make([]string, len(row))
		for c, cell := range row {
			cell = keepEnd(cell, sizes[c])
			padding := strings.Repeat(" ", max(0, sizes[c]-widths.StringWidth(cell)))
			if cells[c] = padding + s.paint(styleOf(c), cell); left[c] {
				cells[c] = s.paint(styleOf(c), cell) + padding
			}
		}
		s.line(strings.TrimRight(strings.Join(cells, gap), " "))
	}
	write(headings, func(int) style { return dim })
	for r, row := range t.Rows {
		write(row, func(c int) style { return cellStyle(r, c) })
	}
}
