package account

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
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

// SetupOf returns that of a run of a choice.
func SetupOf(c dvm.Choice) Setup {
	return Setup{Grid: c.Grid, Processes: c.Processes(), Threads: c.Threads, Devices: c.DevicesEach * c.Processes()}
}

// Choice returns the configuration to ask for to get the setup again.
func (s Setup) Choice() dvm.Choice {
	grid := s.Grid
	if dvm.Size(grid) != s.Processes || len(grid) == 0 || slices.Min(grid) < 1 {
		grid = []int{s.Processes}
	}
	return dvm.Choice{Grid: grid, Threads: max(s.Threads, 1), DevicesEach: s.DevicesEach()}
}

// Cores returns processes × threads. Every efficiency of scaling counts these.
func (s Setup) Cores() int { return s.Processes * s.Threads }

// DevicesEach returns the GPUs of a process, rounded up.
func (s Setup) DevicesEach() int { return (s.Devices + s.Processes - 1) / s.Processes }

// Compare orders setups. It takes the grids 4 and 4x1 for the same.
func (s Setup) Compare(other Setup) int {
	return cmp.Or(s.Threads-other.Threads, s.DevicesEach()-other.DevicesEach(), s.Processes-other.Processes,
		s.Devices-other.Devices, slices.Compare(dvm.CutAxes(other.Grid), dvm.CutAxes(s.Grid)))
}

// Key is equal for setups that Compare takes for the same.
func (s Setup) Key() string {
	return fmt.Sprint(dvm.CutAxes(s.Grid), s.Processes, s.Threads, s.Devices)
}

// Scaling returns a speed-up over the growth in cores, which is 1 for perfect strong scaling.
func Scaling(before float64, coresBefore int, after float64, coresAfter int) float64 {
	return float64(before*float64(coresBefore)) / float64(after*float64(coresAfter))
}
