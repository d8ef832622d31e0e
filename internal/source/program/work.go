package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Callees returns the procedures that a statement itself calls, with nil for each that is neither
// available nor in the language's library.
func (p *Program) Callees(s *syntax.Stmt) (all []*syntax.Procedure) {
	s.WalkExprs(func(e *syntax.Expr) bool {
		if e.Kind != syntax.Call {
			return true
		}
		if t := p.targetOf(s, e); t.routine == "" {
			all = append(all, t.callee)
		}
		return true
	})
	return all
}

// HoldsParallelLoop reports whether a statement has one, or calls a procedure with directives.
func (p *Program) HoldsParallelLoop(outer *syntax.Stmt) (found bool) {
	syntax.Walk([]*syntax.Stmt{outer}, func(s *syntax.Stmt) bool {
		found = found || s.IsDirective("parallel") ||
			slices.ContainsFunc(p.Callees(s), p.HasDirectives)
		return !found
	})
	return found
}

// IsBrief reports whether a loop, with those within it, makes so few passes that it takes less time
// than the runtime needs to begin a parallel loop.
func IsBrief(loop *syntax.Stmt) bool {
	const few = 100
	return passesOf(loop) <= few
}

func passesOf(outer *syntax.Stmt) float64 {
	const many = 1e9
	first, hasFirst := outer.Loop.First.Constant()
	last, hasLast := outer.Loop.Last.Constant()
	if !hasFirst || !hasLast {
		return many
	}
	inner := 1.0
	syntax.Walk(outer.Body, func(s *syntax.Stmt) bool {
		if s.IsLoop() {
			inner += passesOf(s)
		}
		return !s.IsLoop()
	})
	return float64(max(last-first, first-last)+1) * inner
}

// IsOnWholeArrays reports whether a Fortran assignment works on an array or a section.
func IsOnWholeArrays(s *syntax.Stmt) bool {
	return s.File.Language != dvm.C && len(s.Exprs) == 1 && s.Exprs[0].Kind == syntax.Assign &&
		s.Exprs[0].Has(func(e *syntax.Expr) bool {
			return e.Kind == syntax.Range || e.Kind == syntax.Name && e.Symbol != nil && e.Symbol.Rank() > 0
		})
}

// HasDirectives reports whether a procedure has one, or calls one that does. It may be nil.
func (p *Program) HasDirectives(procedure *syntax.Procedure) bool { return p.directs[procedure] }
