package result

import (
	"slices"
	"strings"
	"unicode"
)

// A line may hold both results and times. The statement that prints it shows which is where.

// origin is where a printed value comes from.
type origin uint8

const (
	inDoubt origin = iota
	ofClock
	ofNoClock
)

// noteOrigins takes the words and the values of a statement that prints. Others may print the same letters.
func (s *Sources) noteOrigins(words string, values []string, timers, suspects map[string]bool) {
	var origins []origin
	for _, value := range values {
		switch {
		case !strings.ContainsFunc(value, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		case mentions(value, timers, ""):
			origins = append(origins, ofClock)
		case mentions(value, suspects, "") || strings.Contains(value, unknown):
			origins = append(origins, inDoubt)
		default:
			origins = append(origins, ofNoClock)
		}
	}
	lines := strings.Split(strings.TrimSuffix(strings.TrimPrefix(words, `\n`), `\n`), `\n`)
	for _, line := range lines {
		known, isKnown := s.origins[lettersOf(line)]
		isSure := len(lines) == 1 && !strings.ContainsAny(line, "0123456789") && lettersOf(line) != ""
		if !isSure || isKnown && !slices.Equal(known, origins) {
			s.origins[lettersOf(line)] = nil
		} else {
			s.origins[lettersOf(line)] = origins
		}
	}
}

// originOf returns that of one of the numbers of a line with some letters.
func (s Sources) originOf(letters string, index, count int) origin {
	switch origins := s.origins[letters]; {
	case s.timerLines[letters]:
		return ofClock
	case s.resultLines[letters]:
		return ofNoClock
	case len(origins) == count:
		return origins[index]
	}
	return inDoubt
}
