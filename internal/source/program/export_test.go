package program

import (
	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// NoteForms adds those that the program has. It takes each loop under REMOTE_ACCESS for one that is to be moved.
func (p *Program) NoteForms(used map[forms.Form]bool) {
	in := inspector{Program: p, used: used}
	for _, u := range p.Units {
		in.unit(u)
		for _, header := range u.Headers {
			used[forms.New(u.File.Language, forms.Header, header)] = true
		}
	}
	for _, procedure := range p.procedures {
		syntax.WalkAll(procedure.Body, func(s *syntax.Stmt) {
			in.statement(s)
			outer := s.Around(func(s *syntax.Stmt) bool { return s.Kind != syntax.Block })
			if s.IsLoop() && outer != nil && outer.IsDirective("remote_access") {
				in.movedNest(p.SerialNest(s, 2))
			}
		})
	}
}
