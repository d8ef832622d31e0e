package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// ComputedReads returns the first read of each array in each parallel loop that lies at no fixed distance from the
// iteration's own element along a cut dimension, as in a periodic wrap, and that no REMOTE_ACCESS serves. Another
// process may hold such an element, beyond any edge.
func (p *Program) ComputedReads() (all []Access) {
	for _, d := range p.Directives {
		n := p.Nest(d)
		if n == nil {
			continue
		}
		var named []*syntax.Symbol
		for _, a := range n.Accesses {
			if isUnfetched(a) && !slices.Contains(named, a.Symbol) && n.isComputed(a) {
				all, named = append(all, a), append(named, a.Symbol)
			}
		}
	}
	return all
}

// isUnfetched reports whether an access reads one element of a distributed array without REMOTE_ACCESS.
func isUnfetched(a Access) bool {
	return !a.IsWrite && a.Symbol.IsDistributed && a.Subscripts != nil && a.routine == "" && !a.IsRemote()
}

func (n *Nest) isComputed(a Access) bool {
	isIndex := func(t Term) bool { return n.Position(t.Symbol) >= 0 }
	for _, at := range n.program.likelySteps(n.stmt) {
		m := n.mappingAt(at, true)
		r := m.reachOf(a)
		for _, o := range r.offsets {
			switch format := r.own.formats[o.along].Text; {
			case !o.isCut || o.isFixed:
			case format == "indirect" || format == "derived": // their edges are made for computed subscripts
			case format == "" && !slices.ContainsFunc(r.target.along[o.along].of(m.subscripts).Terms, isIndex):
				// The format is unknown, and nothing suggests a cut.
			default:
				return true
			}
		}
	}
	return false
}

// SerialReads returns the reads of distributed elements outside parallel loops that no REMOTE_ACCESS serves. It
// leaves out those of an assignment to an element that surely lies on the same process.
func (p *Program) SerialReads() (all []Access) {
	isInLoop := p.calledInParallel()
	for _, procedure := range p.procedures {
		if isInLoop[procedure] {
			continue
		}
		syntax.Walk(procedure.Body, func(s *syntax.Stmt) bool {
			if s.Directive != nil {
				return !s.Directive.Has("parallel", "on")
			}
			all = append(all, p.serialReadsOf(s)...)
			return true
		})
	}
	return all
}

// calledInParallel returns the procedures that parallel loops call, directly or not.
func (p *Program) calledInParallel() map[*syntax.Procedure]bool {
	isCalled := map[*syntax.Procedure]bool{}
	var note func(s *syntax.Stmt, call *syntax.Expr)
	note = func(s *syntax.Stmt, call *syntax.Expr) {
		if callee := p.Callee(s, call); callee != nil && !isCalled[callee] {
			isCalled[callee] = true
			eachCall(callee.Body, note)
		}
	}
	for _, d := range p.Directives {
		if d.Keyword() == "parallel" && d.Stmt != nil {
			eachCall(d.Stmt.Body, note)
		}
	}
	return isCalled
}

func (p *Program) serialReadsOf(s *syntax.Stmt) []Access {
	never := func(*syntax.Procedure) bool { return false }
	accesses := p.effectsOf(never, &node{stmt: s, exprs: s.Exprs}).accesses
	if s.Form == "read" || !slices.ContainsFunc(accesses, isUnfetched) {
		return nil
	}
	var n *Nest
	g := p.graphOf(s.Procedure)
	if at := g.nodeOf(s); s.Kind == syntax.Simple && at != nil && at.id+1 < len(g.nodes) {
		n = &Nest{program: p, stmt: s, region: p.newRegion(g, at, g.nodes[at.id+1])}
		accesses = n.region.accesses
	}
	target := slices.IndexFunc(accesses, func(a Access) bool {
		return a.IsWrite && !a.IsInCall && a.Symbol.IsDistributed && a.Subscripts != nil
	})
	return slices.DeleteFunc(slices.Clone(accesses), func(a Access) bool {
		if a.IsInCall || !isUnfetched(a) || p.isEverywhere(a) {
			return true
		}
		if n == nil || target < 0 {
			return false
		}
		areTogether, _ := n.AreTogether(accesses[target], a)
		return areTogether == Yes || accesses[target].Expr.Equal(a.Expr)
	})
}

// isEverywhere reports whether each process has a whole copy of the array of an access.
func (p *Program) isEverywhere(a Access) bool {
	steps := p.likelySteps(a.Stmt)
	for _, at := range steps {
		placed := at.placementOf(at.resolve(a.Symbol).symbol)
		if placed == nil {
			return false
		}
		for i, along := range placed.along {
			if placed.isCut(i) && (along.dimension >= 0 || along.shift.IsKnown) {
				return false
			}
		}
	}
	return len(steps) > 0
}
