// Package csv writes runs, or a sweep, as one tidy table.
package csv

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Grains lists what a row can stand for.
var Grains = []string{"rank", "run", "interval", "thread", "device"}

// Table writes the rows of one run after another, under one header.
type Table struct {
	out   *csv.Writer
	grain grain
}

// grain is the columns and the rows of one kind of table, between those that all have.
type grain struct {
	columns  []string
	rootOnly bool
	rows     func(run *analysis.Run, iv *analysis.Interval, emit func(cells ...string))
}

// New starts a table with a row for each of one of Grains.
func New(w io.Writer, per string) Table {
	t := Table{out: csv.NewWriter(w), grain: grainOf(per)}
	t.out.Write(slices.Concat( // an error shows in Add
		strings.Fields("file processes interval parent level path source line type expr count"), t.grain.columns,
		strings.Fields("stamps grid threads efficiency")))
	return t
}

// Add writes the rows of a run.
func (t Table) Add(run *analysis.Run) error {
	intervals, threads := run.Intervals, fmt.Sprint(run.Threads())
	nodes := account.OutlineOf(run)
	if t.grain.rootOnly {
		intervals = intervals[:1]
	}
	for _, iv := range intervals {
		var parent, expr string
		if iv.Parent != nil {
			parent = fmt.Sprint(iv.Parent.ID)
		}
		if iv.Expr != statfile.NoExpr {
			expr = fmt.Sprint(iv.Expr)
		}
		row := []string{name(run.Name), fmt.Sprint(len(run.Processes)), fmt.Sprint(iv.ID), parent, fmt.Sprint(iv.Level),
			name(wording.Path(nodes, nodes[iv.ID])), name(iv.Source), fmt.Sprint(iv.Line), iv.Type.String(), expr,
			fmt.Sprint(iv.Count)}
		shared := len(row)
		last := []string{run.Stamps.State.String(), gridCell(run.Grid), threads, number(iv.Efficiency())}
		t.grain.rows(run, iv, func(cells ...string) {
			row = append(append(row[:shared], cells...), last...)
			t.out.Write(row)
		})
	}
	t.out.Flush()
	return t.out.Error()
}

// gridCell is never a bare number, lest a reader take the column for one of integers.
func gridCell(grid []int) string {
	if len(grid) < 2 {
		return text.Grid(grid) + "x1"
	}
	return text.Grid(grid)
}

// name puts an apostrophe before what a spreadsheet would run as a formula.
func name(s string) string {
	s = text.Escape(s)
	if start := strings.TrimSpace(s); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + s
	}
	return s
}

// number always has a point or an exponent. DuckDB takes a column's type from its first
// rows, and if they read 0, it rounds the rest to integers without a word.
func number(v float64) string {
	if !text.Finite(v) {
		return ""
	}
	if v == 0 { // as most cells are
		return "0.0"
	}
	digits := text.AppendExact(make([]byte, 0, 32), v)
	if !bytes.ContainsAny(digits, ".e") {
		digits = append(digits, ".0"...)
	}
	return string(digits)
}
