package dvm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Weights are the widths of the slices of a grid, for each axis, in proportion to one another.
type Weights [][]float64

// FortranAxes is the most axes for which usr.par has weights that Fortran reads.
const FortranAxes = 4

// EvenWeights returns those that DVM is installed with.
func EvenWeights(grid []int) (w Weights) {
	for _, size := range grid {
		w = append(w, slices.Repeat([]float64{1}, size))
	}
	return w
}

// Cuts returns where the slices of an axis begin and end, from 0 to 1.
func (w Weights) Cuts(axis int) []float64 {
	cuts := []float64{0}
	for i, width := range w[axis] {
		cuts = append(cuts, cuts[i]+width)
	}
	for i := range cuts {
		cuts[i] /= cuts[len(cuts)-1]
	}
	return cuts
}

// Coordinate returns where a rank lies along an axis. The last axis changes fastest.
func Coordinate(grid []int, rank, axis int) int {
	for _, size := range grid[axis+1:] {
		rank /= size
	}
	return rank % grid[axis]
}

// Size returns the processes of a grid.
func Size(grid []int) int {
	size := 1
	for _, axis := range grid {
		size *= axis
	}
	return size
}

// Grids returns every grid of that many processes and axes, those with a larger first axis first.
func Grids(processes, axes int) (grids [][]int) {
	if axes <= 1 {
		return [][]int{{processes}}
	}
	var sizes []int
	for size := 1; size*size <= processes; size++ {
		if processes%size == 0 {
			sizes = append(sizes, size, processes/size)
		}
	}
	slices.Sort(sizes)
	for _, size := range slices.Backward(slices.Compact(sizes)) {
		for _, rest := range Grids(processes/size, axes-1) {
			grids = append(grids, append([]int{size}, rest...))
		}
	}
	return grids
}

// Setting is a statement of usr.par.
type Setting struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
}

// List returns the values as usr.par has them.
func (s Setting) List() string {
	words := make([]string, len(s.Values))
	for i, value := range s.Values {
		words[i] = strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strings.Join(words, ", ")
}

const (
	rankSign, rankList = "ProcWeightSign", "ProcWeightList"
	axisSign, axisList = "CoordWeightSign", "CoordWeightList"
)

// Settings returns the statements that give a program in that language the weights.
// Fortran takes a list for each axis, and C a weight for each rank.
func (w Weights) Settings(language Language) []Setting {
	if language != C {
		settings := []Setting{{Name: axisSign, Values: []float64{1}}}
		for axis, weights := range w[:min(len(w), FortranAxes)] {
			settings = append(settings, Setting{Name: fmt.Sprint(axisList, axis+1), Values: weights})
		}
		return settings
	}
	products := []float64{1}
	for _, weights := range w {
		var longer []float64
		for _, product := range products {
			for _, weight := range weights {
				longer = append(longer, product*weight)
			}
		}
		products = longer
	}
	for i := range products {
		products[i] = math.Round(1000*products[i]) / 1000
	}
	return []Setting{{Name: rankSign, Values: []float64{1}}, {Name: rankList, Values: products}}
}

// AreEven reports whether all slices of each axis have one width.
func (w Weights) AreEven() bool {
	return !slices.ContainsFunc(w, func(axis []float64) bool { return slices.Min(axis) != slices.Max(axis) })
}
