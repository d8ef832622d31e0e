package records

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

var (
	intervalKeys = []string{
		"nlev", "type", "nline", "nline_end", "valvar", "qproc", "ninter", "send_count", "recv_count", "up", "next",
		"down", "ptimes", "nenter", "message_times", "times", "gpu_mask", "gpu", "threads", "source", "id", "exact",
	}
	messageColumns = []string{"send sum", "least", "most", "receive sum", "least", "most"}
	cellColumns    = []string{"row", "column", "calls", "productive", "lost"}
	measureColumns = []string{
		"device", "slot", "isReduced", "hasOwnMeasures", "count", "productive", "lost", "min", "mean", "max", "sum",
	}
	threadColumns = []string{"user", "system"}
)

func (p *draft) readIntervals(list value) {
	count := list.count()
	if count == 0 {
		list.fail("a process needs at least one interval, the root")
	}
	list.charge(int64(count) * intervalMemory)
	if list.err != nil {
		return
	}
	p.Intervals, p.positions = make([]statfile.Interval, count), make(map[int]int, count)
	for i, item := range list.items() {
		o := item.object(intervalKeys)
		p.readPlace(o, i)
		p.readInterval(o, i)
	}
	if list.err == nil {
		p.link(list.document)
	}
}

func (p *draft) readInterval(o object, index int) {
	const longestSource = 1 << 20
	iv := &p.Intervals[index]
	iv.Type = statfile.IntervalType(o.get("type").between(1, int(statfile.TypeUser), int(statfile.TypeSequential)))
	iv.Source = o.get("source").storedName(longestSource, p.Intervals[max(iv.Parent, 0)].Source)
	o.charge(int64(len(iv.Source))) // even the parent's, since the file has it again
	iv.Line = o.get("nline").signed(0)
	iv.EndLine = o.get("nline_end").signed(iv.Line)
	iv.Expr = o.get("valvar").signed(statfile.NoExpr)
	iv.TimesAddress = o.get("ptimes").unsigned(0)

	iv.Processors, iv.Entries = o.get("qproc").ofProcesses(0), o.get("nenter").float(0)
	if !o.get("qproc").isGiven() {
		p.shares.NoProcessors = append(p.shares.NoProcessors, index)
	}
	if !o.get("nenter").isGiven() {
		p.shares.NoEntries = append(p.shares.NoEntries, index)
	}

	times := o.get("message_times").columns(messageColumns)
	iv.Sent, iv.Received = readMessages(o.get("send_count"), times), readMessages(o.get("recv_count"), times[3:])
	iv.Times = p.readMatrix(o.get("times"))
	iv.Measures = p.readMeasures(o.get("gpu"))
	iv.DeviceMask = p.readMask(o.get("gpu_mask"), iv.Measures)
	iv.Threads = p.readThreadTimes(o.get("threads"))
	o.charge(int64(len(iv.Times)+len(iv.Measures)+len(iv.Threads)) * rowMemory)
}

func readMessages(count value, times []value) statfile.Messages {
	return statfile.Messages{
		Calls: count.unsigned(0), Time: times[0].float(0), MinTime: times[1].float(0), MaxTime: times[2].float(0),
	}
}

func (p *draft) readMatrix(list value) (m statfile.Matrix) {
	for _, row := range list.items() {
		c := row.columns(cellColumns)
		cell := statfile.Cell{
			Row: p.readGroup(c[0]), Column: p.readGroup(c[1]),
			Calls: c[2].float(0), Productive: c[3].float(0), Lost: c[4].float(0),
		}
		at, isTaken := slices.BinarySearchFunc(m, cell, func(a, b statfile.Cell) int {
			return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Column, b.Column))
		})
		if isTaken {
			row.fail("the cell in row %d and column %d is given twice", cell.Row, cell.Column)
		}
		m = slices.Insert(m, at, cell)
	}
	return m
}

func (p *draft) readGroup(v value) statfile.Group {
	g := statfile.Group(v.between(0, int(statfile.GroupSystem), 0))
	if p.generation == statfile.Classic && statfile.GroupStatistics < g && g < statfile.GroupSystem {
		v.refuse("0 to 16, or 27 for SystemGrp, since the generation is classic")
	}
	return g
}

func (p *draft) readMeasures(list value) (measures []statfile.Measure) {
	taken := map[[2]int]bool{}
	for _, row := range list.items() {
		p.needDVMH(row)
		c := row.columns(measureColumns)
		device, slot := c[0].between(0, layout.Devices-1, 0), c[1].between(0, int(p.slotsOf)-1, 0)
		if taken[[2]int{device, slot}] {
			row.fail("slot %d of device %d is given twice", slot, device)
		}
		taken[[2]int{device, slot}] = true
		metric := p.slotsOf.Metric(slot)
		if _, fits := p.generation.Slot(metric); !fits {
			row.fail(`%v has no slot known to hold the GPU metric %q of %v; set "generation" back, and convert `+
				"with --generation %[1]v --allow-loss", p.generation, metric, p.slotsOf)
		}
		measures = append(measures, statfile.Measure{
			Device: device, Metric: metric, Reduced: c[2].flag(), HasOwn: c[3].flag(),
			Count: c[4].unsigned(0), Productive: c[5].float(0), Lost: c[6].float(0),
			Min: c[7].float(0), Mean: c[8].float(0), Max: c[9].float(0), Sum: c[10].float(0),
		})
	}
	return measures
}

func (p *draft) readMask(v value, measures []statfile.Measure) uint64 {
	var used uint64
	for _, m := range measures {
		used |= 1 << m.Device
	}
	mask := v.unsigned(used)
	if mask != 0 {
		p.needDVMH(v)
	}
	return mask
}

func (p *draft) readThreadTimes(list value) (threads []statfile.ThreadTime) {
	for thread, row := range list.items() {
		p.needDVMH(row)
		if thread == p.mostThreads {
			row.fail(`there are more rows than the process's %d "threads"`, p.mostThreads)
		}
		p.Threads = max(p.Threads, thread+1)
		c := row.columns(threadColumns)
		threads = append(threads, statfile.ThreadTime{Thread: thread, User: c[0].float(0), System: c[1].float(0)})
	}
	return threads
}
