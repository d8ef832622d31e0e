package ingest

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// document is a run as an input gives it.
type document struct {
	grid      []int
	processes []*statfile.Process // without their intervals
	missing   []int
	sheets    []*sheet
	lacks     analysis.Lack
	partial   bool // some time stamps were dropped
	warnings  []string

	depthFirst bool    // the sheets are sure to be in that order
	rounding   float64 // the most by which a figure is off
	memory     budget
}

// sheet is the figures of one interval.
type sheet struct {
	place    string // in the input, for errors
	interval analysis.Interval
	members  int
	threads  int              // over all members
	columns  map[int]*column  // by rank; there may be fewer than members
	extremes map[int]struct{} // other ranks that are known to be members
}

// column is the figures of one rank in an interval.
type column struct {
	recorded   bool // its times are; threads and devices may be in any case
	times      analysis.Times
	operations [statfile.Operations]analysis.OperationTimes
	threads    []statfile.ThreadTime
	threadsAll int // how many the process has, at least
	devices    []statfile.Device
	measures   []statfile.Measure
}

func (s *sheet) column(rank int) *column {
	if s.columns[rank] == nil {
		s.columns[rank] = &column{}
	}
	return s.columns[rank]
}

// figure is one of the times, with the names that the inputs give it.
type figure struct {
	row, key string
	of       func(*analysis.Times) *float64
}

var figures = []figure{
	{"Execution time", "exec_time", func(t *analysis.Times) *float64 { return &t.Execution }},
	{"User CPU time", "prod_cpu", func(t *analysis.Times) *float64 { return &t.UserCPU }},
	{"Sys. CPU time", "prod_sys", func(t *analysis.Times) *float64 { return &t.SystemCPU }},
	{"I/O time", "prod_io", func(t *analysis.Times) *float64 { return &t.IO }},
	{"User insufficient par.", "insuf_user", func(t *analysis.Times) *float64 { return &t.InsufficientUser }},
	{"Sys.insufficient par.", "insuf_sys", func(t *analysis.Times) *float64 { return &t.InsufficientSystem }},
	{"Communication", "comm", func(t *analysis.Times) *float64 { return &t.Communication }},
	{"Idle time", "idle", func(t *analysis.Times) *float64 { return &t.Idle }},
	{"Lost time", "lost_time", func(t *analysis.Times) *float64 { return &t.Lost }},
	{"Real synchronization", "real_comm", func(t *analysis.Times) *float64 { return &t.RealSync }},
	{"Start operation", "comm_start", func(t *analysis.Times) *float64 { return &t.Starts }},
	{"Load imbalance", "load_imb", func(t *analysis.Times) *float64 { return &t.Imbalance }},
	{"Synchronization", "synch", func(t *analysis.Times) *float64 { return &t.Synchronization }},
	{"Variation", "time_var", func(t *analysis.Times) *float64 { return &t.Variation }},
	{"Overlap", "overlap", func(t *analysis.Times) *float64 { return &t.Overlap }},
	{"Threads user time", "thr_user_time", func(t *analysis.Times) *float64 { return &t.ThreadsUser }},
	{"Threads system time", "thr_sys_time", func(t *analysis.Times) *float64 { return &t.ThreadsSystem }},
	{"Productive time GPU", "gpu_time_prod", func(t *analysis.Times) *float64 { return &t.GPUProductive }},
	{"Lost time GPU", "gpu_time_lost", func(t *analysis.Times) *float64 { return &t.GPULost }},
}

// operationFigure is one of an operation's times. Its row is that of the sum over operations.
type operationFigure struct {
	heading, row, key string
	of                func(*analysis.OperationTimes) *float64
}

var operationFigures = []operationFigure{
	{"Communic", "Communication", "comm", func(o *analysis.OperationTimes) *float64 { return &o.Communication }},
	{
		"Real_sync", "Real synchronization", "real_comm",
		func(o *analysis.OperationTimes) *float64 { return &o.RealSync },
	},
	{"Synchro", "Synchronization", "synch", func(o *analysis.OperationTimes) *float64 { return &o.Synchronization }},
	{"Variation", "Variation", "time_var", func(o *analysis.OperationTimes) *float64 { return &o.Variation }},
	{"Overlap", "Overlap", "overlap", func(o *analysis.OperationTimes) *float64 { return &o.Overlap }},
}

func figureInRow(row string) (figure, bool) {
	i := slices.IndexFunc(figures, func(f figure) bool { return f.row == row })
	return figures[max(i, 0)], i >= 0
}

func unrecordedTimes() (t analysis.Times) {
	for _, f := range figures {
		*f.of(&t) = math.NaN()
	}
	return t
}

func unrecordedOperation() (o analysis.OperationTimes) {
	o.Calls = math.NaN()
	for _, f := range operationFigures {
		*f.of(&o) = math.NaN()
	}
	return o
}

// agree reports whether two sums differ by no more than the rounding of that many terms.
// What is not a number agrees with anything: a report may print one.
func (b *document) agree(x, y float64, terms int) bool {
	return !(math.Abs(x-y) > float64(terms)*b.rounding+1e-9*math.Abs(x))
}
