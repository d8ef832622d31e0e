package program

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// NaN is what a maximum or a minimum does with a term that is not a number.
type NaN uint8

// The ways, from the most harmless.
const (
	SkipsNaN   NaN = iota // so the order of the terms does not matter
	MayTakeNaN            // as Fortran's MAX, which leaves it to the compiler
	TakesNaN              // as m > x ? m : x does, until the next term replaces it
)

// accumulation is a statement that adds some terms to a variable, or multiplies it, or keeps an extreme in it.
type accumulation struct {
	operation string // as a REDUCTION names it
	terms     []*syntax.Expr
	own       []*syntax.Expr // where it names the variable
	nan       NaN
}

// accumulation returns how the body accumulates in a scalar, or nil unless every access to it is part of
// such a statement, and all have one operation.
func (n *Nest) accumulation(s *syntax.Symbol) (all *accumulation) {
	isPart := map[*syntax.Expr]bool{}
	for _, write := range n.region.writes[s] {
		if write.IsInCall || write.Expr.Kind != syntax.Name {
			return nil
		}
		found := n.program.accumulationAt(write.Stmt, write.Expr.Symbol)
		if found == nil || all != nil && all.operation != found.operation || !n.keepsTerms(write, found) {
			return nil
		}
		for _, e := range found.own {
			isPart[e] = true
		}
		if all == nil || found.nan > all.nan {
			all = found
		}
	}
	if slices.ContainsFunc(n.region.uses[s], func(a *Access) bool { return !isPart[a.Expr] || a.IsInCall }) {
		return nil
	}
	if !s.Type.IsReal() {
		all.nan = SkipsNaN
	}
	return all
}

// keepsTerms reports whether a variable takes in its terms as they are. An integer that takes in fractions is
// rounded at each step, and an extreme of wider integers wraps around, so that the order matters.
func (n *Nest) keepsTerms(write *Access, found *accumulation) bool {
	own := write.Symbol.Type
	return !slices.ContainsFunc(found.terms, func(term *syntax.Expr) bool {
		t := n.program.TypeOf(write.Stmt, term)
		wraps := found.operation != "sum" && found.operation != "product" && t != own &&
			(t != syntax.Int || own != syntax.Long)
		assigns := term.Has(func(e *syntax.Expr) bool { return e.Kind == syntax.Assign })
		return assigns || own == "bool" || own.IsInteger() && (!t.IsInteger() || wraps)
	})
}

// accumulationAt returns the one that an assignment is, by itself or with the IF around it, or nil.
func (p *Program) accumulationAt(s *syntax.Stmt, variable *syntax.Symbol) (found *accumulation) {
	if !isAssignment(s) || !s.Exprs[0].Args[0].Is(variable) {
		return nil
	}
	e := s.Exprs[0]
	switch e.Text {
	case "+=", "-=", "++", "--":
		found = &accumulation{operation: "sum", terms: e.Args[1:]}
	case "*=":
		found = &accumulation{operation: "product", terms: e.Args[1:]}
	case "=":
		found = p.accumulatedValue(s, e.Args[1], variable)
		if found == nil {
			found = guardedExtreme(s, variable)
		}
	}
	if found != nil {
		found.own = append(found.own, e.Args[0])
	}
	return found
}

func isAssignment(s *syntax.Stmt) bool {
	return s.Kind == syntax.Simple && s.Declared == nil && len(s.Exprs) == 1 && s.Exprs[0].Kind == syntax.Assign
}

// guardedExtreme recognises if (x > m) m = x. With further assignments beside that, it finds a place too.
func guardedExtreme(s *syntax.Stmt, variable *syntax.Symbol) *accumulation {
	branch := s.Around(func(s *syntax.Stmt) bool { return s.Kind != syntax.Block || s.Label != "" })
	if branch == nil || branch.Kind != syntax.If || len(branch.Exprs) != 1 ||
		slices.ContainsFunc(branch.Else, func(s *syntax.Stmt) bool { return !s.IsEmpty() }) {
		return nil
	}
	found := extreme(branch.Exprs[0], s.Exprs[0].Args[1], s.Exprs[0].Args[0], variable)
	assignments, hasOther := 0, false
	syntax.Walk(branch.Body, func(s *syntax.Stmt) bool {
		assignments += int(number(isAssignment(s)))
		hasOther = hasOther || s.Label != "" || !isAssignment(s) && s.Kind != syntax.Block && !s.IsEmpty()
		return true
	})
	if found == nil || hasOther {
		return nil
	}
	if assignments > 1 {
		found.operation += "loc"
	}
	return found
}

var extremes = map[string]string{
	"max": "max", "fmax": "max", "fmaxf": "max", "dmax1": "max", "amax1": "max", "max0": "max",
	"min": "min", "fmin": "min", "fminf": "min", "dmin1": "min", "amin1": "min", "min0": "min",
}

func (p *Program) accumulatedValue(s *syntax.Stmt, e *syntax.Expr, variable *syntax.Symbol) *accumulation {
	without := func(operation string, all []*syntax.Expr, nan NaN) *accumulation {
		i := slices.IndexFunc(all, func(e *syntax.Expr) bool { return e.Is(variable) })
		if i < 0 {
			return nil
		}
		terms := slices.Delete(slices.Clone(all), i, i+1)
		return &accumulation{operation: operation, terms: terms, own: []*syntax.Expr{all[i]}, nan: nan}
	}
	switch isExtreme := e.Kind == syntax.Call && extremes[e.Text] != "" && p.targetOf(s, e).routine != ""; {
	case e.Kind == syntax.Conditional:
		return extreme(e.Args[0], e.Args[1], e.Args[2], variable)
	case isExtreme && strings.HasSuffix(e.Text, "f") && variable.Type != syntax.Float: // it rounds the variable too
		return nil
	case isExtreme && inC(e.Span):
		return without(extremes[e.Text], e.Args, SkipsNaN)
	case isExtreme:
		return without(extremes[e.Text], e.Args, MayTakeNaN)
	case e.Kind != syntax.Binary:
		return nil
	case e.Text == "*":
		return without("product", operands(e, "*", ""), SkipsNaN)
	case e.Text == "&&" && !inC(e.Span):
		return without("and", operands(e, "&&", ""), SkipsNaN)
	case e.Text == "||" && !inC(e.Span):
		return without("or", operands(e, "||", ""), SkipsNaN)
	}
	return without("sum", operands(e, "+", "-"), SkipsNaN)
}

// operands returns those of a chain of one operator. One that the inverse takes away is negated.
func operands(e *syntax.Expr, operator, inverse string) []*syntax.Expr {
	switch {
	case e.Kind == syntax.Binary && e.Text == operator:
		return append(operands(e.Args[0], operator, inverse), operands(e.Args[1], operator, inverse)...)
	case e.Kind == syntax.Binary && e.Text == inverse:
		negated := &syntax.Expr{Kind: syntax.Unary, Text: "-", Args: e.Args[1:], Span: e.Span}
		return append(operands(e.Args[0], operator, inverse), negated)
	}
	return []*syntax.Expr{e}
}

// extreme recognises a choice between a variable and a term by comparing those two.
func extreme(test, then, otherwise *syntax.Expr, variable *syntax.Symbol) *accumulation {
	takesLarger, isComparison := map[string]bool{">": true, ">=": true, "<": false, "<=": false}[test.Text]
	if test.Kind != syntax.Binary || !isComparison {
		return nil
	}
	left, right := test.Args[0], test.Args[1]
	if !left.Equal(then) {
		left, right, takesLarger = right, left, !takesLarger
	}
	if !left.Equal(then) || !right.Equal(otherwise) || then.Is(variable) == otherwise.Is(variable) {
		return nil
	}
	found := &accumulation{operation: "min", terms: []*syntax.Expr{then}, own: []*syntax.Expr{right, otherwise}}
	if then.Is(variable) { // a comparison with NaN is false, and so takes the term
		found.terms, found.own, found.nan = []*syntax.Expr{otherwise}, []*syntax.Expr{left, then}, TakesNaN
	}
	if takesLarger {
		found.operation = "max"
	}
	return found
}
