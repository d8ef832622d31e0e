package statfile

import "github.com/dvmstat/dvmstat/layout"

// The bind functions tie each stored record to the model, for reading and
// writing. Counts, lengths and pointers pass through the structs here, because
// the model derives them or holds them as indexes.

type vmsCounts struct {
	dimensions, deepest, nameBytes        uint64
	processes, intervals                  uint64
	bufferBytes, intervalBytes, syncBytes uint64
	address                               uint64
}

func bindVMSHeader(c *cursor, n *vmsCounts, p *Process) {
	c.unsigned("rank", &n.dimensions)
	c.unsigned("maxnlev", &n.deepest)
	c.flag("smallbuff", &p.SmallBuffer)
	c.unsigned("lvers", &n.nameBytes)
	c.unsigned("proccount", &n.processes)
	c.signed("mpstype", (*int64)(&p.MessageLayer))
	c.signed("ioproc", &p.IORank)
	c.unsigned("qfrag", &n.intervals)
	c.unsigned("lbuf", &n.bufferBytes)
	c.unsigned("linter", &n.intervalBytes)
	c.unsigned("lsynchro", &n.syncBytes)
	c.unsigned("pbuffer", &n.address)
	c.float("proctime", &p.Calibration)
}

type dvmhCounts struct{ headerBytes, blockBytes, threads uint64 }

func bindDVMHHeader(c *cursor, n *dvmhCounts) {
	c.unsigned("sizeHeader", &n.headerBytes)
	c.unsigned("sizeIntervalConstPart", &n.blockBytes)
	c.unsigned("threadsAmount", &n.threads)
}

type intervalLinks struct{ up, next, down uint64 }

type intervalCounts struct {
	level, kind, number uint64
	links               intervalLinks
	timesAddress        uint64
}

func bindInterval(c *cursor, n *intervalCounts, iv *Interval) {
	c.unsigned("nlev", &n.level)
	c.unsigned("type", &n.kind)
	c.signed("nline", &iv.Line)
	c.signed("nline_end", &iv.EndLine)
	c.signed("valvar", &iv.Expr)
	c.signed("qproc", &iv.Processors)
	c.unsigned("ninter", &n.number)
	c.unsigned("SendCallCount", &iv.Sent.Calls)
	c.unsigned("RecvCallCount", &iv.Received.Calls)
	c.unsigned("up", &n.links.up)
	c.unsigned("next", &n.links.next)
	c.unsigned("down", &n.links.down)
	c.unsigned("ptimes", &n.timesAddress)
	c.float("nenter", &iv.Entries)
	c.float("SendCallTime", &iv.Sent.Time)
	c.float("MinSendCallTime", &iv.Sent.MinTime)
	c.float("MaxSendCallTime", &iv.Sent.MaxTime)
	c.float("RecvCallTime", &iv.Received.Time)
	c.float("MinRecvCallTime", &iv.Received.MinTime)
	c.float("MaxRecvCallTime", &iv.Received.MaxTime)
}

func bindCell(c *cursor, cell *Cell) {
	c.float("calls", &cell.Calls)
	c.float("productive", &cell.Productive)
	c.float("lost", &cell.Lost)
}

func bindMeasure(c *cursor, m *Measure) {
	c.flag("isReduced", &m.Reduced)
	c.flag("hasOwnMeasures", &m.HasOwn)
	c.unsigned("countMeasures", &m.Count)
	c.float("timeProductive", &m.Productive)
	c.float("timeLost", &m.Lost)
	c.float("min", &m.Min)
	c.float("mean", &m.Mean)
	c.float("max", &m.Max)
	c.float("sum", &m.Sum)
}

func bindThread(c *cursor, t *ThreadTime) {
	c.float("userTime", &t.User)
	c.float("systemTime", &t.System)
}

// syncFields is looked up once: there can be millions of these records.
type syncFields struct{ kind, interval, handle, time layout.Field }

func newSyncFields(r record) syncFields {
	return syncFields{r.field("nitem"), r.field("ninter"), r.field("pgrp"), r.field("time")}
}
