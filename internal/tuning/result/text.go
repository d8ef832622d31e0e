package result

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"io"
	"math"
	"math/bits"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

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
				known.at(i).drift.note(found.value-expected.value, min(expected.unit, found.unit))
			}
		}
	}
}

// compareText reports false if the first difference shows that the files are binary.
func (c *comparer) compareText(a, b *reader) (isText bool) {
	const calm = 16 // equal lines, after which the next ones are likely to be equal too
	for equal := calm; c.fatal == nil; {
		if equal >= calm {
			skipEqual(a, b)
			equal = 0
		}
		switch hasFirst, hasSecond := a.next(), b.next(); {
		case !hasFirst && !hasSecond:
			return true
		case !hasFirst || !hasSecond:
			c.stop(&a.line, &b.line)
		case bytes.Equal(a.text, b.text):
			equal++
			c.noteHeading(&a.line)
			if c.patch.value != 0 {
				a.split()
				c.watchPatch(&a.line, &a.line)
			}
		case !isText && c.part.isFile() && a.hasBinary():
			return false
		default:
			equal, isText = 0, true
			c.compareLines(&a.line, &b.line)
		}
	}
	return true
}

const longestTable = 40 // lines

// noteHeading keeps a line that has words and no number, since it may name the numbers below it.
func (c *comparer) noteHeading(l *line) {
	const longest = 200
	if len(l.text) <= longest && !slices.ContainsFunc(l.text, isDigit) && bytes.ContainsFunc(l.text, unicode.IsLetter) {
		c.heading.position, c.heading.text = l.position, append(c.heading.text[:0], l.text...)
	}
}

func (c *comparer) difference(expected, found *line, at int) Difference {
	d := Difference{Line: found.position, Expected: excerpt(expected, at), Found: excerpt(found, at)}
	if c.part.Name != Output {
		d.Part = c.part.Name
	}
	return d
}

// excerpt returns a line or, of a long one, the part around one of its numbers.
func excerpt(l *line, number int) string {
	const lead = 60
	printed := l.text
	if l.printed != nil {
		printed = l.printed
	}
	if number < 0 || l.numbers[number].to < 2*lead {
		return clip(printed)
	}
	return "..." + clip(printed[min(max(l.numbers[number].from-lead, 0), len(printed)):])
}

func (c *comparer) stop(expected, found *line) {
	d := c.difference(expected, found, -1)
	c.fatal = &d
}

func (c *comparer) compareLines(a, b *line) {
	a.split()
	b.split()
	if a.position > c.learnt {
		c.scales.note(a)
	}
	if bytes.Equal(a.shape, b.shape) && c.allAgree(a, b) {
		c.watchPatch(a, b)
		return
	}
	plainA, plainB := c.plain(a, b)
	if !bytes.Equal(plainA.shape, plainB.shape) && !c.dropWords(&plainA, &plainB) {
		c.stop(a, b)
		return
	}
	known := c.scales.of(&plainA)
	for i, expected := range plainA.numbers {
		if !c.agree(&plainA, expected, plainB.numbers[i], known.at(i)) {
			c.noteNumber(&plainA, &plainB, i)
		}
	}
}

// agree notes the first line whose numbers agree only if they are in single precision, or residuals.
func (c *comparer) agree(l *line, expected, found number, kind *scale) bool {
	const fewestDigits = 1e4
	if expected.unit == 0 && found.unit == 0 && math.Abs(expected.value) >= fewestDigits && c.rules.hasSingles() &&
		c.rules.Sources.pointlessLines[lettersOf(string(l.shape))] {
		expected.unit, found.unit = 1, 1
	}
	gap, unit := found.value-expected.value, min(expected.unit, found.unit)
	if c.rules.agree(expected, found, *kind) {
		kind.drift.note(gap, unit)
		kind.lastGap = cmp.Or(math.Abs(gap), kind.lastGap)
	} else if (unit == 0 || !kind.drift.explains(gap, unit)) && !c.agreeAsLastOfColumn(expected, found, kind) {
		return false
	}
	if strict := (Rules{Tolerance: cmp.Or(c.rules.Tolerance, doubleTolerance)}); !c.hasSingles &&
		!strict.agree(expected, found, *kind) {
		c.hasSingles = true
		c.excused = append(c.excused,
			Exception{Part: c.part.Name, Line: l.position, Text: excerpt(l, -1), Reason: Single})
	}
	return true
}

// agreeAsLastOfColumn reports whether two numbers that stand alone may be the last of a residual's. They must be close,
// or else rounding must have moved that residual as far.
func (c *comparer) agreeAsLastOfColumn(expected, found number, kind *scale) bool {
	const closeShare, reach = 0.05, 4
	if bits.OnesCount64(kind.bands) != 1 || expected.value*found.value <= 0 {
		return false
	}
	size, column := math.Abs(expected.value), c.scales.leadingTo(math.Abs(expected.value))
	return math.Abs(found.value-expected.value) <= max(closeShare*size, reach*column.lastGap) &&
		c.rules.agree(expected, found, column)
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

// watchPatch takes two lines whose numbers agree one by one.
func (c *comparer) watchPatch(a, b *line) {
	known := c.scales.of(a)
	for i, x := range a.numbers {
		y, kind := b.numbers[i], known.at(i)
		if c.patch.value == 0 && c.rules.Tolerance == 0 && c.part.isFile() && kind.isBare &&
			isBeyondRange(x.value, y.value, x.unit, kind.width()) {
			c.patch = patch{Difference: c.difference(a, b, i), value: x.value}
		}
		c.patch.note(x.value, y.value, x.unit)
	}
	if c.patch.isProven() {
		d := c.patch.Difference
		c.fatal = &d
	}
}

// dropWords takes the fields out of two lines whose words differ, and notes them. It reports false if the
// lines are too unlike for that, or if a number has turned into a word, such as NaN.
func (c *comparer) dropWords(a, b *line) bool {
	first, second := bytes.Fields(a.text), bytes.Fields(b.text)
	if len(first) != len(second) || len(c.words) == mostWords {
		return false
	}
	w, numbers := wording{Difference: c.difference(a, b, -1)}, 0
	for i := range first {
		x, y := line{text: first[i]}, line{text: second[i]}
		x.split()
		y.split()
		numbers += len(x.numbers)
		if bytes.Equal(x.shape, y.shape) {
			continue
		}
		if len(x.shape) == 1 && x.numbers != nil && len(bytes.Trim(second[i], "*")) == 0 { // too wide for its format
			w.overflows, second[i] = append(w.overflows, numbers-1), first[i]
			continue
		}
		if len(x.shape) == 1 && x.numbers != nil || len(y.shape) == 1 && y.numbers != nil {
			return false
		}
		w.fields, first[i], second[i] = append(w.fields, i), []byte("@"), []byte("@")
	}
	c.words[place{c.part.Name, a.position}] = w
	a.text, b.text = bytes.Join(first, []byte(" ")), bytes.Join(second, []byte(" "))
	a.split()
	b.split()
	return true
}

func (c *comparer) noteNumber(a, b *line, index int) {
	const widestLine = 64 // further numbers with the same words share a column
	key := columnKey{part: c.part.Name, shape: maphash.Bytes(shapeSeed, a.shape), index: min(index, widestLine)}
	if index >= widestLine {
		key.shape ^= maphash.String(shapeSeed, strings.ReplaceAll(labelOf(a, index), " ", ""))
	}
	expected, found := a.numbers[index], b.numbers[index]
	g := gap{
		expected: expected.value, found: found.value, widest: math.Abs(found.value - expected.value),
		unit: cmp.Or(min(expected.unit, found.unit), max(expected.unit, found.unit)),
	}
	col := c.columns[key]
	if col == nil && len(c.columns) == mostColumns || !(g.widest > 0 && g.widest < math.Inf(1)) {
		d := c.difference(a, b, index)
		c.fatal = &d
		return
	}
	if col == nil {
		col = &column{label: labelOf(a, index), letters: lettersOf(string(a.shape))}
		if a.position <= c.heading.position+longestTable {
			col.heading = headingOf(strings.ToLower(string(c.heading.text)), a, index)
		}
		c.columns[key] = col
	}
	if col.count < mostCells {
		col.cells = append(col.cells, cell{place{c.part.Name, a.position}, g, c.difference(a, b, index)})
	}
	col.count++
	col.total.expected += (g.expected - col.total.expected) / float64(col.count)
	col.total.found += (g.found - col.total.found) / float64(col.count)
	col.total.widest, col.total.unit = max(col.total.widest, g.widest), max(col.total.unit, g.unit)
}

// timersHeading matches that of a list of timers, and no banner such as "Time integration".
var timersHeading = text.Pattern(`\b(times?|timers?|timings?|seconds|время)(\W*(in )?[mu]?s(ec\w*)?\b|\W*$|\W*%|\s{2})`)

var unitInHeading = text.Pattern(`\s*([(\[][^)\]]*[)\]]|,\s*[m]?s(ec)?\b)`)

// headingOf returns the part of a heading that is about one number. Others may be about the time of a model.
func headingOf(heading string, l *line, index int) string {
	if len(l.numbers) == 1 || lettersOf(string(l.shape)) != "" {
		return timersHeading().FindString(heading)
	}
	heading = unitInHeading().ReplaceAllStringFunc(heading, strings.NewReplacer(" ", "", ",", "_").Replace)
	names := strings.FieldsFunc(heading, func(r rune) bool { return strings.ContainsRune(" \t,;|#", r) })
	if len(names) != len(l.numbers) {
		return ""
	}
	return names[index]
}

// labelOf returns the words between a number and its neighbours, with # in its place.
func labelOf(l *line, index int) string {
	from, to := 0, len(l.text)
	if index > 0 {
		from = l.numbers[index-1].to
	}
	if index+1 < len(l.numbers) {
		to = l.numbers[index+1].from
	}
	return strings.ToLower(clip(l.text[from:l.numbers[index].from]) + "#" + clip(l.text[l.numbers[index].to:to]))
}

var (
	notANumber = text.Pattern(`(?i)(^|[^\pL])nan($|[^\pL])`)
	aboutNaN   = text.Pattern(`(?i)\b(no|for) nan\b|\bnan[ _-](check|test|count)`)
)

// FirstNaN returns the first line of a run's standard output that has a NaN, or nil.
func FirstNaN(run *Run, rules Rules) (*Difference, error) {
	i := slices.IndexFunc(run.Parts, func(p Part) bool { return p.Name == Output })
	file, err := os.Open(run.Parts[i].Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := newReader(file, run.Parts[i], rules)
	for isText := !isBinary(r.ahead(blockSize)); isText && r.next(); {
		mayHaveOne := bytes.Contains(r.text, []byte("nan")) || bytes.Contains(r.text, []byte("NaN")) ||
			bytes.Contains(r.text, []byte("NAN"))
		if mayHaveOne && notANumber().Match(aboutNaN().ReplaceAll(r.text, nil)) {
			return &Difference{Kind: NaN, Line: r.position, Found: clip(r.text)}, nil
		}
	}
	return nil, r.err
}
