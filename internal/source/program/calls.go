package program

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// mostInSummary is how many distinct accesses the summary of a procedure may have.
const mostInSummary = 1000

// summaryOf returns what a call of a procedure does that its caller can see. It is worked out once.
func (p *Program) summaryOf(procedure *syntax.Procedure) *effects {
	if known := p.summaries[procedure]; known != nil {
		return known
	}
	recursion := syntax.NewGap(syntax.Recursion, procedure.Name, procedure.Span)
	p.summaries[procedure] = &effects{gaps: []*syntax.Gap{recursion}} // for calls within it
	g := p.graphOf(procedure)
	r := p.newRegion(g, g.entry, g.exit)
	summary := &effects{outside: r.outside, directive: r.directive}
	summary.addGaps(p.doubtAbout(procedure))
	summary.addGaps(r.gaps...)
	summary.accesses = r.visible()
	if len(summary.accesses) > mostInSummary {
		summary.accesses = summary.accesses[:mostInSummary]
		summary.addGaps(syntax.NewGap(syntax.TooLarge, procedure.Name, procedure.Span))
	}
	p.summaries[procedure] = summary
	return summary
}

// visible returns the distinct accesses of a whole procedure to what outlives a call of it.
func (r *region) visible() (all []Access) {
	type identity struct {
		symbol          *syntax.Symbol
		subscripts      string
		isWrite, isMade bool
		routine         string
	}
	seen, straight := map[identity]bool{}, r.entry
	for len(straight.next) == 1 && straight.next[0].id == straight.id+1 {
		straight = straight.next[0]
	}
	for _, a := range r.accesses {
		s := a.Symbol
		if r.isOwn(s) && (!s.IsDummy || inC(s.Span) && s.Rank() == 0 || s == r.procedure.Result) && !s.IsPointer {
			continue
		}
		if r.isOwn(s) && s.IsPointer && !s.IsDummy && !r.program.IsEscaped(s) { // memory from its own malloc
			continue
		}
		if r.isOwn(s) && inC(s.Span) && r.program.IsEscaped(s) {
			a.Subscripts = nil // it may point elsewhere by now
			if !s.IsDummy {
				a.Symbol = anywhere
			}
		}
		a.Subscripts, a.value = r.forCaller(a.Subscripts), nil
		a.isHidden = a.isHidden || len(a.guards) > 0 || a.node.id > straight.id
		key := identity{a.Symbol, keyOf(a.Subscripts), a.IsWrite, !a.isHidden, a.routine}
		if seen[key] {
			continue
		}
		isScalar := s.Rank() == 0 && a.Symbol != anywhere
		a.isCovered = !a.IsWrite && isScalar && r.carried(s) == nil
		a.isSure = a.IsWrite && isScalar && r.assigns(s)
		seen[key], all = true, append(all, a)
	}
	// What a caller has assigned is read, if at all, before the procedure assigns it.
	slices.SortStableFunc(all, func(a, b Access) int { return cmp.Compare(number(a.IsWrite), number(b.IsWrite)) })
	return all
}

func number(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (r *region) isOwn(s *syntax.Symbol) bool {
	return s.Owner == r.procedure && !s.IsSaved && s.Link == ""
}

// forCaller makes the subscripts unknown whose variables mean nothing to a caller.
func (r *region) forCaller(subscripts []Linear) []Linear {
	isLost := func(t Term) bool {
		return r.isOwn(t.Symbol) && (!t.Symbol.IsDummy || r.isWritten(t.Symbol) || r.program.IsEscaped(t.Symbol))
	}
	subscripts = slices.Clone(subscripts)
	for i, subscript := range subscripts {
		if slices.ContainsFunc(subscript.Terms, isLost) {
			subscripts[i] = Linear{}
		}
	}
	return subscripts
}

func keyOf(subscripts []Linear) string {
	var key []byte
	for _, subscript := range subscripts {
		key = fmt.Append(key, subscript.IsKnown, subscript.Constant, ";")
		for _, t := range subscript.Terms {
			key = fmt.Appendf(key, "%d*%p;", t.Factor, t.Symbol)
		}
	}
	return string(key)
}

// follow adds the effects of a call in the caller's own terms.
func (g *gatherer) follow(callee *syntax.Procedure, call *syntax.Expr) {
	actuals := actualsOf(callee, call)
	for i, argument := range call.Args {
		if e := bare(argument); isReference(dummyFor(callee, i, argument), e) {
			g.values(e.Args)
		} else {
			g.value(e)
		}
	}
	summary := g.program.summaryOf(callee)
	g.addGaps(summary.gaps...)
	g.outside, g.directive = cmp.Or(g.outside, summary.outside), cmp.Or(g.directive, summary.directive)
	for _, a := range summary.accesses {
		a.IsInCall, a.Subscripts = true, slices.Clone(a.Subscripts)
		for i, subscript := range a.Subscripts {
			a.Subscripts[i] = subscript.replace(func(s *syntax.Symbol) (Linear, bool) {
				return g.program.linear(actuals[s]), s.Owner == callee && s.IsDummy
			})
		}
		if dummy := a.Symbol; dummy.Owner != callee || !dummy.IsDummy {
			g.add(a)
		} else if actual := actuals[dummy]; actual != nil {
			g.pass(a, dummy, actual)
		}
	}
}

// pass adds an access to a dummy as one to its actual argument.
func (g *gatherer) pass(a Access, dummy *syntax.Symbol, actual *syntax.Expr) {
	if !isReference(dummy, actual) {
		if inC(actual.Span) {
			a.Symbol, a.Subscripts = anywhere, nil
			g.add(a)
		} else if actual.Kind == syntax.Member && a.IsWrite {
			g.changeIf(true, actual, "")
		}
		return
	}
	a.Symbol = g.program.Identity(actual.Symbol)
	switch {
	case dummy.Rank() == 0 && len(actual.Args) == actual.Symbol.Rank():
		a.Subscripts = g.program.linears(actual.Args)
		if !a.IsWrite { // it is as if the value were passed
			a.Expr, a.Stmt, a.IsInCall = actual, nil, false
		}
	case !g.program.keepsSubscripts(dummy, actual):
		a.Subscripts, a.isSure = nil, false
	}
	g.add(a)
}

func actualsOf(callee *syntax.Procedure, call *syntax.Expr) map[*syntax.Symbol]*syntax.Expr {
	actuals := make(map[*syntax.Symbol]*syntax.Expr, len(call.Args))
	for i, argument := range call.Args {
		if argument.Kind == syntax.Keyword {
			actuals[dummyFor(callee, i, argument)] = argument.Args[0]
		} else {
			actuals[dummyFor(callee, i, argument)] = argument
		}
	}
	return actuals
}

// isReference reports whether a dummy is the variable that an argument names, or a part of it. It may be nil.
func isReference(dummy *syntax.Symbol, actual *syntax.Expr) bool {
	if dummy == nil || actual.Symbol == nil || actual.Kind == syntax.Call || actual.Symbol.IsConstant() {
		return false
	}
	return !inC(actual.Span) || actual.Kind == syntax.Name && dummy.Rank() > 0 && actual.Symbol.Rank() > 0
}

// keepsSubscripts reports whether each element of an array has the same subscripts in a dummy.
func (p *Program) keepsSubscripts(dummy *syntax.Symbol, actual *syntax.Expr) bool {
	array := actual.Symbol
	if actual.Kind != syntax.Name || dummy.Rank() != array.Rank() || dummy.Type != array.Type {
		return false
	}
	for dimension := range dummy.Rank() {
		// A distributed array brings its extents with it, and the slowest one never matters.
		isFree := dummy.IsDistributed || inC(actual.Span) && dimension == 0 ||
			!inC(actual.Span) && dimension == dummy.Rank()-1
		own, other := p.boundsOf(dummy, dimension), p.boundsOf(array, dimension)
		if !own.low.isSurely(other.low) || !isFree && !own.high.isSurely(other.high) {
			return false
		}
	}
	return true
}

// UsesDistributedArray reports whether a procedure, or one that it calls, reads or writes one.
func (p *Program) UsesDistributedArray(procedure *syntax.Procedure) bool {
	return slices.ContainsFunc(p.summaryOf(procedure).accesses, func(a Access) bool { return a.Symbol.IsDistributed })
}
