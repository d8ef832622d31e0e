package html

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile/analysis"
)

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
	Time          number `json:"time"`
	Spent         number `json:"spent"` // summed over members, so that children fit in their parent
	Efficiency    number `json:"efficiency"`
	Balance       number `json:"balance"`
	Transfer      number `json:"transfer"` // communication efficiency
	Productive    number `json:"productive"`
	Serial        number `json:"serial"`
	Communication number `json:"communication"`
	Idle          number `json:"idle"`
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
			t.Tables = appendIfAny(t.Tables, spend(&detailRoom, tables(run, iv)))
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
	split, parent := iv.Times, -1
	if iv.Parent != nil {
		parent = iv.Parent.ID
	}
	return interval{
		iv.ID, parent, clip(iv.String()), iv.Count, len(iv.Members), iv.Shared, number(iv.Times.Execution), number(spent),
		number(iv.Efficiency()), number(iv.LoadBalance()), number(iv.CommunicationEfficiency()),
		number(split.Productive()), number(split.Insufficient()), number(split.Communication), number(split.Idle),
	}
}
