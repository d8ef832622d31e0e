package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Fold is the depth that shows the largest intervals, whatever their level.
const Fold = -1

const (
	mostRows   = 7    // intervals in a folded tree
	smallShare = 0.01 // of the run; such intervals only fill up a very short tree
	shortTree  = 6
	mostGuides = 8 // levels of indentation
)

// unfold marks the intervals to show, by ID.
func unfold(run *analysis.Run, depth int) []bool {
	shown := make([]bool, len(run.Intervals))
	if depth != Fold || len(run.Intervals) <= mostRows {
		for _, iv := range run.Intervals {
			shown[iv.ID] = depth == Fold || iv.Level <= depth
		}
		return shown
	}
	candidates := []*analysis.Interval{run.Root()}
	for rows := 0; rows < mostRows && len(candidates) > 0; rows++ {
		next := slices.MaxFunc(candidates, func(a, b *analysis.Interval) int {
			return cmp.Compare(a.Times.Execution, b.Times.Execution)
		})
		if rows >= shortTree && next.Times.Execution < smallShare*run.Root().Times.Execution {
			break
		}
		shown[next.ID] = true
		candidates = append(slices.DeleteFunc(candidates, func(iv *analysis.Interval) bool { return iv == next }),
			next.Children...)
	}
	return shown
}

// treeRow is an interval, or the folded children of one.
type treeRow struct {
	iv     *analysis.Interval
	folded []*analysis.Interval
	indent string // for the rows under it
	guide  string
}

func (s Screen) tree(run *analysis.Run, depth int) {
	shown, whole := unfold(run, depth), run.Root().Times.Execution
	idWidth := max(2, len(fmt.Sprint(len(run.Intervals)-1)))
	// A narrow screen gives up the bar, and then the last figures, for the names.
	const leastName = 18
	sizes, bar := []int{8, 6, 6, 8}, barWidth+1
	nameWidth := s.Width - idWidth - 1 - (9 + 7 + 7 + 9) - bar
	if nameWidth < leastName {
		nameWidth, bar = nameWidth+bar, 0
	}
	for ; nameWidth < leastName && len(sizes) > 1; sizes = sizes[:len(sizes)-1] {
		nameWidth += 1 + sizes[len(sizes)-1]
	}
	row := func(with style, id, guide, name string, figures [4]string, drawn string) {
		words := fmt.Sprintf("%*s %s", idWidth, id, fitAfterGuide(guide, name, nameWidth))
		for i, size := range sizes {
			words += fmt.Sprintf(" %*s", size, figures[i])
		}
		if bar > 0 {
			words += " " + drawn
		}
		s.line(s.paint(with, strings.TrimRight(words, " ")))
	}
	share := func(seconds float64) string {
		if whole == 0 {
			return "-"
		}
		return text.Percent(seconds / whole)
	}

	row(dim, "id", "", "interval", [4]string{"time", "share", "eff.", "lost"}, "by cause")
	hidden := len(run.Intervals)
	for stack := []treeRow{{iv: run.Root()}}; len(stack) > 0; {
		r := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if r.iv == nil {
			var seconds, lost float64
			for _, iv := range r.folded {
				seconds += iv.Times.Execution
				lost += iv.Times.Unproductive()
			}
			row(dim, "", r.guide+"… ", fmt.Sprint(len(r.folded), " more"),
				[4]string{text.Seconds(seconds), share(seconds), "", text.Seconds(lost)}, "")
			continue
		}
		hidden--
		under, mark := rowsUnder(r, shown), ""
		if len(under) == 0 && len(r.iv.Children) > 0 {
			mark = fmt.Sprintf(" [+%d]", len(r.iv.Children))
		}
		name := keepEnd(r.iv.String()+mark, max(nameWidth-utf8.RuneCountInString(r.guide), leastName/2))
		t := r.iv.Times
		lost, drawn := text.Seconds(t.Unproductive()), s.bar(t, r.iv.Total())
		if !r.iv.Shared && t.Unproductive() == 0 { // not measured, rather than none
			lost, drawn = "-", ""
		}
		row(plain, fmt.Sprint(r.iv.ID), r.guide, name,
			[4]string{text.Seconds(t.Execution), share(t.Execution), text.Percent(r.iv.Efficiency()), lost}, drawn)
		slices.Reverse(under)
		stack = append(stack, under...)
	}

	if bar > 0 {
		s.line(strings.Repeat(" ", idWidth+1) + s.barLegend())
	}
	hint := "--interval ID shows one in full."
	if hidden > 0 {
		hint = fmt.Sprintf("%d folded: --depth N or --all unfolds, %s", hidden, hint)
	}
	s.wrap(dim, strings.Repeat(" ", idWidth+1), hint)
}

// fitAfterGuide pads or shortens to a width. It counts a column for each mark of the guide,
// since measuring the first such character takes runewidth as long as we take for a small run.
func fitAfterGuide(guide, name string, width int) string {
	if room := width - utf8.RuneCountInString(guide); widths.StringWidth(name) <= room {
		return guide + widths.FillRight(name, room)
	}
	return widths.FillRight(keepEnd(guide+name, width), width)
}

// rowsUnder returns the rows of an interval's children, if any of them is shown.
func rowsUnder(parent treeRow, shown []bool) (rows []treeRow) {
	var folded []*analysis.Interval
	for _, child := range parent.iv.Children {
		if shown[child.ID] {
			rows = append(rows, treeRow{iv: child})
		} else {
			folded = append(folded, child)
		}
	}
	if len(rows) > 0 && len(folded) == 1 { // it takes a row either way
		rows = append(rows, treeRow{iv: folded[0]})
		slices.SortFunc(rows, func(a, b treeRow) int { return a.iv.ID - b.iv.ID })
	} else if len(rows) > 0 && len(folded) > 1 {
		rows = append(rows, treeRow{folded: folded})
	}
	for i := range rows {
		switch level := parent.iv.Level + 1; {
		case level > mostGuides: // a number stands for the indentation that has no room
			rows[i].indent, rows[i].guide = parent.indent, fmt.Sprintf("%s%d› ", parent.indent, level)
		case i == len(rows)-1:
			rows[i].indent, rows[i].guide = parent.indent+"  ", parent.indent+"└ "
		default:
			rows[i].indent, rows[i].guide = parent.indent+"│ ", parent.indent+"├ "
		}
	}
	return rows
}
