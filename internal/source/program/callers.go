package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// The sources do not say which files are linked together, nor always with which flags. A procedure that some
// other build may call has an unknown caller.

// noteHiddenCallers notes the procedures that are named by a function which only other flags would keep.
func (p *Program) noteHiddenCallers(u *syntax.Unit) {
	for _, hidden := range u.Hidden {
		syntax.WalkAll(hidden.Body, func(s *syntax.Stmt) {
			s.WalkExprs(func(e *syntax.Expr) bool {
				if e.Kind == syntax.Call || e.Symbol != nil && e.Symbol.IsFunction {
					p.isTaken[e.Text] = true
				}
				return true
			})
		})
	}
}

// noteForeignCallers notes the procedures of each program that another one names, but does not have.
func noteForeignCallers(programs []*Program) {
	isWanted := map[string]bool{}
	for _, p := range programs {
		for name := range p.looseNames() {
			if _, isOwn := p.external[name]; !isOwn {
				isWanted[name] = true
			}
		}
	}
	for _, p := range programs {
		for _, procedure := range p.procedures {
			isBesideMain := p.Main != nil && procedure.File == p.Main.File // so no other program can link it
			if isWanted[procedure.Name] && procedure.IsExternal && !isBesideMain {
				p.isTaken[procedure.Name] = true
				p.unseen = cmp.Or(p.unseen, p.unknownCaller(procedure)) // the other may place the arrays otherwise
			}
		}
	}
}

// isConfining reports whether no parallel loop may begin in what a statement calls: it stands in a region or in
// such a loop, or only some processes run it, as they do Fortran's I/O and an assignment to a distributed element.
func isConfining(s *syntax.Stmt) (found bool) {
	s.WalkExprs(func(e *syntax.Expr) bool {
		found = found || e.Kind == syntax.Assign && e.Args[0].Kind == syntax.Element && e.Args[0].Symbol != nil &&
			e.Args[0].Symbol.IsDistributed
		return !found
	})
	return found || slices.Contains([]string{"read", "write", "print"}, s.Form) ||
		s.Around(func(s *syntax.Stmt) bool { return s.IsDirective("region") || s.IsDirective("parallel") }) != nil
}

// confine notes that for a procedure, which may be nil, and for all that it calls.
func (p *Program) confine(procedure *syntax.Procedure, gap *syntax.Gap) {
	if procedure == nil || p.confined[procedure] != nil {
		return
	}
	p.confined[procedure] = gap
	eachCall(procedure.Body, func(s *syntax.Stmt, call *syntax.Expr) { p.confine(p.Callee(s, call), gap) })
}

var identifier = text.Pattern(`[A-Za-z_]\w*`)

// looseNames returns those by which the program may call a procedure in a way that is not followed.
func (p *Program) looseNames() map[string]bool {
	names := map[string]bool{}
	for name := range p.missing {
		names[name] = true
	}
	for name, isTaken := range p.isTaken {
		if isTaken {
			names[name] = true
		}
	}
	if !p.hasUnread {
		return names
	}
	for f := range p.files {
		for _, word := range identifier().FindAllString(f.Text, -1) {
			names[word], names[strings.ToLower(word)] = true, true
		}
	}
	return names
}
