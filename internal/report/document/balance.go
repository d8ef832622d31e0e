package document

import (
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Balance gives the weights, and with statements the lines of usr.par that set them.
// With hadFile, the weights that the run had were read from one.
func Balance(a *balance.Answer, statements, hadFile bool) (d Document) {
	s := d.section(wording.BalanceTitle(a))
	s.say(Verdict, wording.BalanceVerdict(a))
	if a.Declined == balance.Helps && statements {
		s.say(Sentence, wording.WhereWeightsGo)
		s.say(Code, strings.Join(wording.Statements(a), "\n"))
	}
	s.say(Note, wording.BalanceNotes(a, hadFile)...)
	return d
}
