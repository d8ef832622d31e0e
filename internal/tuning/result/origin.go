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

// lineSource is what all statements that print a line with the same letters agree on.
type lineSource struct {
	whole          origin   // of all its values
	each           []origin // nil unless they can be told apart
	mayHaveSetting bool     // such as the number of processes
	cause          cause
	isOpen         bool // other statements may go on with it
	ownNumbers     int  // how many stand before those
}

func originsOf(values []string, known names) (origins []origin) {
	for _, value := range values {
		switch {
		case !strings.ContainsFunc(value, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		case known.isTime(value):
			origins = append(origins, ofClock)
		case mentions(value, known.suspects, "") || strings.Contains(value, unknown):
			origins = append(origins, inDoubt)
		default:
			origins = append(origins, ofNoClock)
		}
	}
	return origins
}

// noteLines takes the words of a statement that prints. An open one, such as printf, does not end its line by itself.
func (s *Sources) noteLines(words string, statement lineSource, isOpen bool) {
	lines := strings.Split(strings.TrimSuffix(strings.TrimPrefix(words, `\n`), `\n`), `\n`)
	for i, line := range lines {
		source, letters := statement, lettersOf(line)
		if letters == "" && statement.each == nil {
			continue
		}
		if isOpen && i == len(lines)-1 && !strings.HasSuffix(words, `\n`) {
			source.isOpen, source.ownNumbers = true, len(source.each)+len(someDigits().FindAllString(line, -1))
		}
		if letters == "" {
			source.whole, source.cause = inDoubt, byProgram
		}
		if letters == "" || len(lines) > 1 || someDigits().MatchString(line) {
			source.each = nil
		}
		if other, isKnown := s.lines[letters]; isKnown {
			source = source.sharedWith(other)
		}
		s.lines[letters] = source
	}
}

func (s lineSource) sharedWith(other lineSource) lineSource {
	if s.whole != other.whole {
		s.whole = inDoubt
	}
	if !slices.Equal(s.each, other.each) {
		s.each = nil
	}
	if s.cause != other.cause {
		s.cause = byEither
	}
	s.mayHaveSetting = s.mayHaveSetting || other.mayHaveSetting
	s.isOpen, s.ownNumbers = s.isOpen || other.isOpen, max(s.ownNumbers, other.ownNumbers)
	return s
}

func (s Sources) sourceOf(l *line) lineSource { return s.lines[l.letters()] }

// originOf returns that of one among some numbers of the line.
func (s lineSource) originOf(index, count int) origin {
	switch {
	case s.isOpen && count > s.ownNumbers:
		return inDoubt
	case s.whole == inDoubt && len(s.each) == count:
		return s.each[index]
	}
	return s.whole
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
