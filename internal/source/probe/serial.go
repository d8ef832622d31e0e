package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// UnseenChange returns the place of serial code that only one of two programs has, and that assigns a distributed array
// which no probed loop reads afterwards. It returns "" if there is none.
func (p *Plan) UnseenChange(other *Plan) string {
	return firstUnmatched(p.serialWrites(p.readsAfter), other.serialWrites(other.readsAfter))
}

// SerialChange is like UnseenChange, whatever reads the array. After such code, a loop's values are not the last.
func (p *Plan) SerialChange(other *Plan) string {
	never := func(*syntax.Symbol, *syntax.Stmt) bool { return false }
	return firstUnmatched(p.serialWrites(never), other.serialWrites(never))
}

func firstUnmatched(own, others []*syntax.Stmt) string {
	for _, s := range slices.Concat(own, others) {
		isLike := func(o *syntax.Stmt) bool {
			return slices.Equal(strings.Fields(o.Source()), strings.Fields(s.Source()))
		}
		if !slices.ContainsFunc(own, isLike) || !slices.ContainsFunc(others, isLike) {
			return fmt.Sprintf("%s:%d", s.File.Name, s.Line())
		}
	}
	return ""
}

// serialWrites returns the outermost serial statements that assign a distributed array, unless that is seen.
func (p *Plan) serialWrites(isSeen func(array *syntax.Symbol, s *syntax.Stmt) bool) (all []*syntax.Stmt) {
	for _, procedure := range p.program.Procedures() {
		syntax.Walk(procedure.Body, func(s *syntax.Stmt) bool {
			if s.IsDirective("parallel") || hasParallelLoop(s) || s.Kind == syntax.Block {
				return !s.IsDirective("parallel")
			}
			isUnseen := false
			syntax.Walk([]*syntax.Stmt{s}, func(inner *syntax.Stmt) bool {
				isUnseen = isUnseen || slices.ContainsFunc(targetsOf(inner.Exprs), func(target *syntax.Expr) bool {
					array := rootOf(target).Symbol
					return array != nil && array.IsDistributed && !isSeen(p.program.Identity(array), s)
				})
				return true
			})
			if isUnseen {
				all = append(all, s)
			}
			return false
		})
	}
	return all
}

func hasParallelLoop(s *syntax.Stmt) (found bool) {
	syntax.Walk([]*syntax.Stmt{s}, func(inner *syntax.Stmt) bool {
		found = found || inner.IsDirective("parallel")
		return !found
	})
	return found
}

// readsAfter takes a loop of another procedure for a later one.
func (p *Plan) readsAfter(array *syntax.Symbol, s *syntax.Stmt) bool {
	return isRead(array, slices.DeleteFunc(p.Probed(), func(l *Loop) bool {
		return l.Directive.Stmt.Procedure == s.Procedure && l.Directive.From <= s.From &&
			s.Around((*syntax.Stmt).IsLoop) == nil
	}))
}

// isRead reports whether one of some loops may read an array. A dummy may be any array.
func isRead(array *syntax.Symbol, loops []*Loop) bool {
	isOfArray := func(a program.Access) bool { return (a.Symbol == array || array.IsDummy) && !a.IsWrite }
	return slices.ContainsFunc(loops, func(l *Loop) bool {
		return l.nest != nil && slices.ContainsFunc(l.nest.Accesses, isOfArray)
	})
}
