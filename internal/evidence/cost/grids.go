// Package cost has the laws by which a run's costs change with its grid and its number of processes, and
// their constants. What they give is an estimate: it may order trials, but only a trial proves a gain.
package cost

import "github.com/dvmstat/dvmstat/internal/dvm"

const (
	// Crowding is how many times its ideal time the work loses on the most cores, which share memory.
	Crowding = 4

	stridedFace  = 4    // how many times more a face costs if it is gathered an element at a time
	stageSeconds = 3e-6 // for the message of one step of a pipeline

	// Before anything is measured, edges and dependences are assumed to add these shares to the work.
	edgeShare, dependenceShare = 0.02, 0.3
)

// Edges returns how much an inner rank exchanges on a grid, in proportion to other grids. The extents are
// those of the dimension that each axis cuts, and may be nil. One axis cuts the contiguous dimension.
func Edges(grid []int, extents []float64, contiguous int) (edges float64) {
	for axis, size := range grid {
		face := float64(size) / float64(dvm.Size(grid)) // the block's volume over its length along the axis
		if axis < len(extents) {
			face /= extents[axis]
		}
		if axis == contiguous {
			face *= stridedFace
		}
		edges += face * float64(min(size-1, 2))
	}
	return edges
}

// Stages returns the seconds that the messages of a pipeline take, in a loop that is entered so often.
func Stages(entries, stages float64) float64 { return entries * stages * stageSeconds }

// CoreShare returns how much of the work falls to one core.
func CoreShare(cores, mostCores, crowding float64) float64 { return 1/cores + crowding/mostCores }

// TiltShown returns how much of the unevenness along an axis shows when it is cut into so many slices.
func TiltShown(slices int) float64 { return 1 - 1/float64(slices) }

// Unmeasured returns the factor on the work for the logarithm of a grid's edges, and for the dependent
// axes that it cuts.
func Unmeasured(edges, cutDependences float64) float64 {
	return 1 + edgeShare*edges + dependenceShare*cutDependences
}
