package terminal

import (
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/report/table"
)

// section shows a table after an empty line, unless it has no rows.
func (s Screen) section(t table.Table) {
	if len(t.Rows) > 0 {
		s.line("")
		s.titledTable(t)
	}
}

func (s Screen) titledTable(t table.Table) {
	if t.Title != "" {
		s.wrap(bold, "", t.Title)
	}
	s.table(t, unstyled)
	if t.More > 0 {
		s.line(s.paint(dim, fmt.Sprintf("… %d more; --all shows them", t.More)))
	}
}

const gap = "  "

func unstyled(_, _ int) style { return plain }

// table lines up a table. Its first left-aligned column gives way on a narrow
// screen, and what still does not fit follows below.
func (s Screen) table(t table.Table, cellStyle func(row, column int) style) {
	const narrowest = 12
	headings, rows := make([]string, len(t.Columns)), make([][]string, len(t.Rows))
	for r, row := range t.Rows {
		rows[r] = t.Texts(row)
		if row.Part {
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

	write := func(columns []int, row []string, styleOf func(column int) style) {
		var cells []string
		for _, c := range columns {
			cell := keepEnd(row[c], sizes[c])
			padding := strings.Repeat(" ", max(0, sizes[c]-widths.StringWidth(cell)))
			if t.Columns[c].Left() {
				cells = append(cells, s.paint(styleOf(c), cell)+padding)
			} else {
				cells = append(cells, padding+s.paint(styleOf(c), cell))
			}
		}
		s.line(strings.TrimRight(strings.Join(cells, gap), " "))
	}
	for _, columns := range blocks(sizes, s.Width) {
		write(columns, headings, func(int) style { return dim })
		for r, row := range rows {
			write(columns, row, func(c int) style { return cellStyle(r, c) })
		}
	}
}

// blocks deals out columns that are too wide together. Each block repeats the first.
func blocks(sizes []int, width int) [][]int {
	all, used := [][]int{{0}}, sizes[0]
	for c := 1; c < len(sizes); c++ {
		last := len(all) - 1
		used += len(gap) + sizes[c]
		if used > width && len(all[last]) > 1 {
			all, used = append(all, []int{0, c}), sizes[0]+len(gap)+sizes[c]
		} else {
			all[last] = append(all[last], c)
		}
	}
	return all
}
