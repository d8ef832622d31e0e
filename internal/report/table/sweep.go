package table

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Configurations has a row for each configuration of a program, with the name of its cause that causeOf gives.
func Configurations(p *sweep.Program, causeOf func(*sweep.Row) string) Table {
	t := New("", Mark.Columns("grid"), Count.Columns("proc.", "thr.", "GPUs", "runs"), Seconds.Columns("median"),
		Mark.Columns("range"),
		Number.Columns("speed-up"), Share.Columns("scaling"), Mark.Columns(""), Name.Columns("cause"))
	threaded := slices.ContainsFunc(p.Rows, func(c *sweep.Row) bool { return c.Threads > 1 })
	scales := p.HasReference()
	for _, c := range p.Rows {
		row := t.Add(gridOf(c), Of(c.Processes), OfIf(threaded, c.Threads), OfIf(c.Devices > 0, c.Devices),
			Of(len(c.Runs)), Of(c.Times.Median()), rangeOf(c.Times),
			OfIf(scales, c.Speedup), OfIf(scales, c.Efficiency), Words(markOf(p, c)), Words(cmp.Or(causeOf(c), "-")))
		row.Link, row.Wins = Link{Run: c.Typical}, c.BestOfCount && len(p.Rows) > len(p.Counts)
	}
	t.Legend = fmt.Sprintf("F fastest, B best of its number of cores; f, b: within %.0f%% of that one, and within "+
		"the noise", 100*sweep.NearShare)
	t.DropBlankColumns()
	return t
}

func gridOf(c *sweep.Row) Cell { return Cell{Value: float64(c.Processes), Words: text.Grid(c.Grid)} }

// markOf gives a row's place among those of its number of cores, and then among all.
func markOf(p *sweep.Program, c *sweep.Row) (marks string) {
	if len(p.Rows) > 1 && c == p.Fastest && !p.Weak {
		return "F"
	}
	tiesWithFastest := c.NearFastest && !p.Weak
	switch {
	case c.BestOfCount && len(p.Rows) > len(p.Counts):
		marks = "B"
	case c.NearBest && !(tiesWithFastest && c.Cores() == p.Fastest.Cores()):
		marks = "b"
	}
	if tiesWithFastest {
		marks += "f"
	}
	return marks
}

// BestOfCounts has a row for each number of cores: its best configuration, and what that saves over the worst.
func BestOfCounts(p *sweep.Program) Table {
	t := New("The best of each number of cores", Count.Columns("cores", "GPUs"), Mark.Columns("best"),
		Seconds.Columns("median"), Share.Columns("scaling"),
		Mark.Columns("worst"), Share.Columns("saves"), Name.Columns("what the worst loses to"))
	threaded := slices.ContainsFunc(p.Rows, func(c *sweep.Row) bool { return c.Threads > 1 })
	name := func(c *sweep.Row) Cell {
		cell := gridOf(c)
		if threaded {
			cell.Words += fmt.Sprintf(", %d thr.", c.Threads)
		}
		return cell
	}
	for _, c := range p.Counts {
		worst := Words("")
		if c.Worst != c.Best {
			worst = name(c.Worst)
		}
		t.Add(Of(c.Best.Cores()), OfIf(c.Best.Devices > 0, c.Best.Devices), name(c.Best), Of(c.Best.Times.Median()),
			OfIf(len(p.Counts) > 1 || p.HasBaseline, c.Best.Efficiency),
			worst, OfIf(c.Worst != c.Best, c.Saves()), Words(wording.Why(c))).Link = Link{Run: c.Best.Typical}
	}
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
