package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Uncut stands for the axis of a dimension that no axis of the grid cuts.
const Uncut = -1

// Distribution is how the grid cuts an array.
type Distribution struct {
	Axes []int // for each dimension as written: the grid's axis, from 0, or Uncut
	// Extents are nil unless all are known. They are only hints, since people change sizes between runs.
	Extents []float64
	// Plain reports whether every cut is BLOCK, which is what weights act on.
	Plain bool
}

// Distribution returns that of an array where a directive names it. It is nil if that is unknown,
// or differs from call to call.
func (p *Program) Distribution(d *syntax.Directive, array *syntax.Expr) (found *Distribution) {
	if array == nil || array.Symbol == nil {
		return nil
	}
	for _, at := range p.likelySteps(d.Stmt) {
		actual := at.resolve(array.Symbol).symbol
		placed := at.placementOf(actual)
		if placed == nil {
			return nil
		}
		own := placed.distribution(actual)
		if found != nil && !slices.Equal(found.Axes, own.Axes) {
			return nil
		}
		found = own
	}
	return found
}

func (p *placement) distribution(array *syntax.Symbol) *Distribution {
	d, axis := &Distribution{Plain: true, Axes: slices.Repeat([]int{Uncut}, array.Rank())}, 0
	for i, at := range p.along {
		if !p.isCut(i) {
			continue
		}
		if at.dimension >= 0 && at.dimension < len(d.Axes) {
			d.Axes[at.dimension] = axis
		}
		d.Plain, axis = d.Plain && p.formats[i].Text == "block", axis+1
	}
	d.Extents = extentsOf(array.Bounds)
	if d.Extents == nil && len(array.Allocated) == array.Rank() {
		d.Extents = extentsOf(array.Allocated)
	}
	return d
}

func extentsOf(bounds []*syntax.Expr) (extents []float64) {
	for _, bound := range bounds {
		low, hasLow := int64(1), true
		if bound.Kind == syntax.Range {
			low, hasLow = bound.Args[0].Hint()
			bound = bound.Args[1]
		}
		high, hasHigh := bound.Hint()
		if !hasLow || !hasHigh || high < low {
			return nil
		}
		extents = append(extents, float64(high-low+1))
	}
	return extents
}

// Mapping returns the distribution of the array that a parallel loop is mapped on, or nil.
func (p *Program) Mapping(d *syntax.Directive) *Distribution { return p.Distribution(d, d.Item("on")) }

// Axes returns how many axes the grid needs, or 0 if no array is known to be distributed.
func (p *Program) Axes() (most int) {
	for _, d := range p.Directives {
		for _, formats := range d.Items("distribute", "redistribute") {
			uncut := slices.DeleteFunc(slices.Clone(formats.Args),
				func(e *syntax.Expr) bool { return e.Kind != syntax.Whole })
			most = max(most, len(formats.Args)-len(uncut))
		}
	}
	return most
}

// Loops returns those that a PARALLEL directive shares out, the outermost first.
func Loops(d *syntax.Directive) []*syntax.Stmt { return syntax.Nest(d.Stmt.Body, d.Depth()) }

// Dependences returns the axes of the grid along which a loop's ACROSS reads new values,
// so that ranks wait in turn. They are unknown if an array's distribution is.
func (p *Program) Dependences(d *syntax.Directive) (axes []int, known bool) {
	for _, array := range d.Items("across") {
		cut := p.Distribution(d, array)
		if cut == nil || len(cut.Axes) != len(array.Args) {
			return nil, false
		}
		for dimension, widths := range array.Args {
			back, ahead := sides(widths)
			if countsDown(d, dimension) {
				back = ahead
			}
			if width, isKnown := back.Constant(); (!isKnown || width > 0) && cut.Axes[dimension] != Uncut {
				axes = append(axes, cut.Axes[dimension])
			}
		}
	}
	slices.Sort(axes)
	return slices.Compact(axes), true
}

// TakesStages reports whether AcrossGroupNumber acts on a loop on a grid: it is a pipeline with no
// STAGE of its own, and the grid leaves one of its loops uncut.
func (p *Program) TakesStages(d *syntax.Directive, grid []int) bool {
	isCut := func(axis int) bool { return axis != Uncut && axis < len(grid) && grid[axis] > 1 }
	axes, _ := p.Dependences(d)
	if !slices.ContainsFunc(axes, isCut) || d.Has("stage") {
		return false
	}
	mapping := p.Mapping(d)
	if mapping == nil {
		return false
	}
	uncut := slices.DeleteFunc(slices.Clone(mapping.Axes), isCut)
	return len(mapping.Axes)-len(uncut) < d.Depth()
}

// sides returns the two widths in low:high, or the one that stands for both.
func sides(widths *syntax.Expr) (low, high *syntax.Expr) {
	if widths.Kind == syntax.Range {
		return widths.Args[0], widths.Args[1]
	}
	return widths, widths
}

// countsDown reports whether the loop over a dimension of the mapped array does.
func countsDown(d *syntax.Directive, dimension int) bool {
	target := d.Item("on")
	return target != nil && dimension < len(target.Args) && slices.ContainsFunc(Loops(d), func(s *syntax.Stmt) bool {
		return s.Loop.Step < 0 && target.Args[dimension].Mentions(s.Loop.Index)
	})
}

// Drifts reports whether the bounds of a parallel loop depend on the index of a loop around it.
func Drifts(d *syntax.Directive) bool {
	return d.Stmt.Around(func(outer *syntax.Stmt) bool {
		return outer.IsLoop() && outer.Loop.Index != nil && slices.ContainsFunc(Loops(d), func(s *syntax.Stmt) bool {
			return s.Loop.First.Mentions(outer.Loop.Index) || s.Loop.Last.Mentions(outer.Loop.Index)
		})
	}) != nil
}

// Changes reports whether a loop around a directive changes an array that the directive names.
func (p *Program) Changes(loop *syntax.Stmt, d *syntax.Directive, array *syntax.Expr) Answer {
	if array.Symbol == nil || loop.Procedure == nil {
		return Unknown
	}
	g, answer := p.graphOf(loop.Procedure), No
	r := p.newRegion(g, g.parts[loop].first, g.parts[loop].after)
	for _, at := range p.stepsOf(d.Stmt) {
		actual := at.resolve(array.Symbol).symbol
		for written := range r.writes {
			if at.resolve(written).symbol == actual {
				return Yes
			}
			if p.mayOverlap(at.resolve(written).symbol, actual) {
				answer = Unknown
			}
		}
		if p.doubtAbout(loop.Procedure) != nil || p.gapAbout(actual, r.gaps) != nil {
			answer = Unknown
		}
	}
	return answer
}
