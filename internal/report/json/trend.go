package json

import (
	"bufio"

	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

type step struct {
	Label   string   `json:"label"`
	Version int      `json:"version"`
	First   int      `json:"first"`
	Last    int      `json:"last"`
	Change  number   `json:"change"`
	Before  number   `json:"before"`
	After   number   `json:"after"`
	Loop    *string  `json:"loop"`
	Source  *string  `json:"source"`
	Line    *int64   `json:"line"`
	Cause   *string  `json:"cause"`
	Seconds *number  `json:"seconds"`
	Notes   []string `json:"notes"`
}

func newStep(h *trend.History, s trend.Step, notes []string) step {
	out := step{
		Label: h.Versions[s.Version].Label, Version: s.Version, First: s.Earliest, Last: s.Latest,
		Change: number(s.Change()),
		Before: number(s.Before), After: number(s.After), Notes: list(notes),
	}
	if p := s.Part; p != nil {
		out.Loop, out.Source, out.Line = &p.Loop.Name, &p.Node.Source, &p.Node.Line
		out.Cause, out.Seconds = unlessEmpty(s.Cause.String()), new(number(s.Seconds))
	}
	return out
}

type version struct {
	setup
	Time  number        `json:"time"`
	Loops []versionPart `json:"loops"`
}

type versionPart struct {
	Loop   string `json:"loop"`
	Source string `json:"source"`
	Line   int64  `json:"line"`
	Time   number `json:"time"`
	Cost   number `json:"cost"`
}

// setupHistory is the changes on one of a history's other configurations.
type setupHistory struct {
	Setup  setup    `json:"configuration"`
	Labels []string `json:"labels"`
	Steps  []step   `json:"steps"`
	Drifts []step   `json:"drifts"`
	Notes  []string `json:"notes"`
}

func newSetupHistory(h *trend.History) setupHistory {
	return setupHistory{
		Setup: newSetup(h.Versions[0].Configuration), Steps: stepsOf(h), Drifts: driftsOf(h),
		Labels: each(h.Versions, func(v *trend.Version) string { return v.Label }),
		Notes:  list(wording.HistoryNotes(h)),
	}
}

func stepsOf(h *trend.History) []step {
	return each(h.Steps, func(s trend.Step) step { return newStep(h, s, wording.StepNotes(h, s)) })
}

func driftsOf(h *trend.History) []step {
	return each(h.Drifts, func(d trend.Step) step { return newStep(h, d, nil) })
}

// History writes the steps of a history, and then its versions.
func History(w *bufio.Writer, h *trend.History, skipped []load.Skipped) {
	writeOpen(w, struct {
		Schema  int            `json:"schema"`
		Steps   []step         `json:"steps"`
		Drifts  []step         `json:"drifts"`
		Others  []setupHistory `json:"others"`
		Notes   []string       `json:"notes"`
		Skipped []skippedFile  `json:"skipped"`
	}{
		Schema: schema, Steps: stepsOf(h), Drifts: driftsOf(h), Others: each(h.Others, newSetupHistory),
		Notes: list(wording.HistoryNotes(h)), Skipped: each(skipped, newSkipped),
	})
	writeList(w, "versions", "\n", len(h.Versions), func(i int) []byte {
		v := h.Versions[i]
		return marshal(version{
			setup: newSetup(v.Configuration), Time: number(v.Time), Loops: each(v.Parts, newVersionPart),
		})
	})
	w.WriteString("}\n")
}

func newVersionPart(p trend.Part) versionPart {
	return versionPart{
		Loop: p.Loop.Name, Source: p.Node.Source, Line: p.Node.Line, Time: number(p.Time), Cost: number(p.Costs.Sum()),
	}
}
