package html

import (
	"encoding/json"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// tableData is a table as the scripts get it.
type tableData struct {
	Title   string            `json:"title,omitempty"`
	Columns []column          `json:"columns"`
	Rows    []json.RawMessage `json:"rows"`
	More    int               `json:"more,omitempty"`
}

type column struct {
	Name  string `json:"name"`
	Left  bool   `json:"left,omitempty"`
	Leads bool   `json:"leads,omitempty"` // its cell names the row, and carries any link
}

type tableRow struct {
	Cells  []string `json:"cells"`
	Values []number `json:"values,omitempty"` // to sort by
	Part   bool     `json:"part,omitempty"`
	Link   *address `json:"link,omitempty"`
}

type address struct {
	Run      int `json:"run"`
	Interval int `json:"interval"`
}

// newTable keeps the rows that fit. If it is given the positions of the page's runs,
// the rows lead to those, and can be sorted.
func newTable(t table.Table, room budget, positions map[*account.Account]int) tableData {
	data := tableData{Title: clip(t.Title), Rows: []json.RawMessage{}}
	leading := max(slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == "interval" || c.Name == "run" }), 0)
	for i, c := range t.Columns {
		data.Columns = append(data.Columns, column{Name: c.Name, Left: c.Left(), Leads: i == leading})
	}
	for i, row := range t.Rows {
		out := tableRow{Cells: t.Texts(row), Part: row.Part}
		for c, cell := range row.Cells {
			out.Cells[c] = clip(out.Cells[c])
			if positions != nil {
				out.Values = append(out.Values, number(cell.Value))
			}
		}
		if position, shown := positions[row.Link.Run]; shown {
			out.Link = &address{Run: position, Interval: row.Link.Interval}
		}
		data.Rows = spendIfAny(&room, data.Rows, out)
		if len(data.Rows) == i {
			break
		}
	}
	data.More = t.More + len(t.Rows) - len(data.Rows)
	return data
}

// detailTables are an interval's tables, shortened to what a person will read.
type detailTables struct {
	Times       tableData   `json:"times"`
	Operations  tableData   `json:"operations"`
	Threads     tableData   `json:"threads"`
	Devices     []tableData `json:"devices,omitempty"`
	MoreDevices bool        `json:"moreDevices,omitempty"`
}

func newDetailTables(run *analysis.Run, iv *analysis.Interval) detailTables {
	const each, mostDevices = 12_000, 16
	of := func(t table.Table) tableData { return newTable(t, each, nil) }
	devices := table.Devices(iv)
	t := detailTables{Times: of(table.Figures(run, iv)), Operations: of(table.Operations(run, iv)), Threads: of(table.Threads(run, iv)), MoreDevices: len(devices) > mostDevices}
	for _, device := range devices[:min(len(devices), mostDevices)] {
		t.Devices = append(t.Devices, of(device))
	}
	return t
}
