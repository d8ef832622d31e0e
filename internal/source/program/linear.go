package program

import (
	"fmt"
	"slices"
	"strings"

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

// replace puts values in the place of those variables for which a function has one.
func (l Linear) replace(valueOf func(s *syntax.Symbol) (value Linear, isReplaced bool)) Linear {
	result := l
	for _, t := range l.Terms {
		if value, isReplaced := valueOf(t.Symbol); isReplaced {
			result = result.Plus(-t.Factor, variable(t.Symbol)).Plus(t.Factor, value)
		}
	}
	return result
}

// isSurely reports whether two numbers are equal wherever they stand: they have no variable but settings.
func (l Linear) isSurely(other Linear) bool {
	gap := l.Plus(-1, other)
	return gap.IsConstant() && gap.Constant == 0 && l.isFixed()
}

// isFixed reports whether the number is known, and has no variable but settings.
func (l Linear) isFixed() bool {
	return l.IsKnown && !slices.ContainsFunc(l.Terms, func(t Term) bool { return !t.Symbol.IsSetting })
}

// String returns the number as an expression of either language, or "?".
func (l Linear) String() string {
	if !l.IsKnown {
		return "?"
	}
	text := ""
	for _, t := range l.Terms {
		text += strings.NewReplacer("+1*", "+", "-1*", "-").Replace(fmt.Sprintf("%+d*", t.Factor)) + t.Symbol.Name
	}
	if l.Constant != 0 || text == "" {
		text += fmt.Sprintf("%+d", l.Constant)
	}
	return strings.TrimPrefix(text, "+")
}

// linear works out an integer expression. It may be nil.
func (p *Program) linear(e *syntax.Expr) Linear {
	if e == nil {
		return Linear{}
	}
	return linearOf(e, func(name *syntax.Expr) Linear {
		if s := name.Symbol; s != nil && s.Rank() == 0 && s.Type.IsInteger() && !isNarrow(s.Type) {
			return variable(p.Identity(s))
		}
		return Linear{}
	})
}

func (p *Program) linears(all []*syntax.Expr) (values []Linear) {
	for _, e := range all {
		values = append(values, p.linear(e))
	}
	return values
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

// boundsOf returns those with which an array is declared in one dimension.
func (p *Program) boundsOf(array *syntax.Symbol, dimension int) bounds {
	bound := array.Bounds[dimension]
	if array.Has("allocatable") && len(array.Allocated) == array.Rank() && p.allocations[p.Identity(array)] == 1 {
		bound = array.Allocated[dimension]
	}
	switch {
	case inC(array.Span):
		return bounds{constant(0), p.linear(bound).Plus(-1, constant(1))}
	case bound.Kind != syntax.Range:
		return bounds{constant(1), p.linear(bound)}
	case bound.Args[0].Kind == syntax.Whole && array.IsDummy && !array.Has("allocatable"):
		return bounds{low: constant(1)}
	}
	return bounds{p.linear(bound.Args[0]), p.linear(bound.Args[1])}
}

// sameShape reports whether two variables surely have the same bounds.
func (p *Program) sameShape(a, b *syntax.Symbol) bool {
	if a.Rank() != b.Rank() {
		return false
	}
	for dimension := range a.Rank() {
		own, other := p.boundsOf(a, dimension), p.boundsOf(b, dimension)
		if !own.low.isSurely(other.low) || !own.high.isSurely(other.high) {
			return false
		}
	}
	return true
}

// runOf returns the bounds of the values that the index of a counted loop takes.
func (p *Program) runOf(l *syntax.Loop) bounds {
	first, last := p.linear(l.First), p.linear(l.Last)
	switch {
	case l.Step > 0 && (l.Test == "" || l.Test == "<="):
		return bounds{first, last}
	case l.Step > 0 && l.Test == "<":
		return bounds{first, last.Plus(-1, constant(1))}
	case l.Step < 0 && (l.Test == "" || l.Test == ">="):
		return bounds{last, first}
	case l.Step < 0 && l.Test == ">":
		return bounds{last.Plus(1, constant(1)), first}
	}
	return bounds{}
}
