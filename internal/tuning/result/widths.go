package result

import (
	"bytes"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Fortran gives each number a fixed width. A larger one touches its neighbour, and one that is too large becomes stars.

// partTouching gives two lines the same fields, if the other's show where they end.
func partTouching(a, b *line) {
	first, second := len(bytes.Fields(a.text)), len(bytes.Fields(b.text))
	if first < second {
		a, b = b, a
	}
	if first == second || len(a.text) > longLine {
		return
	}
	var parted []byte
	from := 0
	for _, n := range a.numbers {
		end := len(b.text) - (len(a.text) - n.to) // both have lost their blanks at the left
		if end > from && end < len(b.text) && isOfNumber(b.text[end-1]) && isOfNumber(b.text[end]) {
			parted, from = append(append(parted, b.text[from:end]...), ' '), end
		}
	}
	other := line{text: append(parted, b.text[from:]...)}
	if withoutStars(other).hasShapeOf(a) {
		b.text = other.text
		b.split()
	}
}

func isOfNumber(b byte) bool { return isDigit(b) || b == '.' || b == '*' }

var stars = text.Pattern(`\*{3,}`)

// beyondAnyField stands for a number that was printed as stars.
const beyondAnyField = 1e300

func withoutStars(l line) *line {
	plain := &line{position: l.position, rank: l.rank, lead: l.lead, printed: l.text}
	plain.text = stars().ReplaceAll(l.text, []byte(" 1.0e300 "))
	plain.split()
	return plain
}

func (l *line) hasShapeOf(other *line) bool { return bytes.Equal(l.shape, other.shape) }
