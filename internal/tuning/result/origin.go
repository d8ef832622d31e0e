package result

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dvmstat/dvmstat/internal/base/text"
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
// An open statement, such as printf, does not end its line by itself.
func (s *Sources) noteOrigins(words string, values []string, isOpen bool, timers, suspects map[string]bool) {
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
	if last := words[max(strings.LastIndex(words, `\n`), 0):]; isOpen && last != `\n` {
		letters := lettersOf(strings.TrimPrefix(last, `\n`))
		s.openLines[letters] = max(s.openLines[letters], len(origins)+len(someDigits().FindAllString(last, -1)))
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
	own, isOpen := s.openLines[letters]
	switch origins := s.origins[letters]; {
	case isOpen && count > own: // other statements have gone on with the line
		return inDoubt
	case s.timerLines[letters]:
		return ofClock
	case s.resultLines[letters]:
		return ofNoClock
	case len(origins) == count:
		return origins[index]
	}
	return inDoubt
}

var otherInput = text.Pattern(`>>|\bnamelist\b`)

var settingsWord = text.Pattern(`proc|thread|rank|grid|dvm\w*(num|size|get)|comm_size|getenv|\bargv|ato[il]|strto`)

// givenNames returns those whose values may come from the program's input, or from what DVM tells it of its run.
func givenNames(statements []string, assigned map[string][]string) map[string]bool {
	given := map[string]bool{}
	for _, statement := range statements {
		if givingValues().MatchString(statement) || otherInput().MatchString(statement) {
			for _, variable := range name().FindAllString(literal().ReplaceAllString(statement, ""), -1) {
				given[variable] = true
			}
		}
	}
	spread(given, assigned, func(_, value string) bool {
		return settingsWord().MatchString(value) || mentions(value, given, "")
	})
	return given
}
