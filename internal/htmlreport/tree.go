package htmlreport

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/describe"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// figure is written with the digits that a page can show, or as null if it is no number.
type figure float64

// MarshalJSON implements json.Marshaler.
func (f figure) MarshalJSON() ([]byte, error) {
	if v := float64(f); !math.IsNaN(v) && !math.IsInf(v, 0) {
		return strconv.AppendFloat(nil, v, 'g', 6, 64), nil
	}
	return []byte("null"), nil
}

// budget is the bytes that are left.
type budget int

// spend returns v as JSON, or nil if that is too long.
func spend[T any](b *budget, v T) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil || len(data) >= int(*b) {
		return nil
	}
	*b -= budget(len(data) + 1)
	return data
}

// tree holds as much of a run's intervals as fits, the largest first.
type tree struct {
	Processes int               `json:"processes"`
	Grid      []int             `json:"grid"`
	Hosts     json.RawMessage   `json:"hosts"` // null if they are too many
	Intervals []json.RawMessage `json:"intervals"`
	LeftOut   int               `json:"leftOut"`
	// These are like Intervals, but may end sooner.
	Ranks  []json.RawMessage `json:"ranks"`
	Tables []json.RawMessage `json:"tables"`
}

type interval struct {
	ID            int    `json:"id"`
	Parent        int    `json:"parent"` // -1 for the root
	Label         string `json:"label"`
	Count         int64  `json:"count"`
	Members       int    `json:"members"`
	Shared        bool   `json:"shared"`
	Time          figure `json:"time"`
	Spent         figure `json:"spent"` // summed over members, so that children fit in their parent
	Efficiency    figure `json:"efficiency"`
	Balance       figure `json:"balance"`
	Transfer      figure `json:"transfer"` // communication efficiency
	Productive    figure `json:"productive"`
	Serial        figure `json:"serial"`
	Communication figure `json:"communication"`
	Idle          figure `json:"idle"`
}

func newTree(run *analysis.Run, sharers int) tree {
	t := tree{Processes: len(run.Processes) + len(run.Missing), Grid: run.Grid[:min(len(run.Grid), 8)]}
	t.Hosts = spend(new(budget(hostBudget/sharers)), newHosts(run, t.Processes))

	spent := make([]float64, len(run.Intervals))
	for _, iv := range run.Intervals {
		for _, m := range iv.Members {
			spent[iv.ID] += m.Times.Execution
		}
	}
	const rootAlone = 4000 // bytes
	room, detailRoom := max(budget(treeBudget/sharers), rootAlone), budget(detailBudget/sharers)
	for _, iv := range largestFirst(run, spent) {
		data := spend(&room, newInterval(iv, spent[iv.ID]))
		if data == nil {
			break
		}
		if len(t.Tables) == len(t.Intervals) {
			t.Tables = appendIfAny(t.Tables, spend(&detailRoom, tables(iv)))
		}
		if len(t.Ranks) == len(t.Intervals) {
			t.Ranks = appendIfAny(t.Ranks, spend(&detailRoom, ranks(iv)))
		}
		t.Intervals = append(t.Intervals, data)
	}
	t.LeftOut = len(run.Intervals) - len(t.Intervals)
	return t
}

func appendIfAny(list []json.RawMessage, item json.RawMessage) []json.RawMessage {
	if item == nil {
		return list
	}
	return append(list, item)
}

// largestFirst orders the intervals so that, whatever their times, each follows its parent.
func largestFirst(run *analysis.Run, spent []float64) []*analysis.Interval {
	size := slices.Clone(spent)
	for _, iv := range run.Intervals {
		if math.IsNaN(size[iv.ID]) {
			size[iv.ID] = math.Inf(1)
		}
		if iv.Parent != nil {
			size[iv.ID] = min(size[iv.ID], size[iv.Parent.ID])
		}
	}
	return slices.SortedStableFunc(slices.Values(run.Intervals), func(a, b *analysis.Interval) int { return cmp.Compare(size[b.ID], size[a.ID]) })
}

func newInterval(iv *analysis.Interval, spent float64) interval {
	split, parent := describe.SplitOf(iv.Times), -1
	if iv.Parent != nil {
		parent = iv.Parent.ID
	}
	return interval{
		iv.ID, parent, clip(describe.Label(iv)), iv.Count, len(iv.Members), iv.Shared, figure(iv.Times.Execution), figure(spent),
		figure(iv.Efficiency()), figure(iv.LoadBalance()), figure(iv.CommunicationEfficiency()),
		figure(split.Productive), figure(split.Serial), figure(split.Communication), figure(split.Idle),
	}
}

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
