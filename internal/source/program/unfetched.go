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
