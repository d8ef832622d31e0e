package program

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// A read of an old edge is no bug if its weight is zero.

// mayBeZero reports whether an expression of any type is 0 in the sample, or is fixed in a way that may make it so.
func (w *sample) mayBeZero(e *syntax.Expr, in *frame, depth int) bool {
	if value, isKnown := w.of(e, in); isKnown {
		return value == 0
	}
	mayBeZero := func(e *syntax.Expr) bool { return w.mayBeZero(e, in, depth) }
	switch isBinary := e.Kind == syntax.Binary; {
	case e.Kind == syntax.Number:
		return syntax.IsZero(e.Text)
	case e.Kind == syntax.List, e.Kind == syntax.Call && e.Text == "calloc":
		return true
	case e.Kind == syntax.Call && forms.Routine(e.File.Language, e.Text) == "": // the program's own is not followed
		return true
	case e.Kind == syntax.Call: // as the upwind weight min(u, 0)
		return isMathematical(e) && slices.ContainsFunc(e.Args, mayBeZero)
	case e.Kind == syntax.Member, e.Kind == syntax.Element && e.Symbol != nil && e.Symbol.Has("parameter"):
		return true
	case e.Kind == syntax.Conditional:
		return slices.ContainsFunc(e.Args[1:], mayBeZero)
	case formOf(e) == "comparison" || formOf(e) == "logic":
		return true
	case e.Symbol != nil && w.isPreset(e.Symbol, in, depth):
		return !w.program.Identity(e.Symbol).StartsNonzero
	case isBinary && e.Text == "*":
		return slices.ContainsFunc(e.Args, mayBeZero)
	case isBinary && (e.Text == "/" || e.Text == "**"), e.Kind == syntax.Cast, e.Kind == syntax.Unary && e.Text == "-":
		return mayBeZero(e.Args[0])
	case isBinary && (e.Text == "-" || e.Text == "+") && isUpwind(e):
		return true
	case isBinary && e.Text == "-": // as 1 - theta
		return w.isFixed(e, in, depth)
	case isBinary && e.Text == "+":
		hasCall := e.Has(func(e *syntax.Expr) bool { return e.Kind == syntax.Call }) // as 1 + sign(1, u)
		mayCancel := hasCall || slices.ContainsFunc(e.Args, w.mayBeNegated)
		return mayCancel && w.isFixed(e, in, depth) || mayBeZero(e.Args[0]) && mayBeZero(e.Args[1])
	}
	if depth >= deepestValue || e.Symbol == nil || e.Symbol.IsDistributed {
		return false
	}
	if value, there := w.onlyValue(e, in); value != nil {
		return w.mayBeZero(value, there, depth+1)
	}
	return slices.ContainsFunc(w.program.namesOf(w.program.Identity(e.Symbol)),
		func(s *syntax.Symbol) bool { return w.mayHoldZero(s, in, depth) })
}

// mayHoldZero reports whether the program may give a 0 to a variable or to one of its elements, under this name.
func (w *sample) mayHoldZero(s *syntax.Symbol, in *frame, depth int) bool {
	values := w.program.assigned[s]
	switch {
	case s.Rank() == 0 && w.program.IsEscaped(s), len(values) > mostValues:
		return true
	case s.Rank() > 0 && inC(s.Span) && !s.IsPointer && (s.Owner == nil || s.IsSaved): // it starts as zeros
		return true
	case s.Rank() > 0 && w.isPreset(s, in, depth):
		return !s.StartsNonzero
	}
	return slices.ContainsFunc(values,
		func(value *syntax.Expr) bool { return value != nil && w.mayBeZero(value, in, depth+1) })
}

// mayBeNegated reports whether an expression, or a value of the variable that it is, begins with a minus.
func (w *sample) mayBeNegated(e *syntax.Expr) bool {
	isNegated := func(e *syntax.Expr) bool { return e != nil && e.Kind == syntax.Unary && e.Text == "-" }
	return isNegated(e) || e.Kind == syntax.Name && e.Symbol != nil &&
		slices.ContainsFunc(w.program.valuesOf(w.program.Identity(e.Symbol)), isNegated)
}

// isUpwind reports whether a sum or a difference is that of a value and its magnitude.
func isUpwind(e *syntax.Expr) bool {
	isMagnitude := func(call, of *syntax.Expr) bool {
		return call.Kind == syntax.Call && strings.Contains(call.Text, "abs") && len(call.Args) == 1 &&
			call.Args[0].Equal(of)
	}
	return isMagnitude(e.Args[0], e.Args[1]) || isMagnitude(e.Args[1], e.Args[0])
}
