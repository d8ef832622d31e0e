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
}

// position is that along one dimension of a root: a multiple of one of the array's subscripts, plus a shift.
type position struct {
	dimension int // -1 for none
	factor    int64
	shift     Linear // unknown too if there is a copy at every position
}

func (p *placement) isCut(dimension int) bool { return p.formats[dimension].Kind != syntax.Whole }

// moved returns the arrays that a node distributes or aligns anew.
func (n *node) moved() (arrays []*syntax.Symbol) {
	if n.role == directs {
		for _, e := range n.stmt.Directive.Items("redistribute", "realign", "::") {
			if e.Symbol != nil {
				arrays = append(arrays, n.Resolve(e.Symbol))
			}
		}
	}
	return arrays
}

// The states of an array that are no move of the program's.
var asDeclared, severalMoves = &node{}, &node{}

// latestMove returns the node that has last moved an array on every path to another, or one of those states.
func (g *flow) latestMove(array *syntax.Symbol, at *node) *node {
	if g.moves == nil {
		g.moves = map[*syntax.Symbol][]*node{}
		for _, n := range g.nodes {
			for _, moved := range n.moved() {
				g.moves[moved] = nil
			}
		}
	}
	states, isMoved := g.moves[array]
	if !isMoved {
		return asDeclared
	}
	if states == nil {
		states = g.followMoves(array)
		g.moves[array] = states
	}
	return states[at.id]
}

func (g *flow) followMoves(array *syntax.Symbol) []*node {
	states, open := make([]*node, len(g.nodes)), slices.Clone(g.starts)
	for _, n := range open {
		states[n.id] = asDeclared
	}
	for ; len(open) > 0; open = open[1:] {
		n := open[0]
		state := states[n.id]
		if slices.Contains(n.moved(), array) {
			state = n
		} else if n.role == anything && array.Placement != nil {
			state = severalMoves
		}
		for _, next := range n.next {
			merged := mergeMoves(states[next.id], state, array)
			if merged != states[next.id] {
				states[next.id], open = merged, append(open, next)
			}
		}
	}
	return states
}

func mergeMoves(known, other *node, array *syntax.Symbol) *node {
	isUnplaced := func(n *node) bool { return n == asDeclared && array.Placement == nil } // it cannot be used yet
	says := func(n *node) string {
		d := array.Placement
		if n != asDeclared {
			d = n.stmt.Directive
		}
		words := ""
		if formats := d.Item("distribute", "redistribute"); formats != nil && !d.Has("onto") {
			for _, format := range formats.Args {
				if format.Args != nil {
					return ""
				}
				words += format.Text + ","
			}
		}
		return words
	}
	switch {
	case known == nil || isUnplaced(known):
		return other
	case known == other || isUnplaced(other):
		return known
	case known != severalMoves && other != severalMoves && says(known) != "" && says(known) == says(other):
		return known
	}
	return severalMoves
}

// placementOf returns that of a resolved array at a node, or nil if it is unknown.
func (n *node) placementOf(array *syntax.Symbol) *placement {
	const longestChain = 8
	return n.follow(array, longestChain)
}

func (n *node) follow(array *syntax.Symbol, links int) *placement {
	if array == nil || links == 0 {
		return nil
	}
	d, frame := array.Placement, n.Frame
	switch move := n.program.flow.latestMove(array, n); move {
	case nil, severalMoves:
		return nil
	case asDeclared:
	default:
		d, frame = move.stmt.Directive, move.Frame
	}
	if d == nil || d.IsBroken || d.Has("onto") {
		return nil
	}
	if formats := d.Item("distribute", "redistribute"); formats != nil {
		p := &placement{root: array, formats: formats.Args}
		for dimension := range formats.Args {
			p.along = append(p.along, position{dimension: dimension, factor: 1, shift: constant(0)})
		}
		return p
	}
	own, target := d.Item("align", "realign"), d.Item("with")
	if own == nil || target == nil {
		return nil
	}
	return n.follow(frame.Resolve(target.Symbol), links-1).aligned(own.Args, target.Args)
}

// aligned returns the placement of an array with some indexes, which lies at some subscripts of this one.
func (p *placement) aligned(indexes, subscripts []*syntax.Expr) *placement {
	if p == nil {
		return nil
	}
	result := &placement{root: p.root, formats: p.formats}
	for _, at := range p.along {
		if at.dimension >= len(subscripts) {
			return nil
		}
		if at.dimension >= 0 {
			at = at.through(indexes, subscripts[at.dimension])
		}
		result.along = append(result.along, at)
	}
	return result
}

func (at position) through(indexes []*syntax.Expr, subscript *syntax.Expr) position {
	index := &syntax.Symbol{}
	dimension := slices.IndexFunc(indexes, func(own *syntax.Expr) bool {
		return own.Kind == syntax.Name && subscript.Has(func(e *syntax.Expr) bool { return e.Text == own.Text })
	})
	value := linearOf(subscript, func(name *syntax.Expr) Linear {
		if dimension >= 0 && name.Text == indexes[dimension].Text {
			return variable(index)
		}
		return Linear{}
	})
	factor := value.Factor(index)
	value.Terms = nil
	return position{dimension: dimension, factor: at.factor * factor, shift: at.shift.Plus(at.factor, value)}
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

// isLike reports whether two roots are surely cut at the same places.
func (p *placement) isLike(other *placement) bool {
	return p.root == other.root || p.root.Rank() > 0 && sameShape(p.root, other.root) &&
		slices.EqualFunc(p.formats, other.formats, func(a, b *syntax.Expr) bool {
			return a.Text == b.Text && a.Args == nil
		})
}
