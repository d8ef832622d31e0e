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
		loops, instances := program.Loops(d), p.Instances(d.Stmt)
		if len(loops) < 2 || len(loops) != d.Depth() || instances == nil {
			continue
		}
		order := newNest(p, instances[0], loops).bestOrder()
		if order == nil {
			continue
		}
		found := propose(Order, d)
		for _, from := range order {
			found.Names = append(found.Names, indexName(loops[from]))
		}
		found.Replacements, found.Obstacle = reorder(d, loops, order)
		for _, in := range instances {
			found.Obstacle = cmp.Or(found.Obstacle, newNest(p, in, loops).mayBeReordered(d, &found.Change))
		}
		all = append(all, found)
	}
	return all
}

func indexName(loop *syntax.Stmt) string {
	return spelling(&syntax.Expr{Text: loop.Loop.Index.Name, Span: loop.Loop.Head})
}

func reorder(d *syntax.Directive, loops []*syntax.Stmt, order []int) ([]Replacement, *Obstacle) {
	all, found := reorderHeads(loops, order)
	if listed := d.Items("parallel"); len(listed) == len(loops) {
		for place, from := range order {
			if _, _, isWritten := wordsIn(d, listed[place].Span, loops[place].Loop.Index.Name); !isWritten {
				return nil, obstacle(Unwritable, "", d.Span)
			}
			if place != from {
				all = append(all, replace(listed[place].Span, listed[from].Source()))
			}
		}
	}
	return all, cmp.Or(found, doubtAbout(d, loops...))
}

// mayBeReordered also notes what the change assumes.
func (n *nest) mayBeReordered(d *syntax.Directive, c *Change) *Obstacle {
	if found := n.isPlain(); found != nil {
		return found
	}
	isListed := func(clause string, s *syntax.Symbol) bool {
		return slices.ContainsFunc(d.Items(clause), func(item *syntax.Expr) bool {
			return item.Has(func(e *syntax.Expr) bool { return e.Kind == syntax.Name && n.Resolve(e.Symbol) == s })
		})
	}
	for _, write := range n.written() {
		found := n.overlap(write)
		switch operation := n.operation(write); {
		case found != nil:
		case write.Symbol.Rank() > 0 || write.Expr.Kind != syntax.Name:
			found = n.dependence(write)
		case operation != "" && isListed("reduction", write.Symbol):
			if reorders(operation, write.Symbol) {
				c.Assumes = SumOrder
			}
		case !isListed("private", write.Symbol) && n.IsReadAfter(write.Symbol) != program.No:
			found = cmp.Or(n.isTemporary(write), obstacle(UsedLater, write.Symbol.Name, write.Stmt.Span))
		default:
			found = n.isTemporary(write)
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// dependence compares each write of an array with each access to it.
func (n *nest) dependence(first program.Access) *Obstacle {
	const most = 1000
	accesses := slices.DeleteFunc(slices.Clone(n.effects.Accesses),
		func(a program.Access) bool { return a.Symbol != first.Symbol })
	for _, write := range accesses {
		for _, other := range accesses {
			if write.IsWrite && (len(accesses) > most || !n.differInOneIndex(write.Subscripts, other.Subscripts)) {
				return obstacle(Dependence, first.Symbol.Name, other.Stmt.Span)
			}
		}
	}
	return nil
}

// differInOneIndex reports whether two iterations, if they reach the same element through these
// subscripts, have the same value of every index but one.
func (n *nest) differInOneIndex(a, b []program.Linear) bool {
	if len(a) != len(b) {
		return false
	}
	same := map[*syntax.Symbol]bool{}
	for dimension := range a {
		gap := a[dimension].Plus(-1, b[dimension])
		var indexes []*syntax.Symbol
		isSteady := gap.IsConstant()
		for _, t := range a[dimension].Terms {
			if slices.Contains(n.indexes, t.Symbol) {
				indexes = append(indexes, t.Symbol)
			} else if n.Writes(n.effects, t.Symbol) != program.No || t.Symbol.Owner != n.loops[0].Procedure &&
				t.Symbol.IsLocal() {
				isSteady = false
			}
		}
		switch {
		case !isSteady:
		case indexes == nil && gap.Constant != 0: // they never meet
			return true
		case len(indexes) == 1 && gap.Constant == 0:
			same[indexes[0]] = true
		}
	}
	return len(same) >= len(n.indexes)-1
}
