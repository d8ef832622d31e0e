package edit

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// stride returns how many dimensions from the contiguous one an index lies in an access, or -1.
func stride(a program.Access, index *syntax.Symbol) int {
	farthest := -1
	for dimension, subscript := range a.Subscripts {
		if a.Expr.File.Language == dvm.C {
			dimension = len(a.Subscripts) - 1 - dimension
		}
		if subscript.Factor(index) != 0 {
			farthest = max(farthest, dimension)
		}
	}
	return farthest
}

// bestOrder returns the positions of the loops in the order that follows the memory, the outermost
// first. It is nil unless another innermost loop is better for most accesses.
func bestOrder(p *program.Program, n *program.Nest) []int {
	const tooShort = 4
	last := len(n.Loops) - 1
	accesses := slices.DeleteFunc(slices.Clone(n.Accesses), func(a program.Access) bool {
		// A further loop in the body is the innermost for what it holds.
		inner := a.Stmt.Around((*syntax.Stmt).IsLoop)
		return len(a.Subscripts) < 2 || inner != nil && inner != n.Loops[last].Stmt &&
			inner.Loop.Index != nil && stride(a, p.Identity(inner.Loop.Index)) >= 0
	})
	order, strides := positions(n), make([]int, len(n.Loops))
	for i, l := range n.Loops {
		for _, a := range accesses {
			strides[i] += max(stride(a, l.Index), 0)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return strides[b] - strides[a] })
	inner, better, worse := n.Loops[order[last]], 0, 0
	for _, a := range accesses {
		now, then := max(stride(a, n.Loops[last].Index), 0), max(stride(a, inner.Index), 0)
		if then < now {
			better++
		} else if then > now {
			worse++
		}
	}
	length := inner.High.Plus(-1, inner.Low)
	if better <= 2*worse || length.IsConstant() && length.Constant < tooShort {
		return nil
	}
	return order
}

// movesCall returns an obstacle if the compiler can now take a costly call out of the innermost loop, but
// could not in another order.
func movesCall(p *program.Program, n *program.Nest, order []int) (found *Obstacle) {
	now, then := varying(n, len(order)-1), varying(n, order[len(order)-1])
	mentions := func(e *syntax.Expr, variables map[*syntax.Symbol]bool) bool {
		return e.Has(func(e *syntax.Expr) bool { return variables[p.Identity(e.Symbol)] })
	}
	visited := map[*syntax.Procedure]bool{}
	var visit func(s *syntax.Stmt)
	visit = func(s *syntax.Stmt) {
		s.WalkExprs(func(e *syntax.Expr) bool {
			if !p.IsCostly(s, e) {
				return true
			}
			if found == nil && !mentions(e, now) && mentions(e, then) {
				found = obstacle(MovesCall, e.Text, e.Span)
			}
			// The compiler may inline a function, and take a part of that out.
			if callee := p.Callee(s, e); e.Kind == syntax.Call && callee != nil && !visited[callee] {
				visited[callee] = true
				for i, argument := range e.Args[:min(len(e.Args), len(callee.Dummies))] {
					now[callee.Dummies[i]], then[callee.Dummies[i]] = mentions(argument, now), mentions(argument, then)
				}
				syntax.WalkAll(callee.Body, visit)
			}
			return true
		})
	}
	syntax.WalkAll(n.Body, visit)
	return found
}

// varying returns the variables whose values may change from one pass of a loop to the next.
func varying(n *program.Nest, position int) map[*syntax.Symbol]bool {
	all := map[*syntax.Symbol]bool{n.Loops[position].Index: true}
	for _, v := range n.Variables {
		all[v.Symbol] = v.Role == program.Reduced || v.Stmt.IsLoop()
	}
	varies := map[*syntax.Stmt]bool{}
	for range 2 { // the second time for what an inner loop carries back
		for _, a := range n.Accesses {
			varies[a.Site()] = varies[a.Site()] || all[a.Symbol]
			all[a.Symbol] = all[a.Symbol] || a.IsWrite && varies[a.Site()] && !isDistributed(a)
		}
	}
	return all
}

// reorderHeads puts the head of each loop in the place that an order gives it.
func reorderHeads(loops []program.Loop, order []int) (all []Replacement, found *Obstacle) {
	heads := loops[0].Stmt.Loop.Head
	heads.To = loops[len(loops)-1].Stmt.Loop.Head.To
	if heads.HasCommands() {
		return nil, obstacle(Unwritable, "", heads)
	}
	for place, from := range order {
		head := loops[place].Stmt.Loop.Head
		isWritten := isOnOneLine(head)
		if head.File.Language == dvm.C {
			isWritten = strings.HasPrefix(head.Source(), "for") && isCall(syntax.Words(head), "for")
		}
		if !isWritten {
			return nil, obstacle(Unwritable, "", head)
		}
		if place != from {
			all = append(all, replace(head, loops[from].Stmt.Loop.Head.Source()))
		}
	}
	return all, nil
}
