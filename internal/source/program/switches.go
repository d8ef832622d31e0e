package program

import (
	"maps"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// A program may switch a loop or a term off with a constant. What never runs, or never counts, is no bug.

// deepestValue is how many variables are followed to find a constant.
const deepestValue = 4

// mostValues is how many values of one variable are followed.
const mostValues = 8

// mayRun reports whether nothing around the loop, or around a call that leads to it, keeps it from running in the
// sample, or may do so on some numbers of processes.
func (w *sample) mayRun() bool {
	for s, f := w.nest.stmt, w.frame; f != nil; s, f = f.site, f.caller {
		if w.mayJumpOver(s, f) || f.caller != nil && w.maySkipCall(f) {
			return false
		}
		for ; s != nil; s = s.Parent {
			if s.IsOptional || s.Parent != nil && !w.mayEnter(s, f) {
				return false
			}
		}
	}
	return true
}

// maySkipCall reports whether a constant may keep an expression from making a call, as in on && f().
func (w *sample) maySkipCall(call *frame) bool {
	isCall := func(e *syntax.Expr) bool {
		return e.Kind == syntax.Call && w.program.Callee(call.site, e) == call.procedure
	}
	skips := func(e *syntax.Expr) bool {
		if e.Kind != syntax.Conditional && (e.Kind != syntax.Binary || formOf(e) != "logic") {
			return false
		}
		operand := slices.IndexFunc(e.Args, func(e *syntax.Expr) bool { return e.Has(isCall) })
		return operand > 0 && !w.mayBe(operand == 1 && e.Text != "||", e.Args[0], call.caller)
	}
	return slices.ContainsFunc(call.site.Exprs, func(e *syntax.Expr) bool { return e.Has(skips) })
}

// mayJumpOver reports whether a jump before a statement may be taken in every run on some grid.
func (w *sample) mayJumpOver(s *syntax.Stmt, in *frame) bool {
	for _, n := range in.nodes {
		if n.stmt == s {
			break
		}
		isJump := n.stmt != nil && (n.next == nil || n.stmt.Targets != nil ||
			slices.Contains([]syntax.StmtKind{syntax.Return, syntax.Break, syntax.Continue}, n.stmt.Kind))
		ends := w.program.neverReturns(n)
		if ends && n.stmt.Parent == nil || (isJump || ends) && (w.program.asksProcesses || w.isSwitchedOn(n.stmt, in)) {
			return true
		}
	}
	return false
}

// neverReturns reports whether a node is a call of a procedure that ends the program.
func (p *Program) neverReturns(n *node) bool {
	if n.stmt == nil || len(n.exprs) != 1 || n.exprs[0] == nil || n.exprs[0].Kind != syntax.Call {
		return false
	}
	callee := p.Callee(n.stmt, n.exprs[0])
	if callee == nil {
		return false
	}
	g := p.graphOf(callee)
	whole := region{graph: g, entry: g.entry, exit: g.exit}
	return !whole.isOpen(g.exit, map[*node]bool{})
}

// isSwitchedOn reports whether a constant may choose the target of a jump, or the branch that it stands in.
func (w *sample) isSwitchedOn(jump *syntax.Stmt, in *frame) bool {
	if jump.Form == "computed goto" || jump.Form == "arithmetic if" {
		return w.isFixed(first(jump.Exprs), in, 0)
	}
	s := jump
	for s.Parent != nil && s.Parent.Kind == syntax.Block {
		s = s.Parent
	}
	switch {
	case s.Parent == nil:
		return false
	case s.Parent.Kind == syntax.Switch:
		goesOn := jump.Kind == syntax.Return || jump.Kind == syntax.Continue || jump.Targets != nil ||
			jump.Kind == syntax.Break && !inC(jump.Span)
		return goesOn && w.isFixed(first(s.Parent.Exprs), in, 0)
	}
	return s.Parent.Kind == syntax.If && !w.mayBranch(slices.Contains(s.Parent.Else, s), s.Parent, in)
}

// mayEnter reports whether the statement that directly holds another may run it.
func (w *sample) mayEnter(s *syntax.Stmt, in *frame) bool {
	switch outer := s.Parent; {
	case outer.IsLoop() && outer.Loop.Index != nil:
		if run, isKnown := w.bounds(outer, in); isKnown {
			return (run.last-run.first)*outer.Loop.Step >= 0
		}
		if outer.Loop.Step < 0 {
			return !w.maySetToZero(outer.Loop.First, in)
		}
		return !w.maySetToZero(outer.Loop.Last, in)
	case outer.Kind == syntax.Switch || outer.Kind == syntax.Block && outer.Parent != nil &&
		outer.Parent.Kind == syntax.Switch:
		return s.Kind == syntax.Block && len(outer.Body) == 1 || w.mayChoose(s, in)
	case outer.Kind == syntax.If:
		return w.mayBranch(!slices.Contains(outer.Else, s), outer, in)
	case outer.IsLoop() && outer.Exprs != nil:
		test := outer.Exprs[0]
		hasLimit := test != nil && test.Kind == syntax.Binary && (test.Text == "<" || test.Text == "<=")
		return w.mayBe(true, test, in) && !(hasLimit && w.maySetToZero(test.Args[1], in))
	}
	return true
}

// maySetToZero reports whether the limit of a loop may be a setting that asks for no pass.
func (w *sample) maySetToZero(limit *syntax.Expr, in *frame) bool {
	return limit != nil && limit.Kind != syntax.Number && w.isFixed(limit, in, 0) && w.mayBeZero(limit, in, 0)
}

// mayBranch is like mayBe for the condition of an IF. If that names the index of a short loop around it, such as
// the time step, some pass must allow the outcome.
func (w *sample) mayBranch(outcome bool, branch *syntax.Stmt, in *frame) bool {
	const mostPasses = 10_000
	test := first(branch.Exprs)
	loop := branch.Around(func(s *syntax.Stmt) bool {
		return s.IsLoop() && s.Loop.Index != nil && test != nil && test.Mentions(s.Loop.Index)
	})
	if mayBe := w.mayBe(outcome, test, in); !mayBe || loop == nil {
		return mayBe
	}
	run, isKnown := w.bounds(loop, in)
	step := loop.Loop.Step
	if !isKnown || step == 0 || (run.last-run.first)/step > mostPasses {
		return true
	}
	passes := choice{index: w.program.Identity(loop.Loop.Index)}
	for pass := range (run.last-run.first)/step + 1 {
		passes.values = append(passes.values, run.first+pass*step)
	}
	trial := &sample{mapping: w.mapping, values: maps.Clone(w.values)}
	return !trial.forAll([]choice{passes}, func() bool { return !trial.mayBe(outcome, test, in) })
}

// mayChoose reports whether a switch may choose the case that a statement follows.
func (w *sample) mayChoose(s *syntax.Stmt, in *frame) bool {
	selector := first(s.Around(func(s *syntax.Stmt) bool { return s.Kind == syntax.Switch }).Exprs)
	value, isKnown := w.of(selector, in)
	if !isKnown {
		return !w.program.asksProcesses && !w.isFixed(selector, in, 0)
	}
	var own, chosen *syntax.Stmt
	isBefore := true
	for _, other := range s.Parent.Body {
		isBefore = isBefore && other != s
		if other.Kind != syntax.Case {
			continue
		}
		if isBefore {
			own = other
		}
		label, hasLabel := w.of(first(other.Exprs), in)
		if other.Exprs != nil && (!hasLabel || len(other.Exprs) > 1) {
			return false
		}
		if hasLabel && label == value || other.Exprs == nil && chosen == nil {
			chosen = other
		}
	}
	return own != nil && own == chosen && !w.program.asksProcesses
}

// mayBe reports whether a condition has an outcome in the sample, or the data of a run may give it that. One that
// is fixed, but cannot be worked out, may not.
func (w *sample) mayBe(outcome bool, e *syntax.Expr, in *frame) bool {
	if value, isKnown := w.of(e, in); isKnown {
		return value != 0 == outcome
	}
	switch {
	case e == nil || w.program.asksProcesses:
		return false
	case e.Kind == syntax.Unary && e.Text == "!":
		return w.mayBe(!outcome, e.Args[0], in)
	case e.Kind == syntax.Binary && (e.Text == "&&" || e.Text == "||"):
		left, right := w.mayBe(outcome, e.Args[0], in), w.mayBe(outcome, e.Args[1], in)
		if needsBoth := outcome == (e.Text == "&&"); needsBoth {
			return left && right
		}
		return left || right
	}
	return !w.isFixed(e, in, 0)
}

// isFixed reports whether the text of the program may give an expression its value. The members of a structure
// and the pointers of C are not followed, so each may be a setting.
func (w *sample) isFixed(e *syntax.Expr, in *frame, depth int) bool {
	switch {
	case e == nil, e.Kind == syntax.Member, e.Kind == syntax.Call && e.Text == "present":
		return true
	case e.Kind == syntax.Name && inC(e.Span) && isArrayValue(e) && !e.Symbol.IsDistributed:
		return true
	case e.Kind == syntax.Call && !w.mayKeepFixed(e):
		return false
	case e.Kind != syntax.Call && e.Symbol != nil && !e.Symbol.IsConstant() && !w.isPreset(e.Symbol, in, depth):
		value, there := w.onlyValue(e, in)
		if value == nil {
			return depth < deepestValue && w.isSetUp(w.program.Identity(e.Symbol), in, depth)
		}
		return depth < deepestValue && w.isFixed(value, there, depth+1)
	}
	return !slices.ContainsFunc(e.Args, func(e *syntax.Expr) bool { return !w.isFixed(e, in, depth) })
}

// mayKeepFixed reports whether a call with fixed arguments may have a fixed value.
func (w *sample) mayKeepFixed(call *syntax.Expr) bool {
	group := forms.Routine(call.File.Language, call.Text)
	return isPure(group) || group == "" && !w.program.directs[w.program.external[call.Text]]
}

// isSetUp reports whether a scalar gets only fixed values, outside loops, or may get them through its address.
func (w *sample) isSetUp(s *syntax.Symbol, in *frame, depth int) bool {
	p := w.program
	if s.Rank() > 0 || slices.ContainsFunc(p.namesOf(s), func(s *syntax.Symbol) bool { return p.changesInLoop[s] }) {
		return false
	}
	values := p.valuesOf(s)
	return (values != nil || p.IsEscaped(s)) && len(values) <= mostValues &&
		!slices.ContainsFunc(values, func(e *syntax.Expr) bool { return e == nil || !w.isFixed(e, in, depth+1) })
}

func isMathematical(call *syntax.Expr) bool {
	group := forms.Routine(call.File.Language, call.Text)
	return group == forms.CheapFunction || group == forms.CostlyFunction
}

// isPreset reports whether a variable keeps its initial value, or is a table of fixed ones.
func (w *sample) isPreset(s *syntax.Symbol, in *frame, depth int) bool {
	s = w.program.Identity(s)
	values := w.program.values[s]
	switch {
	case s.IsDummy || s.IsPointer || s.IsDistributed || s.Value != nil:
		return false
	case s.Rank() == 0:
		return values == nil && !w.program.IsEscaped(s)
	}
	const longestTable = 30
	return s.Has("const") || len(values) <= longestTable && !slices.ContainsFunc(values,
		func(e *syntax.Expr) bool { return e == nil || depth > 0 || !w.isFixed(e, in, depth+1) })
}

// onlyValue returns the one that the program gives to a scalar, and the call in which it does, or nil.
func (w *sample) onlyValue(e *syntax.Expr, in *frame) (*syntax.Expr, *frame) {
	if e.Kind != syntax.Name || e.Symbol == nil || e.Symbol.Rank() > 0 {
		return nil, nil
	}
	p, s := w.program, w.program.Identity(e.Symbol)
	switch owner := in.of(s); {
	case s.Value != nil:
		return s.Value, in
	case s.IsDummy && owner != nil && !p.isChanged(s):
		return owner.actuals[s], owner.caller
	case len(p.values[s]) == 1 && !s.IsDummy && !p.IsEscaped(s):
		return p.values[s][0], in
	}
	return nil, nil
}
