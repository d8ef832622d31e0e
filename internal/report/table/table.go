// Package table has a typed table, and the tables that the outputs share.
package table

import (
	"math"
	"slices"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// Table is rows of cells under typed columns.
type Table struct {
	Title   string // may be empty
	Legend  string // explains its marks, if it has any
	Columns []Column
	Rows    []Row
	More    int // rows that Shorten left out
}

// Column is a heading and the unit of the numbers under it.
type Column struct {
	Name string
	Unit Unit
}

// Left reports whether the column is aligned left.
func (c Column) Left() bool { return c.Unit == Name }

// Unit says what the cells of a column mean.
type Unit uint8

// The units.
const (
	Name          Unit = iota // words, aligned left
	Mark                      // a word or two, aligned right
	Count                     // a whole number
	Number                    // a rate or a factor
	Seconds                   // a time
	SecondsChange             // the same with a sign
	Share                     // 1 is 100%
	ShareChange               // the same with a sign
	Points                    // a difference of shares
)

// Row is a cell for each column.
type Row struct {
	Cells []Cell
	Part  bool // it is a part of the last row before it that is none
	Wins  bool // it is the best of its kind
	Link  Link
}

// Link is the interval of a run that a row is about. Its Run is nil if there is none.
type Link struct {
	Run      *account.Account
	Interval int
}

// Cell is a number or, if it has Words, those.
type Cell struct {
	Value float64 // NaN if it has none
	Words string
	Blank bool
}

// Of returns the cell for a number.
func Of[N int | int64 | uint64 | float64](n N) Cell { return Cell{Value: float64(n)} }

// OfIf returns the cell for a number, or a blank one.
func OfIf[N int | float64](applies bool, n N) Cell {
	if !applies {
		return Words("")
	}
	return Of(n)
}

// Words returns the cell for escaped text, which may be empty.
func Words(words string) Cell { return Cell{Value: math.NaN(), Words: words, Blank: words == ""} }

// NotRecorded is the cell for a figure that the run did not measure.
var NotRecorded = Words("not recorded")

// Add adds a row, and returns it.
func (t *Table) Add(cells ...Cell) *Row {
	t.Rows = append(t.Rows, Row{Cells: cells})
	return &t.Rows[len(t.Rows)-1]
}

// DropBlankColumns removes the columns in which no row has anything.
func (t *Table) DropBlankColumns() {
	for c := len(t.Columns) - 1; c >= 0; c-- {
		if slices.ContainsFunc(t.Rows, func(row Row) bool { return !row.Cells[c].Blank }) {
			continue
		}
		t.Columns = slices.Delete(t.Columns, c, c+1)
		for r := range t.Rows {
			t.Rows[r].Cells = slices.Delete(t.Rows[r].Cells, c, c+1)
		}
	}
}

// HasMarks reports whether the table has kept a column that needs its legend.
func (t *Table) HasMarks() bool {
	return t.Legend != "" && slices.ContainsFunc(t.Columns, func(c Column) bool {
		return c.Name == "" || c.Name == "adds"
	})
}

// Shorten keeps the first rows.
func (t *Table) Shorten(most int) {
	if len(t.Rows) > most {
		t.Rows, t.More = t.Rows[:most], t.More+len(t.Rows)-most
	}
}

// Texts returns the cells of a row as people read them.
func (t *Table) Texts(row Row) []string {
	texts := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		texts[i] = cell.Words
		if cell.Words == "" && !cell.Blank {
			texts[i] = t.Columns[i].Unit.format(cell.Value)
		}
	}
	return texts
}

func (u Unit) format(v float64) string {
	switch u {
	case Count:
		return strconv.FormatFloat(v, 'f', 0, 64)
	case Seconds:
		return text.Seconds(v)
	case SecondsChange:
		return text.Signed(text.Seconds(v))
	case Share:
		return text.Percent(v)
	case ShareChange:
		return text.Signed(text.Percent(v))
	case Points:
		return points(v)
	}
	return text.Number(v)
}

func points(change float64) string {
	switch size := math.Abs(change); {
	case !(size < 100):
		return "n/a"
	case size < 0.0005:
		return "0.0 pt"
	}
	return text.Signed(strconv.FormatFloat(100*change, 'f', 1, 64)) + " pt"
}

// New returns a table with these columns.
func New(title string, columns ...[]Column) Table {
	return Table{Title: title, Columns: slices.Concat(columns...)}
}

// Columns returns columns of this unit, for New.
func (u Unit) Columns(names ...string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, Unit: u}
	}
	return columns
}
