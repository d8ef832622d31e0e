package html

import (
	"encoding/json"
	"slices"

	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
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
	Cells   []string        `json:"cells"`
	Values  []number        `json:"values,omitempty"` // to sort by
	Part    bool            `json:"part,omitempty"`
	Wins    bool            `json:"wins,omitempty"`
	Link    *address        `json:"link,omitempty"`
	Account *accountAddress `json:"account,omitempty"` // in place of a Link
}

type address struct {
	Run      int `json:"run"`
	Interval int `json:"interval"`
}

type accountAddress struct {
	Ledger        int `json:"ledger"`
	Configuration int `json:"b"`
}

// lead makes a row lead to what the page has of its run.
func (to *targets) lead(row *tableRow, link table.Link) {
	if position, shown := to.positions[link.Run]; shown {
		row.Link = &address{Run: position, Interval: link.Interval}
	} else if account, listed := to.accounts[link.Run]; listed {
		row.Account = &account
	}
}

// newTable keeps the rows that fit. If it is given targets, the rows lead to those, and can be sorted.
func newTable(t table.Table, room budget, to *targets) tableData {
	data := tableData{Title: clip(t.Title), Rows: []json.RawMessage{}}
	leading := max(slices.IndexFunc(t.Columns, func(c table.Column) bool {
		return slices.Contains([]string{"interval", "run", "best"}, c.Name)
	}), 0)
	for i, c := range t.Columns {
		data.Columns = append(data.Columns, column{Name: c.Name, Left: c.Left(), Leads: i == leading})
	}
	for i, row := range t.Rows {
		out := tableRow{Cells: t.Texts(row), Part: row.Part, Wins: row.Wins}
		for c, cell := range row.Cells {
			out.Cells[c] = clip(out.Cells[c])
			if to != nil {
				out.Values = append(out.Values, number(cell.Value))
			}
		}
		if to != nil {
			to.lead(&out, row.Link)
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
	Times        tableData   `json:"times"`
	Operations   tableData   `json:"operations"`
	CameLast     string      `json:"cameLast,omitempty"` // to the reductions
	Threads      tableData   `json:"threads"`
	DeviceLosses tableData   `json:"deviceLosses"`
	Devices      []tableData `json:"devices,omitempty"`
	MoreDevices  bool        `json:"moreDevices,omitempty"`
}

func newDetailTables(run *analysis.Run, iv *analysis.Interval, mislabelled []int) detailTables {
	const each, mostDevices = 12_000, 16
	of := func(t table.Table) tableData { return newTable(t, each, nil) }
	devices := table.Devices(iv, mislabelled)
	t := detailTables{
		Times: of(table.Figures(run, iv)), Operations: of(table.Operations(run, iv)),
		Threads: of(table.Threads(run, iv)), DeviceLosses: of(table.DeviceLosses(iv, mislabelled)),
		CameLast: clipSentence(wording.LastToReductions(iv)), MoreDevices: len(devices) > mostDevices,
	}
	for _, device := range devices[:min(len(devices), mostDevices)] {
		t.Devices = append(t.Devices, of(device))
	}
	return t
}
