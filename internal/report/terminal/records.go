package terminal

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// Records shows every field of a process at full precision, under DVM's names.
func (s Screen) Records(h statfile.Header, processes int, p *statfile.Process) {
	s.line(s.paint(bold, fmt.Sprintf("rank %d of %d: %v, %v, grid %s", p.Rank, processes, h.Arch, h.Generation,
		text.Join(h.Grid, "x"))))
	host := ", host " + text.Escape(p.Host)
	if p.NoHost {
		host = ""
	}
	fmt.Fprintf(s.Out, "  version %s, platform %s%s\n", text.Escape(p.Version), text.Escape(p.Platform), host)
	fmt.Fprintf(s.Out, "  mpstype %v, ioproc %d, proctime %s, smallbuff %t\n", p.MessageLayer, p.IORank,
		text.Exact(p.Calibration), p.SmallBuffer)
	fmt.Fprintf(s.Out, "  lbuf %d (%d used), pbuffer %#x, threads %d\n", h.BufferSize, h.BufferUse(p),
		p.Address, p.Threads)
	for _, d := range p.Devices {
		fmt.Fprintf(s.Out, "  device %d: id %d, name %s\n", d.Number, d.ID, text.Escape(d.Name))
	}
	for i := range p.Intervals {
		s.intervalRecord(i, &p.Intervals[i])
	}
	s.heading("  " + text.Count(len(p.Events), "synchronization record"))
	for i, e := range p.Events {
		fmt.Fprintf(s.Out, "  %6d  %-15v  interval %-3d  pgrp %#x  time %s\n", i, e.Kind, e.Interval, e.Handle,
			text.Exact(e.Time))
	}
	s.line("")
}

func orNone[N int | int64](n, none N) string {
	if n == none {
		return "none"
	}
	return fmt.Sprint(n)
}

func (s Screen) intervalRecord(index int, iv *statfile.Interval) {
	exact := text.Exact
	s.line("")
	s.line(s.paint(bold,
		fmt.Sprintf("interval %d: %v %s:%d-%d", index, iv.Type, text.Escape(iv.Source), iv.Line, iv.EndLine)))
	fmt.Fprintf(s.Out, "  nlev %d, up %s, next %s, down %s, valvar %s\n", iv.Level,
		orNone(iv.Parent, statfile.None), orNone(iv.NextSibling, statfile.None), orNone(iv.FirstChild, statfile.None),
		orNone(iv.Expr, statfile.NoExpr))
	fmt.Fprintf(s.Out, "  qproc %d, nenter %s, ptimes %#x\n", iv.Processors, exact(iv.Entries), iv.TimesAddress)
	for i, m := range []statfile.Messages{iv.Sent, iv.Received} {
		if m != (statfile.Messages{}) {
			fmt.Fprintf(s.Out, "  %s: %d calls, time %s, min %s, max %s\n",
				[]string{"sent", "received"}[i], m.Calls, exact(m.Time), exact(m.MinTime), exact(m.MaxTime))
		}
	}
	const cell = "  %-13v %-13v %21s %23s %23s"
	if len(iv.Times) > 0 {
		s.line(s.paint(dim, fmt.Sprintf(cell, "caller", "called", "calls", "productive", "lost")))
	}
	for _, c := range iv.Times {
		s.line(fmt.Sprintf(cell, c.Row, c.Column, exact(c.Calls), exact(c.Productive), exact(c.Lost)))
	}
	if iv.DeviceMask != 0 {
		fmt.Fprintf(s.Out, "  device mask %#b\n", iv.DeviceMask)
	}
	for _, m := range iv.Measures {
		fmt.Fprintf(s.Out, "  device %d, %v: count %d, isReduced %t, hasOwnMeasures %t\n", m.Device, m.Metric, m.Count,
			m.Reduced, m.HasOwn)
		fmt.Fprintf(s.Out, "    productive %s, lost %s, min %s, mean %s, max %s, sum %s\n",
			exact(m.Productive), exact(m.Lost), exact(m.Min), exact(m.Mean), exact(m.Max), exact(m.Sum))
	}
	for _, t := range iv.Threads {
		fmt.Fprintf(s.Out, "  thread %d: user %s, system %s\n", t.Thread, exact(t.User), exact(t.System))
	}
}
