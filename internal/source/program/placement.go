package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// placement is where an array's elements lie in the array or template that it is aligned with in the end.
type placement struct {
	root    *syntax.Symbol
	formats []*syntax.Expr // of the root's dimensions, as is along
	along   []position
	// isLikely says that it is good for advice, but not proved.
	isLikely bool
}

// position is that along one dimension of a root: a multiple of one of the array's subscripts, plus a shift.
type position struct {
	dimension int // -1 for none
	factor    int64
	shift     Linear // unknown too if there is a copy at every position
}

func (p *placement) isCut(dimension int) bool { return p.formats[dimension].Kind != syntax.Whole }

// newPlacement returns that of a root.
func newPlacement(root *syntax.Symbol, formats []*syntax.Expr) *placement {
	p := &placement{root: root, formats: formats}
	for dimension := range formats {
		p.along = append(p.along, position{dimension: dimension, factor: 1, shift: constant(0)})
	}
	return p
}

// placementOf returns that of a resolved array at a step, or nil if it is unknown.
func (s *step) placementOf(array *syntax.Symbol) *placement {
	const longestChain = 8
	return s.follow(array, longestChain)
}

func (s *step) follow(array *syntax.Symbol, links int) *placement {
	p := s.program
	d, in := array.Placement, s.frame
	switch move := p.flow().latestMove(array, s); move {
	case nil, severalMoves:
		return nil
	case asDeclared:
	default:
		d, in = move.directive(), move.frame
	}
	if d == nil || d.IsBroken() || d.Has("onto") || links == 0 {
		return nil
	}
	var placed *placement
	if formats := d.Item("distribute", "redistribute"); formats != nil && len(formats.Args) == array.Rank() {
		placed = newPlacement(array, formats.Args)
	} else if positions := alignmentOf(d, array); positions != nil {
		target := in.resolve(d.Item("with").Symbol)
		placed = s.follow(target.symbol, links-1).aligned(positions)
		if placed != nil && (target.isReshaped || p.flow().isPlacedTwice(target.symbol)) {
			placed.isLikely = true
		}
	}
	// What is not in sight may place the array anew.
	mayBeMoved := p.IsEscaped(array) || p.unseen != nil && (!array.IsLocal() || p.hasUnread)
	if placed != nil && mayBeMoved {
		placed.isLikely = true
	}
	return placed
}

// alignmentOf returns, for each dimension of an ALIGN's target, the position that it gives an array. It is nil
// unless each subscript of the target is a star, or linear in at most one index with constant terms.
func alignmentOf(d *syntax.Directive, array *syntax.Symbol) (positions []position) {
	own, target := d.Item("align", "realign"), d.Item("with")
	if own == nil || target == nil || target.Symbol == nil || array == nil || len(own.Args) != array.Rank() ||
		len(target.Args) != target.Symbol.Rank() || array.Rank() == 0 {
		return nil
	}
	colon := 0 // the array's next dimension that may have one
	for dimension, subscript := range target.Args {
		at := position{dimension: -1}
		switch {
		case subscript.Kind == syntax.Whole:
		case IsWholeDimension(subscript): // the colons of both sides pair up in their order
			next := slices.IndexFunc(own.Args[colon:], func(e *syntax.Expr) bool {
				return e.Kind == syntax.Range && IsWholeDimension(e)
			})
			if next < 0 || !startsAtOne(array, colon+next) || !startsAtOne(target.Symbol, dimension) {
				return nil
			}
			at, colon = position{dimension: colon + next, factor: 1, shift: constant(0)}, colon+next+1
		default:
			at = positionOf(own.Args, subscript)
			if !at.shift.IsKnown || at.dimension >= 0 &&
				slices.ContainsFunc(positions, func(other position) bool { return other.dimension == at.dimension }) {
				return nil
			}
		}
		positions = append(positions, at)
	}
	return positions
}

func startsAtOne(array *syntax.Symbol, dimension int) bool {
	return array.Bounds[dimension].Kind != syntax.Range
}

// positionOf works out a subscript of an ALIGN's target in terms of its indexes.
func positionOf(indexes []*syntax.Expr, subscript *syntax.Expr) position {
	index := &syntax.Symbol{}
	dimension := slices.IndexFunc(indexes, func(own *syntax.Expr) bool {
		return own.Kind == syntax.Name && subscript.Has(func(e *syntax.Expr) bool { return e.Text == own.Text })
	})
	value := linearOf(subscript, func(name *syntax.Expr) Linear {
		switch {
		case dimension >= 0 && name.Text == indexes[dimension].Text:
			return variable(index)
		case name.Symbol != nil && name.Symbol.IsSetting:
			return variable(name.Symbol)
		}
		return Linear{}
	})
	factor := value.Factor(index)
	if dimension >= 0 && factor == 0 {
		return position{}
	}
	return position{dimension: dimension, factor: factor, shift: value.Plus(-factor, variable(index))}
}

// aligned returns the placement of an array that has some positions in this one. It may be nil.
func (p *placement) aligned(positions []position) *placement {
	if p == nil {
		return nil
	}
	result := &placement{root: p.root, formats: p.formats, isLikely: p.isLikely}
	for _, at := range p.along {
		if at.dimension >= len(positions) {
			return nil
		}
		if at.dimension >= 0 {
			own := positions[at.dimension]
			at = position{own.dimension, at.factor * own.factor, at.shift.Plus(at.factor, own.shift)}
		}
		result.along = append(result.along, at)
	}
	return result
}

// of returns the position of an element.
func (at position) of(subscripts []Linear) Linear {
	switch {
	case at.dimension < 0:
		return at.shift
	case at.dimension >= len(subscripts):
		return Linear{}
	}
	return at.shift.Plus(at.factor, subscripts[at.dimension])
}

// areAlike reports whether two roots are surely cut at the same places.
func (p *Program) areAlike(a, b *placement) bool {
	return a.root == b.root || p.sameShape(a.root, b.root) &&
		slices.EqualFunc(a.formats, b.formats,
			func(a, b *syntax.Expr) bool { return a.Text == b.Text && a.Args == nil })
}

// IsWholeDimension reports whether a subscript in a directive stands for all of its dimension.
func IsWholeDimension(e *syntax.Expr) bool {
	return e.Kind == syntax.Whole || e.Kind == syntax.Range && len(e.Args) == 2 && e.Args[0].Kind == syntax.Whole &&
		e.Args[1].Kind == syntax.Whole
}
