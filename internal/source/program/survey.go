package program

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// survey is what one pass over all statements shows, in whatever order they run.
type survey struct {
	// escaped has the variables that may be reached under another name, as through a pointer.
	escaped      map[*syntax.Symbol]bool
	passedFor    map[*syntax.Symbol][]*syntax.Symbol // the arrays that each dummy may be
	isAssigned   map[*syntax.Symbol]bool             // of the dummies
	isTaken      map[string]bool                     // procedures whose names are used as values
	callers      map[*syntax.Procedure][]*syntax.Procedure
	directs      map[*syntax.Procedure]bool // it has a directive, or calls one that does
	callsUnknown bool
	callsMPI     bool // it may share out the work by itself
	hasUnread    bool // some statement was not understood
}

func (p *Program) surveyAll() {
	p.passedFor, p.isAssigned = map[*syntax.Symbol][]*syntax.Symbol{}, map[*syntax.Symbol]bool{}
	p.isTaken, p.directs = map[string]bool{}, map[*syntax.Procedure]bool{}
	p.callers = map[*syntax.Procedure][]*syntax.Procedure{}
	for _, u := range p.Units {
		p.surveyBody(u.Initial)
	}
	for _, procedure := range p.procedures {
		p.surveyBody(procedure.Body)
	}
	spread(p.escaped, p.passedFor)
	spread(p.directs, p.callers)
}

// spread extends a set to all that its members lead to.
func spread[T comparable](set map[T]bool, leadsTo map[T][]T) {
	var open []T
	for member := range leadsTo {
		if set[member] {
			open = append(open, member)
		}
	}
	for len(open) > 0 {
		next := leadsTo[open[0]]
		open = open[1:]
		for _, member := range next {
			if !set[member] {
				set[member], open = true, append(open, member)
			}
		}
	}
}

func (p *Program) surveyBody(body []*syntax.Stmt) {
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		p.hasUnread = p.hasUnread || s.Procedure != nil && (s.Kind == syntax.Unknown || s.Procedure.IsOpaque)
		if d := s.Directive; d != nil {
			// Nil also stands for a callee that is unknown.
			p.directs[s.Procedure] = s.Procedure != nil
			for _, array := range d.Items("shadow_group", "shadow_add") { // its edges are renewed in other ways
				p.escape(array)
			}
		}
		s.WalkExprs(func(e *syntax.Expr) bool { return p.surveyExpr(s, e) })
		return true
	})
}

func (p *Program) escape(e *syntax.Expr) {
	for e.Symbol == nil && e.Kind == syntax.Member {
		e = e.Args[0]
	}
	if e.Symbol != nil {
		p.escaped[p.identity(e.Symbol)] = true
	}
}

// surveyExpr reports whether the arguments of an expression are still to be surveyed.
func (p *Program) surveyExpr(s *syntax.Stmt, e *syntax.Expr) bool {
	inC := e.File.Language == dvm.C
	switch {
	case e.Kind == syntax.Call:
		p.surveyCall(s, e)
		return false
	case e.Kind == syntax.Name && e.Symbol != nil && e.Symbol.IsFunction:
		p.isTaken[e.Text] = true
	case e.Kind == syntax.Unary && e.Text == "&":
		p.escape(e.Args[0])
	case inC && isArrayValue(e):
		p.escape(e)
	case e.Kind == syntax.Assign && e.Args[0].Kind == syntax.Name:
		if target := e.Args[0].Symbol; target != nil && target.IsDummy {
			p.isAssigned[target] = true
		} else if e.Text == "=" && isAllocation(e.Args[1]) {
			p.surveyAllOf(s, e.Args[1:])
			return false
		}
	case inC && (e.Text == "!" || e.Text == "==" || e.Text == "!=") && e.Args[0].Kind == syntax.Name:
		p.surveyAllOf(s, e.Args[1:])
		return false
	}
	return true
}

func (p *Program) surveyAllOf(s *syntax.Stmt, all []*syntax.Expr) {
	for _, e := range all {
		e.Walk(func(e *syntax.Expr) bool { return p.surveyExpr(s, e) })
	}
}

// isArrayValue reports whether a C expression is an address in an array.
func isArrayValue(e *syntax.Expr) bool {
	return (e.Kind == syntax.Name || e.Kind == syntax.Element) && e.Symbol != nil && len(e.Args) < e.Symbol.Rank()
}

func isAllocation(e *syntax.Expr) bool {
	e = bare(e)
	return e.Kind == syntax.Call && (e.Text == "malloc" || e.Text == "calloc") || e.Text == "NULL" || e.Text == "0" ||
		e.Kind == syntax.List && e.Text == "{"
}

// bare returns an argument without its casts and its keyword.
func bare(e *syntax.Expr) *syntax.Expr {
	for e.Kind == syntax.Cast || e.Kind == syntax.Keyword {
		e = e.Args[0]
	}
	return e
}

// referent returns the variable or element whose address an argument is, or else the argument.
func referent(e *syntax.Expr) *syntax.Expr {
	e = bare(e)
	if e.Kind == syntax.Unary && e.Text == "&" {
		return e.Args[0]
	}
	return e
}

func (p *Program) surveyCall(s *syntax.Stmt, call *syntax.Expr) {
	callee := p.Callee(s, call)
	isLibrary := callee == nil && routineOf(call) != notInLibrary
	p.callsUnknown = p.callsUnknown || callee == nil && !isLibrary
	p.callsMPI = p.callsMPI || strings.HasPrefix(call.Text, "MPI_") || strings.HasPrefix(call.Text, "mpi_")
	if callee != nil && s.Procedure != nil {
		p.callers[callee] = append(p.callers[callee], s.Procedure)
	}
	for i, argument := range call.Args {
		e, dummy := bare(argument), dummyFor(callee, i, argument)
		switch isArray := e.Symbol != nil && e.Symbol.Rank() > 0; {
		case isLibrary && referent(e).Symbol != nil:
			p.surveyAllOf(s, referent(e).Args)
			continue
		case isArray && e.Kind == syntax.Name && dummy != nil && dummy.Rank() == e.Symbol.Rank() &&
			dummy.IsDistributed == e.Symbol.IsDistributed:
			p.passedFor[dummy] = append(p.passedFor[dummy], p.identity(e.Symbol))
			p.escaped[dummy] = p.escaped[dummy] || dummy.IsAliased
			continue
		case isArray && e.Symbol.IsDistributed && e.File.Language != dvm.C && (dummy == nil || dummy.Rank() > 0):
			p.escape(e)
		}
		p.surveyAllOf(s, []*syntax.Expr{argument})
	}
}

// dummyFor returns the dummy that an argument is given for, or nil. The callee may be nil.
func dummyFor(callee *syntax.Procedure, position int, argument *syntax.Expr) *syntax.Symbol {
	if callee == nil {
		return nil
	}
	if argument.Kind == syntax.Keyword {
		position = slices.IndexFunc(callee.Dummies, func(s *syntax.Symbol) bool { return s.Name == argument.Text })
	}
	if position < 0 || position >= len(callee.Dummies) {
		return nil
	}
	return callee.Dummies[position]
}

// anywhere stands for what a pointer points to.
var anywhere = &syntax.Symbol{Name: "memory behind a pointer", IsAliased: true}

// IsEscaped reports whether a variable may be reached under another name.
func (p *Program) IsEscaped(s *syntax.Symbol) bool { return s.IsAliased || p.escaped[s] }

// MayOverlap reports whether two variables, as a Frame resolves them, may share memory.
func (p *Program) MayOverlap(a, b *syntax.Symbol) bool {
	// In C, an unknown caller may pass any array that it can reach.
	reaches := func(dummy, other *syntax.Symbol) bool {
		return dummy.IsDummy && dummy.Rank() > 0 && dummy.File.Language == dvm.C && !other.IsLocal() &&
			(other.Rank() > 0 || other == anywhere)
	}
	return a == b || p.IsEscaped(a) && p.IsEscaped(b) || reaches(a, b) || reaches(b, a)
}
