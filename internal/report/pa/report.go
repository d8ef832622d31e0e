// Package pa writes the text report of DVM's analyzer, dvm pa, byte for
// byte: trailing spaces and all, since scripts scrape it.
package pa

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

const rule = "-------------------------------------------------------------------------\n"

type report struct {
	printer
	Options
	run  *analysis.Run
	sums []matrixSums

	noneExists bool // of the processors that Options selects

	// These are of the current interval.
	columns []*analysis.Member // as Options selects them
	calls   int64              // see countCalls
	shown   []operationColumn  // in the tables of operations
}

// Write writes the report. The version is this program's, for the third line.
func Write(w *bufio.Writer, run *analysis.Run, version string, o Options) {
	r := &report{printer: printer{width: figureWidth(run.Root())}, Options: o, run: run}
	r.noneExists = o.SelectsOnlyAbsent(run)
	for _, m := range o.matrices {
		r.sums = append(r.sums, m.sum(run))
	}
	r.heading(version)
	w.Write(r.out)
	r.writeIntervals(w)
	r.out = nil
	r.calibration()
	w.Write(r.out)
}

// writeIntervals lays out batches of intervals on several cores, and writes them in order.
func (r *report) writeIntervals(w *bufio.Writer) {
	const membersInBatch, leastShared = 48, 256
	if len(r.run.Intervals)*len(r.run.Processes) < leastShared { // fresh memory for each core would cost more
		for _, iv := range r.run.Intervals {
			r.out = r.out[:0]
			r.interval(iv)
			w.Write(r.out)
		}
		return
	}
	batches := slices.Chunk(r.run.Intervals, 1+membersInBatch/len(r.run.Processes))
	for out := range parallel.Map(batches, func(lane *report, batch []*analysis.Interval) []byte {
		lane.width, lane.Options, lane.run, lane.sums = r.width, r.Options, r.run, r.sums
		lane.noneExists, lane.out = r.noneExists, lane.out[:0]
		for _, iv := range batch {
			lane.interval(iv)
		}
		return lane.out
	}) {
		w.Write(out)
	}
}

func figureWidth(root *analysis.Interval) int {
	var largest float64
	for _, op := range root.Operations {
		for _, column := range operationColumns {
			if v := column.of(&op); v > largest {
				largest = v
			}
		}
	}
	return widthFor(largest)
}

func (r *report) heading(version string) {
	last := r.run.Processes[len(r.run.Processes)-1]
	fmt.Fprintf(r, "Processor system=%s\n", text.Join(r.run.Grid, "*"))
	fmt.Fprintf(r, "Statistics has been accumulated on DVM-system version %s, platform %s\n", text.Escape(last.Version),
		text.Escape(last.Platform))
	// The platform is not the host's, so that a report is the same everywhere.
	fmt.Fprintf(r, "Analyzer is executing on DVM-system version %s, platform dvmstat\n", version)
	for _, p := range r.run.Processes {
		if p.SmallBuffer {
			r.text("!! Not all times of collective operations were accumulated\n")
			break
		}
	}
	if len(r.run.Missing) > 0 {
		fmt.Fprintf(r, "!! Salvaged from a damaged file, without %s\n", text.Count(len(r.run.Missing), "processor"))
	}
}

func (r *report) interval(iv *analysis.Interval) {
	if iv.Level > r.MaxLevel {
		return
	}
	r.columns = r.columns[:0]
	for _, m := range iv.Members {
		if r.Processors == nil || r.Processors.Has(m.Process.Rank+1) {
			r.columns = append(r.columns, m)
		}
	}
	r.calls, r.shown = countCalls(iv), shownColumns(iv)
	r.title(iv)
	r.mainBlock(iv)
	r.operationTotals(iv)
	for _, sums := range r.sums {
		r.matrix(iv, sums)
	}
	if r.CPU {
		r.comparative(iv)
		r.comparativeOperations(iv)
		r.execution(iv)
	}
	r.text("\n")
	r.threads()
	if r.GPU && r.Processors.Last() != 0 {
		r.text("\n")
		r.devices(iv)
	}
}

func (r *report) title(iv *analysis.Interval) {
	r.text(rule)
	r.text("INTERVAL ( NLINE=").whole(iv.Line, 0)
	if iv.Source != "" || r.run.Generation != statfile.Classic {
		r.text(" SOURCE=").text(text.Escape(iv.Source))
	}
	r.text(" ) LEVEL=").whole(int64(iv.Level), 0).text(" ")
	if iv.Parent != nil {
		r.text(iv.Type.String())
	}
	r.text(" EXE_COUNT=").whole(iv.Count, 0)
	if iv.Expr != statfile.NoExpr {
		r.text(" EXPR=").whole(iv.Expr, 0)
	}
	r.text("\n")
}

func (r *report) mainBlock(iv *analysis.Interval) {
	t := &iv.Times
	label := func(name string) *printer { return r.left(name, 28) }
	optional := func(shown bool, name string, v float64, end string) {
		if shown {
			label(name).figure(v).text(end)
		}
	}
	r.text("--- The main characteristics --- \n")
	label("Parallelization efficiency").figure(iv.Efficiency()).text(" \n")
	label("Execution time").figure(t.Execution).text(" \n")
	label("Processors").whole(int64(len(iv.Members)), r.width).text("\n")
	if r.run.Generation != statfile.Classic {
		var threads int64
		for _, m := range iv.Members {
			threads += int64(m.Process.Threads)
		}
		label("Threads amount").whole(threads, r.width).text("\n")
	}
	label("Total time").figure(iv.Total()).text("\n")
	if above(t.Productive()) {
		label("Productive time").figure(t.Productive()).
			text(" ( CPU= ").fixed(t.UserCPU, 0).text(" Sys= ").fixed(t.SystemCPU, 0).
			text(" I/O= ").fixed(t.IO, 0).text(" )\n")
	}
	optional(above(t.Lost), "Lost  time", t.Lost, " \n")
	if t.Insufficient() != 0 {
		label("   Insufficient parallelism").figure(t.Insufficient()).
			text(" ( User= ").fixed(t.InsufficientUser, 0).text(" Sys= ").fixed(t.InsufficientSystem, 0).text(" )\n")
	}
	if t.Communication != 0 {
		label("   Communication").figure(t.Communication).
			text(" ( Real_sync= ").fixed(t.RealSync, 0).text(" Starts= ").fixed(t.Starts, 0).text(" )\n")
	}
	optional(t.Idle != 0, "   Idle time", t.Idle, "\n")
	optional(t.Imbalance != 0, "Load imbalance", t.Imbalance, "\n")
	optional(t.Synchronization != 0, "Synchronization", t.Synchronization, "\n")
	optional(t.Variation != 0, "Time variation", t.Variation, "\n")
	optional(above(t.Overlap), "Overlap", t.Overlap, "\n")
	optional(above(t.ThreadsUser), "Threads user time", t.ThreadsUser, "\n")
	optional(above(t.ThreadsSystem), "Threads system time", t.ThreadsSystem, "\n")
	optional(above(t.GPUProductive), "Productive time GPU", t.GPUProductive, "\n")
	optional(above(t.GPULost), "Lost time GPU", t.GPULost, "\n")
}

// above is the test for showing a row. A NaN passes it: hiding one would pass for a zero.
func above(sum float64) bool { return !(sum <= 0) }

func (r *report) calibration() {
	processes := r.run.Processes
	named := func(i int) string {
		p := processes[i]
		return fmt.Sprintf("%s(%d) %f", text.Escape(p.Host), p.Rank+1, p.Calibration)
	}
	r.text(rule).text("Name (number) and performance time of processors\n")
	for i := range processes {
		r.text(named(i)).text("\n")
	}
	s := spreadOf(len(processes), func(i int) float64 { return processes[i].Calibration })
	fmt.Fprintf(r, "min - %s; max - %s; mid - %f\n", named(s.firstMin), named(s.firstMax), s.mean)
}

// spread is the extremes of a figure, with their indexes.
type spread struct {
	min, max, sum, mean         float64
	firstMin, firstMax, lastMax int
}

func spreadOf(n int, value func(i int) float64) spread {
	s := spread{min: value(0), max: value(0)}
	for i := range n {
		v := value(i)
		s.sum += v
		if v < s.min {
			s.min, s.firstMin = v, i
		}
		if v > s.max {
			s.max, s.firstMax = v, i
		}
		if v == s.max {
			s.lastMax = i
		}
	}
	s.mean = s.sum / float64(n)
	return s
}
