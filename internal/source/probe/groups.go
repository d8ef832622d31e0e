package probe

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// usesGroupEarly reports whether a program may use the result of an asynchronous reduction before it has waited for
// it. Probes make those reductions at once, which would mend that mistake and so hide it.
func usesGroupEarly(p *program.Program) bool {
	isWait := func(d *syntax.Directive) bool { return d != nil && d.Keyword() == "reduction_wait" }
	return slices.ContainsFunc(p.Directives, func(d *syntax.Directive) bool {
		if d.Stmt == nil || !d.HasGroup("reduction") {
			return false
		}
		isPending, isEarly := false, !slices.ContainsFunc(p.Directives, isWait)
		syntax.Walk(d.Stmt.Procedure.Body, func(s *syntax.Stmt) bool {
			isPending = s == d.Stmt || isPending && !isWait(s.Directive)
			isEarly = isEarly || isPending && mentionsResult(s, d)
			return s.Directive == nil || !s.Directive.HasGroup("reduction")
		})
		return isEarly
	})
}

func mentionsResult(s *syntax.Stmt, d *syntax.Directive) bool {
	return slices.ContainsFunc(d.Items("reduction"), func(r *syntax.Expr) bool {
		return len(r.Args) > 0 && r.Args[0].Symbol != nil &&
			slices.ContainsFunc(s.Exprs, func(e *syntax.Expr) bool { return e.Mentions(r.Args[0].Symbol) })
	})
}
