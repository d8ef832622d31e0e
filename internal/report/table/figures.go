package table

import "github.com/dvmstat/dvmstat/statfile/analysis"

// Figure is one of the times of an interval or of an operation.
type Figure[T analysis.Times | analysis.OperationTimes] struct {
	Key     string // in JSON and CSV, for good
	Label   string
	Of      func(*T) float64
	Part    bool // of the last figure before it that is none
	Stamped bool // it rests on time stamps
}

type (
	times   = analysis.Times
	opTimes = analysis.OperationTimes
)

// TimeFigures lists the times of an interval or a member.
var TimeFigures = []Figure[times]{
	{Key: "execution", Label: "execution", Of: func(t *times) float64 { return t.Execution }},
	{Key: "productive", Label: "productive", Of: func(t *times) float64 { return t.Productive() }},
	{Key: "user_cpu", Label: "program", Part: true, Of: func(t *times) float64 { return t.UserCPU }},
	{Key: "system_cpu", Label: "runtime", Part: true, Of: func(t *times) float64 { return t.SystemCPU }},
	{Key: "io", Label: "I/O", Part: true, Of: func(t *times) float64 { return t.IO }},
	{Key: "lost", Label: "lost", Of: func(t *times) float64 { return t.Lost }},
	{
		Key: "insufficient_user", Label: "serial, in the program", Part: true,
		Of: func(t *times) float64 { return t.InsufficientUser },
	},
	{Key: "insufficient_system", Label: "serial, in the runtime", Part: true, Of: func(t *times) float64 {
		return t.InsufficientSystem
	}},
	{Key: "communication", Label: "communication", Part: true, Of: func(t *times) float64 { return t.Communication }},
	{Key: "idle", Label: "idle", Part: true, Of: func(t *times) float64 { return t.Idle }},
	{Key: "imbalance", Label: "load imbalance", Of: func(t *times) float64 { return t.Imbalance }},
	{
		Key: "synchronization", Stamped: true, Label: "synchronization",
		Of: func(t *times) float64 { return t.Synchronization },
	},
	{Key: "variation", Stamped: true, Label: "variation", Of: func(t *times) float64 { return t.Variation }},
	{Key: "overlap", Stamped: true, Label: "overlap", Of: func(t *times) float64 { return t.Overlap }},
	{Key: "real_sync", Label: "real synchronization", Of: func(t *times) float64 { return t.RealSync }},
	{Key: "starts", Label: "starting messages", Of: func(t *times) float64 { return t.Starts }},
	{Key: "threads_user", Label: "threads, user", Of: func(t *times) float64 { return t.ThreadsUser }},
	{Key: "threads_system", Label: "threads, system", Of: func(t *times) float64 { return t.ThreadsSystem }},
	{Key: "gpu_productive", Label: "GPU, productive", Of: func(t *times) float64 { return t.GPUProductive }},
	{Key: "gpu_lost", Label: "GPU, lost", Of: func(t *times) float64 { return t.GPULost }},
}

// OperationFigures lists the figures of an operation: its calls, then its times.
var OperationFigures = []Figure[opTimes]{
	{Key: "calls", Label: "calls", Of: func(o *opTimes) float64 { return o.Calls }},
	{Key: "communication", Label: "comm.", Of: func(o *opTimes) float64 { return o.Communication }},
	{Key: "real_sync", Label: "real sync", Of: func(o *opTimes) float64 { return o.RealSync }},
	{Key: "synchronization", Stamped: true, Label: "sync.", Of: func(o *opTimes) float64 { return o.Synchronization }},
	{Key: "variation", Stamped: true, Label: "variation", Of: func(o *opTimes) float64 { return o.Variation }},
	{Key: "overlap", Stamped: true, Label: "overlap", Of: func(o *opTimes) float64 { return o.Overlap }},
}
