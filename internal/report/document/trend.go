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
	drifts := h.Drifts
	sayDriftsBefore := func(version int) {
		for ; len(drifts) > 0 && drifts[0].First < version; drifts = drifts[1:] {
			s.sayWith(Verdict, wording.Drift(h, drifts[0]), linkBehind(drifts[0]))
		}
	}
	for _, step := range h.Steps {
		sayDriftsBefore(step.First)
		s.sayWith(Verdict, wording.Step(h, step), linkBehind(step))
		s.say(Point, wording.StepNotes(h, step)...)
	}
	sayDriftsBefore(len(h.Versions))
	s.say(Sentence, wording.HistoryNotes(h)...)
	s.show(table.Versions(h, all), 0)
	s.draw(plot.History(h).Inline)
	return d
}

func linkBehind(s trend.Step) []Link {
	if s.Part == nil {
		return nil
	}
	to := table.Link{Run: s.In.Typical, Interval: s.Part.Node.ID}
	return []Link{{Words: wording.PlaceInSweep(s.Part.Node), To: to}}
}
