package table

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Sides has a row for each side of a comparison as a whole.
func Sides(c *compare.Comparison) Table {
	t := New("", Mark.Columns(""), Name.Columns("run"), Mark.Columns("grid"), Count.Columns("thr.", "GPUs", "runs"),
		Seconds.Columns("time"), Mark.Columns("range"),
		ShareChange.Columns("change"), Share.Columns("eff."), Number.Columns("speed-up"), Share.Columns("scaling"))
	repeated := slices.ContainsFunc(c.Sides, func(s *compare.Side) bool { return len(s.All.Runs) > 1 })
	for i, side := range c.Sides {
		run, one, blank := side.Typical, !side.IsStudy(), Words("")
		grid, spread := Words(text.Grid(run.Grid)), rangeOf(side.Times)
		if !one {
			grid, spread = Words(text.Count(len(side.Program.Configurations), "configuration")), blank
		}
		t.Add(Words(wording.Letter(i)), Words(text.Escape(side.Label)), grid, OfIf(one, run.Threads),
			OfIf(one && run.Devices > 0, run.Devices),
			OfIf(repeated, len(side.All.Runs)), OfIf(one, side.Time), spread, OfIf(i > 0, side.Change.Share),
			OfIf(one, c.Matches[0].Sides[i].Efficiency),
			OfIf(i > 0, 1/(1+side.Change.Share)),
			OfIf(c.Scaled(i), c.Matches[0].Against(i).Scaling)).Link = Link{Run: run}
	}
	t.DropBlankColumns()
	return t
}

// Pairs has a row for each configuration that a side shares with the first, the most slowed first.
func Pairs(c *compare.Comparison, side int) Table {
	t := New("Like with like", Name.Columns("configuration"), Seconds.Columns("A", wording.Letter(side)),
		ShareChange.Columns("change"), Mark.Columns("between", "verdict"))
	for _, p := range slices.SortedStableFunc(slices.Values(c.Sides[side].Pairs),
		func(a, b compare.Pair) int { return cmp.Compare(b.Share, a.Share) }) {
		t.Add(Words(wording.Setup(p.Other.Setup)), Of(p.Before), Of(p.After), Of(p.Share),
			Words(wording.Interval(p.Change)), Words(p.Verdict.String())).Link = Link{Run: p.Other.Typical}
	}
	return t
}

// rangeOf is in the unit of the median.
func rangeOf(times stats.Sample) Cell {
	if len(times) == 1 {
		return Words("")
	}
	numbers, _ := text.SecondsRange(times.Low(), times.High(), times.Median())
	return Cell{Value: times.High() / times.Low(), Words: numbers}
}

const pairLegend = "adds: the change in what the loop itself adds to the run, with the waiting that it causes; " +
	"~ the change is within noise; ? the two may not be the same loop"

// Pair sets a side against the first: the intervals that both have, those of the first
// alone, and those of the other alone. Each lists the loops responsible, then the largest changes.
func Pair(c *compare.Comparison, side int) [3]Table {
	letter, scaled := wording.Letter(side), c.Scaled(side)
	names := [2]string{wording.Letter(0), letter}
	title := letter + " against A"
	if c.Sides[side].IsStudy() {
		title += " on " + wording.Setup(c.Sides[side].Typical.Setup)
	}
	tables := [3]Table{New(title+": the whole run, the loops responsible, then the rest (ids of A)",
		Count.Columns("id"), Name.Columns("interval"), Seconds.Columns(names[0], letter),
		SecondsChange.Columns("change"), Mark.Columns(""),
		SecondsChange.Columns("adds"), Points.Columns("Δ eff."), Number.Columns("speed-up"), Share.Columns("scaling"))}
	changes, alone := &tables[0], tables[1:]
	for i := range alone {
		alone[i] = New(fmt.Sprintf("Only in %s, not in %s", names[i], names[1-i]), Count.Columns("id"),
			Name.Columns("interval"), Seconds.Columns("time"), Share.Columns("eff."))
	}
	for _, m := range c.MatchesFor(side) {
		before, after, figures, cost := m.Match[0], m.Match[side], m.Against(side), m.CostChange(side)
		if before != nil && after != nil {
			changes.Add(Of(before.ID), Words(wording.Moved(before, after)), Of(m.Time(0)), Of(m.Time(side)),
				Of(figures.Seconds), marksOf(m, side),
				OfIf(!scaled && c.TimesLoops(side), cost.Sum()), Of(figures.Efficiency),
				OfIf(scaled, figures.Speedup),
				OfIf(scaled, figures.Scaling)).Link = Link{Run: c.Sides[side].Typical, Interval: after.ID}
			continue
		}
		for i, own := range [2]int{0, side} {
			if iv := m.Match[own]; iv != nil {
				alone[i].Add(Of(iv.ID), Words(iv.String()), Of(m.Time(own)), Of(m.Sides[own].Efficiency)).Link = Link{
					Run: c.Sides[own].Typical, Interval: iv.ID,
				}
			}
		}
	}
	changes.Legend = pairLegend
	changes.DropBlankColumns()
	return tables
}

func marksOf(m compare.Match, side int) Cell {
	marks := ""
	if change := m.Sides[side].Change; change.Measured && !change.Differs() && !change.IsDisputed() {
		marks = "~"
	}
	if m.Doubtful(side) {
		marks += "?"
	}
	return Words(marks)
}
