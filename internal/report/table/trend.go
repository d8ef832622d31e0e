package table

import (
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Versions has a row for each version of a history or, unless all is set, for the
// first, the last few and those around each step.
func Versions(h *trend.History, all bool) Table {
	const few = 12
	t := New("", Name.Columns("version"), Count.Columns("runs"), Seconds.Columns("time"), Mark.Columns("range"),
		ShareChange.Columns("change", "step"), Name.Columns("behind it"))
	steps := map[int]trend.Step{}
	for _, s := range h.Steps {
		steps[s.Version] = s
	}
	for i, v := range h.Versions {
		step, isStep := steps[i]
		if _, beforeStep := steps[i+1]; !all && !isStep && !beforeStep && i > 0 && i < len(h.Versions)-few {
			t.More++
			continue
		}
		behind := ""
		if step.Part != nil {
			behind = wording.PlaceInSweep(step.Part.Node)
		}
		t.Add(Words(text.Escape(v.Label)), Of(len(v.Runs)), Of(v.Time), rangeOf(v.Times),
			OfIf(i > 0, v.Time/h.Versions[max(i-1, 0)].Time-1),
			OfIf(isStep, step.Change()), Words(behind)).Link = Link{Run: v.Typical}
	}
	t.DropBlankColumns()
	return t
}
