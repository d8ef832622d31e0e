package csv

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// AdviceGrain names the table that Advice writes, beside Grains.
const AdviceGrain = "advice"

// Advice writes a row for each item of advice on some runs. A run with none has one row with no cause.
func Advice(w io.Writer, diagnoses iter.Seq[*wording.Diagnosis]) error {
	out := csv.NewWriter(w)
	out.Write(strings.Fields(`file processes grid threads time item cause or_cause source line seconds share gain
		fix_kind fix_grid evidence remedy`)) // an error shows at the end
	for d := range diagnoses {
		run := []string{name(d.Name), fmt.Sprint(d.Processes), gridCell(d.Grid), fmt.Sprint(d.Threads), number(d.Time)}
		if len(d.Advice) == 0 {
			out.Write(append(run, make([]string, len(adviceCells(d, wording.Advice{}))+1)...))
		}
		for i, a := range d.Advice {
			out.Write(slices.Concat(run, []string{fmt.Sprint(i + 1)}, adviceCells(d, a)))
		}
	}
	out.Flush()
	return out.Error()
}

func adviceCells(d *wording.Diagnosis, a wording.Advice) []string {
	var rival, source, line, kind, grid string
	if a.Rival != a.Cause {
		rival = a.Rival.String()
	}
	if file, number := a.Where(); a.Interval != nil || file != "" {
		source, line = name(file), fmt.Sprint(number)
	}
	if len(a.Fixes) > 0 {
		kind = a.Fixes[0].Action.Kind()
	}
	if kind == "grid" {
		grid = gridCell(a.Fixes[0].Grid)
	}
	return []string{
		a.Key(), rival, source, line, number(a.Seconds), number(a.Seconds / d.Time), number(a.Gain),
		kind, grid, name(a.Evidence), name(a.Remedy()),
	}
}
