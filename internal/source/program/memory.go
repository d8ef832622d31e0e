package program

import (
	"maps"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// When a parallel loop begins, DVM takes over each array that it names, even one that no iteration reads. It ends
// the run if that has no memory, or lies within another.

// Unfit returns why DVM may refuse the array of some access, if the nest newly names it as a parallel one, or nil.
func (n *Nest) Unfit(accesses []Access) *syntax.Gap {
	p := n.program
	for _, a := range accesses {
		name := a.Symbol
		if !isDynamic(name) && !(name.IsDummy && name.IsDistributed) || n.isListed(name) {
			continue
		}
		for _, at := range p.stepsOf(n.stmt) {
			array := at.resolve(name).symbol
			mayBePart := p.IsEscaped(name) || isDynamic(array) && p.IsEscaped(array) || array.IsDummy
			switch {
			case mayBePart && !name.IsDistributed:
				return syntax.NewGap(syntax.Address, a.Expr.Text, a.Expr.Span)
			case isDynamic(array) && !array.IsDummy && !p.isAllocatedAt(at, array):
				return syntax.NewGap(syntax.Unallocated, a.Expr.Text, a.Expr.Span)
			}
		}
	}
	return nil
}

// isDynamic reports whether DVM needs memory for an array that its declaration does not give it.
func isDynamic(s *syntax.Symbol) bool {
	return s.IsPointer || isUnboundArray(s) || s.IsDistributed && s.Has("allocatable")
}

// isListed reports whether DVM takes an array over already, for the nest's directive or for one around it.
func (n *Nest) isListed(array *syntax.Symbol) bool {
	isIt := func(e *syntax.Expr) bool { return n.program.Identity(e.Symbol) == array }
	lists := func(s *syntax.Stmt) bool {
		return s.Directive != nil &&
			slices.ContainsFunc(s.Directive.Items("on", "shadow_renew", "across", "remote_access"), isIt)
	}
	return lists(n.stmt) || n.stmt.Around(lists) != nil
}

// isAllocatedAt reports whether every path to a step allocates an array, in its own procedure or in a caller.
func (p *Program) isAllocatedAt(at *step, array *syntax.Symbol) bool {
	target := at.node
	for f := at.frame; !p.allocatesBefore(f.graph, target, array); f = f.caller {
		if f.caller == nil || (allocation{f.procedure, array}).isOwn() {
			return false
		}
		target = f.caller.nodes[slices.IndexFunc(f.caller.nodes, func(n *node) bool { return n.stmt == f.site })]
	}
	return true
}

// allocation is that of one array in one procedure.
type allocation struct {
	procedure *syntax.Procedure
	array     *syntax.Symbol
}

// isOwn reports whether the array is the procedure's own, and so of no concern to its callers.
func (a allocation) isOwn() bool { return a.procedure == a.array.Owner && a.array.Link == "" }

// allocatesBefore reports whether every path from the beginning of a procedure to a node allocates an array.
func (p *Program) allocatesBefore(g *graph, target *node, array *syntax.Symbol) bool {
	key := allocation{g.procedure, array}
	if !p.mayAllocate[key] {
		return false
	}
	if p.unallocated[key] == nil {
		reached := map[*node]bool{g.entry: true, g.exit: true} // a recursive call allocates nothing
		p.unallocated[key] = reached
		reachesExit := false
		for open := []*node{g.entry}; len(open) > 0; open = open[1:] {
			if p.allocates(open[0], array) {
				continue
			}
			for _, next := range open[0].next {
				reachesExit = reachesExit || next == g.exit
				if !reached[next] {
					reached[next], open = true, append(open, next)
				}
			}
		}
		reached[g.exit] = reachesExit
	}
	return !p.unallocated[key][target]
}

// allocates reports whether a node surely allocates an array, by itself or in a call.
func (p *Program) allocates(n *node, array *syntax.Symbol) (found bool) {
	isIt := func(e *syntax.Expr) bool { return p.Identity(bare(e).Symbol) == array }
	var visit func(e *syntax.Expr) bool
	visit = func(e *syntax.Expr) bool {
		switch {
		case e.Kind == syntax.Conditional || e.Kind == syntax.Binary && (e.Text == "&&" || e.Text == "||"):
			e.Args[0].Walk(visit)
			return false
		case e.Kind == syntax.Assign && e.Text == "=":
			found = found || e.Args[0].Kind == syntax.Name && isIt(e.Args[0]) && isAllocation(e.Args[1])
		case e.Text == "%allocate":
			found = found || slices.ContainsFunc(e.Args, isIt)
		case e.Kind == syntax.Call:
			if key := (allocation{p.Callee(n.stmt, e), array}); p.mayAllocate[key] && !key.isOwn() {
				g := p.graphOf(key.procedure)
				found = found || p.allocatesBefore(g, g.exit, array)
			}
		}
		return true
	}
	for _, e := range n.exprs {
		e.Walk(visit)
	}
	return found
}

// spreadAllocations notes that a procedure may allocate what those that it calls do.
func (p *Program) spreadAllocations() {
	for open := slices.Collect(maps.Keys(p.mayAllocate)); len(open) > 0; open = open[1:] {
		if open[0].isOwn() {
			continue
		}
		for _, caller := range p.callers[open[0].procedure] {
			if key := (allocation{caller, open[0].array}); !p.mayAllocate[key] {
				p.mayAllocate[key], open = true, append(open, key)
			}
		}
	}
}
