package table

import (
	"cmp"
	"fmt"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// configurationsLegend explains the marks of Configurations.
const configurationsLegend = "F fastest, C cheapest; f, c: noise cannot tell it from that one"

// Configurations has a row for each configuration of a program.
func Configurations(p *sweep.Program) Table {
	t := New("", Mark.Columns("grid"), Count.Columns("thr.", "GPUs", "runs"), Seconds.Columns("median"), Mark.Columns("range"),
		Number.Columns("speed-up"), Share.Columns("eff."), Number.Columns("core-s"), Mark.Columns(""), Name.Columns("cause"))
	for _, c := range p.Rows {
		var marks, cause string
		for i, applies := range []bool{c == p.Fastest, c.NearFastest, c == p.Cheapest, c.NearCheapest} {
			if applies && len(p.Rows) > 1 {
				marks += "FfCc"[i : i+1]
			}
		}
		if leading := c.Leading(); leading != account.Useful {
			cause = leading.String()
		}
		t.Add(Cell{Value: float64(c.Processes), Words: text.Grid(c.Grid)}, Of(c.Threads), OfIf(c.Devices > 0, c.Devices), Of(len(c.Runs)), Of(c.Times.Median()), rangeOf(c.Times),
			Of(c.Speedup), Of(c.Efficiency), Of(c.CoreSeconds()), Words(marks), Words(cmp.Or(cause, "-"))).Link = Link{Run: c.Typical}
	}
	t.Legend = configurationsLegend
	t.DropBlankColumns()
	return t
}

// Loops has the time that each notable place adds to the run, on each count of a series.
func Loops(s *sweep.Series) Table {
	t := New("", Name.Columns("interval"))
	for _, c := range s.Best {
		t.Columns = append(t.Columns, Column{Name: fmt.Sprint("on ", c.Processes), Unit: Seconds})
	}
	t.Columns = append(t.Columns, Column{Name: "scaling", Unit: Share})
	for _, loop := range s.Loops() {
		cells := []Cell{Words(loop.Place.LineName())}
		for _, seconds := range loop.Costs {
			cells = append(cells, Of(seconds))
		}
		t.Add(append(cells, Of(loop.Scaling))...).Link = Link{Run: s.Best[len(s.Best)-1].Typical, Interval: loop.Last}
	}
	return t
}
