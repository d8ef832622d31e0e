package html

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/describe"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

type hosts struct {
	Names  []string `json:"names"`
	ByRank []int    `json:"byRank"` // indexes into Names
}

func newHosts(run *analysis.Run, processes int) hosts {
	var names describe.Distinct
	byRank := slices.Repeat([]int{-1}, processes)
	for _, p := range run.Processes {
		byRank[p.Rank] = names.Add(clip(describe.Host(p)))
	}
	return hosts{names.Names, byRank}
}

// rankColumns is an interval's members, column by column.
type rankColumns struct {
	Rank          []int    `json:"rank"`
	Time          []figure `json:"time"`
	Productive    []figure `json:"productive"`
	Serial        []figure `json:"serial"`
	Communication []figure `json:"communication"`
	Idle          []figure `json:"idle"`
}

func ranks(iv *analysis.Interval) (c rankColumns) {
	for _, m := range iv.Members {
		split := describe.SplitOf(m.Times)
		c.Rank, c.Time = append(c.Rank, m.Process.Rank), append(c.Time, figure(m.Times.Execution))
		c.Productive, c.Serial = append(c.Productive, figure(split.Productive)), append(c.Serial, figure(split.Serial))
		c.Communication, c.Idle = append(c.Communication, figure(split.Communication)), append(c.Idle, figure(split.Idle))
	}
	return c
}

// detailTables are an interval's tables, shortened to what a person will read.
type detailTables struct {
	Times       describe.Table   `json:"times"`
	Operations  describe.Table   `json:"operations"`
	Threads     describe.Table   `json:"threads"`
	Devices     []describe.Table `json:"devices"`
	MoreDevices int              `json:"moreDevices"`
}

func tables(iv *analysis.Interval) detailTables {
	const mostThreads, mostDevices = 256, 32
	t := detailTables{Times: describe.FigureTable(iv), Operations: describe.OperationTable(iv), Threads: describe.ThreadTable(iv), Devices: describe.DeviceTables(iv)}
	t.Threads.Shorten(mostThreads)
	t.Devices, t.MoreDevices = t.Devices[:min(len(t.Devices), mostDevices)], max(len(t.Devices)-mostDevices, 0)
	return t
}
