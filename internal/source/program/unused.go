package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// A read of an old edge is no bug if nothing comes of its value.

// isUsed reports whether what a read gets is neither dropped by its expression, nor goes to a private variable
// that the iteration ignores or may assign again.
func (w *sample) isUsed(read Access, depth int) bool {
	const deepest = 4
	drops := func(e *syntax.Expr) bool { return w.mayDrop(e, read) }
	if slices.ContainsFunc(read.node.exprs, func(e *syntax.Expr) bool { return e.Has(drops) }) {
		return false
	}
	if read.IsInCall && w.hasZeroWeight(read.Stmt.Procedure) {
		return false
	}
	later := w.nest.Accesses
	later = later[slices.IndexFunc(later, func(a Access) bool { return a.Expr == read.Expr && a.node == read.node }):]
	next := slices.IndexFunc(later, func(a Access) bool { return a.IsWrite })
	if next < 0 || later[next].node != read.node || depth == deepest || !slices.ContainsFunc(w.nest.Variables,
		func(v Variable) bool { return v.Symbol == later[next].Symbol && v.Role == Private }) {
		return true
	}
	for _, a := range later[next+1:] {
		switch {
		case a.Symbol != later[next].Symbol || w.skips(a.Site()):
		case keyOf(a.Subscripts) != keyOf(later[next].Subscripts): // it may be another element
		case a.isSure && a.Symbol.Rank() == 0:
			return false
		case !a.IsWrite && w.makes(a) && w.isUsed(a, depth+1):
			return true
		}
	}
	return false
}

// skips reports whether the present iteration surely takes the other branch of the IF around a statement.
func (w *sample) skips(s *syntax.Stmt) bool {
	for s.Parent != nil && s.Parent.Kind == syntax.Block {
		s = s.Parent
	}
	if s.Parent == nil || s.Parent.Kind != syntax.If {
		return false
	}
	value, isKnown := w.of(first(s.Parent.Exprs), w.frame)
	return isKnown && value != 0 == slices.Contains(s.Parent.Else, s)
}

// mayDrop reports whether an expression has a read in an operand, and may take no notice of its value.
func (w *sample) mayDrop(e *syntax.Expr, read Access) bool {
	isVoid := e.Kind == syntax.Cast && e.Text == ""
	isLogic := e.Kind == syntax.Binary && (e.Text == "&&" || e.Text == "||")
	if !isProduct(e) && !isVoid && !isLogic && e.Kind != syntax.Call {
		return false
	}
	mayRead := func(e *syntax.Expr) bool {
		return e == read.Expr || read.IsInCall && e.Kind == syntax.Call && w.program.Callee(read.Site(), e) != nil
	}
	operand := slices.IndexFunc(e.Args, func(e *syntax.Expr) bool { return e.Has(mayRead) })
	switch {
	case operand < 0:
		return false
	case isProduct(e):
		return w.mayBeZero(e.Args[1-operand], w.frame, 0)
	case isLogic:
		return !w.mayBe(e.Text == "&&", e.Args[1-operand], w.frame)
	case isVoid || slices.Contains([]string{"assert", "epsilon", "huge", "tiny", "kind"}, e.Text):
		return true
	}
	callee := w.program.Callee(read.Site(), e)
	if callee == nil {
		return false
	}
	// Another argument may be its coefficient, or switch it off.
	return slices.ContainsFunc(e.Args, func(e *syntax.Expr) bool { return w.mayBeZero(bare(e), w.frame, 0) }) ||
		!mentions(callee, dummyFor(callee, operand, e.Args[operand])) || w.hasZeroWeight(callee) || chooses(callee)
}

func isProduct(e *syntax.Expr) bool {
	return e.Kind == syntax.Binary && e.Text == "*" || e.Kind == syntax.Assign && e.Text == "*="
}

// hasZeroWeight reports whether a procedure multiplies anything by what may be zero.
func (w *sample) hasZeroWeight(procedure *syntax.Procedure) bool {
	mayBeZero := func(e *syntax.Expr) bool { return w.mayBeZero(e, w.frame, 0) }
	return hasExpr(procedure, func(e *syntax.Expr) bool {
		return isProduct(e) && slices.ContainsFunc(e.Args, mayBeZero)
	})
}

// chooses reports whether a procedure has a branch, with which it may pass over an argument.
func chooses(procedure *syntax.Procedure) (found bool) {
	syntax.WalkAll(procedure.Body, func(s *syntax.Stmt) {
		found = found || s.Kind == syntax.If || s.Kind == syntax.Switch || s.Targets != nil
	})
	return found || hasExpr(procedure, func(e *syntax.Expr) bool {
		return e.Kind == syntax.Conditional || e.Kind == syntax.Call && e.Text == "merge"
	})
}

func mentions(procedure *syntax.Procedure, s *syntax.Symbol) bool {
	return hasExpr(procedure, func(e *syntax.Expr) bool { return e.Symbol == s })
}

func hasExpr(procedure *syntax.Procedure, isIt func(e *syntax.Expr) bool) (found bool) {
	syntax.WalkAll(procedure.Body, func(stmt *syntax.Stmt) {
		eachExpr(stmt, func(e *syntax.Expr) { found = found || isIt(e) })
	})
	return found
}
