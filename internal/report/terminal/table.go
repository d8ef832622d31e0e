package terminal

import (
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/report/table"
)

// section shows a table under its title, unless it is empty.
func (s Screen) section(t table.Table) {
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
func (s Screen) table(t table.Table, cellStyle func(row, column int) style) {
	const gap, narrowest = "  ", 12
	headings, rows := make([]string, len(t.Columns)), make([][]string, len(t.Rows))
	for r, row := range t.Rows {
		if rows[r] = t.Texts(row); row.Part {
			rows[r][0] = "  " + rows[r][0]
		}
	}
	sizes, total, flexible := make([]int, len(t.Columns)), -len(gap), -1
	for c, column := range t.Columns {
		headings[c], sizes[c] = column.Name, widths.StringWidth(column.Name)
		for _, row := range rows {
			sizes[c] = max(sizes[c], widths.StringWidth(row[c]))
		}
		total += sizes[c] + len(gap)
		if column.Left() && flexible < 0 {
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
			if cells[c] = padding + s.paint(styleOf(c), cell); t.Columns[c].Left() {
				cells[c] = s.paint(styleOf(c), cell) + padding
			}
		}
		s.line(strings.TrimRight(strings.Join(cells, gap), " "))
	}
	write(headings, func(int) style { return dim })
	for r, row := range rows {
		write(row, func(c int) style { return cellStyle(r, c) })
	}
}
