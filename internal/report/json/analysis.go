package json

import (
	"bufio"
	"encoding/json"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// figures writes an object with a key for each figure of t, after any that b holds.
func figures[T analysis.Times | analysis.OperationTimes](b []byte, all []table.Figure[T], t *T) json.RawMessage {
	for _, f := range all {
		b = append(append(append(b, '"'), f.Key...), `":`...)
		b = append(number(f.Of(t)).append(b), ',')
	}
	b[len(b)-1] = '}'
	return b
}

// site is what names an interval.
type site struct {
	Source string `json:"source"`
	Line   int64  `json:"line"`
	Level  int    `json:"level"`
	Type   string `json:"type"`
	Expr   *int64 `json:"expr"`
}

func newSite(n *outline.Node) site {
	return site{n.Source, n.Line, n.Level, n.Type.String(), unless(n.Expr, statfile.NoExpr)}
}

type interval struct {
	ID     int  `json:"id"`
	Parent *int `json:"parent"`
	site
	Count                   int64                      `json:"count"`
	Processors              int                        `json:"processors"`
	Efficiency              number                     `json:"efficiency"`
	LoadBalance             number                     `json:"load_balance"`
	CommunicationEfficiency number                     `json:"communication_efficiency"`
	Times                   json.RawMessage            `json:"times"`
	Operations              map[string]json.RawMessage `json:"operations"`
	Ranks                   []rank                     `json:"ranks"`
}

func newInterval(iv *analysis.Interval, n *outline.Node) interval {
	out := interval{
		ID: iv.ID, site: newSite(n), Count: iv.Count, Processors: len(iv.Members),
		Efficiency: number(iv.Efficiency()), LoadBalance: number(iv.LoadBalance()),
		CommunicationEfficiency: number(iv.CommunicationEfficiency()),
		Times: figures(append(number(iv.Total()).append([]byte(`{"total":`)), ','), table.TimeFigures,
			&iv.Times),
		Operations: map[string]json.RawMessage{}, Ranks: each(iv.Members, newRank),
	}
	for op := range statfile.Operations {
		out.Operations[op.String()] = figures([]byte("{"), table.OperationFigures, &iv.Operations[op])
	}
	if iv.Parent != nil {
		out.Parent = &iv.Parent.ID
	}
	return out
}

type rank struct {
	Rank    int             `json:"rank"`
	Host    string          `json:"host"`
	Times   json.RawMessage `json:"times"`
	Threads []thread        `json:"threads"`
	Devices []device        `json:"devices"`
}

type thread struct {
	Thread int    `json:"thread"`
	User   number `json:"user"`
	System number `json:"system"`
}

type device struct {
	Device  int      `json:"device"`
	ID      *int64   `json:"id"`
	Name    string   `json:"name"`
	Metrics []metric `json:"metrics"`
}

type metric struct {
	Name       string `json:"name"`
	Unit       string `json:"unit"`
	Count      uint64 `json:"count"`
	Productive number `json:"productive"`
	Lost       number `json:"lost"`
	Min        number `json:"min"`
	Mean       number `json:"mean"`
	Max        number `json:"max"`
	Sum        number `json:"sum"`
}

func newRank(m *analysis.Member) rank {
	record := m.Record()
	out := rank{
		Rank: m.Process.Rank, Host: m.Process.Host, Times: figures([]byte("{"), table.TimeFigures, &m.Times),
		Devices: []device{},
	}
	out.Threads = each(record.Threads, func(t statfile.ThreadTime) thread {
		return thread{t.Thread, number(t.User), number(t.System)}
	})
	for n := range layout.Devices {
		measures := slices.DeleteFunc(slices.Clone(record.Measures),
			func(m statfile.Measure) bool { return m.Device != n })
		if d := m.Process.Device(n); len(measures) > 0 || record.DeviceMask>>n&1 != 0 {
			out.Devices = append(out.Devices, device{n, unless(d.ID, -1), d.Name, each(measures, newMetric)})
		}
	}
	return out
}

func newMetric(m statfile.Measure) metric {
	productive, lost := m.Seconds()
	return metric{m.Metric.String(), m.Metric.Unit(), m.Count, number(productive), number(lost),
		number(m.Min), number(m.Mean), number(m.Max), number(m.Sum)}
}

type finding struct {
	Interval int `json:"interval"`
	site
	Cause         string  `json:"cause"`
	Seconds       number  `json:"seconds"`
	Ranks         []share `json:"ranks"`
	Repeats       int     `json:"repeats"`
	RepeatSeconds number  `json:"repeat_seconds"`
}

type share struct {
	Rank    int    `json:"rank"`
	Host    string `json:"host"`
	Seconds number `json:"seconds"`
}

func newFinding(f analysis.Finding, o outline.Outline) finding {
	ranks := each(f.Worst, func(s analysis.Share) share {
		return share{s.Process.Rank, s.Process.Host, number(s.Seconds)}
	})
	return finding{
		f.Interval.ID, newSite(o[f.Interval.ID]), f.Cause.String(), number(f.Seconds), ranks, f.Repeats,
		number(f.RepeatSeconds),
	}
}

// runFile has two keys that mean something else in an inventory.
type runFile struct {
	file
	Threads int  `json:"threads"`
	Devices *int `json:"devices"`
}

func fileOf(run *account.Account) runFile {
	f := runFile{file: newFile(run.Name, run.Processes, run.Origin), Threads: run.Threads}
	if !run.Lacks.Has(analysis.LacksDevices) {
		f.Devices = &run.Devices
	}
	return f
}

// Analysis writes the advice and the figures of a run, with the given intervals.
func Analysis(w *bufio.Writer, d *wording.Diagnosis, intervals []*analysis.Interval) {
	run := d.Run
	writeOpen(w, struct {
		Schema    int          `json:"schema"`
		File      runFile      `json:"file"`
		Warnings  []string     `json:"warnings"`
		Stamps    string       `json:"stamps"`
		Advice    []adviceItem `json:"advice"`
		Notes     []string     `json:"notes"`
		ThreadUse *threadUse   `json:"thread_use"`
		DeviceUse *deviceUse   `json:"device_use"`
		Findings  []finding    `json:"findings"`
	}{
		Schema: schema, File: fileOf(d.Shown), Warnings: list(run.Warnings), Stamps: run.Stamps.State.String(),
		Advice: each(d.Advice, newAdviceItem), Notes: list(d.AllNotes()),
		ThreadUse: newThreadUse(d.Shown.ThreadUse), DeviceUse: newDeviceUse(d.Shown.DeviceUse),
		Findings: each(wording.TopFindings(run), func(f analysis.Finding) finding { return newFinding(f, d.Outline) }),
	})
	writeList(w, "intervals", "\n", len(intervals), func(i int) []byte {
		return marshal(newInterval(intervals[i], d.Outline[intervals[i].ID]))
	})
	w.WriteString("}\n")
}
