package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Linear is a whole number as a constant plus multiples of variables. The zero value is unknown.
type Linear struct {
	IsKnown  bool
	Constant int64
	Terms    []Term
}

// Term is a multiple of a variable. Its factor is not 0.
type Term struct {
	Symbol *syntax.Symbol
	Factor int64
}

func constant(value int64) Linear { return Linear{IsKnown: true, Constant: value} }

func variable(s *syntax.Symbol) Linear {
	return Linear{IsKnown: true, Terms: []Term{{Symbol: s, Factor: 1}}}
}

// IsConstant reports whether the number is known, and has no variable.
func (l Linear) IsConstant() bool { return l.IsKnown && len(l.Terms) == 0 }

// Factor returns that of a variable.
func (l Linear) Factor(s *syntax.Symbol) int64 {
	for _, t := range l.Terms {
		if t.Symbol == s {
			return t.Factor
		}
	}
	return 0
}

// Plus adds a multiple of another number.
func (l Linear) Plus(factor int64, other Linear) Linear {
	const mostTerms, largest = 16, 1 << 30
	isSmall := func(value int64) bool { return max(value, -value) < largest }
	if !l.IsKnown || !other.IsKnown || len(l.Terms) > mostTerms || !isSmall(factor) || !isSmall(other.Constant) {
		return Linear{}
	}
	l.Constant += factor * other.Constant
	if len(other.Terms) == 0 {
		return l
	}
	terms := slices.Clone(l.Terms)
	for _, t := range other.Terms {
		if !isSmall(t.Factor) {
			return Linear{}
		}
		if i := slices.IndexFunc(terms, func(own Term) bool { return own.Symbol == t.Symbol }); i >= 0 {
			terms[i].Factor += factor * t.Factor
		} else {
			terms = append(terms, Term{Symbol: t.Symbol, Factor: factor * t.Factor})
		}
	}
	l.Terms = slices.DeleteFunc(terms, func(t Term) bool { return t.Factor == 0 })
	return l
}

// linearOf works out an expression, given the values of its names.
func linearOf(e *syntax.Expr, valueOf func(name *syntax.Expr) Linear) Linear {
	switch {
	case e.Kind == syntax.Name:
		if value, isKnown := e.Constant(); isKnown {
			return constant(value)
		}
		return valueOf(e)
	case e.Kind == syntax.Cast && (e.Text == string(syntax.Int) || e.Text == string(syntax.Long)):
		return linearOf(e.Args[0], valueOf)
	case e.Kind == syntax.Unary && e.Text == "-":
		return constant(0).Plus(-1, linearOf(e.Args[0], valueOf))
	case e.Kind == syntax.Binary && (e.Text == "+" || e.Text == "-" || e.Text == "*"):
		return combine(e.Text, linearOf(e.Args[0], valueOf), linearOf(e.Args[1], valueOf))
	}
	if value, isKnown := e.Constant(); isKnown {
		return constant(value)
	}
	return Linear{}
}

func combine(operator string, a, b Linear) Linear {
	switch {
	case operator == "+":
		return a.Plus(1, b)
	case operator == "-":
		return a.Plus(-1, b)
	case a.IsConstant():
		return constant(0).Plus(a.Constant, b)
	case b.IsConstant():
		return constant(0).Plus(b.Constant, a)
	}
	return Linear{}
}

// sameShape reports whether two variables surely have the same bounds.
func sameShape(a, b *syntax.Symbol) bool { return slices.EqualFunc(a.Bounds, b.Bounds, sameBound) }

func sameBound(a, b *syntax.Expr) bool {
	if a.Kind == syntax.Range && b.Kind == syntax.Range {
		return slices.EqualFunc(a.Args, b.Args, sameBound)
	}
	first, isKnown := a.Constant()
	second, areKnown := b.Constant()
	_, isDefault := a.Hint()
	return isKnown && areKnown && first == second || isDefault && a.Equal(b) && a.Source() == b.Source()
}
