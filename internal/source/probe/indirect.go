package probe

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// pointedRows returns what a loop of C assigns through pointers of its own, as to a row or an element of an array.
// One that it passes to a call, which may write through it, is unchecked.
func (l *Loop) pointedRows(p *program.Program) (all []*Value) {
	syntax.WalkAll(l.nest.Body, func(s *syntax.Stmt) {
		for _, pointer := range s.Declared {
			if !pointer.IsPointer {
				continue
			}
			if sites := l.sitesThrough(p, pointer); sites != nil && isSummable(pointer) {
				all = append(all, &Value{Name: pointer.Name, symbol: pointer, sites: sites})
			} else if l.passes(pointer) {
				l.Unchecked = append(l.Unchecked, "*"+pointer.Name)
			}
		}
	})
	return all
}

func (l *Loop) sitesThrough(p *program.Program, pointer *syntax.Symbol) (all []site) {
	syntax.Walk(l.nest.Body, func(s *syntax.Stmt) bool {
		if s.Kind != syntax.Simple || s.Declared != nil || !hasRoomAfter(s) {
			return true
		}
		for _, target := range targetsOf(s.Exprs) {
			target = subscripted(target)
			own := site{after: s, element: target}
			if target.Kind != syntax.Name && rootOf(target).Symbol == pointer && isPlain(p, own) {
				all = append(all, own)
			}
		}
		return true
	})
	return all
}

// subscripted writes *p as p[0], also before a member.
func subscripted(e *syntax.Expr) *syntax.Expr {
	switch {
	case e.Kind == syntax.Member:
		return &syntax.Expr{Kind: syntax.Member, Text: e.Text, Args: []*syntax.Expr{subscripted(e.Args[0])}}
	case e.Kind == syntax.Unary && e.Text == "*" && e.Args[0].Kind == syntax.Name:
		first := []*syntax.Expr{{Kind: syntax.Number, Text: "0"}}
		return &syntax.Expr{Kind: syntax.Element, Text: e.Args[0].Text, Symbol: e.Args[0].Symbol, Args: first}
	}
	return e
}

// evaluates reports whether a whole expression of the loop's body passes a test.
func (l *Loop) evaluates(passes func(e *syntax.Expr) bool) (found bool) {
	syntax.Walk(l.nest.Body, func(s *syntax.Stmt) bool {
		found = found || slices.ContainsFunc(s.Exprs, passes)
		return !found
	})
	return found
}

func (l *Loop) passes(pointer *syntax.Symbol) bool {
	isPointer := func(e *syntax.Expr) bool { return e.Kind == syntax.Name && e.Symbol == pointer }
	isCall := func(e *syntax.Expr) bool { return e.Kind == syntax.Call && slices.ContainsFunc(e.Args, isPointer) }
	return l.evaluates(func(e *syntax.Expr) bool { return e.Has(isCall) })
}

// pointedSums returns what a loop accumulates through a pointer or in a member, which no clause can reduce.
func (l *Loop) pointedSums() (all []*Value) {
	syntax.Walk(l.nest.Body, func(s *syntax.Stmt) bool {
		for _, e := range s.Exprs {
			if e.Kind != syntax.Assign {
				continue
			}
			target, pointer, name := e.Args[0], rootOf(e.Args[0]), e.Args[0].Source()
			if target.Kind == syntax.Unary && target.Text == "*" {
				pointer = target.Args[0]
			} else if target.Kind != syntax.Member || pointer.Symbol == nil ||
				pointer.Symbol.Rank() > 0 && !pointer.Symbol.IsPointer {
				continue
			}
			isOuter := pointer.Kind == syntax.Name && pointer.Symbol != nil &&
				l.Directive.Stmt.Lookup(pointer.Text) == pointer.Symbol
			isPrivate := slices.ContainsFunc(l.Directive.Items("private"), pointer.Equal)
			isKnown := slices.ContainsFunc(all, func(v *Value) bool { return v.Name == name })
			if isOuter && !isPrivate && !isKnown && !l.assigns(pointer) && (e.Text != "=" ||
				e.Args[1].Has(target.Equal)) &&
				!l.resets(target) {
				all = append(all, &Value{Name: name, Kind: Leaked, symbol: pointer.Symbol})
			}
		}
		return true
	})
	return all
}

// resets reports whether the loop also gives an accumulator a value that does not depend on its old one.
func (l *Loop) resets(target *syntax.Expr) bool {
	return l.evaluates(func(e *syntax.Expr) bool {
		return e.Kind == syntax.Assign && e.Text == "=" && e.Args[0].Equal(target) && !e.Args[1].Has(target.Equal)
	})
}

func (l *Loop) assigns(name *syntax.Expr) bool {
	isAssignment := func(e *syntax.Expr) bool { return e.Kind == syntax.Assign && e.Args[0].Equal(name) }
	return l.evaluates(func(e *syntax.Expr) bool { return e.Has(isAssignment) })
}
