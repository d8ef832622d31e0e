package source

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/cost"
	"github.com/dvmstat/dvmstat/internal/source/program"
)

// Layout is what a program's directives say of the axes of its grid.
type Layout struct {
	Axes       int   // that the arrays need; 0 if that is unknown
	Contiguous int   // the axis that cuts the contiguous dimension, or program.Uncut
	Dependent  []int // those along which some loop's ranks wait in turn
	Unsure     bool  // some ACROSS has an array whose distribution is unknown
	// DistributesNothing says that every process would do all the work.
	DistributesNothing bool
	// Extents are those of the dimension that each axis cuts, in the first array that exchanges edges. They
	// may be nil. They rule out no grid, since people change sizes between runs.
	Extents []float64
}

// Layout reads that from the sources. Without them, the language and a guess at the axes give the contiguous one.
func (s *Set) Layout(language dvm.Language, axes int) (l Layout) {
	if language == dvm.C {
		l.Contiguous = axes - 1
	}
	p := s.Program()
	if p == nil {
		return l
	}
	var exchanged *program.Distribution
	l.Axes, l.DistributesNothing = p.Axes(), p.DistributesNothing()
	for _, d := range p.Directives {
		dependent, known := p.Dependences(d)
		l.Dependent, l.Unsure = append(l.Dependent, dependent...), l.Unsure || !known
		if exchanged == nil && d.Has("shadow_renew", "shadow_wait", "across") {
			exchanged = p.Mapping(d)
		}
	}
	slices.Sort(l.Dependent)
	l.Dependent = slices.Compact(l.Dependent)
	if language == dvm.C && l.Axes > 0 {
		l.Contiguous = l.Axes - 1
	}
	if exchanged != nil && len(exchanged.Axes) > 0 {
		l.takeShape(exchanged, language)
	}
	return l
}

func (l *Layout) takeShape(d *program.Distribution, language dvm.Language) {
	l.Contiguous = d.Axes[0]
	if language == dvm.C {
		l.Contiguous = d.Axes[len(d.Axes)-1]
	}
	if d.Extents == nil {
		return
	}
	l.Extents = slices.Repeat([]float64{math.Inf(1)}, max(l.Axes, slices.Max(d.Axes)+1))
	for dimension, axis := range d.Axes {
		if axis != program.Uncut {
			l.Extents[axis] = d.Extents[dimension]
		}
	}
}

// Edges returns how much an inner rank exchanges on a grid, in proportion to other grids.
func (l Layout) Edges(grid []int) float64 { return cost.Edges(grid, l.Extents, l.Contiguous) }
