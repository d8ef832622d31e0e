package pa

import (
	"slices"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

type (
	times   = *analysis.Times
	opTimes = *analysis.OperationTimes
)

const (
	labelWidth     = 23
	operationWidth = 16
	numberWidth    = 5
)

var timeRows = []struct {
	name string
	of   func(times) float64
}{
	{"Lost time", func(t times) float64 { return t.Lost }},
	{"User insufficient par.", func(t times) float64 { return t.InsufficientUser }},
	{"Sys.insufficient par.", func(t times) float64 { return t.InsufficientSystem }},
	{"Idle time", func(t times) float64 { return t.Idle }},
	{"Communication", func(t times) float64 { return t.Communication }},
	{"Real synchronization", func(t times) float64 { return t.RealSync }},
	{"Synchronization", func(t times) float64 { return t.Synchronization }},
	{"Variation", func(t times) float64 { return t.Variation }},
	{"Overlap", func(t times) float64 { return t.Overlap }},
	{"Load imbalance", func(t times) float64 { return t.Imbalance }},
	{"Execution time", func(t times) float64 { return t.Execution }},
	{"User CPU time", func(t times) float64 { return t.UserCPU }},
	{"Sys. CPU time", func(t times) float64 { return t.SystemCPU }},
	{"I/O time", func(t times) float64 { return t.IO }},
	{"Start operation", func(t times) float64 { return t.Starts }},
	{"Threads user time", func(t times) float64 { return t.ThreadsUser }},
	{"Threads system time", func(t times) float64 { return t.ThreadsSystem }},
	{"Productive time GPU", func(t times) float64 { return t.GPUProductive }},
	{"Lost time GPU", func(t times) float64 { return t.GPULost }},
}

type operationColumn struct {
	heading string
	row     int // in timeRows, of the same figure for the whole interval
	of      func(opTimes) float64
}

var operationColumns = []operationColumn{
	{"Communic", 4, func(o opTimes) float64 { return o.Communication }},
	{"Real_sync", 5, func(o opTimes) float64 { return o.RealSync }},
	{"Synchro", 6, func(o opTimes) float64 { return o.Synchronization }},
	{"Variation", 7, func(o opTimes) float64 { return o.Variation }},
	{"Overlap", 8, func(o opTimes) float64 { return o.Overlap }},
}

func shownColumns(iv *analysis.Interval) []operationColumn {
	return slices.DeleteFunc(slices.Clone(operationColumns), func(c operationColumn) bool {
		return !above(timeRows[c.row].of(&iv.Times))
	})
}

// countCalls counts an interval's collective calls. Without any, the original
// leaves out every table of operations, whatever their times.
func countCalls(iv *analysis.Interval) (calls int64) {
	for _, op := range iv.Operations {
		calls += min(max(op.Count(), 0), 1<<60)
	}
	return calls
}

func (r *report) operationTotals(iv *analysis.Interval) {
	if r.calls == 0 {
		return
	}
	columns, width := r.shown, max(numberWidth, len(strconv.FormatInt(r.calls, 10)))
	r.right("Nop", operationWidth+width).text(" ")
	for _, c := range columns {
		r.right(c.heading, r.width).text(" ")
	}
	r.text("\n")
	for op := range statfile.Operations {
		if o := &iv.Operations[op]; o.Count() > 0 {
			r.left(wording.Operation(op), operationWidth).whole(o.Count(), width).text(" ")
			for _, c := range columns {
				r.figure(c.of(o)).text(" ")
			}
			r.text("\n")
		}
	}
}

// number prints a processor's number between two figures.
func (r *report) number(m *analysis.Member) *printer {
	return r.text(" ").whole(int64(m.Process.Rank)+1, numberWidth).text(" ")
}

func (r *report) comparative(iv *analysis.Interval) {
	members := iv.Members
	r.text("--- The comparative characteristics --- \n")
	r.right("Tmin", labelWidth+1+r.width).text(" N proc").right("Tmax", r.width).text(" N proc").
		right("Tmid", r.width).text("\n")
	for _, row := range timeRows {
		if s := spreadOf(len(members), func(i int) float64 { return row.of(&members[i].Times) }); above(s.sum) {
			r.left(row.name, labelWidth+1).figure(s.min)
			r.number(members[s.firstMin]).figure(s.max)
			r.number(members[s.lastMax]).figure(s.mean).text(" \n")
		}
	}
	if n := int64(len(members)); iv.Shared {
		r.left("Processors", labelWidth+1).whole(n, r.width)
		r.number(members[0]).whole(n, r.width)
		r.number(members[n-1]).whole(n, r.width).text(" \n")
	}
}

func (r *report) comparativeOperations(iv *analysis.Interval) {
	if r.calls == 0 {
		return
	}
	members, columns := iv.Members, r.shown
	r.spaces(operationWidth + len("Tmin") - numberWidth - 2)
	for _, c := range columns {
		r.right(c.heading, r.width+numberWidth+2)
	}
	r.text("  \n")
	spreads := make([]spread, len(columns))
	for op := range statfile.Operations {
		if !slices.ContainsFunc(columns, func(c operationColumn) bool { return above(c.of(&iv.Operations[op])) }) {
			continue
		}
		for i, c := range columns {
			spreads[i] = spreadOf(len(members), func(i int) float64 { return c.of(&members[i].Operations[op]) })
		}
		line := func(name string, cell func(spread)) {
			r.left(wording.Operation(op), operationWidth).text(name)
			for _, s := range spreads {
				cell(s)
			}
			r.text("\n")
		}
		line("Tmin", func(s spread) { r.figure(s.min); r.number(members[s.firstMin]) })
		line("Tmax", func(s spread) { r.figure(s.max); r.number(members[s.lastMax]) })
		line("Tmid", func(s spread) { r.figure(s.mean).spaces(numberWidth + 2) })
	}
}

func (r *report) execution(iv *analysis.Interval) {
	// For processors that the run does not have, the original prints a table without columns.
	if len(r.columns) == 0 && !r.noneExists {
		return
	}
	line := func(name string, cell func(*analysis.Member) *printer) {
		r.left(name, labelWidth)
		for _, m := range r.columns {
			cell(m).text(" ")
		}
		r.text("\n")
	}
	r.text("--- The execution characteristics --- \n")
	line("", func(m *analysis.Member) *printer { return r.whole(int64(m.Process.Rank)+1, r.width) })
	for _, row := range timeRows {
		if row.of(&iv.Times) != 0 {
			line(row.name, func(m *analysis.Member) *printer { return r.figure(row.of(&m.Times)) })
		}
	}
	if iv.Shared {
		line("Processors", func(*analysis.Member) *printer { return r.whole(int64(len(iv.Members)), r.width) })
	}
	if r.calls == 0 {
		return
	}
	for _, c := range r.shown {
		r.spaces(11).left(timeRows[c.row].name, labelWidth).text("\n")
		for op := range statfile.Operations {
			if above(c.of(&iv.Operations[op])) {
				line(wording.Operation(op), func(m *analysis.Member) *printer {
					return r.figure(c.of(&m.Operations[op]))
				})
			}
		}
	}
}
