package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Sides has a row for each side of a comparison as a whole.
func Sides(c *compare.Comparison) Table {
	t := New("", Mark.Columns(""), Name.Columns("run"), Mark.Columns("grid"), Count.Columns("thr.", "GPUs", "runs"), Seconds.Columns("time"), Mark.Columns("range"),
		ShareChange.Columns("change"), Share.Columns("eff."), Number.Columns("speed-up"), Share.Columns("scaling"))
	repeated := slices.ContainsFunc(c.Sides, func(r *repeats.Repeats) bool { return len(r.Runs) > 1 })
	for i, side := range c.Sides {
		run, change := side.Typical, c.Whole(i)
		t.Add(Words(wording.Letter(i)), Words(text.Escape(side.Label)), Words(text.Grid(run.Grid)), Of(run.Threads), OfIf(run.Devices > 0, run.Devices),
			OfIf(repeated, len(side.Runs)), Of(side.Times.Median()), rangeOf(side.Times), OfIf(i > 0, change.Share), Of(c.Matches[0].Sides[i].Efficiency),
			OfIf(i > 0, change.Speedup), OfIf(c.Scaled(i), change.Scaling)).Link = Link{Run: run}
	}
	t.DropBlankColumns()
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

// pairLegend explains the marks in the first table of Pair.
const pairLegend = "~ the change is within noise; ? the two may not be the same loop"

// Pair sets a side against the first: the intervals that both have, those of the
// first alone, and those of the other alone. Each lists the largest change first.
func Pair(c *compare.Comparison, side int) [3]Table {
	letter, scaled := wording.Letter(side), c.Scaled(side)
	names := [2]string{wording.Letter(0), letter}
	tables := [3]Table{New(fmt.Sprintf("%s against %s: the whole run, then the largest changes (ids of %[2]s)", letter, names[0]),
		Count.Columns("id"), Name.Columns("interval"), Seconds.Columns(names[0], letter), SecondsChange.Columns("change"), Mark.Columns(""),
		Share.Columns("eff. "+names[0], "eff. "+letter), Points.Columns("Δ eff."), Number.Columns("speed-up"), Share.Columns("scaling"))}
	changes, alone := &tables[0], tables[1:]
	for i := range alone {
		alone[i] = New(fmt.Sprintf("Only in %s, not in %s", names[i], names[1-i]), Count.Columns("id"), Name.Columns("interval"), Seconds.Columns("time"), Share.Columns("eff."))
	}
	matches := slices.Clone(c.Matches)
	size := func(m compare.Match) float64 { return math.Abs(m.Time(side) - m.Time(0)) }
	slices.SortStableFunc(matches[1:], func(a, b compare.Match) int { return cmp.Compare(size(b), size(a)) })
	for _, m := range matches {
		before, after, change := m.Match[0], m.Match[side], m.Change(side)
		if before != nil && after != nil {
			changes.Add(Of(before.ID), Words(wording.Moved(before, after)), Of(m.Time(0)), Of(m.Time(side)), Of(change.Seconds), marksOf(m, side),
				OfIf(!scaled, m.Sides[0].Efficiency), OfIf(!scaled, m.Sides[side].Efficiency), Of(change.Efficiency),
				OfIf(scaled, change.Speedup), OfIf(scaled, change.Scaling)).Link = Link{Run: c.Sides[side].Typical, Interval: after.ID}
			continue
		}
		for i, own := range [2]int{0, side} {
			if iv := m.Match[own]; iv != nil {
				alone[i].Add(Of(iv.ID), Words(iv.String()), Of(m.Time(own)), Of(m.Sides[own].Efficiency)).Link = Link{Run: c.Sides[own].Typical, Interval: iv.ID}
			}
		}
	}
	changes.Legend = pairLegend
	changes.DropBlankColumns()
	return tables
}

func marksOf(m compare.Match, side int) Cell {
	marks := ""
	if m.Change(side).Noise == stats.WithinNoise {
		marks = "~"
	}
	if m.Doubtful(side) {
		marks += "?"
	}
	return Words(marks)
}
