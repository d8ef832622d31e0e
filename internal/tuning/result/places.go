package result

import (
	"bytes"
	"slices"
)

// Blanks only pad numbers, but for a few lines in which the place of a thing is its meaning.

// withPlaces adds those places to the line's shape.
func (l *line) withPlaces(shape []byte) []byte {
	if len(l.numbers) == 0 {
		return shape
	}
	if l.isPlot() {
		return append(shape, l.text[l.numbers[len(l.numbers)-1].to:]...)
	}
	if bytes.Contains(l.text, []byte("\t\t")) || l.text[0] == '\t' {
		shape = append(shape, filledCells(l.text, "\t")...)
	}
	return shape
}

// isPlot reports whether the line's numbers only name the row of a picture.
func (l *line) isPlot() bool {
	rest := l.text[l.numbers[len(l.numbers)-1].to:]
	return len(rest) > 2 && bytes.ContainsAny(rest, "*#+.@xXoO") && !bytes.Contains(rest, []byte("****")) &&
		isPicture(rest)
}

// filledCells returns a mark for each cell of a row, which says whether that is empty.
func filledCells(row []byte, separator string) (marks []byte) {
	for cell := range bytes.SplitSeq(row, []byte(separator)) {
		marks = append(marks, byte('\t'+min(len(bytes.TrimSpace(cell)), 1)))
	}
	return marks
}

// haveSamePlaces reports whether two lines with the same fields also have those in the same cells.
func haveSamePlaces(a, b *line) bool {
	if len(a.numbers) > 0 && len(b.numbers) > 0 && a.isPlot() && b.isPlot() {
		return bytes.Equal(a.withPlaces(nil), b.withPlaces(nil))
	}
	return !slices.ContainsFunc([]string{"\t", ",", ";", "|"}, func(separator string) bool {
		return !bytes.Equal(filledCells(a.text, separator), filledCells(b.text, separator))
	})
}

// cutBars takes off two lines the bars that a clock has drawn behind their numbers.
func (c *comparer) cutBars(a, b *line) {
	if len(a.numbers) == 0 || len(b.numbers) == 0 || !a.isPlot() && !b.isPlot() || a.hasShapeOf(b) {
		return
	}
	key := lineKey{c.part.Name, a.withoutBar().kind()}
	if c.experiment != nil {
		c.experiment.bars[key] = true
	}
	isOfClock := func(e *experiment) bool { return e.bars[key] && (e.hasTimeIn(key) || e == c.experiment) }
	if slices.ContainsFunc(c.rules.Clocks, isOfClock) {
		*a, *b = *a.withoutBar(), *b.withoutBar()
	}
}

func (l *line) withoutBar() *line {
	cut := &line{position: l.position, rank: l.rank, text: l.text}
	if end := l.numbers[len(l.numbers)-1].to; isPicture(l.text[end:]) {
		cut.text = l.text[:end]
	}
	cut.split()
	return cut
}

func (e *experiment) hasTimeIn(kind lineKey) bool {
	for key, f := range e.effects {
		if key.lineKey == kind && f.scaled.count > 0 && !f.isUnlikely {
			return true
		}
	}
	return false
}
