package document

import (
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// History says where a program's time moved for good. Unless all is set, it leaves out versions with no change.
func History(h *trend.History, all bool) (d Document) {
	s := d.section(wording.HistoryTitle(h))
	for _, drift := range h.Drifts {
		s.say(Verdict, wording.Drift(h, drift))
	}
	for _, step := range h.Steps {
		s.say(Verdict, wording.Step(h, step))
		s.say(Point, wording.StepNotes(h, step)...)
	}
	s.say(Sentence, wording.HistoryNotes(h)...)
	s.show(table.Versions(h, all), 0)
	s.draw(plot.History(h).Inline)
	return d
}
