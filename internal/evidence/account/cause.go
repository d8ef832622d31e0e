package account

import (
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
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

	// Useful stands for the program's own work, which is no loss.
	Useful = Causes
)

var causeNames = [Useful + 1]struct{ key, title string }{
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
	Useful:         {"", "useful work"},
}

// String returns the cause's key in JSON.
func (c Cause) String() string { return causeNames[c].key }

// Title returns the cause's name for people.
func (c Cause) Title() string { return causeNames[c].title }

var causeOf = [statfile.Operations]Cause{
	statfile.OpIO: IO, statfile.OpReduction: Reduction, statfile.OpShadow: Shadow, statfile.OpRemote: Remote,
	statfile.OpRedistribution: Redistribution,
}

// Operation returns the operation that the cause is about, if it is about one.
func (c Cause) Operation() (statfile.Operation, bool) {
	if c == Pipeline {
		c = Shadow
	}
	i := slices.Index(causeOf[:], c)
	return statfile.Operation(i), i >= 0
}

// HasPlace reports whether one line of the program can be to blame for the cause.
func (c Cause) HasPlace() bool { return c != SlowHost && c != Grid }
