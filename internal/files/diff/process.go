package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

func (c *comparison) processes(a, b *statfile.Process) {
	c.Processes++
	same(c, "smallbuff", a.SmallBuffer, b.SmallBuffer)
	same(c, "mpstype", a.MessageLayer, b.MessageLayer)
	same(c, "ioproc", a.IORank, b.IORank)
	c.address(a.Address, b.Address)
	c.float("proctime", a.Calibration, b.Calibration)
	c.name("version", a.Version, b.Version)
	c.name("platform", a.Platform, b.Platform)
	if a.NoHost != b.NoHost {
		c.onlyOne("host", b.NoHost)
	} else {
		c.name("host", a.Host, b.Host)
	}
	same(c, "threadsAmount", a.Threads, b.Threads)
	number := 0
	c.at.element = func() string { return fmt.Sprintf("gpu[%d]", number) }
	for ; number < layout.Devices; number++ {
		same(c, ".id", a.Device(number).ID, b.Device(number).ID)
		c.name(".name", a.Device(number).Name, b.Device(number).Name)
	}

	for i := range max(len(a.Intervals), len(b.Intervals)) {
		having := a
		if i >= len(a.Intervals) {
			having = b
		}
		c.at = place{interval: &having.Intervals[i], index: i}
		if i < min(len(a.Intervals), len(b.Intervals)) {
			c.intervals(&a.Intervals[i], &b.Intervals[i])
		} else {
			c.onlyOne("", having == a)
		}
	}
	c.events(a.Events, b.Events)
}

func (c *comparison) intervals(a, b *statfile.Interval) {
	c.name("source", a.Source, b.Source)
	same(c, "nlev", a.Level, b.Level)
	same(c, "type", a.Type, b.Type)
	same(c, "nline", a.Line, b.Line)
	same(c, "nline_end", a.EndLine, b.EndLine)
	sameOrNone(c, "valvar", a.Expr, b.Expr, statfile.NoExpr)
	same(c, "qproc", a.Processors, b.Processors)
	same(c, "SendCallCount", a.Sent.Calls, b.Sent.Calls)
	same(c, "RecvCallCount", a.Received.Calls, b.Received.Calls)
	sameOrNone(c, "up", a.Parent, b.Parent, statfile.None)
	sameOrNone(c, "next", a.NextSibling, b.NextSibling, statfile.None)
	sameOrNone(c, "down", a.FirstChild, b.FirstChild, statfile.None)
	c.address(a.TimesAddress, b.TimesAddress)
	c.float("nenter", a.Entries, b.Entries)
	c.float("SendCallTime", a.Sent.Time, b.Sent.Time)
	c.float("MinSendCallTime", a.Sent.MinTime, b.Sent.MinTime)
	c.float("MaxSendCallTime", a.Sent.MaxTime, b.Sent.MaxTime)
	c.float("RecvCallTime", a.Received.Time, b.Received.Time)
	c.float("MinRecvCallTime", a.Received.MinTime, b.Received.MinTime)
	c.float("MaxRecvCallTime", a.Received.MaxTime, b.Received.MaxTime)
	same(c, "mask", a.DeviceMask, b.DeviceMask)
	c.matrices(a.Times, b.Times)
	c.measures(a.Measures, b.Measures)
	c.threads(a.Threads, b.Threads)
}

// pair visits the items of two sorted lists, with nil for one that a list lacks. The name of
// the item being visited goes before its fields.
func pair[T any](c *comparison, a, b []T, order func(a, b *T) int, name func(*T) string, visit func(a, b *T)) {
	if len(a)+len(b) == 0 {
		return
	}
	var left, right *T
	c.at.element = func() string { return name(cmp.Or(left, right)) }
	for len(a)+len(b) > 0 {
		first := cmp.Compare(len(b), len(a))
		if len(a) > 0 && len(b) > 0 {
			first = order(&a[0], &b[0])
		}
		left, right = nil, nil
		if first <= 0 {
			left, a = &a[0], a[1:]
		}
		if first >= 0 {
			right, b = &b[0], b[1:]
		}
		visit(left, right)
	}
}

func (c *comparison) matrices(a, b statfile.Matrix) {
	order := func(a, b *statfile.Cell) int { return (int(a.Row)-int(b.Row))<<8 + int(a.Column) - int(b.Column) }
	name := func(cell *statfile.Cell) string { return fmt.Sprintf("times[%v][%v]", cell.Row, cell.Column) }
	var blank statfile.Cell
	pair(c, a, b, order, name, func(a, b *statfile.Cell) {
		a, b = cmp.Or(a, &blank), cmp.Or(b, &blank)
		c.float(".calls", a.Calls, b.Calls)
		c.float(".productive", a.Productive, b.Productive)
		c.float(".lost", a.Lost, b.Lost)
	})
}

// measures goes by what they measure, since generations keep that in different slots.
func (c *comparison) measures(a, b []statfile.Measure) {
	order := func(a, b *statfile.Measure) int {
		return cmp.Or(cmp.Compare(a.Device, b.Device), cmp.Compare(a.Metric, b.Metric))
	}
	for _, list := range [][]statfile.Measure{a, b} {
		slices.SortFunc(list, func(a, b statfile.Measure) int { return order(&a, &b) })
	}
	name := func(m *statfile.Measure) string { return fmt.Sprintf("gpu[%d].metrics[%v]", m.Device, m.Metric) }
	pair(c, a, b, order, name, func(a, b *statfile.Measure) {
		if a == nil || b == nil {
			c.onlyOne("", a != nil)
			return
		}
		same(c, ".isReduced", a.Reduced, b.Reduced)
		same(c, ".hasOwnMeasures", a.HasOwn, b.HasOwn)
		same(c, ".countMeasures", a.Count, b.Count)
		c.float(".timeProductive", a.Productive, b.Productive)
		c.float(".timeLost", a.Lost, b.Lost)
		c.float(".min", a.Min, b.Min)
		c.float(".mean", a.Mean, b.Mean)
		c.float(".max", a.Max, b.Max)
		c.float(".sum", a.Sum, b.Sum)
	})
}

func (c *comparison) threads(a, b []statfile.ThreadTime) {
	order := func(a, b *statfile.ThreadTime) int { return a.Thread - b.Thread }
	name := func(t *statfile.ThreadTime) string { return fmt.Sprintf("threads[%d]", t.Thread) }
	var blank statfile.ThreadTime
	pair(c, a, b, order, name, func(a, b *statfile.ThreadTime) {
		a, b = cmp.Or(a, &blank), cmp.Or(b, &blank)
		c.float(".userTime", a.User, b.User)
		c.float(".systemTime", a.System, b.System)
	})
}
