package edit

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// accumulation is a statement that adds some terms to a variable, or multiplies it, or keeps an extreme in it.
type accumulation struct {
	operation string // as a REDUCTION names it
	terms     []*syntax.Expr
}

// operation returns the one with which the body accumulates a scalar, if it does nothing else with it.
// It is empty otherwise.
func (n *nest) operation(write program.Access) (operation string) {
	variable := write.Expr.Symbol
	if write.Expr.Kind != syntax.Name || variable == nil || variable.Type == "" {
		return ""
	}
	for _, a := range n.effects.Accesses {
		if a.Symbol != write.Symbol {
			continue
		}
		found := accumulationOf(n.program, a.Stmt, variable)
		if around := a.Stmt.Around(func(s *syntax.Stmt) bool { return s.Kind != syntax.Block }); found == nil &&
			around != nil {
			found = accumulationOf(n.program, around, variable)
		}
		if a.IsInCall || a.Expr.Symbol != variable || found == nil || operation != "" && operation != found.operation {
			return ""
		}
		for _, term := range found.terms {
			// An integer that takes in fractions is rounded at each step, so the order matters.
			isRounded := variable.Type.IsInteger() && !typeOf(n.program, a.Stmt, term).IsInteger()
			if isRounded || term.Mentions(variable) {
				return ""
			}
		}
		operation = found.operation
	}
	return operation
}

func accumulationOf(p *program.Program, s *syntax.Stmt, variable *syntax.Symbol) *accumulation {
	if len(s.Exprs) != 1 {
		return nil
	}
	e := s.Exprs[0]
	if s.Kind == syntax.If { // if (x > m) m = x
		then := syntax.Only(s.Body)
		if then == nil || syntax.Only(s.Else) != nil || len(s.Else) > 1 || then.Kind != syntax.Simple ||
			len(then.Exprs) != 1 ||
			then.Exprs[0].Text != "=" || !then.Exprs[0].Args[0].Is(variable) {
			return nil
		}
		return extreme(e, then.Exprs[0].Args[1], then.Exprs[0].Args[0], variable)
	}
	if s.Kind != syntax.Simple || e.Kind != syntax.Assign || !e.Args[0].Is(variable) {
		return nil
	}
	switch e.Text {
	case "+=", "-=", "++", "--":
		return &accumulation{operation: "sum", terms: e.Args[1:]}
	case "*=":
		return &accumulation{operation: "product", terms: e.Args[1:]}
	case "=":
		return accumulatedValue(p, s, e.Args[1], variable)
	}
	return nil
}

var extremes = map[string]string{
	"max": "max", "fmax": "max", "fmaxf": "max", "dmax1": "max", "amax1": "max", "max0": "max",
	"min": "min", "fmin": "min", "fminf": "min", "dmin1": "min", "amin1": "min", "min0": "min",
}

func accumulatedValue(p *program.Program, s *syntax.Stmt, e *syntax.Expr, variable *syntax.Symbol) *accumulation {
	without := func(operation string, all []*syntax.Expr) *accumulation {
		i := slices.IndexFunc(all, func(e *syntax.Expr) bool { return e.Is(variable) })
		if i < 0 {
			return nil
		}
		return &accumulation{operation: operation, terms: slices.Delete(slices.Clone(all), i, i+1)}
	}
	switch {
	case e.Kind == syntax.Conditional:
		return extreme(e.Args[0], e.Args[1], e.Args[2], variable)
	case e.Kind == syntax.Call && extremes[e.Text] != "" && p.Callee(s, e) == nil:
		return without(extremes[e.Text], e.Args)
	case e.Kind == syntax.Binary && e.Text == "*":
		return without("product", operands(e, "*", ""))
	case e.Kind == syntax.Binary:
		return without("sum", operands(e, "+", "-"))
	}
	return nil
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
	found := &accumulation{operation: "min", terms: []*syntax.Expr{then}}
	if then.Is(variable) {
		found.terms[0] = otherwise
	}
	if takesLarger {
		found.operation = "max"
	}
	return found
}

// reorders reports whether an operation on a variable changes its last digits with the order of the terms.
func reorders(operation string, variable *syntax.Symbol) bool {
	return (operation == "sum" || operation == "product") && !variable.Type.IsInteger()
}
