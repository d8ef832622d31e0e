package result

import (
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// lineSource is what the statements that print a line with some letters may put into it.
type lineSource struct {
	mayHaveTime    bool
	mayHaveSetting bool // such as the number of processes
	isOpen         bool // other statements may go on with it
	ownNumbers     int  // how many stand before those
}

// noteLines takes the words of a statement that prints. An open one, such as printf, does not end its line by itself.
func (s *Sources) noteLines(words string, statement lineSource) {
	lines := strings.Split(strings.TrimSuffix(strings.TrimPrefix(words, `\n`), `\n`), `\n`)
	for i, line := range lines {
		letters := lettersOf(line)
		if letters == "" {
			continue
		}
		source := s.lines[letters]
		source.mayHaveTime = source.mayHaveTime || statement.mayHaveTime
		source.mayHaveSetting = source.mayHaveSetting || statement.mayHaveSetting
		if statement.isOpen && i == len(lines)-1 && !strings.HasSuffix(words, `\n`) {
			own := statement.ownNumbers + len(someDigits().FindAllString(line, -1))
			source.isOpen, source.ownNumbers = true, max(source.ownNumbers, own)
		}
		s.lines[letters] = source
	}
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
	spread(given, assigned, func(value string) bool {
		return settingsWord().MatchString(value) || mentions(value, given)
	})
	return given
}
