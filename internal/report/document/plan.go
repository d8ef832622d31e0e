package document

import (
	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

// Plan names the best configuration so far, what the runs show, and what to run next.
func Plan(p *predict.Plan, command launch.Launcher, isGuess bool) (d Document) {
	s := d.section(wording.PlanTitle(p))
	s.say(Verdict, wording.Best(p))
	if p.Best != nil && len(p.Next) == 0 {
		s.say(Code, command.Line(p.Best.Choice))
	}
	s.next(p, command)
	if isGuess && (p.Best != nil || len(p.Next) > 0) {
		s.say(Note, wording.NameIsGuess)
	}
	return d
}

func (s *Section) next(p *predict.Plan, command launch.Launcher) {
	s.say(Sentence, wording.Lesson(p.Lesson), wording.Purpose(p))
	for _, e := range p.Next {
		s.say(Point, wording.Estimate(e))
		s.say(Code, command.Line(e.Choice))
	}
	if len(p.Next) > 0 && text.Finite(p.Next[0].Time) {
		s.say(Note, wording.HowOftenEstimatesHold)
	}
}
