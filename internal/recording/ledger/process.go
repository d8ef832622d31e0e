package ledger

import (
	"runtime"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// Version is what a recorded process has in place of DVM's version.
const Version = "dvmstat"

// Process returns a finished ledger as a process that ran alone.
func (l *Ledger) Process(rank int, host string) *statfile.Process {
	p := &statfile.Process{
		Rank: rank, Version: Version, Platform: runtime.GOOS + "-" + runtime.GOARCH, Host: host,
		Threads: 1, Events: slices.Clip(l.events), SmallBuffer: l.dropped,
	}
	for _, iv := range l.intervals {
		p.Intervals = append(p.Intervals, iv.stored())
	}
	p.Link()
	return p
}

func (iv interval) stored() statfile.Interval {
	out := statfile.Interval{
		Source: iv.Source, Line: iv.Line, EndLine: iv.Line, Type: statfile.TypeUser, Expr: iv.Expr,
		Parent: iv.parent, Processors: 1, Entries: float64(iv.entries),
	}
	own := statfile.Cell{Row: statfile.GroupUser, Column: statfile.GroupUser, Productive: iv.own.Seconds()}
	if iv.parent == statfile.None {
		out.Type = statfile.TypeSequential
		own = statfile.Cell{Row: statfile.GroupSystem, Column: statfile.GroupSystem, Lost: iv.own.Seconds()}
	}
	out.Times.Add(own) // Add leaves out a cell of zeros
	for op := range statfile.Operations {
		w := iv.waits[op]
		out.Times.Add(statfile.Cell{Row: statfile.GroupUser, Column: op.Group(), Calls: float64(w.calls)})
		out.Times.Add(statfile.Cell{
			Row: op.Group(), Column: statfile.GroupMessagePassing, Calls: float64(w.calls), Lost: w.time.Seconds(),
		})
	}
	return out
}
