package edit

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// isPlain returns an obstacle unless a nest is understood, and runs through a whole rectangle of
// iterations, which do nothing but compute.
func isPlain(n *program.Nest, d *syntax.Directive) *Obstacle {
	switch {
	case n.Gaps != nil:
		return unknown(n.Gaps...)
	case n.Outside != nil:
		return obstacle(ActsOutside, "", n.Outside.Span)
	case n.Jump != nil:
		return obstacle(Jump, "", n.Jump.Span)
	}
	for _, l := range n.Loops {
		if !l.IsRegular {
			return obstacle(Triangular, l.Index.Name, l.Stmt.Span)
		}
		if !l.FirstType.IsInteger() || !l.LastType.IsInteger() {
			return unknown(syntax.NewGap(syntax.Unlisted, "a bound that may not be a whole number", l.Stmt.Span))
		}
		if l.Stmt.File != d.File || l.Stmt.Loop.Head.File != d.File {
			return obstacle(Unwritable, "", l.Stmt.Span)
		}
	}
	for _, v := range n.Variables {
		if v.Role == program.Unsure {
			return unknown(v.Gap)
		}
	}
	if write := n.Overlap(); write != nil {
		return obstacle(Overlap, write.Symbol.Name, write.Stmt.Span)
	}
	return nil
}

// mayTakeInAnyOrder returns an obstacle unless the order of a reduced variable's terms changes no more than
// the rounding of double precision. It notes in the change what that assumes.
func mayTakeInAnyOrder(v program.Variable, c *Change) *Obstacle {
	switch t := v.Symbol.Type; v.Operation {
	case "max", "min":
		if v.NaN != program.SkipsNaN {
			c.assume(NoNaN)
		}
	case "maxloc", "minloc":
		return obstacle(Ties, v.Symbol.Name, v.Stmt.Span)
	case "sum", "product":
		if t == syntax.Double || t == syntax.DoubleComplex || t == syntax.LongDouble {
			c.assume(SumOrder)
		} else if !t.IsInteger() {
			return obstacle(SinglePrecision, v.Symbol.Name, v.Stmt.Span)
		}
	default:
		return obstacle(CarriedScalar, v.Symbol.Name, v.Stmt.Span)
	}
	return nil
}

// isDeadAfter returns an obstacle unless nothing reads the value that a nest leaves in a variable.
func isDeadAfter(n *program.Nest, s *syntax.Symbol, at syntax.Span) *Obstacle {
	answer, gap := n.IsReadAfter(s)
	if answer == program.Yes {
		return obstacle(UsedLater, s.Name, at)
	}
	return unknown(gap)
}

func isDistributed(a program.Access) bool { return a.Symbol.IsDistributed }

func indexName(l program.Loop) string {
	return spelling(&syntax.Expr{Text: l.Stmt.Loop.Index.Name, Span: l.Stmt.Loop.Head})
}

// positions returns those of a nest's loops as they are.
func positions(n *program.Nest) (order []int) {
	for i := range n.Loops {
		order = append(order, i)
	}
	return order
}

// hasRole reports whether a nest writes a variable with a role.
func hasRole(n *program.Nest, role program.Role) bool {
	return slices.ContainsFunc(n.Variables, func(v program.Variable) bool { return v.Role == role })
}
