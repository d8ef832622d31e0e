package terminal

import "strings"

// table is rows of cells under headings. A heading that starts with "<" has its
// column aligned left; the first such column gives way on a narrow screen.
type table struct {
	headings []string
	rows     [][]string
	style    func(row, column int) style // optional
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (s Screen) table(t table) {
	const gap, narrowest = "  ", 12
	sizes, left, headings := make([]int, len(t.headings)), make([]bool, len(t.headings)), make([]string, len(t.headings))
	total, flexible := -len(gap), -1
	for c, heading := range t.headings {
		headings[c], left[c] = strings.CutPrefix(heading, "<")
		sizes[c] = widths.StringWidth(headings[c])
		for _, row := range t.rows {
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
	for r, row := range t.rows {
		write(row, func(c int) style {
			if t.style == nil {
				return plain
			}
			return t.style(r, c)
		})
	}
}
