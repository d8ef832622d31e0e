package json

import (
	"bufio"
	"encoding/json"
	"strconv"

	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

// row is a record written as an array, which keeps long lists of them short.
type row []json.RawMessage

func whole[N int | int64](n N) json.RawMessage { return strconv.AppendInt(nil, int64(n), 10) }
func unsigned(n uint64) json.RawMessage        { return strconv.AppendUint(nil, n, 10) }

func (r row) floats(values ...float64) row {
	for _, v := range values {
		r = append(r, number(v).append(nil))
	}
	return r
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

type processRecord struct {
	Rank       int      `json:"rank"`
	Processes  int      `json:"proccount"`
	Grid       []int    `json:"grid"`
	Deepest    int      `json:"maxnlev"`
	SmallBuff  int      `json:"smallbuff"`
	Layer      int64    `json:"mpstype"`
	IORank     int64    `json:"ioproc"`
	BufferSize int      `json:"lbuf"`
	Address    uint64   `json:"pbuffer"`
	ProcTime   number   `json:"proctime"`
	Names      []string `json:"names"`
	Threads    int      `json:"threads"`
	Devices    []row    `json:"gpus"`
	EventCount int      `json:"event_count"`
}

type intervalRecord struct {
	Level        int    `json:"nlev"`
	Type         int    `json:"type"`
	Line         int64  `json:"nline"`
	EndLine      int64  `json:"nline_end"`
	Expr         int64  `json:"valvar"`
	Processors   int64  `json:"qproc"`
	Number       int    `json:"ninter"`
	SendCount    uint64 `json:"send_count"`
	RecvCount    uint64 `json:"recv_count"`
	Up           *int   `json:"up"`
	Next         *int   `json:"next"`
	Down         *int   `json:"down"`
	TimesAddress uint64 `json:"ptimes"`
	Entries      number `json:"nenter"`
	MessageTimes row    `json:"message_times"`
	Times        []row  `json:"times"`
	DeviceMask   uint64 `json:"gpu_mask"`
	Measures     []row  `json:"gpu"`
	Threads      []row  `json:"threads"`
	Source       string `json:"source"`
}

// Records writes every field of a process on one line, under DVM's own names.
func Records(w *bufio.Writer, h statfile.Header, processes int, p *statfile.Process) {
	head := processRecord{
		Rank: p.Rank, Processes: processes, Grid: list(h.Grid), SmallBuff: bit(p.SmallBuffer),
		Layer:  int64(p.MessageLayer),
		IORank: p.IORank, BufferSize: h.BufferSize, Address: p.Address, ProcTime: number(p.Calibration),
		Names: []string{p.Version, p.Platform, p.Host}[:3-bit(p.NoHost)], Threads: p.Threads, Devices: []row{},
		EventCount: len(p.Events),
	}
	for i := range p.Intervals {
		head.Deepest = max(head.Deepest, p.Intervals[i].Level)
	}
	for number := range layout.Devices * bit(h.Generation != statfile.Classic) {
		d := p.Device(number)
		head.Devices = append(head.Devices, row{whole(d.ID), marshal(d.Name)})
	}
	writeOpen(w, head)
	writeList(w, "intervals", "", len(p.Intervals), func(i int) []byte {
		return marshal(newIntervalRecord(h.Generation, p, i))
	})
	writeList(w, "events", "", len(p.Events), func(i int) []byte {
		e := p.Events[i]
		return marshal(row{whole(int(e.Kind)), whole(e.Interval + 1), unsigned(e.Handle)}.floats(e.Time))
	})
	w.WriteString("}\n")
}

func newIntervalRecord(g statfile.Generation, p *statfile.Process, index int) intervalRecord {
	iv := &p.Intervals[index]
	return intervalRecord{
		Level: iv.Level, Type: int(iv.Type), Line: iv.Line, EndLine: iv.EndLine, Expr: iv.Expr,
		Processors: iv.Processors,
		Number:     index + 1, SendCount: iv.Sent.Calls, RecvCount: iv.Received.Calls,
		Up: unless(iv.Parent, statfile.None), Next: unless(iv.NextSibling, statfile.None),
		Down:         unless(iv.FirstChild, statfile.None),
		TimesAddress: iv.TimesAddress, Entries: number(iv.Entries), DeviceMask: iv.DeviceMask, Source: iv.Source,
		MessageTimes: row{}.floats(iv.Sent.Time, iv.Sent.MinTime, iv.Sent.MaxTime, iv.Received.Time,
			iv.Received.MinTime, iv.Received.MaxTime),
		Times: each(iv.Times, func(c statfile.Cell) row {
			return row{whole(int(c.Row)), whole(int(c.Column))}.floats(c.Calls, c.Productive, c.Lost)
		}),
		Measures: each(iv.Measures, func(m statfile.Measure) row {
			slot, _ := g.Slot(m.Metric)
			return row{whole(m.Device), whole(slot), whole(bit(m.Reduced)), whole(bit(m.HasOwn)), unsigned(m.Count)}.
				floats(m.Productive, m.Lost, m.Min, m.Mean, m.Max, m.Sum)
		}),
		Threads: each(p.AllThreads(iv), func(t statfile.ThreadTime) row { return row{}.floats(t.User, t.System) }),
	}
}
