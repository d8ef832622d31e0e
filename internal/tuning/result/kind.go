package result

import (
	"bytes"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// wordless begins the kind of a line that has no letters.
const wordless = "#"

const chosenUnit = `(` + unitWords + `|m|min(ute)?s?|h(our)?s?|[kmgt][a-z]{3,}/s)\b`

var (
	unitAfterNumber = text.Pattern(`(?i)^ *` + chosenUnit)
	beyondFormat    = text.Pattern(`(?i)(\binf(inity)?\b|\*{3,})( *` + chosenUnit + `)?`)
)

// kind is equal for lines that one statement may have printed, whatever units it has chosen. It is never empty.
func (l *line) kind() string {
	var words []byte
	from := 0
	for _, n := range l.numbers {
		words = append(words, l.text[min(from, n.from):n.from]...)
		words, from = append(words, numberMark), n.to
		if rest := l.text[from:]; len(rest) > 0 && (isLetter(rest[0]) || len(rest) > 1 && isLetter(rest[1])) {
			from += len(unitAfterNumber().Find(rest))
		}
	}
	words = append(words, l.text[from:]...)
	if bytes.Contains(words, []byte("nf")) || bytes.Contains(words, []byte("***")) {
		words = beyondFormat().ReplaceAll(words, []byte{numberMark})
	}
	if l.isOneSign() {
		words = words[:1]
	}
	if letters := lettersOf(string(words)); letters != "" {
		return letters
	}
	if len(l.numbers) > 0 && l.numbers[0].unit == 0 { // such as a step, which tells a report from a bare answer
		words = append(words, "whole"...)
	}
	return wordless + string(bytes.Join(bytes.Fields(words), nil))
}
