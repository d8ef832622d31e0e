package document

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/launch"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/trial"
	"github.com/dvmstat/dvmstat/internal/tune"
)

// Tuned ends a search: with what it has learnt, what did not count, and the best command line.
func Tuned(r *tune.Result, command launch.Launcher) (d Document) {
	s := d.section(wording.TunedTitle(r))
	s.say(Warning, wording.ResultWarnings(r)...)
	s.say(Sentence, wording.Lesson(r.Plan.Lesson), wording.WhyStopped(r))
	s.uncounted(r.Uncounted)
	s.say(Verdict, wording.Best(r.Plan))
	s.say(Sentence, wording.Gain(r))
	if r.Plan.Best != nil {
		s.say(Code, command.Line(r.Plan.Best.Choice))
	}
	return d
}

func (s *Section) uncounted(trials []*trial.Trial) {
	const most = 10
	for _, t := range trials[:min(len(trials), most)] {
		s.say(Point, wording.Uncounted(t))
	}
	if len(trials) > most {
		s.say(Point, fmt.Sprintf("%d more trials do not count; --json lists them all.", len(trials)-most))
	}
}
