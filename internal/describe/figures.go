package describe

import "github.com/dvmstat/dvmstat/statfile/analysis"

// Figure is one of the times of an interval or of an operation.
type Figure[T analysis.Times | analysis.OperationTimes] struct {
	Key   string // in JSON and CSV, for good
	Label string // indented under the figure that it is a part of
	Of    func(*T) float64
}

type (
	times   = analysis.Times
	opTimes = analysis.OperationTimes
)

// Figures lists the times of an interval or a member.
var Figures = []Figure[times]{
	{"execution", "execution", func(t *times) float64 { return t.Execution }},
	{"productive", "productive", func(t *times) float64 { return t.Productive() }},
	{"user_cpu", "  program", func(t *times) float64 { return t.UserCPU }},
	{"system_cpu", "  runtime", func(t *times) float64 { return t.SystemCPU }},
	{"io", "  I/O", func(t *times) float64 { return t.IO }},
	{"lost", "lost", func(t *times) float64 { return t.Lost }},
	{"insufficient_user", "  serial, in the program", func(t *times) float64 { return t.InsufficientUser }},
	{"insufficient_system", "  serial, in the runtime", func(t *times) float64 { return t.InsufficientSystem }},
	{"communication", "  communication", func(t *times) float64 { return t.Communication }},
	{"idle", "  idle", func(t *times) float64 { return t.Idle }},
	{"imbalance", "load imbalance", func(t *times) float64 { return t.Imbalance }},
	{"synchronization", "synchronization", func(t *times) float64 { return t.Synchronization }},
	{"variation", "variation", func(t *times) float64 { return t.Variation }},
	{"overlap", "overlap", func(t *times) float64 { return t.Overlap }},
	{"real_sync", "real synchronization", func(t *times) float64 { return t.RealSync }},
	{"starts", "starting messages", func(t *times) float64 { return t.Starts }},
	{"threads_user", "threads, user", func(t *times) float64 { return t.ThreadsUser }},
	{"threads_system", "threads, system", func(t *times) float64 { return t.ThreadsSystem }},
	{"gpu_productive", "GPU, productive", func(t *times) float64 { return t.GPUProductive }},
	{"gpu_lost", "GPU, lost", func(t *times) float64 { return t.GPULost }},
}

// OperationFigures lists the figures of an operation: its calls, then its times.
var OperationFigures = []Figure[opTimes]{
	{"calls", "calls", func(o *opTimes) float64 { return o.Calls }},
	{"communication", "comm.", func(o *opTimes) float64 { return o.Communication }},
	{"real_sync", "real sync", func(o *opTimes) float64 { return o.RealSync }},
	{"synchronization", "sync.", func(o *opTimes) float64 { return o.Synchronization }},
	{"variation", "variation", func(o *opTimes) float64 { return o.Variation }},
	{"overlap", "overlap", func(o *opTimes) float64 { return o.Overlap }},
}
