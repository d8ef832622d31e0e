package edit

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// orders reorders parallel nests whose innermost loop does not run along the contiguous dimension.
// That is safe if the bounds are independent, and any two iterations that share an element which one
// of them writes differ in one index at most: those keep their order.
func orders(p *program.Program) (all []Proposal) {
	for _, d := range directives(p, "parallel") {
		n := p.Nest(d)
		if len(n.Loops) < 2 || len(n.Loops) != d.Depth() {
			continue
		}
		order := bestOrder(p, n)
		if order == nil {
			continue
		}
		found := propose(Order, d)
		for _, from := range order {
			found.Names = append(found.Names, indexName(n.Loops[from]))
		}
		found.Obstacle = cmp.Or(mayBeReordered(n, &found.Change), exposesDependence(n, order),
			movesCall(p, n, order))
		if found.Obstacle == nil {
			found.Replacements, found.Obstacle = reorder(n, order)
		}
		all = append(all, found)
	}
	return all
}

func reorder(n *program.Nest, order []int) ([]Replacement, *Obstacle) {
	d := n.Directive
	all, found := reorderHeads(n.Loops, order)
	if listed := d.Items("parallel"); len(listed) == len(n.Loops) {
		for place, from := range order {
			if _, _, isWritten := wordsIn(d, listed[place].Span, n.Loops[place].Stmt.Loop.Index.Name); !isWritten {
				return nil, obstacle(Unwritable, "", d.Span)
			}
			if place != from {
				all = append(all, replace(listed[place].Span, listed[from].Source()))
			}
		}
	}
	return all, found
}

// mayBeReordered also notes what the change assumes.
func mayBeReordered(n *program.Nest, c *Change) *Obstacle {
	if found := isPlain(n, n.Directive); found != nil {
		return found
	}
	for _, v := range n.Variables {
		var found *Obstacle
		switch {
		case v.Role == program.Private && (v.IsInner || v.Declared == program.Private):
		case v.Symbol.Rank() > 0:
			found = dependence(n, v.Symbol)
		case v.Role == program.Private:
			found = isDeadAfter(n, v.Symbol, v.Stmt.Span)
		case v.Role == program.Carried:
			found = obstacle(CarriedScalar, v.Symbol.Name, v.Stmt.Span)
		case v.DeclaredOperation != v.Operation:
			found = obstacle(LacksClause, v.Symbol.Name, v.Stmt.Span)
		default:
			found = mayTakeInAnyOrder(v, c)
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// dependence returns an obstacle if iterations that differ in several indexes may depend on each other.
func dependence(n *program.Nest, array *syntax.Symbol) *Obstacle {
	if a := findConflict(n, array, func(carriers []int) bool { return len(carriers) > 1 }); a != nil {
		return obstacle(Dependence, array.Name, a.Stmt.Span)
	}
	return nil
}

// exposesDependence returns an obstacle if an order moves a loop outward whose iterations depend on each other
// without ACROSS. DVM shares the outer loops among its threads.
func exposesDependence(n *program.Nest, order []int) *Obstacle {
	movesOutward := func(carriers []int) bool {
		return slices.ContainsFunc(carriers, func(from int) bool { return slices.Index(order, from) < from })
	}
	for _, v := range n.Variables {
		isAcross := slices.ContainsFunc(n.Directive.Items("across"), func(e *syntax.Expr) bool {
			return e.Symbol == v.Expr.Symbol
		})
		if v.Role != program.Shared || isAcross {
			continue
		}
		if a := findConflict(n, v.Symbol, movesOutward); a != nil {
			const form = "an outer loop with a dependence that no ACROSS declares"
			return unknown(syntax.NewGap(syntax.Unlisted, form, a.Stmt.Span))
		}
	}
	return nil
}

// findConflict compares each write of an array with each access to it, and returns one of those or nil.
func findConflict(n *program.Nest, array *syntax.Symbol, isHarmful func(carriers []int) bool) *program.Access {
	const most = 1000
	accesses := slices.DeleteFunc(slices.Clone(n.Accesses), func(a program.Access) bool { return a.Symbol != array })
	for _, write := range accesses {
		for _, other := range accesses {
			if write.IsWrite && (len(accesses) > most || isHarmful(carriers(n, write.Subscripts, other.Subscripts))) {
				return &other
			}
		}
	}
	return nil
}

// carriers returns the positions of the indexes in which two iterations may differ, if they reach the same
// element through these subscripts.
func carriers(n *program.Nest, a, b []program.Linear) []int {
	if len(a) != len(b) {
		return positions(n)
	}
	same := map[*syntax.Symbol]bool{}
	for dimension := range a {
		gap := a[dimension].Plus(-1, b[dimension])
		var indexes []*syntax.Symbol
		isSteady := gap.IsConstant()
		for _, t := range a[dimension].Terms {
			isSteady = isSteady && n.IsSteady(t.Symbol)
			if n.Position(t.Symbol) >= 0 {
				indexes = append(indexes, t.Symbol)
			}
		}
		switch {
		case !isSteady:
		case indexes == nil && gap.Constant != 0: // they never meet
			return nil
		case len(indexes) == 1 && gap.Constant == 0:
			same[indexes[0]] = true
		}
	}
	return slices.DeleteFunc(positions(n), func(position int) bool { return same[n.Loops[position].Index] })
}
