package balance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// field is work over the unit cube, in cells that are cut by the same planes.
type field struct {
	cuts [][]float64 // for each axis, from 0 to 1
	work []float64   // the last axis changes fastest
}

func cutsOf(w dvm.Weights) (cuts [][]float64) {
	for axis := range w {
		cuts = append(cuts, w.Cuts(axis))
	}
	return cuts
}

// stride returns how far apart in work two neighbours along an axis are.
func (f field) stride(axis int) int {
	stride := 1
	for _, planes := range f.cuts[axis+1:] {
		stride *= len(planes) - 1
	}
	return stride
}

// along remakes each line of cells that runs along an axis, for other cuts of it.
func (f field) along(axis int, cuts []float64, remake func(line, out []float64)) field {
	before, after, stride := len(f.cuts[axis])-1, len(cuts)-1, f.stride(axis)
	g := field{cuts: slices.Clone(f.cuts), work: make([]float64, len(f.work)/before*after)}
	g.cuts[axis] = cuts
	line, out := make([]float64, before), make([]float64, after)
	for number := range len(f.work) / before {
		block, offset := number/stride, number%stride
		for i := range line {
			line[i] = f.work[(block*before+i)*stride+offset]
		}
		remake(line, out)
		for i, work := range out {
			g.work[(block*after+i)*stride+offset] = work
		}
	}
	return g
}

// A rank's time is the work of its whole block, and the cuts must move within blocks. So
// the density in each is taken to rise as the neighbours suggest, though never past them.

// refined returns the field in finer cells.
func (f field) refined() field {
	const mostCells, mostParts = 4096, 8
	cutAxes := 0
	for _, planes := range f.cuts {
		cutAxes += min(len(planes)-2, 1)
	}
	parts := min(int(math.Pow(mostCells/float64(len(f.work)), 1/float64(cutAxes))), mostParts)
	for axis, planes := range f.cuts {
		if len(planes) < 3 || parts < 2 {
			continue
		}
		fine := []float64{0}
		for i := range len(planes) - 1 {
			fine = append(fine, floats.Span(make([]float64, parts+1), planes[i], planes[i+1])[1:]...)
		}
		f = f.along(axis, fine, func(line, out []float64) {
			for i, work := range line {
				rise := riseIn(line, planes, i)
				for k := range parts {
					out[i*parts+k] = (work + rise*((float64(k)+0.5)/float64(parts)-0.5)) / float64(parts)
				}
			}
		})
	}
	return f
}

// riseIn returns by how much the density rises across a cell, times its width.
func riseIn(line, planes []float64, i int) float64 {
	width := func(k int) float64 { return planes[k+1] - planes[k] }
	slope := func(k int) float64 { // from cell k to the next
		k = max(min(k, len(line)-2), 0)
		return (line[k+1]/width(k+1) - line[k]/width(k)) / ((width(k) + width(k+1)) / 2)
	}
	left, right := slope(i-1), slope(i)
	switch i { // an end has one neighbour, so the next slope must bear it out
	case 0:
		left = slope(1)
	case len(line) - 1:
		right = slope(i - 2)
	}
	if left*right <= 0 {
		return 0
	}
	steepness := min(math.Abs(left+right)/2, 2*math.Abs(left), 2*math.Abs(right))
	return math.Copysign(min(steepness*width(i)*width(i), 2*line[i]), left)
}

// recutter has room that serves one field after another, since a search cuts hundreds.
type recutter struct{ room, spare []float64 }

// recut returns the work of each block between other cuts. It is valid until the next call.
func (r *recutter) recut(f field, cuts [][]float64) []float64 {
	f.cuts = slices.Clone(f.cuts)
	// Axes that lose cells go first, so that no step has more than the first or the last.
	for _, growing := range []bool{false, true} {
		for axis, planes := range cuts {
			if len(planes) > len(f.cuts[axis]) == growing {
				r.room, r.spare = f.spread(axis, planes, r.spare), r.room
				f.work, f.cuts[axis] = r.room, planes
			}
		}
	}
	return f.work
}

// spread shares out the work among the cells between other planes of one axis, in room if that suffices.
func (f field) spread(axis int, planes, room []float64) []float64 {
	old, stride := f.cuts[axis], f.stride(axis)
	before, after := len(old)-1, len(planes)-1
	out := append(room[:0], make([]float64, len(f.work)/before*after)...)
	for i, k := 0, 0; i < before && k < after; {
		overlap := min(old[i+1], planes[k+1]) - max(old[i], planes[k])
		share := max(overlap, 0) / (old[i+1] - old[i])
		for from, to := i*stride, k*stride; from < len(f.work); from, to = from+before*stride, to+after*stride {
			for offset, work := range f.work[from : from+stride] {
				out[to+offset] += float64(work * share)
			}
		}
		if old[i+1] < planes[k+1] {
			i++
		} else {
			k++
		}
	}
	return out
}
