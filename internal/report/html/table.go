package html

import "github.com/dvmstat/dvmstat/internal/report/table"

// tableData is a table as the page shows it.
type tableData struct {
	Title   string     `json:"title,omitempty"`
	Columns []column   `json:"columns"`
	Rows    []tableRow `json:"rows"`
	More    int        `json:"more,omitempty"`
}

type column struct {
	Name string `json:"name"`
	Left bool   `json:"left,omitempty"`
}

type tableRow struct {
	Cells []string `json:"cells"`
	Part  bool     `json:"part,omitempty"`
}

func newTable(t table.Table) tableData {
	data := tableData{Title: t.Title, More: t.More, Rows: []tableRow{}}
	for _, c := range t.Columns {
		data.Columns = append(data.Columns, column{Name: c.Name, Left: c.Left()})
	}
	for _, row := range t.Rows {
		cells := t.Texts(row)
		for i := range cells {
			cells[i] = clip(cells[i])
		}
		data.Rows = append(data.Rows, tableRow{Cells: cells, Part: row.Part})
	}
	return data
}
