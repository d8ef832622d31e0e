package json

import (
	"bufio"
	"strconv"

	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

func whole[N int | int64](n N) raw { return strconv.AppendInt(nil, int64(n), 10) }

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

type processRecord struct {
	Rank       int    `json:"rank"`
	Container  string `json:"container"`
	Arch       string `json:"arch"`
	Generation string `json:"generation"`
	Processes  int    `json:"proccount"`
	Grid       []int  `json:"grid"`
	Deepest    int    `json:"maxnlev"`
	SmallBuff  int    `json:"smallbuff"`
	Layer      raw    `json:"mpstype"`
	IORank     raw    `json:"ioproc"`
	BufferSize int    `json:"lbuf"`
	Address    raw    `json:"pbuffer"`
	ProcTime   raw    `json:"proctime"`
	Names      raw    `json:"names"`
	Threads    int    `json:"threads"`
	Devices    []raw  `json:"gpus"`
	SlotsOf    string `json:"gpu_slots,omitempty"`
	EventCount int    `json:"event_count"`
}

type intervalRecord struct {
	ID           int         `json:"id"`
	Level        int         `json:"nlev"`
	Type         int         `json:"type"`
	Line         raw         `json:"nline"`
	EndLine      raw         `json:"nline_end"`
	Expr         raw         `json:"valvar"`
	Processors   raw         `json:"qproc"`
	Number       int         `json:"ninter"`
	SendCount    raw         `json:"send_count"`
	RecvCount    raw         `json:"recv_count"`
	Up           *int        `json:"up"`
	Next         *int        `json:"next"`
	Down         *int        `json:"down"`
	TimesAddress raw         `json:"ptimes"`
	Entries      raw         `json:"nenter"`
	MessageTimes raw         `json:"message_times"`
	Times        []raw       `json:"times"`
	DeviceMask   raw         `json:"gpu_mask"`
	Measures     []raw       `json:"gpu"`
	Threads      []raw       `json:"threads"`
	Source       raw         `json:"source"`
	Exact        exactValues `json:"exact,omitempty"`
}

// Records writes every field of a process on one line, under DVM's own names. Package records reads it back.
func Records(w *bufio.Writer, h statfile.Header, processes int, p *statfile.Process) {
	x := exactValues{}
	names := []stored{storedName(p.Version), storedName(p.Platform), storedName(p.Host)}[:3-bit(p.NoHost)]
	head := processRecord{
		Rank: p.Rank, Container: h.Container.String(), Arch: h.Arch.String(), Generation: h.Generation.String(),
		Processes: processes, Grid: list(h.Grid), SmallBuff: bit(p.SmallBuffer), BufferSize: h.BufferSize,
		Layer:    x.value("mpstype", storedInt(int64(p.MessageLayer))),
		IORank:   x.value("ioproc", storedInt(p.IORank)),
		Address:  x.value("pbuffer", storedUint(p.Address)),
		ProcTime: x.value("proctime", storedFloat(p.Calibration)),
		Names:    x.row("names", statfile.None, names...),
		Threads:  p.Threads, Devices: []raw{}, EventCount: len(p.Events),
	}
	for i := range p.Intervals {
		head.Deepest = max(head.Deepest, p.Intervals[i].Level)
		if len(p.Intervals[i].Measures) > 0 {
			head.SlotsOf = head.Generation
		}
	}
	for number := range layout.Devices * bit(h.Generation != statfile.Classic) {
		d := p.Device(number)
		head.Devices = append(head.Devices, x.row("gpus", number, storedInt(d.ID), storedName(d.Name)))
	}
	writeOpen(w, head)
	writeList(w, "intervals", "", len(p.Intervals), func(i int) []byte {
		return marshal(newIntervalRecord(h.Generation, p, i))
	})
	writeList(w, "events", "", len(p.Events), func(i int) []byte {
		e := p.Events[i]
		return x.row("events", i, storedInt(int(e.Kind)), storedInt(e.Interval+1), storedUint(e.Handle),
			storedFloat(e.Time))
	})
	if len(x) > 0 {
		w.WriteString(`,"exact":`)
		w.Write(marshal(x))
	}
	w.WriteString("}\n")
}

func newIntervalRecord(g statfile.Generation, p *statfile.Process, index int) intervalRecord {
	iv, x, f := &p.Intervals[index], exactValues{}, storedFloat
	r := intervalRecord{
		ID: index, Level: iv.Level, Type: int(iv.Type), Number: index + 1,
		Line:         x.value("nline", storedInt(iv.Line)),
		EndLine:      x.value("nline_end", storedInt(iv.EndLine)),
		Expr:         x.value("valvar", storedInt(iv.Expr)),
		Processors:   x.value("qproc", storedInt(iv.Processors)),
		SendCount:    x.value("send_count", storedUint(iv.Sent.Calls)),
		RecvCount:    x.value("recv_count", storedUint(iv.Received.Calls)),
		Up:           unless(iv.Parent, statfile.None),
		Next:         unless(iv.NextSibling, statfile.None),
		Down:         unless(iv.FirstChild, statfile.None),
		TimesAddress: x.value("ptimes", storedUint(iv.TimesAddress)),
		Entries:      x.value("nenter", f(iv.Entries)),
		DeviceMask:   x.value("gpu_mask", storedUint(iv.DeviceMask)),
		Source:       x.value("source", storedName(iv.Source)),
		MessageTimes: x.row("message_times", statfile.None, f(iv.Sent.Time), f(iv.Sent.MinTime), f(iv.Sent.MaxTime),
			f(iv.Received.Time), f(iv.Received.MinTime), f(iv.Received.MaxTime)),
		Times: []raw{}, Measures: []raw{}, Threads: []raw{}, Exact: x,
	}
	for i, c := range iv.Times {
		r.Times = append(r.Times, x.row("times", i, storedInt(int(c.Row)), storedInt(int(c.Column)),
			f(c.Calls), f(c.Productive), f(c.Lost)))
	}
	for i, m := range iv.Measures {
		slot, _ := g.Slot(m.Metric)
		r.Measures = append(r.Measures, x.row("gpu", i, storedInt(m.Device), storedInt(slot),
			storedInt(bit(m.Reduced)), storedInt(bit(m.HasOwn)), storedUint(m.Count),
			f(m.Productive), f(m.Lost), f(m.Min), f(m.Mean), f(m.Max), f(m.Sum)))
	}
	for i, t := range p.AllThreads(iv) {
		r.Threads = append(r.Threads, x.row("threads", i, f(t.User), f(t.System)))
	}
	return r
}
