package json

import (
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

type adviceItem struct {
	Cause      string      `json:"cause"`
	OrCause    *string     `json:"or_cause"`
	Interval   *int        `json:"interval"`
	Source     *string     `json:"source"`
	Line       *int64      `json:"line"`
	Seconds    number      `json:"seconds"`
	Low        number      `json:"low"`
	High       number      `json:"high"`
	Gain       number      `json:"gain"`
	Fixes      []fix       `json:"fixes"`
	Ranks      []int       `json:"ranks"`
	Hosts      []string    `json:"hosts"`
	Evidence   string      `json:"evidence"`
	Remedy     string      `json:"remedy"`
	Statements []statement `json:"statements"`
}

type fix struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
	Gain number `json:"gain"`
	Grid []int  `json:"grid,omitempty"`
	Diff string `json:"diff,omitempty"`
}

func newFix(f wording.Fix) fix {
	return fix{Kind: f.Action.Kind(), Text: f.Text(), Gain: number(f.Gain), Grid: f.Grid, Diff: f.Diff}
}

type statement struct {
	Source string `json:"source,omitempty"`
	Line   int64  `json:"line"`
	Text   string `json:"text"`
}

func newStatement(q wording.Quote) statement {
	return statement{Source: q.OtherFile, Line: q.Line, Text: q.Text}
}

func newAdviceItem(a wording.Advice) adviceItem {
	out := adviceItem{
		Cause: a.Key(), Seconds: number(a.Seconds), Gain: number(a.Gain), Ranks: list(a.Ranks),
		Hosts:    list(a.Hosts),
		Evidence: a.Evidence, Remedy: a.Remedy(), Low: number(a.Low), High: number(a.High),
		Fixes:      each(a.Fixes, newFix),
		Statements: each(a.Quotes, newStatement),
	}
	if a.Rival != a.Cause {
		out.OrCause = new(a.Rival.String())
	}
	if iv := a.Interval; iv != nil {
		out.Interval = &iv.ID
	}
	if source, line := a.Where(); a.Interval != nil || source != "" {
		out.Source, out.Line = &source, &line
	}
	return out
}

type threadUse struct {
	Busy number `json:"busy"`
}

func newThreadUse(t account.ThreadUse) *threadUse {
	if !t.Timed || !t.Plausible() {
		return nil
	}
	return &threadUse{Busy: number(t.Busy)}
}

type deviceUse struct {
	Kernels   number `json:"kernels"`
	Copies    number `json:"copies"`
	Other     number `json:"other"`
	Unknown   number `json:"unknown"`
	CopyCount number `json:"copy_count"`
	CopyBytes number `json:"copy_bytes"`
}

func newDeviceUse(d account.DeviceUse) *deviceUse {
	if d.Count == 0 || !d.Plausible {
		return nil
	}
	return &deviceUse{
		Kernels: number(d.Kernels), Copies: number(d.Copies), Other: number(d.Other), Unknown: number(d.Unknown),
		CopyCount: number(d.CopyCount), CopyBytes: number(d.CopyBytes),
	}
}
