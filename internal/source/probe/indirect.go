package probe

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// indirect is what a loop assigns through one pointer or in one structure. No clause can name that.
type indirect struct {
	base   *syntax.Symbol
	target *syntax.Expr // if it is the same place in every iteration; else nil
	sites  []site
}

// addIndirect gives each assignment whose target is no variable or element a probe, or lists it.
func (l *Loop) addIndirect(p *program.Program, isAgainstOne bool) {
	for _, own := range l.indirects(p) {
		if own.target == nil {
			l.Values = append(l.Values, &Value{Name: own.base.Name, symbol: own.base, sites: own.sites, isGuess: true})
			l.listAddressed()
			continue
		}
		name := own.target.Source()
		if isAgainstOne && l.isResult(p, own) {
			l.Values = append(l.Values, &Value{Name: name, Kind: Leaked, symbol: own.base, isGuess: true})
		} else {
			l.list(name)
		}
	}
}

// indirects lists by itself those that no probe can follow.
func (l *Loop) indirects(p *program.Program) (all []*indirect) {
	l.eachAssignment(func(s *syntax.Stmt, target *syntax.Expr) {
		base := startOf(target).Symbol
		if !l.isIndirect(target, base) {
			return
		}
		own := site{after: s, element: subscripted(target)}
		if base == nil || target.Kind == syntax.Name || !slices.Contains(sureTargets(s), target) || !l.hasRoom(p, own) {
			l.list(target.Source())
			return
		}
		group := &indirect{base: base}
		if l.isOnePlace(target, base) {
			group.target, own.element = target, target
		}
		i := slices.IndexFunc(all, func(o *indirect) bool {
			return o.base.Name == base.Name && (o.target == nil) == (group.target == nil) &&
				(o.target == nil || o.target.Equal(target))
		})
		if i < 0 {
			i, all = len(all), append(all, group)
		}
		all[i].sites = append(all[i].sites, own)
	})
	return all
}

// eachAssignment visits all in the body, wherever they stand in their statements.
func (l *Loop) eachAssignment(visit func(s *syntax.Stmt, target *syntax.Expr)) {
	syntax.Walk(l.nest.Body, func(s *syntax.Stmt) bool {
		s.WalkExprs(func(e *syntax.Expr) bool {
			if e.Kind == syntax.Assign {
				visit(s, e.Args[0])
			}
			return true
		})
		return true
	})
}

// isIndirect reports whether the nest's variables say nothing of what an assignment changes.
func (l *Loop) isIndirect(target *syntax.Expr, base *syntax.Symbol) bool {
	switch root := rootOf(target); {
	case base == nil:
		return true
	case base.IsUndeclared:
		return !l.isPrivate(base)
	case target.Kind == syntax.Name:
		return false
	case l.isPrivate(base):
		return base.IsPointer || root.Symbol == nil
	default:
		return root.Symbol == nil || base.Rank() == 0 || len(root.Args) > base.Rank() || isInMemberArray(target)
	}
}

// isPrivate reports whether each iteration has a variable for itself.
func (l *Loop) isPrivate(s *syntax.Symbol) (found bool) {
	syntax.WalkAll(l.nest.Body, func(own *syntax.Stmt) { found = found || slices.Contains(own.Declared, s) })
	return found || slices.ContainsFunc(l.Directive.Items("private", "new"), func(e *syntax.Expr) bool {
		return e.Text == s.Name
	})
}

func (l *Loop) isOnePlace(target *syntax.Expr, base *syntax.Symbol) bool {
	moves := base.IsUndeclared || base.IsDistributed || l.isPrivate(base) ||
		target.Has(func(e *syntax.Expr) bool { return e.Symbol != base && !l.isFixed(e) })
	l.eachAssignment(func(_ *syntax.Stmt, other *syntax.Expr) { moves = moves || other.Is(base) })
	return !moves
}

// isResult reports whether a loop accumulates in a place, or sets it and never reads it, and other code may want it.
func (l *Loop) isResult(p *program.Program, own *indirect) bool {
	isReadInCall := slices.ContainsFunc(l.nest.Accesses, func(a program.Access) bool {
		return a.IsInCall && !a.IsWrite && (a.Symbol == p.Identity(own.base) || isPointedTo(a.Symbol))
	})
	if !accumulate(own.sites) && (isReadInCall || readsIn(l.nest.Body, own.target.Equal)) {
		return false
	}
	isOutside := func(e *syntax.Expr) bool {
		loop := l.Directive.Stmt
		return e.Kind == syntax.Member && e.Text == own.target.Text &&
			(e.File != loop.File || e.To <= loop.From || e.From >= loop.To)
	}
	return own.target.Kind != syntax.Member ||
		slices.ContainsFunc(p.Procedures(), func(in *syntax.Procedure) bool { return readsIn(in.Body, isOutside) })
}

// readsIn reports whether some statements have an expression other than as the target of a plain assignment.
func readsIn(all []*syntax.Stmt, isIt func(e *syntax.Expr) bool) (found bool) {
	syntax.Walk(all, func(s *syntax.Stmt) bool {
		found = found || slices.ContainsFunc(s.Exprs, func(e *syntax.Expr) bool { return reads(e, isIt) })
		return !found
	})
	return found
}

func reads(e *syntax.Expr, isIt func(e *syntax.Expr) bool) bool {
	if e.Kind == syntax.Assign && e.Text == "=" && isIt(e.Args[0]) {
		e = e.Args[len(e.Args)-1]
	}
	return e.Has(isIt)
}

// isPointedTo reports whether a symbol stands for whatever a pointer points to.
func isPointedTo(s *syntax.Symbol) bool { return s.IsAliased && s.File == nil }

// startOf returns what an address is reckoned from.
func startOf(e *syntax.Expr) *syntax.Expr {
	for e.Kind == syntax.Member || e.Kind == syntax.Unary && e.Text == "*" || e.Kind == syntax.Binary && e.Text == "+" {
		e = e.Args[0]
	}
	return e
}

// offsetIn returns the parts of *(start + offset), as which C's s.v[k] is read, or nil.
func offsetIn(e *syntax.Expr) (start, offset *syntax.Expr) {
	if e.Kind != syntax.Unary || e.Text != "*" || e.Args[0].Kind != syntax.Binary || e.Args[0].Text != "+" {
		return nil, nil
	}
	return e.Args[0].Args[0], e.Args[0].Args[1]
}

func isInMemberArray(e *syntax.Expr) bool {
	start, _ := offsetIn(rootOf(e))
	return start != nil
}

// subscripted writes *p as p[0], also before a member.
func subscripted(e *syntax.Expr) *syntax.Expr {
	switch {
	case e.Kind == syntax.Member:
		arguments := append([]*syntax.Expr{subscripted(e.Args[0])}, e.Args[1:]...)
		return &syntax.Expr{Kind: syntax.Member, Text: e.Text, Args: arguments}
	case e.Kind == syntax.Unary && e.Text == "*" && e.Args[0].Kind == syntax.Name:
		first := []*syntax.Expr{{Kind: syntax.Number, Text: "0"}}
		return &syntax.Expr{Kind: syntax.Element, Text: e.Args[0].Text, Symbol: e.Args[0].Symbol, Args: first}
	}
	return e
}
