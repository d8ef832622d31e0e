package probe

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// byMembers replaces each assignment of a whole structure by the members of it that the program names, since the
// types of structures are not read. It reports whether there was one.
func (l *Loop) byMembers(p *program.Program, v *Value) (hadWhole bool) {
	var all []site
	for _, s := range v.sites {
		if !isStructure(v.symbol) || s.element.Kind == syntax.Member {
			all = append(all, s)
			continue
		}
		hadWhole = true
		for _, member := range l.membersSetBy(p, s) {
			all = append(all, site{after: s.after, element: withRoot(member, s.element)})
		}
	}
	v.sites = all
	return hadWhole
}

func isStructure(s *syntax.Symbol) bool {
	return s.TypeName == "struct" || s.TypeName == "union" || s.TypeName == "type"
}

// membersSetBy keeps to those that the loop assigns if it puts the value together itself. Others may be unset.
func (l *Loop) membersSetBy(p *program.Program, s site) (all []*syntax.Expr) {
	add := func(e *syntax.Expr) {
		isLike := func(o *syntax.Expr) bool { return withRoot(o, s.element).Equal(withRoot(e, s.element)) }
		if !e.Has(func(part *syntax.Expr) bool { return part.Kind == syntax.Member && part.Text == "" }) &&
			!slices.ContainsFunc(all, isLike) {
			all = append(all, e)
		}
	}
	assignment := s.after.Exprs[0]
	source := assignment.Args[len(assignment.Args)-1].Symbol
	l.eachAssignment(func(_ *syntax.Stmt, target *syntax.Expr) {
		if source != nil && source.Rank() == 0 && target.Kind == syntax.Member && rootOf(target).Is(source) {
			add(target)
		}
	})
	if all != nil {
		return all
	}
	for _, procedure := range p.Procedures() {
		syntax.Walk(procedure.Body, func(in *syntax.Stmt) bool {
			in.WalkExprs(func(e *syntax.Expr) bool {
				root := rootOf(e).Symbol
				if e.Kind == syntax.Member && root != nil &&
					(p.Identity(root) == p.Identity(s.element.Symbol) || root == source) {
					add(e)
				}
				return e.Kind != syntax.Member && !isInMemberArray(e)
			})
			return true
		})
	}
	return all
}

// withRoot returns the same member of another structure.
func withRoot(e, root *syntax.Expr) *syntax.Expr {
	if e.Kind != syntax.Member {
		return root
	}
	arguments := append([]*syntax.Expr{withRoot(e.Args[0], root)}, e.Args[1:]...)
	return &syntax.Expr{Kind: syntax.Member, Text: e.Text, Args: arguments}
}
