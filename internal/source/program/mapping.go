package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// mapping is where the iterations of a parallel loop run: each on the owner of an element of the target.
type mapping struct {
	*node
	target     *syntax.Symbol
	subscripts []Linear
	indexes    []*syntax.Symbol // that take every value of a range
	written    map[*syntax.Symbol]bool
}

func newMapping(n *node, effects *Effects) *mapping {
	target := n.stmt.Directive.Item("on")
	if target == nil || target.Symbol == nil {
		return nil
	}
	m := &mapping{node: n, target: n.Resolve(target.Symbol), subscripts: n.subscripts(target)}
	m.written = map[*syntax.Symbol]bool{}
	for _, a := range effects.Accesses {
		isIndex := a.Stmt.IsLoop() && !a.IsInCall && slices.Contains(Loops(n.stmt.Directive), a.Stmt)
		m.written[a.Symbol] = m.written[a.Symbol] || a.IsWrite && !isIndex
	}
	for _, s := range Loops(n.stmt.Directive) {
		length := n.Linear(s.Loop.Last).Plus(-1, n.Linear(s.Loop.First))
		isShort := length.IsConstant() && max(length.Constant, -length.Constant) < 2
		if (s.Loop.Step == 1 || s.Loop.Step == -1) && !isShort {
			m.indexes = append(m.indexes, n.Resolve(s.Loop.Index))
		}
	}
	return m
}

func (m *mapping) isOwn(a Access) bool {
	needed, _ := m.edgesOf(a)
	return needed == 0
}

// edgesOf returns those that an access may need, and whether it surely does on some grid.
func (m *mapping) edgesOf(a Access) (needed edges, isSure bool) {
	rank, p := a.Symbol.Rank(), m.program
	if len(a.Subscripts) != rank || rank > mostDimensions {
		return allEdges, false
	}
	own, target := m.placementOf(a.Symbol), m.placementOf(m.target)
	// What is not available may distribute the array anew.
	if p.callsUnknown && !(a.Symbol.IsLocal() && m.target.IsLocal()) {
		own = nil
	}
	isSure = !a.isAtBorder
	if own == nil && a.Symbol == m.target { // any of its dimensions may be cut
		own = &placement{root: a.Symbol, formats: slices.Repeat([]*syntax.Expr{{}}, rank)}
		for dimension := range rank {
			own.along = append(own.along, position{dimension: dimension, factor: 1, shift: constant(0)})
		}
		target = own
	}
	if own == nil || target == nil || !own.isLike(target) {
		return allEdges, false
	}
	sides := 0
	for i, at := range own.along {
		if !own.isCut(i) || at.dimension < 0 {
			continue
		}
		place := at.of(a.Subscripts)
		offset := place.Plus(-1, target.along[i].of(m.subscripts))
		isSteady := !slices.ContainsFunc(place.Terms, func(t Term) bool { return m.written[t.Symbol] })
		switch format := own.formats[i].Text; {
		case format == "indirect" || format == "derived":
			return allEdges, false
		case !offset.IsConstant() || !isSteady || offset.Constant != 0 && at.factor != 1:
			needed, isSure = needed|edge(at.dimension, -widest)|edge(at.dimension, widest), false
		case offset.Constant == 0:
			continue
		default:
			needed |= edge(at.dimension, offset.Constant)
			isSure = isSure && format == "block" && len(place.Terms) == 1 && place.Terms[0].Factor == 1 &&
				slices.Contains(m.indexes, place.Terms[0].Symbol)
		}
		sides++
	}
	if sides > 1 {
		needed |= corners
	}
	return needed, isSure
}

// AreTogether reports whether every process that owns one element surely owns another too.
func (in *Instance) AreTogether(target, other Access) bool {
	placed := in.at.placementOf(other.Symbol)
	isSection := placed == nil || slices.ContainsFunc(placed.along, func(at position) bool { return at.dimension < 0 })
	m := &mapping{node: in.at, target: target.Symbol, subscripts: target.Subscripts}
	return (other.Symbol == target.Symbol || !isSection) && m.isOwn(other)
}
