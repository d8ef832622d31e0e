package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Definite assignment of small arrays is solved element by element.

// mostElements is how many one access may stand for.
const mostElements = 64

// carriedElement returns a read of an element that the region may not have assigned before, or nil.
func (r *region) carriedElement(array *syntax.Symbol) *Access {
	const mostUses = 500
	assigners := map[string]map[*node]bool{}
	for _, write := range r.writes[array] {
		done := r.completion(write)
		for _, element := range r.elementsOf(write) {
			if assigners[element] == nil {
				assigners[element] = map[*node]bool{}
			}
			assigners[element][done] = true
		}
	}
	for _, a := range r.uses[array] {
		if a.IsWrite {
			continue
		}
		elements := r.elementsOf(a)
		if elements == nil || len(r.uses[array]) > mostUses || slices.ContainsFunc(elements, func(element string) bool {
			return assigners[element] == nil || r.isOpen(a.node, assigners[element])
		}) {
			return a
		}
	}
	return nil
}

// elementsOf returns the elements that an access may be to, or nil unless they are few and constant.
func (r *region) elementsOf(a *Access) (elements []string) {
	all := [][]Linear{nil}
	for _, subscript := range a.Subscripts {
		span := r.spanOf(subscript, a.node)
		count := span.high.Constant - span.low.Constant + 1
		if !span.low.IsConstant() || !span.high.IsConstant() || count < 1 || count*int64(len(all)) > mostElements {
			return nil
		}
		var longer [][]Linear
		for _, begun := range all {
			for i := range count {
				longer = append(longer, append(slices.Clip(begun), constant(span.low.Constant+i)))
			}
		}
		all = longer
	}
	for _, element := range all {
		if element != nil {
			elements = append(elements, keyOf(element))
		}
	}
	return elements
}

// completion returns the node after which a write has surely assigned all its elements, or nil. That is
// its own, or the end of a loop that makes it in every pass, with no jump.
func (r *region) completion(write *Access) *node {
	var terms []Term
	for _, subscript := range write.Subscripts {
		terms = append(terms, subscript.Terms...)
	}
	if !write.isSure {
		return nil
	}
	if terms == nil {
		return write.node
	}
	loop := write.Stmt.Around(func(s *syntax.Stmt) bool { return s.Kind != syntax.Block })
	if len(terms) > 1 || terms[0].Factor != 1 || write.IsInCall || loop == nil || !loop.IsLoop() ||
		loop.Loop.Index != terms[0].Symbol || loop.Loop.Step != 1 {
		return nil
	}
	l := r.parts[loop]
	for _, n := range r.nodes[l.body.id:l.advance.id] {
		if len(n.next) != 1 || n.next[0].id != n.id+1 || len(n.before) != 1 {
			return nil
		}
	}
	return l.after
}

// bounds are the least and the greatest value of a number.
type bounds struct{ low, high Linear }

// spanOf returns the bounds of a number at a node, in terms of what is steady in the region. It replaces
// the indexes of the region's loops around the node.
func (r *region) spanOf(l Linear, at *node) bounds {
	span := bounds{l, l}
	for s := at.stmt.Parent; s != nil; s = s.Parent {
		loop := r.parts[s]
		if loop != nil && !r.holds(loop.first) {
			break
		}
		if !s.IsLoop() || s.Loop.Index == nil {
			continue
		}
		index := r.program.Identity(s.Loop.Index)
		if slices.ContainsFunc(r.writes[index], func(a *Access) bool {
			return a.node.id >= loop.body.id && a.node.id < loop.advance.id
		}) {
			continue
		}
		run := r.program.runOf(s.Loop)
		run = bounds{r.settle(run.low, 0), r.settle(run.high, 0)}
		span = bounds{span.low.extreme(index, run.low, run.high), span.high.extreme(index, run.high, run.low)}
	}
	isUnsteady := func(t Term) bool { return !r.isSteady(t.Symbol) }
	if slices.ContainsFunc(span.low.Terms, isUnsteady) || slices.ContainsFunc(span.high.Terms, isUnsteady) {
		return bounds{}
	}
	return span
}

// extreme gives a variable one value if its factor is positive, and another if it is negative.
func (l Linear) extreme(s *syntax.Symbol, ifPositive, ifNegative Linear) Linear {
	return l.replace(func(other *syntax.Symbol) (Linear, bool) {
		if l.Factor(s) > 0 {
			return ifPositive, other == s
		}
		return ifNegative, other == s
	})
}
