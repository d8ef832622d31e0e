package ingest

import (
	"math"

	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// A report says most things twice: as a sum and as its parts, or as extremes and as a
// row. An edited figure, or a lost row, therefore shows.

const edited = "; the report is cut or edited"

func (t *tables) checkTotals(times *analysis.Times) error {
	iv, members := &t.sheet.interval, float64(t.members)
	efficiency := times.Productive() / t.total
	switch slack := 8 * t.rounding; {
	case !t.agree(t.total, times.Execution*members, t.members+1):
		return errorAt(t.sheet.place, "the interval's total time is not its execution time × %d"+edited, t.members)
	case times.Lost != 0 && !t.agree(times.Lost, times.Unproductive(), 5):
		return errorAt(t.sheet.place, "the interval's lost time is not the sum of its parts"+edited)
	case t.total > 0 && math.Abs(efficiency-iv.StatedEfficiency) > slack*(1+1/t.total):
		return errorAt(t.sheet.place, "the interval's efficiency is not its productive time over its total"+edited)
	}
	return nil
}

// checkRow sets the current row of the execution table against the other tables.
func (t *tables) checkRow(f figure) {
	own := func(c *column) *float64 { return f.of(&c.times) }
	extreme, compared := t.extreme[f.row]
	for _, rank := range t.selected {
		if v := *own(t.columns[rank]); compared && (v < extreme[0] || v > extreme[1]) {
			t.fail("%.4f lies outside the comparative table's range for %q"+edited, v, f.row)
		}
	}
	total := *f.of(&t.sheet.interval.Times)
	if !t.sumAgrees(f) && (total != 0 || f.row != "Real synchronization" && f.row != "Start operation") {
		t.fail("the row %q does not fit the interval's %.4f"+edited, f.row, total)
	}
}

// sumAgrees reports whether a row of all the members gives the interval's figure.
func (t *tables) sumAgrees(f figure) bool {
	total := *f.of(&t.sheet.interval.Times)
	if !t.isWhole() {
		return true
	}
	if f.row != "Execution time" {
		return t.agree(t.sum(func(c *column) *float64 { return f.of(&c.times) }), total, t.members+1)
	}
	longest := math.Inf(-1)
	for _, c := range t.columns {
		longest = max(longest, c.times.Execution)
	}
	return t.agree(longest, total, 1)
}

// checkColumns looks for rows that are missing from the execution table.
func (t *tables) checkColumns() error {
	for _, f := range figures {
		if !t.sumAgrees(f) {
			return errorAt(t.sheet.place, "the interval's execution table lacks the row %q"+edited, f.row)
		}
	}
	for _, f := range operationFigures {
		for op, o := range t.sheet.interval.Operations {
			sum := t.sum(func(c *column) *float64 { return f.of(&c.operations[op]) })
			if t.printed[op] && t.isWhole() && !t.agree(sum, *f.of(&o), t.members+1) {
				return errorAt(t.sheet.place, "the interval's tables differ on %s in %q"+edited,
					operationRows[op], f.row)
			}
		}
	}
	return nil
}
