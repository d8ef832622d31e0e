package table

import (
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Versions has a row for each version of a history or, unless all is set, for the
// first, the last few and those around each step, and the ends of each drift.
func Versions(h *trend.History, all bool) Table {
	const few = 12
	t := New("", Name.Columns("version"), Count.Columns("runs"), Seconds.Columns("time"), Mark.Columns("range"),
		ShareChange.Columns("change", "step"), Name.Columns("over", "behind it"))
	steps, isNearStep := map[int]trend.Step{}, map[int]bool{}
	for _, s := range h.Steps {
		steps[s.Version] = s
		for i := s.First - 1; i <= s.Last; i++ {
			isNearStep[i] = true
		}
	}
	for _, d := range h.Drifts {
		isNearStep[d.Version], isNearStep[d.Last] = true, true
	}
	for i, v := range h.Versions {
		step, isStep := steps[i]
		if !all && !isNearStep[i] && i > 0 && i < len(h.Versions)-few {
			t.More++
			continue
		}
		behind := ""
		if step.Part != nil {
			behind = wording.PlaceInSweep(step.Part.Node)
		}
		t.Add(Words(text.Escape(v.Label)), Of(len(v.Runs)), Of(v.Time), rangeOf(v.Times),
			OfIf(i > 0, v.Time/h.Versions[max(i-1, 0)].Time-1),
			OfIf(isStep, step.Change()), Words(wording.StepSpan(h, step)), Words(behind)).Link = Link{Run: v.Typical}
	}
	t.DropBlankColumns()
	return t
}
