package account

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Setup is what a run was given.
type Setup struct {
	Grid                        []int
	Processes, Threads, Devices int
}

func setupOf(run *analysis.Run) Setup {
	processes := len(run.Processes) + len(run.Missing)
	devices := run.Devices() * processes / len(run.Processes)
	return Setup{Grid: run.Grid, Processes: processes, Threads: run.Threads(), Devices: devices}
}

// Cores returns processes × threads. Every efficiency of scaling counts these.
func (s Setup) Cores() int { return s.Processes * s.Threads }

// DevicesEach returns the GPUs of a process, rounded up.
func (s Setup) DevicesEach() int { return (s.Devices + s.Processes - 1) / s.Processes }

// Compare orders setups. It takes the grids 4 and 4x1 for the same.
func (s Setup) Compare(other Setup) int {
	return cmp.Or(s.Threads-other.Threads, s.DevicesEach()-other.DevicesEach(), s.Processes-other.Processes,
		s.Devices-other.Devices, slices.Compare(cutAxes(other.Grid), cutAxes(s.Grid)))
}

// Key is equal for setups that Compare takes for the same.
func (s Setup) Key() string { return fmt.Sprint(cutAxes(s.Grid), s.Processes, s.Threads, s.Devices) }

// cutAxes leaves out the axes after the last one that is cut.
func cutAxes(grid []int) []int {
	for len(grid) > 0 && grid[len(grid)-1] == 1 {
		grid = grid[:len(grid)-1]
	}
	return grid
}

// Scaling returns a speed-up over the growth in cores, which is 1 for perfect strong scaling.
func Scaling(before float64, coresBefore int, after float64, coresAfter int) float64 {
	return float64(before*float64(coresBefore)) / float64(after*float64(coresAfter))
}
