package html

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/label"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

type hosts struct {
	Names  []string `json:"names"`
	ByRank []int    `json:"byRank"` // indexes into Names
}

func newHosts(run *analysis.Run, processes int) hosts {
	var names text.Distinct
	byRank := slices.Repeat([]int{-1}, processes)
	for _, p := range run.Processes {
		byRank[p.Rank] = names.Add(clip(label.Host(p)))
	}
	return hosts{names.Names, byRank}
}

// rankColumns is an interval's members, column by column.
type rankColumns struct {
	Rank          []int    `json:"rank"`
	Time          []number `json:"time"`
	Productive    []number `json:"productive"`
	Serial        []number `json:"serial"`
	Communication []number `json:"communication"`
	Idle          []number `json:"idle"`
}

func ranks(iv *analysis.Interval) (c rankColumns) {
	for _, m := range iv.Members {
		split := m.Times
		c.Rank, c.Time = append(c.Rank, m.Process.Rank), append(c.Time, number(m.Times.Execution))
		c.Productive, c.Serial = append(c.Productive, number(split.Productive())), append(c.Serial, number(split.Insufficient()))
		c.Communication, c.Idle = append(c.Communication, number(split.Communication)), append(c.Idle, number(split.Idle))
	}
	return c
}

// detailTables are an interval's tables, shortened to what a person will read.
type detailTables struct {
	Times       tableData   `json:"times"`
	Operations  tableData   `json:"operations"`
	Threads     tableData   `json:"threads"`
	Devices     []tableData `json:"devices"`
	MoreDevices int         `json:"moreDevices"`
}

func tables(run *analysis.Run, iv *analysis.Interval) detailTables {
	const mostThreads, mostDevices = 256, 32
	threads, devices := table.Threads(iv), table.Devices(iv)
	threads.Shorten(mostThreads)
	t := detailTables{Times: newTable(table.Figures(run, iv)), Operations: newTable(table.Operations(run, iv)), Threads: newTable(threads), MoreDevices: max(len(devices)-mostDevices, 0)}
	for _, device := range devices[:len(devices)-t.MoreDevices] {
		t.Devices = append(t.Devices, newTable(device))
	}
	return t
}
