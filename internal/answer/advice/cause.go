package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Cause is a reason for losing time that a user can act on.
type Cause uint8

// The causes. Those from IdleThreads on lie within time that DVM calls productive.
const (
	Imbalance Cause = iota
	SlowHost
	Serial
	Grid
	Reduction
	Shadow
	Pipeline
	Remote
	Redistribution
	IO
	Overhead
	IdleThreads
	GPUIdle
	GPUCopies
	GPUOther

	// Causes is their number.
	Causes
)

var causeNames = [Causes]struct{ key, title string }{
	Imbalance:      {"imbalance", "uneven work"},
	SlowHost:       {"slow_host", "a slow host"},
	Serial:         {"serial", "serial work"},
	Grid:           {"grid", "a wrong grid"},
	Reduction:      {"reduction", "reductions"},
	Shadow:         {"shadow", "shadow edges"},
	Pipeline:       {"pipeline", "a pipeline"},
	Remote:         {"remote", "remote access"},
	Redistribution: {"redistribution", "redistribution"},
	IO:             {"io", "input and output"},
	Overhead:       {"overhead", "runtime overhead"},
	IdleThreads:    {"threads", "idle threads"},
	GPUIdle:        {"gpu_idle", "idle GPUs"},
	GPUCopies:      {"gpu_copies", "GPU copies"},
	GPUOther:       {"gpu_other", "other GPU work"},
}

// String returns the cause's key in JSON.
func (c Cause) String() string { return causeNames[c].key }

// Title returns the cause's name for people.
func (c Cause) Title() string { return causeNames[c].title }

var causeOf = [statfile.Operations]Cause{
	statfile.OpIO: IO, statfile.OpReduction: Reduction, statfile.OpShadow: Shadow, statfile.OpRemote: Remote, statfile.OpRedistribution: Redistribution,
}

// Operation returns the operation that the cause is about, if it is about one.
func (c Cause) Operation() (statfile.Operation, bool) {
	if c == Pipeline {
		c = Shadow
	}
	i := slices.Index(causeOf[:], c)
	return statfile.Operation(i), i >= 0
}

// busy returns the time in which a rank was busy outside the operations.
func busy(s *analysis.Split) float64 { return s.Useful + s.Repeated + s.Overhead + s.Measuring }
