package dvm

import (
	"fmt"
	"slices"
)

// Choice is a configuration that can be run.
type Choice struct {
	Grid        []int `json:"grid"`
	Threads     int   `json:"threads"`
	DevicesEach int   `json:"gpus"`
}

// The limits of a Choice.
const (
	MostCores = 1 << 20
	MostAxes  = 7 // those of a Fortran array
)

// IsValid reports whether the choice is within the limits.
func (c Choice) IsValid() bool {
	cores := float64(c.Threads) // an int could overflow
	for _, size := range c.Grid {
		cores *= float64(max(size, 0))
	}
	return len(c.Grid) > 0 && len(c.Grid) <= MostAxes && cores >= 1 && cores <= MostCores && c.DevicesEach >= 0
}

// Processes returns how many the grid has.
func (c Choice) Processes() int { return Size(c.Grid) }

// Cores returns processes × threads.
func (c Choice) Cores() int { return c.Processes() * c.Threads }

// Key is equal for choices that differ only in spare axes of size 1.
func (c Choice) Key() string {
	return fmt.Sprint(CutAxes(c.Grid), c.Processes(), c.Threads, c.DevicesEach*c.Processes())
}

// Size returns that of an axis, which is 1 if the grid lacks it.
func (c Choice) Size(axis int) int { return AxisSize(c.Grid, axis) }

// Padded returns the choice with at least that many axes.
func (c Choice) Padded(axes int) Choice {
	c.Grid = slices.Concat(c.Grid, slices.Repeat([]int{1}, max(axes-len(c.Grid), 0)))
	return c
}

// AxisSize allows for a grid that was given without its last axes.
func AxisSize(grid []int, axis int) int {
	if axis < 0 || axis >= len(grid) {
		return 1
	}
	return grid[axis]
}

// CutAxes leaves out the axes after the last one that is cut.
func CutAxes(grid []int) []int {
	for len(grid) > 0 && grid[len(grid)-1] == 1 {
		grid = grid[:len(grid)-1]
	}
	return grid
}
