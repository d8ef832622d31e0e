package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// moves is where one array is created, distributed or aligned anew.
type moves struct {
	moving, creating []*step

	graph  *sparse // once it is asked for
	states []*step // after each member
}

// The states of an array that are no move of the program's.
var asDeclared, severalMoves = &step{}, &step{}

// movedBy returns the arrays that a directive distributes or aligns anew.
func movedBy(d *syntax.Directive) []*syntax.Expr {
	if d.Stmt == nil {
		return nil
	}
	return slices.DeleteFunc(d.Items("redistribute", "realign", "::"),
		func(e *syntax.Expr) bool { return e.Symbol == nil })
}

// createdBy returns the distributed arrays that a node declares or allocates.
func createdBy(n *node) (arrays []*syntax.Symbol) {
	if n.stmt == nil {
		return nil
	}
	arrays = slices.DeleteFunc(slices.Clone(n.stmt.Declared),
		func(s *syntax.Symbol) bool { return !s.IsLocal() || s.IsSaved })
	for _, e := range n.exprs {
		e.Walk(func(e *syntax.Expr) bool {
			if e.Kind == syntax.Assign && e.Text == "=" && isAllocation(e.Args[1]) {
				arrays = append(arrays, e.Args[0].Symbol)
			}
			for _, argument := range e.Args {
				if e.Text == "%allocate" {
					arrays = append(arrays, argument.Symbol)
				}
			}
			return true
		})
	}
	return slices.DeleteFunc(arrays, func(s *syntax.Symbol) bool { return s == nil || !s.IsDistributed })
}

// movesOf returns those of a resolved array.
func (f *flow) movesOf(array *syntax.Symbol) *moves {
	if f.moves == nil {
		f.moves = map[*syntax.Symbol]*moves{}
		for _, s := range f.steps {
			f.noteMoves(s)
		}
	}
	if f.moves[array] == nil {
		f.moves[array] = &moves{}
		if array.IsLocal() && !array.IsSaved { // each call of its procedure has a new one
			for _, called := range f.frames[array.Owner] {
				f.moves[array].creating = append(f.moves[array].creating, called.steps[called.entry.id])
			}
		}
	}
	return f.moves[array]
}

func (f *flow) noteMoves(s *step) {
	if s.node == nil {
		return
	}
	for _, array := range createdBy(s.node) {
		m := f.movesOf(s.resolve(array).symbol)
		m.creating = append(m.creating, s)
	}
	d := s.directive()
	if d == nil {
		return
	}
	for _, array := range movedBy(d) {
		actual := s.resolve(array.Symbol).symbol
		f.movesOf(actual).moving = append(f.movesOf(actual).moving, s)
	}
}

// targetsOf returns the resolved arrays that one may be aligned with at some time.
func (f *flow) targetsOf(array *syntax.Symbol) (targets []*syntax.Symbol) {
	add := func(d *syntax.Directive, in *frame) {
		if d.Has("with") && d.Item("with") != nil && d.Item("with").Symbol != nil {
			targets = append(targets, in.resolve(d.Item("with").Symbol).symbol)
		}
	}
	add(array.Placement, &frame{graph: &graph{}, program: f.program})
	for _, called := range f.frames[array.Owner] {
		add(array.Placement, called)
	}
	for _, s := range f.movesOf(array).moving {
		add(s.directive(), s.frame)
	}
	return targets
}

// isPlacedTwice reports whether an array may be aligned or allocated anew, after which those that were aligned
// with it need not follow it.
func (f *flow) isPlacedTwice(array *syntax.Symbol) bool {
	var alignment *syntax.Directive
	if array.Placement.Has("with") {
		alignment = array.Placement
	}
	for _, s := range f.movesOf(array).moving {
		if d := s.directive(); d.Has("with") {
			if alignment != nil && alignment != d {
				return true
			}
			alignment = d
		}
	}
	return f.program.allocations[array] > 1
}

// latestMove returns the step that has last moved an array on every path to another, or one of those states.
// It is nil if no path leads there.
func (f *flow) latestMove(array *syntax.Symbol, at *step) *step {
	m := f.movesOf(array)
	if m.moving == nil {
		return asDeclared
	}
	if m.graph == nil {
		m.solve(f, array)
	}
	if member := m.graph.latest(at); member >= 0 {
		return m.states[member]
	}
	return nil
}

func (m *moves) solve(f *flow, array *syntax.Symbol) {
	m.graph = f.sparse(slices.Concat(m.moving, m.creating))
	results := map[*step]*step{f.steps[0]: asDeclared}
	for _, s := range m.creating {
		results[s] = asDeclared
	}
	for _, s := range m.moving {
		results[s] = s
	}
	transfer := func(member int, state *step) *step {
		if result := results[m.graph.steps[member]]; result != nil {
			return result
		}
		return state
	}
	m.states = solve(m.graph, true, transfer, func(a, b *step) *step { return mergeMoves(a, b, array) })
	for member, state := range m.states {
		m.states[member] = transfer(member, state)
	}
}

func mergeMoves(known, other *step, array *syntax.Symbol) *step {
	isUnplaced := func(s *step) bool { return s == asDeclared && array.Placement == nil && !array.IsDummy } // so unused
	switch {
	case known == nil || isUnplaced(known) && other != nil:
		return other
	case other == nil || known == other || isUnplaced(other):
		return known
	case known != severalMoves && other != severalMoves && plainFormats(known, array) != "" &&
		plainFormats(known, array) == plainFormats(other, array):
		return known
	}
	return severalMoves
}

// plainFormats returns the formats that a move gives an array, or "" unless they alone say how it is cut.
func plainFormats(move *step, array *syntax.Symbol) (words string) {
	d := array.Placement
	if move != asDeclared {
		d = move.directive()
	}
	if d == nil || d.Has("onto") || d.Item("distribute", "redistribute") == nil {
		return ""
	}
	for _, format := range d.Item("distribute", "redistribute").Args {
		if format.Args != nil {
			return ""
		}
		words += format.Text + ","
	}
	return words
}
