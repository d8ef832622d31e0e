package result

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"math/bits"
	"os"
	"slices"
)

// Whether two numbers of a text differ only by rounding depends on the others of their kind.

const beginning = 64 << 10

// learnScales reads the beginning of the reference, where a residual has its largest values, and pieces from all over
// it, since a field may begin with its quiet edge.
func (c *comparer) learnScales(file *os.File) {
	const pieces, length = 128, 4 << 10
	c.scales, c.heading = scales{}, line{}
	sample := make([]byte, beginning)
	filled, _ := file.ReadAt(sample, 0) // comparing reports that
	sample = sample[:filled]
	c.learnt = bytes.Count(sample, []byte{'\n'})
	if info, err := file.Stat(); err == nil && info.Size() > beginning && c.learnt > 0 {
		sample = sample[:bytes.LastIndexByte(sample, '\n')+1]
		piece := make([]byte, length)
		for at := int64(beginning); at < info.Size(); at += max(info.Size()/pieces, length) {
			filled, _ := file.ReadAt(piece, at)
			_, lines, _ := bytes.Cut(piece[:filled], []byte{'\n'})
			sample = append(sample, lines[:bytes.LastIndexByte(lines, '\n')+1]...)
		}
	}
	for r := newReader(bytes.NewReader(sample), c.part, c.rules); r.next(); {
		r.split()
		c.scales.note(&r.line)
	}
}

// learnDrifts compares the beginnings once beforehand, since a field may begin with its values near zero.
func (c *comparer) learnDrifts(first, second *os.File) {
	a := newReader(io.NewSectionReader(first, 0, beginning), c.part, c.rules)
	b := newReader(io.NewSectionReader(second, 0, beginning), c.part, c.rules)
	for a.next() && b.next() {
		a.split()
		b.split()
		if !bytes.Equal(a.shape, b.shape) {
			continue
		}
		known := c.scales.of(&a.line)
		for i, expected := range a.numbers {
			if found := b.numbers[i]; c.rules.agree(expected, found, *known.at(i)) {
				c.noteDrift(expected, found, known.at(i))
			}
		}
	}
}

// noteDrift takes two numbers that agree. A last digit that has turned over in a short one shows nothing.
func (c *comparer) noteDrift(expected, found number, kind *scale) {
	gap := found.value - expected.value
	if math.Abs(gap) <= c.rules.share()*math.Abs(expected.value) {
		kind.drift.note(gap, min(expected.unit, found.unit))
	}
}

// closeShare is how far rounding may move what is left of a residual.
const closeShare = 0.05

// agree also learns how numbers of a kind have moved.
func (c *comparer) agree(l *line, expected, found number, kind *scale) bool {
	if expected.value != found.value || expected.digits != found.digits {
		found.from = expected.from // which tells its format
		expected, found = c.rules.withTrueUnit(l, expected), c.rules.withTrueUnit(l, found)
	}
	gap, unit := found.value-expected.value, min(expected.unit, found.unit)
	if c.rules.agree(expected, found, *kind) {
		c.noteDrift(expected, found, kind)
		kind.lastGap = cmp.Or(math.Abs(gap), kind.lastGap)
		c.noteRounded(gapOf(expected.value, found.value, unit))
	} else if (unit == 0 || !kind.drift.explains(gap, unit)) && !c.agreeAsLastOfColumn(expected, found, kind) &&
		!c.agreeAsChange(l, expected, found, kind) && !c.agreeAsError(expected.value, found.value, unit) {
		return false
	}
	c.noteLoose(l, expected, found, kind)
	return true
}

// noteRounded keeps the gap of two doubles that agree, if their digits show it well.
func (c *comparer) noteRounded(g gap) {
	const most, fewestUnits = 4, 10
	if g.widest >= fewestUnits*g.unit && g.unit > 0 && g.widestShare <= doubleTolerance {
		c.rounded = append(c.rounded[max(len(c.rounded)-most+1, 0):], g)
	}
}

// agreeAsError reports whether two numbers have moved just as far as a larger one before them, or by the same share of
// that. Its distance from an exact value does so.
func (c *comparer) agreeAsError(expected, found, unit float64) bool {
	const slack = 0.02
	return unit > 0 && slices.ContainsFunc(c.rounded, func(g gap) bool {
		for _, moved := range []float64{math.Abs(found - expected), math.Abs(found + expected)} { // it may be unsigned
			for _, scale := range []float64{1, math.Abs(g.expected)} {
				isSeen := moved > unit && math.Abs(found-expected)*scale <= 2*g.widest
				if isSeen && math.Abs(moved*scale-g.widest) <= slack*g.widest+g.unit+unit*scale {
					return true
				}
			}
		}
		return false
	})
}

// noteLoose names the first few kinds of numbers in a part that agree, but not as doubles would.
func (c *comparer) noteLoose(l *line, expected, found number, kind *scale) {
	const most = 4
	if expected.value == found.value || kind.isLoose || c.loose == most {
		return
	}
	strict := Rules{Tolerance: cmp.Or(c.rules.Tolerance, doubleTolerance)}
	isResidue := c.rules.Tolerance == 0 && math.Abs(expected.value) < residue && kind.size() < residue &&
		math.Abs(found.value-expected.value) > doubleTolerance*math.Abs(expected.value)+2*expected.unit
	if isResidue || !strict.agree(expected, found, *kind) {
		kind.isLoose, c.loose = true, c.loose+1
		c.excused = append(c.excused, Exception{Part: c.part.Name, Line: l.position, Text: excerpt(l, -1),
			Numbers: string(l.text[expected.from:expected.to]), Reason: Single})
	}
}

// agreeAsChange reports whether two numbers may be the last change of a single that their line has too.
func (c *comparer) agreeAsChange(l *line, expected, found number, kind *scale) bool {
	gap := math.Abs(found.value - expected.value)
	return c.rules.hasSingles() && c.rules.Tolerance == 0 && kind.first > 10*math.Abs(expected.value) &&
		gap <= closeShare*math.Abs(expected.value) && slices.ContainsFunc(l.numbers, func(n number) bool {
		return n.unit > 0 && gap <= lastSingleDigits/10*math.Abs(n.value)
	})
}

// withTrueUnit corrects that of a number whose format hides it.
func (r Rules) withTrueUnit(l *line, n number) number {
	const fewestDigits, sixDigits = 1e4, 1e-5
	size := math.Abs(n.value)
	switch {
	case n.endsInPoint && (!r.hasSingles() || r.Sources.isC):
		n.unit = 0
	case n.unit == 0 && size >= fewestDigits && r.hasSingles() && r.Sources.formatOf(l).mayLackPoint(l, n):
		n.unit = 1
	case n.digits != 0 && r.Sources.formatOf(l).mayLackPoint(l, n): // a double has no more digits
		n.unit, n.digits = 1, 0
	case size > 0 && n.unit > sixDigits*size && r.Sources.formatOf(l).isShort:
		n.unit = sixDigits * math.Pow10(int(math.Floor(math.Log10(size))))
	}
	return n
}

// agreeAsLastOfColumn reports whether two numbers that stand alone may be the last of a residual's. They must be close,
// or else rounding must have moved that residual as far.
func (c *comparer) agreeAsLastOfColumn(expected, found number, kind *scale) bool {
	const reach, steepest = 4, 100
	if bits.OnesCount64(kind.bands) != 1 || expected.value*found.value <= 0 {
		return false
	}
	size, column := math.Abs(expected.value), c.scales.leadingTo(math.Abs(expected.value))
	allowed := closeShare * size
	if steepest*size > column.smallest {
		allowed = max(allowed, reach*column.lastGap)
	}
	return math.Abs(found.value-expected.value) <= allowed && c.rules.agree(expected, found, column)
}

func (c *comparer) allAgree(a, b *line) bool {
	known := c.scales.of(a)
	for i, expected := range a.numbers {
		if !c.agree(a, expected, b.numbers[i], known.at(i)) {
			return false
		}
	}
	return true
}

// watchFields takes two lines whose numbers agree one by one.
func (c *comparer) watchFields(a, b *line) {
	const rare = 1000 // rounding turns over no more than one such digit in so many
	known := c.scales.of(a)
	for i, x := range a.numbers {
		y, kind := b.numbers[i], known.at(i)
		isTurned := x.value != y.value && c.rules.Tolerance == 0 &&
			x.unit > rare*c.rules.share()*max(math.Abs(x.value), kind.largest)
		if isTurned && kind.turns.areTooMany(a.position, len(a.numbers)/len(known), x.value) && c.fatal == nil {
			d := c.difference(a, b, i)
			c.fatal = &d
		}
		if c.patch.value == 0 && c.rules.Tolerance == 0 && isBeyondRange(x.value, y.value, x.unit, kind) {
			c.patch = patch{Difference: c.difference(a, b, i), value: x.value, shape: string(a.shape)}
		}
		if c.patch.shape == string(a.shape) {
			c.patch.note(x.value, y.value, x.unit, kind)
		}
		isApart := x.value != y.value && kind.isBare && kind.shrunkFrom(x.value) < shrunk*kind.size()
		if isApart && c.rules.Tolerance == 0 && math.Abs(x.value-y.value) > 2*x.unit &&
			c.faint.note(x.value, y.value, false) {
			c.firstFaint = c.difference(a, b, i)
		}
	}
}

// judgeFields ends a text.
func (c *comparer) judgeFields() {
	switch {
	case c.fatal != nil:
	case c.patch.isProven():
		c.fatal = &c.patch.Difference
	case c.faint.isProven():
		c.fatal = &c.firstFaint
	}
}
