package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// IsSequential reports whether the whole program has no directive but those that time it, and does not use MPI.
func (p *Program) IsSequential() bool {
	directs := func(d *syntax.Directive) bool { return d != nil && !d.Has("interval", "endinterval") }
	isDirected := slices.ContainsFunc(p.Directives, directs)
	for _, procedure := range p.procedures { // other flags of the compiler may keep more
		syntax.WalkAll(procedure.Body, func(s *syntax.Stmt) { isDirected = isDirected || directs(s.Directive) })
	}
	return !isDirected && p.IsWhole() && !p.callsMPI
}
