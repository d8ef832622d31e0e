package document

import (
	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Plan names the best configuration so far, what the runs show, and what to run next.
func Plan(p *predict.Plan, command predict.Command) (d Document) {
	s := d.section(wording.PlanTitle(p))
	s.say(Verdict, wording.Best(p))
	if p.Best != nil && len(p.Next) == 0 {
		s.say(Code, command.Line(p.Best.Choice))
	}
	s.next(p, command)
	return d
}

func (s *Section) next(p *predict.Plan, command predict.Command) {
	s.say(Sentence, wording.Lesson(p.Lesson), wording.Purpose(p))
	for _, e := range p.Next {
		s.say(Point, wording.Estimate(e))
		s.say(Code, command.Line(e.Choice))
	}
}

// Tuned ends a search: with what it has learnt, and the best command line.
func Tuned(p *predict.Plan, first *account.Account, command predict.Command) (d Document) {
	s := d.section(wording.PlanTitle(p))
	s.say(Sentence, wording.Lesson(p.Lesson))
	if len(p.Next) == 0 {
		s.say(Sentence, wording.Purpose(p))
	} else {
		s.say(Sentence, "More runs might still pay; a larger --runs goes on from here.")
	}
	s.say(Verdict, wording.Best(p))
	if p.Best != nil {
		s.say(Sentence, wording.Tuned(p, first))
		s.say(Code, command.Line(p.Best.Choice))
	}
	return d
}
