package result

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
)

// compareText reports false if the first difference shows that the files are binary.
func (c *comparer) compareText(a, b *reader) (isText bool) {
	const calm = 16 // equal lines, after which the next ones are likely to be equal too
	for equal := calm; c.fatal == nil; {
		if equal >= calm && !c.patch.wantsEqual() {
			skipEqual(a, b)
			equal = 0
		}
		hasFirst, hasSecond := a.next(), b.next()
		if a.isErrors {
			c.compareEchoes(a.lastEcho, b.lastEcho)
		}
		switch {
		case !hasFirst && !hasSecond:
			c.compareEchoes(a.echo, b.echo)
			c.compareLastReports(a, b)
			c.judgeFields()
			return true
		case !c.hasOtherSteps && c.passProgress(a, b):
		case !bytes.Equal(a.text, b.text) && passMerged(a, b):
		case !bytes.Equal(a.text, b.text) && c.passChecksums(&a.line, &b.line):
		case !hasFirst || !hasSecond:
			if !c.passStamp(a, b) {
				c.stop(&a.line, &b.line)
			}
		case bytes.Equal(a.text, b.text):
			equal++
			c.noteHeading(&a.line)
			if c.patch.wantsEqual() {
				a.split()
				c.watchFields(&a.line, &a.line)
			}
		case !isText && c.part.isFile() && a.hasBinary():
			return false
		default:
			equal, isText = 0, true
			c.compareLines(a, b)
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

// stopUnlessClocked goes on after lines that other clocks have made unlike, as when numbers outgrow their fields.
func (c *comparer) stopUnlessClocked(expected, found *line) {
	if e := c.experiment; e != nil && len(e.unlike) < mostWords {
		e.unlike[place{c.part.Name, expected.rank}] = true
		return
	}
	c.stop(expected, found)
}

func (c *comparer) compareLines(first, second *reader) {
	a, b := &first.line, &second.line
	a.split()
	b.split()
	if a.position > c.learnt {
		c.scales.note(a)
	}
	if bytes.Equal(a.shape, b.shape) && c.allAgree(a, b) {
		c.watchFields(a, b)
		return
	}
	c.cutBars(a, b)
	partTouching(a, b)
	if c.experiment != nil && bytes.Contains(b.text, []byte("***")) {
		if filled := withoutStars(*b); filled.hasShapeOf(a) {
			b = filled
		}
	}
	plainA, plainB := c.plain(a, b)
	isAlike := bytes.Equal(plainA.shape, plainB.shape)
	if !isAlike && c.passStamp(first, second) {
		return
	}
	kind := a.kind()
	if !isAlike {
		named := plainA // with its words, which say what its numbers are
		named.shape, named.numbers = slices.Clone(named.shape), slices.Clone(named.numbers)
		if !c.dropWords(&plainA, &plainB, kind) {
			c.stopUnlessClocked(a, b)
			return
		}
		if slices.EqualFunc(named.numbers, plainA.numbers, func(x, y number) bool { return x.value == y.value }) {
			plainA = named
		}
	}
	known := c.scales.of(&plainA)
	for i, expected := range plainA.numbers {
		found := plainB.numbers[i]
		isJoined := plainA.hasJoined && !a.hasValue(expected.value)
		hasMoved := math.Abs(expected.value-found.value) > 2*expected.unit
		if isJoined && hasMoved || !c.agree(&plainA, expected, found, known.at(i)) {
			c.noteNumber(&plainA, &plainB, kind, i)
		}
	}
}

// dropWords takes the fields out of two lines whose words differ, and notes them. It reports false if the
// lines are too unlike for that, or if a number has turned into a word, such as NaN.
func (c *comparer) dropWords(a, b *line, kind string) bool {
	isBetween := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`,;|"=`, r) }
	first, second := bytes.FieldsFunc(a.text, isBetween), bytes.FieldsFunc(b.text, isBetween)
	if len(first) != len(second) || len(c.words) == mostWords || isPicture(a.text) && isPicture(b.text) ||
		!haveSamePlaces(a, b) {
		return false
	}
	w := wording{Difference: c.difference(a, b, -1), rank: a.rank}
	numbers, numbersOfRun := 0, 0
	for i := range first {
		x, y := line{text: first[i]}, line{text: second[i]}
		x.split()
		y.split()
		numbers, numbersOfRun = numbers+len(x.numbers), numbersOfRun+len(y.numbers)
		if bytes.Equal(x.shape, y.shape) {
			continue
		}
		wasNumber, isNumber := len(x.shape) == 1 && x.numbers != nil, len(y.shape) == 1 && y.numbers != nil
		overflows, overflowed := wasNumber && isBeyondFormat(second[i]), isNumber && isBeyondFormat(first[i])
		switch {
		case overflows && c.isTimeBeyondFormat(a, kind, numbers-1, true):
			second[i] = first[i]
		case overflowed && c.isTimeBeyondFormat(b, b.kind(), numbersOfRun-1, false):
			second[i] = first[i]
		case overflowed && c.isTimersLine(b):
			c.excused = append(c.excused,
				Exception{Part: c.part.Name, Line: a.position, Text: w.Expected, Reason: Timer})
			second[i] = first[i]
		case overflows:
			w.overflows, second[i] = append(w.overflows, numbers-1), first[i]
		case wasNumber || isNumber:
			return false
		default:
			w.fields, first[i], second[i] = append(w.fields, i), []byte("@"), []byte("@")
		}
	}
	c.words[place{c.part.Name, a.position}] = w
	a.text, b.text = bytes.Join(first, []byte(" ")), bytes.Join(second, []byte(" "))
	a.split()
	b.split()
	return true
}

// isBeyondFormat reports whether a field has the stars of Fortran, or is a rate over no time.
func isBeyondFormat(field []byte) bool {
	return len(bytes.Trim(field, "*")) == 0 || slices.Contains([]string{"inf", "Inf", "Infinity"}, string(field))
}

// isTimersLine is all the evidence that there can be where the reference has only stars, as a slow run may.
func (c *comparer) isTimersLine(l *line) bool {
	const most = 64
	isNamed := c.rules.Sources.readsClock && len(l.numbers) == 1 && timeWords().MatchString(labelOf(l, 0))
	return len(c.excused) < most && isNamed && c.originOf(c.keyOf(l, l.kind(), 0), l.rank, l.numbers[0].value) != steady
}
