package ingest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/statfile"
)

// tables reads an interval's tables of times.
type tables struct {
	*report
	*sheet
	total    float64
	printed  [statfile.Operations]bool // in the table of totals
	extreme  map[string][2]float64     // the least and the most of each row of the comparative table
	selected []int                     // the ranks of the execution table
}

var operationRows = [statfile.Operations]string{"I/O", "Reduction", "Shadow", "Remote access", "Redistribution"}

func (t *tables) read() {
	if !t.take("--- The main characteristics") {
		t.unexpected("--- The main characteristics ---")
	}
	t.main()
	t.operationTotals()
	for strings.HasPrefix(t.text, "Nproc=") { // the matrices of -m, whose children cannot be taken out
		for t.text != "" && !t.take("Total:") {
			t.next()
		}
	}
	iv := &t.sheet.interval
	iv.Shared = iv.Times.Lost != 0 || iv.Times.Unproductive() == 0
	if t.take("--- The comparative characteristics") {
		t.comparative()
	}
	if t.take("--- The execution characteristics") {
		t.execution()
	}
	if t.err == nil {
		t.complete()
	}
}

// mainRows lists, for each row of the main block, the figures that its numbers stand for.
var mainRows = map[string][]string{
	"Productive time":          {"", "User CPU time", "Sys. CPU time", "I/O time"},
	"Insufficient parallelism": {"", "User insufficient par.", "Sys.insufficient par."},
	"Communication":            {"Communication", "Real synchronization", "Start operation"},
	"Time variation":           {"Variation"},
}

func (t *tables) main() {
	iv, seen := &t.sheet.interval, map[string]bool{}
	for ; t.text != "" && !t.endsMain(); t.next() {
		label, values := t.row()
		values = slices.DeleteFunc(values, func(word string) bool {
			return word == "(" || word == ")" || strings.HasSuffix(word, "=")
		})
		rows, compound := mainRows[label]
		if !compound {
			rows = []string{label}
		}
		if seen[label] {
			t.fail("%q stands twice in one interval", label)
		}
		seen[label] = true
		if t.expect(values, len(rows)) {
			t.mainRow(rows, values)
		}
	}
	for _, label := range []string{"Parallelization efficiency", "Execution time", "Processors", "Total time"} {
		if !seen[label] {
			t.unexpected(fmt.Sprintf("the row %q", label))
		}
	}
	if t.err == nil {
		t.stop(t.checkTotals(&iv.Times))
	}
}

func (t *tables) endsMain() bool {
	return strings.HasPrefix(t.text, "---") || strings.HasPrefix(t.text, "Nop") || strings.HasPrefix(t.text, "Nproc=")
}

func (t *tables) mainRow(rows, values []string) {
	iv, parts := &t.sheet.interval, 0.0
	for i, row := range rows {
		switch f, isTime := figureInRow(row); {
		case isTime:
			*f.of(&iv.Times) = t.figure(values[i])
			parts += *f.of(&iv.Times)
		case row == "Parallelization efficiency":
			iv.StatedEfficiency = t.figure(values[i])
		case row == "Total time":
			t.total = t.figure(values[i])
		case row == "Processors":
			t.members = int(t.whole(values[i], 1, statfile.MaxProcesses))
		case row == "Threads amount":
			most := min(int64(max(t.members, 1))*statfile.MaxThreads, math.MaxInt32/4)
			t.sheet.threads = int(t.whole(values[i], 0, most))
		case row != "":
			t.fail("%.40q is no row of a report", row)
		}
	}
	if rows[0] == "" && !t.agree(t.figure(values[0]), parts, len(rows)) {
		t.fail("the parts add up to %.4f, not to %s; the report is edited", parts, values[0])
	}
}

func (t *tables) operationTotals() {
	headings, found := strings.CutPrefix(t.text, "Nop")
	if !found {
		return
	}
	var columns []operationFigure
	for heading := range strings.FieldsSeq(headings) {
		i := slices.IndexFunc(operationFigures, func(f operationFigure) bool { return f.heading == heading })
		if i < 0 {
			t.fail("%.30q is no column of the operations", heading)
			return
		}
		columns = append(columns, operationFigures[i])
	}
	for t.next(); ; t.next() {
		label, values := t.row()
		op := slices.Index(operationRows[:], label)
		if op < 0 || !t.expect(values, 1+len(columns)) {
			return
		}
		o := &t.sheet.interval.Operations[op]
		o.Calls, t.printed[op] = float64(t.whole(values[0], 0, math.MaxInt64)), true
		for i, f := range columns {
			*f.of(o) = t.figure(values[1+i])
		}
	}
}

// comparative takes the ranks that it names, and whether the interval is shared. Its
// figures only serve to check the others.
func (t *tables) comparative() {
	t.take("Tmin")
	t.extreme, t.sheet.interval.Shared = map[string][2]float64{}, false
	for ; t.text != "" && !strings.HasPrefix(t.text, "---"); t.next() {
		label, values := t.row()
		_, isTime := figureInRow(label)
		switch {
		case len(values) == 0 || strings.Contains(label, " Tm"): // the operations
			continue
		case !isTime && label != "Processors":
			t.fail("%.40q is no row of a report", label)
		case !t.expect(values, 5):
		case isTime:
			t.extreme[label] = [2]float64{t.figure(values[0]), t.figure(values[2])}
			t.extremes[t.rank(values[1])], t.extremes[t.rank(values[3])] = struct{}{}, struct{}{}
		default:
			t.sheet.interval.Shared = t.figure(values[0]) > 0
		}
	}
}

func (t *tables) execution() {
	if label, numbers := t.row(); label == "" && t.text != "" {
		t.stop(t.memory.hold(int64(len(numbers)) * memberMemory))
		for i := 0; i < len(numbers) && t.err == nil; i++ {
			t.selected = append(t.selected, t.rank(numbers[i]))
			t.column(t.selected[i]).recorded = true
		}
		t.next()
	}
	var under *operationFigure // the heading of the rows of operations
	for ; t.text != "" && !strings.HasPrefix(t.text, "---"); t.next() {
		label, values := t.row()
		f, isTime := figureInRow(label)
		op := slices.Index(operationRows[:], label)
		heading := slices.IndexFunc(operationFigures, func(f operationFigure) bool { return f.row == label })
		switch {
		case len(values) == 0 && heading >= 0:
			under = &operationFigures[heading]
		case !t.expect(values, len(t.selected)), label == "Processors", len(values) == 0:
		case isTime && under == nil:
			t.fill(values, func(c *column) *float64 { return f.of(&c.times) })
			t.checkRow(f)
		case op >= 0 && under != nil:
			t.fill(values, func(c *column) *float64 { return under.of(&c.operations[op]) })
		default:
			t.fail("%.40q is no row of this table", label)
		}
	}
}

func (t *tables) fill(values []string, figure func(*column) *float64) {
	for i, rank := range t.selected {
		*figure(t.columns[rank]) = t.figure(values[i])
	}
}

func (t *tables) sum(figure func(*column) *float64) (sum float64) {
	for _, rank := range t.selected {
		sum += *figure(t.columns[rank])
	}
	return sum
}

func (t *tables) isWhole() bool { return len(t.selected) == t.members }

// complete fills in what the report prints only on a condition.
func (t *tables) complete() {
	iv := &t.sheet.interval
	if iv.Times.Communication == 0 && t.isWhole() { // they stand in its row
		iv.Times.RealSync = t.sum(func(c *column) *float64 { return &c.times.RealSync })
		iv.Times.Starts = t.sum(func(c *column) *float64 { return &c.times.Starts })
	}
	t.stop(t.checkColumns())
	called := slices.Contains(t.printed[:], true)
	for _, f := range operationFigures {
		row, _ := figureInRow(f.row)
		rest := *row.of(&iv.Times)
		for op := range iv.Operations {
			rest -= *f.of(&iv.Operations[op])
		}
		for op := range iv.Operations {
			own := func(c *column) *float64 { return f.of(&c.operations[op]) }
			switch {
			case t.printed[op]:
			case called && t.isWhole():
				*f.of(&iv.Operations[op]) = t.sum(own)
			case !t.agree(rest, 0, 1): // an operation without calls may have it
				*f.of(&iv.Operations[op]) = math.NaN()
				for _, rank := range t.selected {
					if !called {
						*own(t.columns[rank]) = math.NaN()
					}
				}
			}
		}
	}
}
