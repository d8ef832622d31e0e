package html

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// tree holds as much of a run's intervals as fits: those that advice leads to, then the largest.
type tree struct {
	Intervals []json.RawMessage `json:"intervals"`
	LeftOut   int               `json:"leftOut"`
	// These are like Intervals, but may end sooner.
	Ranks  []json.RawMessage `json:"ranks"`
	Tables []json.RawMessage `json:"tables"`

	ids []int // of Intervals
}

type interval struct {
	ID      int      `json:"id"`
	Parent  int      `json:"parent"` // -1 for the root
	Label   string   `json:"label"`
	Count   int64    `json:"count"`
	Members int      `json:"members"`
	Shared  bool     `json:"shared"`
	Opening *opening `json:"opening,omitempty"`
	Source  *int     `json:"source,omitempty"` // its position in runData.Sources
	Line    int64    `json:"line"`
	EndLine int64    `json:"endLine"`

	Time          number `json:"time"`
	Spent         number `json:"spent"` // summed over members, so that children fit in their parent
	Efficiency    number `json:"efficiency"`
	Balance       number `json:"balance"`
	Transfer      number `json:"transfer"` // communication efficiency
	Productive    number `json:"productive"`
	Serial        number `json:"serial"`
	Communication number `json:"communication"`
	Idle          number `json:"idle"`
	Threads       number `json:"threads,omitempty"`
	GPU           number `json:"gpu,omitempty"`
	GPULost       number `json:"gpuLost,omitempty"`
}

func newTree(d *wording.Diagnosis, sharers int) (t tree) {
	run, items := d.Run, shownAdvice(d)
	spent := make([]float64, len(run.Intervals))
	for _, iv := range run.Intervals {
		for _, m := range iv.Members {
			spent[iv.ID] += m.Times.Execution
		}
	}
	room, rankRoom, tableRoom := budget(treeBudget/sharers), budget(rankBudget/sharers), budget(tableBudget/sharers)
	var figures []figure
	for _, a := range items {
		figures = append(figures, figureFor(d, a))
	}
	for i, iv := range inOrderOfNeed(run, spent, items) {
		data := newInterval(iv, spent[iv.ID], d.Sources)
		data.Opening = openingOf(iv, d.Outline[iv.ID], items, figures)
		var wanted []figure
		for position, a := range items {
			if isAbout(a, d.Outline[iv.ID]) {
				wanted = append(wanted, figures[position])
			}
		}
		t.Intervals = spendIfAny(&room, t.Intervals, data)
		if len(t.Intervals) == i {
			break
		}
		t.ids = append(t.ids, iv.ID)
		if len(t.Tables) == i {
			t.Tables = spendIfAny(&tableRoom, t.Tables, newDetailTables(run, iv, d.Shown.DeviceUse.Mislabelled))
		}
		if len(t.Ranks) == i {
			t.Ranks = spendIfAny(&rankRoom, t.Ranks, newRanks(iv, wanted))
		}
	}
	t.LeftOut = len(run.Intervals) - len(t.Intervals)
	return t
}

// inOrderOfNeed orders the intervals so that, whatever their times, each follows its parent.
func inOrderOfNeed(run *analysis.Run, spent []float64, items []wording.Advice) []*analysis.Interval {
	need := slices.Clone(spent)
	for _, a := range items {
		for iv := placeOf(a); iv != nil; iv = iv.Parent {
			need[iv.ID] = math.Inf(1)
		}
	}
	for _, iv := range run.Intervals {
		if math.IsNaN(need[iv.ID]) {
			need[iv.ID] = math.Inf(1)
		}
		if iv.Parent != nil {
			need[iv.ID] = min(need[iv.ID], need[iv.Parent.ID])
		}
	}
	return slices.SortedStableFunc(slices.Values(run.Intervals), func(a, b *analysis.Interval) int {
		return cmp.Compare(need[b.ID], need[a.ID])
	})
}

func newInterval(iv *analysis.Interval, spent float64, sources *source.Set) interval {
	t := &iv.Times
	data := interval{
		ID: iv.ID, Parent: statfile.None, Label: clip(iv.String()), Count: iv.Count, Members: len(iv.Members),
		Shared: iv.Shared,
		Line:   iv.Line, EndLine: iv.EndLine,
		Time: number(t.Execution), Spent: number(spent), Efficiency: number(iv.Efficiency()),
		Balance: number(iv.LoadBalance()), Transfer: number(iv.CommunicationEfficiency()),
		Productive: number(t.Productive()), Serial: number(t.Insufficient()), Communication: number(t.Communication),
		Idle:    number(t.Idle),
		Threads: number(t.ThreadsUser + t.ThreadsSystem), GPU: number(t.GPUProductive), GPULost: number(t.GPULost),
	}
	if iv.Parent != nil {
		data.Parent = iv.Parent.ID
	}
	if file := sources.Of(iv.Source); file != nil {
		data.Source = new(slices.Index(sources.Files, file))
	}
	return data
}
