package result

import (
	"cmp"
	"hash/maphash"
	"math"
	"strings"
)

// A number that differs goes to the experiment with other clocks, or is a known time, or waits in its column for what
// all runs show of it.

const widestLine = 64 // further numbers with the same words share a column

// keyOf takes a line and its kind.
func (c *comparer) keyOf(l *line, kind string, index int) numberKey {
	return numberKeyOf(lineKey{c.part.Name, kind}, l, index)
}

func numberKeyOf(of lineKey, l *line, index int) numberKey {
	key := numberKey{lineKey: of, count: len(l.numbers), index: min(index, widestLine)}
	const lastFew = 4 // but for these, which may be the line's times
	if index >= len(l.numbers)-lastFew {
		key.index = index
	} else if index >= widestLine {
		key.name = strings.ReplaceAll(labelOf(l, index), " ", "")
	}
	if index >= widestLine || l.lead != "" { // one line may hold several arrays
		key.name += "\n" + l.nameBefore(l.numbers[index].from)
	}
	return key
}

// originOf also notes if a run on one core is still to confirm that.
func (c *comparer) originOf(key numberKey, line int, value float64) origin {
	shown := c.rules.Clocks.originOf(key, line, value)
	c.hasLikelyTime = c.hasLikelyTime || shown == likely
	return shown
}

func (c *comparer) noteNumber(a, b *line, kind string, index int) {
	key, expected, found := c.keyOf(a, kind, index), a.numbers[index], b.numbers[index]
	g := gapOf(expected.value, found.value, cmp.Or(min(expected.unit, found.unit), max(expected.unit, found.unit)))
	if c.experiment != nil {
		c.experiment.note(key, a.rank, g, func() context { return c.contextOf(a, index, inDoubt) })
		c.experiment.effects[key].reach(index)
		return
	}
	shown := c.originOf(key, a.rank, expected.value)
	if shown >= likely && !c.rules.Clocks.reaches(key, index) {
		shown = steady
	}
	if shown >= likely {
		c.noteTime(a, key, index)
		return
	}
	shape := maphash.Bytes(shapeSeed, a.shape) ^ maphash.String(shapeSeed, key.name)
	ofColumn := columnKey{part: c.part.Name, shape: shape, index: key.index}
	col := c.columns[ofColumn]
	if col == nil && len(c.columns) == mostColumns || !(g.widest > 0 && g.widest < math.Inf(1)) {
		d := c.difference(a, b, index)
		c.fatal = &d
		return
	}
	if col == nil {
		col = &column{context: c.contextOf(a, index, shown)}
		c.columns[ofColumn] = col
	}
	if col.add(a.position, g) {
		col.cells = append(col.cells, cell{place{c.part.Name, a.position}, g, c.difference(a, b, index),
			string(a.text[expected.from:expected.to])})
	}
}

func (c *comparer) noteTime(l *line, key numberKey, index int) {
	c.timesOf[key]++
	if c.timesOf[key] > mostCells || len(c.times) == mostColumns {
		return
	}
	n := l.numbers[index]
	c.times[timeKey{place{c.part.Name, l.position}, index}] = Exception{Part: c.part.Name, Line: l.position,
		Text: excerpt(l, index), Numbers: string(l.text[n.from:n.to]), Reason: Clocked,
		IsColumn: c.timesOf[key] == mostCells}
}

// isTimeBeyondFormat takes a number for which the other text has only stars or an infinity. It may be in the first
// text, which in a pair is the usual one.
func (c *comparer) isTimeBeyondFormat(l *line, kind string, index int, isUsual bool) bool {
	if index >= len(l.numbers) {
		return false
	}
	key := c.keyOf(l, kind, index)
	if c.experiment != nil {
		g := gapOf(l.numbers[index].value, beyondAnyField, l.numbers[index].unit)
		if !isUsual {
			g.expected, g.found = g.found, g.expected
		}
		c.experiment.note(key, l.rank, g, func() context { return c.contextOf(l, index, inDoubt) })
		return true
	}
	isTime := c.originOf(key, l.rank, l.numbers[index].value) >= likely
	if isTime {
		c.noteTime(l, key, index)
	}
	return isTime
}

// contextOf also takes what other clocks have shown of the number.
func (c *comparer) contextOf(l *line, index int, shown origin) context {
	source, isKnown := c.rules.Sources.lines[l.letters()]
	known := context{label: labelOf(l, index), origin: inDoubt, isUnsettled: shown == unsettled}
	isPrinted := isKnown && (!source.isOpen || len(l.numbers) <= source.ownNumbers)
	n := l.numbers[index]
	isFine := n.unit > 0 && math.Abs(n.value) > mostCoarseSteps*n.unit
	switch {
	case shown == steady && (isKnown || isFine): // a script's tool may have a clock that was left as it is
		known.origin = steady
	case shown == steady, shown == unsettled && c.rules.Sources.hasChance, isPrinted && !source.mayHaveTime:
		known.origin = ofNoClock
	}
	known.isComputed = isPrinted && known.origin != inDoubt && !source.mayHaveSetting
	if l.position <= c.heading.position+longestTable {
		known.heading = headingOf(strings.ToLower(string(c.heading.text)), l, index)
		known.isUnderShares = sharesHeading().Match(c.heading.text)
	}
	return known
}
