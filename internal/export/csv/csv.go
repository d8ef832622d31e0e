// Package csv writes runs as one tidy table: a row for each interval and rank.
package csv

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/dvmstat/dvmstat/internal/figure"
	"github.com/dvmstat/dvmstat/internal/label"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Table writes the rows of one run after another, under one header.
type Table struct{ out *csv.Writer }

// New starts a table.
func New(w io.Writer) Table {
	header := strings.Fields("file processes interval parent level path source line type expr count rank host")
	for _, f := range figure.Times {
		header = append(header, f.Key)
	}
	header = append(header, "own_execution", "own_productive", "own_insufficient", "own_communication")
	for op := range statfile.Operations {
		for _, f := range figure.Operations {
			header = append(header, op.String()+"_"+f.Key)
		}
	}
	t := Table{csv.NewWriter(w)}
	t.out.Write(header) // an error shows in Add
	return t
}

// Add writes the rows of a run.
func (t Table) Add(run *analysis.Run) error {
	for _, iv := range run.Intervals {
		var parent, expr string
		if iv.Parent != nil {
			parent = fmt.Sprint(iv.Parent.ID)
		}
		if iv.Expr != statfile.NoExpr {
			expr = fmt.Sprint(iv.Expr)
		}
		row := []string{name(run.Name), fmt.Sprint(len(run.Processes)), fmt.Sprint(iv.ID), parent, fmt.Sprint(iv.Level),
			name(label.Path(run, iv)), name(iv.Source), fmt.Sprint(iv.Line), iv.Type.String(), expr, fmt.Sprint(iv.Count)}
		shared := len(row)
		for _, m := range iv.Members {
			row = appendMember(row[:shared], m)
			if err := t.out.Write(row); err != nil {
				return err
			}
		}
	}
	t.out.Flush()
	return t.out.Error()
}

func appendMember(row []string, m *analysis.Member) []string {
	row = append(row, fmt.Sprint(m.Process.Rank), name(m.Process.Host))
	for _, f := range figure.Times {
		row = append(row, number(f.Of(&m.Times)))
	}
	row = append(row, number(m.Own.Execution), number(m.Own.Productive), number(m.Own.Insufficient), number(m.Own.Communication))
	for op := range m.Operations {
		for _, f := range figure.Operations {
			row = append(row, number(f.Of(&m.Operations[op])))
		}
	}
	return row
}

// name puts an apostrophe before what a spreadsheet would run as a formula.
func name(s string) string {
	s = text.Escape(s)
	if start := strings.TrimSpace(s); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + s
	}
	return s
}

func number(v float64) string {
	if !text.Finite(v) {
		return ""
	}
	return text.Exact(v)
}
