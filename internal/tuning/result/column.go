package result

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// column is the differences in one. Beyond a few, only their sums are kept, for each stretch of lines: two tables may
// have the same shape.
type column struct {
	context
	cells     []cell
	count     int
	stretches []stretch
	stride    int // the fewest lines from one difference to the next
}

// context is what a text and the sources say about one of its numbers.
type context struct {
	label         string // the words around it
	heading       string // of the table that it may stand in
	isUnderShares bool   // that heading names percentages
	origin        origin
	isUnsettled   bool // it has changed with other clocks, but that has proved nothing
	isComputed    bool // neither from a clock, nor from what tells the program its processes or threads
}

func (c context) isOfNoClock() bool { return c.origin != inDoubt }

func (c context) isPercentage() bool {
	return strings.Contains(c.label, "#%") || c.isUnderShares && (c.isUnsettled || !c.isOfNoClock())
}

// stretch is the differences in some lines that follow each other at the column's stride.
type stretch struct {
	from, to int
	count    int
	total    gap
}

const mostStretches, fewestOfStretch = 16, 4

// add takes a difference, and reports whether its cell is to be kept.
func (c *column) add(line int, g gap) (isKept bool) {
	last := len(c.stretches) - 1
	step := 0
	if last >= 0 {
		step = line - c.stretches[last].to
	}
	isCloser := step > 0 && step < c.stride && c.count > mostCells // the lines in between begin to differ too
	if step > 0 {
		c.stride = min(cmp.Or(c.stride, step), step)
	}
	if last < 0 || step > c.stride || isCloser {
		c.makeRoom()
		c.stretches = append(c.stretches, stretch{from: line})
		last = len(c.stretches) - 1
	}
	c.stretches[last].join(stretch{to: line, count: 1, total: g})
	c.count++
	return c.count <= mostCells || c.stretches[last].count <= fewestOfStretch
}

// makeRoom joins the last two stretches if there are too many.
func (c *column) makeRoom() {
	if len(c.stretches) < mostStretches {
		return
	}
	last := c.stretches[mostStretches-1]
	c.stretches = c.stretches[:mostStretches-1]
	c.stretches[mostStretches-2].join(last)
	for len(c.cells) > mostCells && c.cells[len(c.cells)-1].line >= last.from {
		c.cells = c.cells[:len(c.cells)-1]
	}
}

func (s *stretch) join(later stretch) {
	s.to, s.count = later.to, s.count+later.count
	share := float64(later.count) / float64(s.count)
	s.total.expected += (later.total.expected - s.total.expected) * share
	s.total.found += (later.total.found - s.total.found) * share
	s.total.widest, s.total.unit = max(s.total.widest, later.total.widest), max(s.total.unit, later.total.unit)
	s.total.widestShare = max(s.total.widestShare, later.total.widestShare)
}

// totalWithout returns the means of the stretches that do not begin in some lines, and a cell of those, or nil.
func (c *column) totalWithout(lines []int) (gap, *cell) {
	var all stretch
	var first *cell
	for _, s := range c.stretches {
		if s.count > 1 && !slices.Contains(lines, s.from+c.stride) || !slices.Contains(lines, s.from) {
			all.join(s)
			first = cmp.Or(first, &c.cells[slices.IndexFunc(c.cells,
				func(one cell) bool { return one.line >= s.from })])
		}
	}
	return all.total, first
}

// mayDifferIn reports whether the column does in a line, or that is not known.
func (c *column) mayDifferIn(line int) bool {
	if c.count > mostCells && line > c.cells[mostCells-1].line {
		return slices.ContainsFunc(c.stretches, func(s stretch) bool { return s.from <= line && line <= s.to })
	}
	return slices.ContainsFunc(c.cells, func(one cell) bool { return one.line == line })
}

// skips reports whether the column differs in every so many lines without fail, and a line lies between two of those.
func (c *column) skips(line int) bool {
	s := c.stretches[0]
	return len(c.stretches) == 1 && s.count > 2*fewestOfStretch && s.to-s.from == (s.count-1)*c.stride &&
		(line-s.from)%c.stride != 0
}

// isDense reports whether the column differs in most lines from its first difference to its last, as a fine timer does.
func (c *column) isDense() bool {
	return 4*c.count*c.stride >= 3*(c.stretches[len(c.stretches)-1].to-c.stretches[0].from)
}

// fades reports whether its values fall line by line, as no timer's do, until their differences pass for rounding.
func (c *column) fades() bool {
	const fall = 1e3
	byFall := func(a, b cell) int { return cmp.Compare(b.expected, a.expected) }
	return slices.IsSortedFunc(c.cells, byFall) && c.cells[0].expected > fall*math.Abs(c.cells[len(c.cells)-1].expected)
}
