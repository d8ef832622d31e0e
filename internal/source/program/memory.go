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

// isAllocatedAt reports whether every path to a step allocates an array, in its own procedure or in a caller, and
// does not release it again.
func (p *Program) isAllocatedAt(at *step, array *syntax.Symbol) bool {
	target := at.node
	for f := at.frame; !p.releasesBefore(f.graph, target, array); f = f.caller {
		if p.allocatesBefore(f.graph, target, array) {
			return true
		}
		if f.caller == nil || (allocation{f.procedure, array}).isOwn() {
			return false
		}
		target = f.caller.nodes[slices.IndexFunc(f.caller.nodes, func(n *node) bool { return n.stmt == f.site })]
	}
	return false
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
		p.unallocated[key] = map[*node]bool{g.exit: true} // a recursive call allocates nothing
		p.unallocated[key] = p.reachedWithout(array, []*node{g.entry})
	}
	return !p.unallocated[key][target]
}

// releasesBefore reports whether some path in a procedure releases an array, and then reaches a node without it.
func (p *Program) releasesBefore(g *graph, target *node, array *syntax.Symbol) bool {
	key := allocation{g.procedure, array}
	if !p.freed[array] {
		return false
	}
	if p.released[key] == nil {
		p.released[key] = map[*node]bool{g.exit: true} // a recursive call may release it
		var after []*node
		for _, n := range g.nodes {
			if p.mayRelease(n, array) {
				after = append(after, n.next...)
			}
		}
		p.released[key] = p.reachedWithout(array, after)
	}
	return p.released[key][target]
}

// reachedWithout returns the nodes that some path from others reaches before it allocates an array.
func (p *Program) reachedWithout(array *syntax.Symbol, open []*node) map[*node]bool {
	reached := map[*node]bool{}
	for ; len(open) > 0; open = open[1:] {
		if !reached[open[0]] && !p.allocates(open[0], array) {
			open = append(open, open[0].next...)
		}
		reached[open[0]] = true
	}
	return reached
}

// mayRelease reports whether a node may leave an array without its memory, by itself or in a call.
func (p *Program) mayRelease(n *node, array *syntax.Symbol) bool {
	isIt := func(e *syntax.Expr) bool { return p.Identity(bare(e).Symbol) == array }
	releases := func(e *syntax.Expr) bool {
		if slices.ContainsFunc(releasedBy(e), isIt) {
			return true
		}
		if e.Kind != syntax.Call {
			return false
		}
		callee := p.Callee(n.stmt, e)
		if callee == nil || (allocation{callee, array}).isOwn() {
			return false
		}
		for i, argument := range e.Args {
			if isIt(argument) && p.freed[dummyFor(callee, i, argument)] {
				return true
			}
		}
		g := p.graphOf(callee)
		return p.releasesBefore(g, g.exit, array)
	}
	return slices.ContainsFunc(n.exprs, func(e *syntax.Expr) bool { return e.Has(releases) })
}

// releasedBy returns the arrays that an expression frees, deallocates or sets to NULL.
func releasedBy(e *syntax.Expr) []*syntax.Expr {
	switch {
	case e.Kind == syntax.Call && (e.Text == "%deallocate" || e.Text == "free" && inC(e.Span)):
		return e.Args
	case e.Kind == syntax.Assign && inC(e.Span) && e.Args[0].Kind == syntax.Name && isArrayValue(e.Args[0]) &&
		e.Text == "=" && isNull(e.Args[1]):
		return e.Args[:1]
	}
	return nil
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
