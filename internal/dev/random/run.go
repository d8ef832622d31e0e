package random

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Result is what a run gave.
type Result struct {
	Printed []float64
	// ReadStale has the lines of the parallel loops that ran, and whether each took an old value from an edge.
	ReadStale map[int64]bool
}

// machine interprets the trees of package syntax. It knows nothing of package program, which it is to check.
type machine struct {
	*Program
	Result
	procedures map[string]*syntax.Procedure
	globals    map[*syntax.Symbol]*variable
	locals     map[*syntax.Symbol]*variable
	returned   value
	fetches    int // REMOTE_ACCESS directives around the present statement
	parallel       // the present parallel loop
}

// Run interprets the program, or an edited source of it. It panics at what the programs never hold, and at
// what DVM would refuse.
func (p *Program) Run(source string) Result {
	file := syntax.NewFile(p.Name, source)
	file.Flags.Macros = []syntax.Macro{{Name: "N", IsUndefined: true}, {Name: "EXTRA", IsUndefined: true}}
	for _, name := range p.Macros {
		file.Flags.Macros = append(file.Flags.Macros, syntax.Macro{Name: name, Value: "1"})
	}
	m := &machine{
		Program: p, Result: Result{ReadStale: map[int64]bool{}}, procedures: map[string]*syntax.Procedure{},
		globals: map[*syntax.Symbol]*variable{}, locals: map[*syntax.Symbol]*variable{},
	}
	procedures := syntax.Read([]*syntax.File{file}, func(string) *syntax.File { return nil })[0].Procedures
	for _, procedure := range procedures {
		m.procedures[procedure.Name] = procedure
	}
	m.block(procedures[len(procedures)-1].Body)
	return m.Result
}

// block runs statements, and returns the jump that leaves them, or nil.
func (m *machine) block(body []*syntax.Stmt) *syntax.Stmt {
	for i := 0; i < len(body); i++ {
		jump := m.statement(body[i])
		if jump == nil {
			continue
		}
		target := slices.IndexFunc(body, func(s *syntax.Stmt) bool { return slices.Contains(jump.Targets, s.Label) })
		if target < 0 {
			return jump
		}
		i = target - 1
	}
	return nil
}

func (m *machine) statement(s *syntax.Stmt) *syntax.Stmt {
	switch s.Kind {
	case syntax.Simple, syntax.Block:
		for _, e := range s.Exprs {
			m.evaluate(e)
		}
		return m.block(s.Body)
	case syntax.If:
		if m.evaluate(s.Exprs[0]).number != 0 {
			return m.block(s.Body)
		}
		return m.block(s.Else)
	case syntax.Switch:
		return m.selection(s)
	case syntax.Case:
		return nil
	case syntax.Repeat:
		return m.loop(s, func() *syntax.Stmt { return m.block(s.Body) })
	case syntax.Directed:
		return m.directive(s.Directive)
	case syntax.Return:
		if s.Exprs != nil {
			m.returned = m.evaluate(s.Exprs[0])
		}
		return s
	case syntax.Goto, syntax.Break, syntax.Continue:
		return s
	}
	panic(fmt.Sprintf("line %d cannot be run", s.Line()))
}

func (m *machine) selection(s *syntax.Stmt) *syntax.Stmt {
	body, chosen := s.Body, m.evaluate(s.Exprs[0]).number
	if body[0].Kind == syntax.Block {
		body = body[0].Body
	}
	first := slices.IndexFunc(body, func(s *syntax.Stmt) bool { // the default comes last
		return s.Kind == syntax.Case && (s.Exprs == nil || m.evaluate(s.Exprs[0]).number == chosen)
	})
	if first < 0 {
		return nil
	}
	if jump := m.block(body[first:]); jump != nil && (jump.Kind != syntax.Break || jump.Left() != s) {
		return jump
	}
	return nil
}

func (m *machine) loop(s *syntax.Stmt, pass func() *syntax.Stmt) *syntax.Stmt {
	index := &syntax.Expr{Kind: syntax.Name, Symbol: s.Loop.Index, Span: s.Span}
	goesOn := &syntax.Expr{Kind: syntax.Binary, Text: "<=", Args: []*syntax.Expr{index, s.Loop.Last}, Span: s.Span}
	if s.Exprs != nil {
		goesOn = s.Exprs[0]
	}
	for m.evaluate(s.Loop.Start); m.evaluate(goesOn).number != 0; m.evaluate(s.Loop.Advance) {
		switch jump := pass(); {
		case jump == nil, jump.Kind == syntax.Continue && jump.Left() == s:
		case jump.Kind == syntax.Break && jump.Left() == s:
			return nil
		default:
			return jump
		}
	}
	return nil
}

func (m *machine) call(callee *syntax.Procedure, arguments []*syntax.Expr) value {
	locals := map[*syntax.Symbol]*variable{}
	for i, dummy := range callee.Dummies {
		if dummy.Rank() > 0 {
			locals[dummy] = m.variable(arguments[i].Symbol)
			continue
		}
		locals[dummy] = &variable{}
		locals[dummy].elements[0].number = m.evaluate(arguments[i]).as(dummy.Type).number
	}
	outer := m.locals
	m.locals = locals
	m.block(callee.Body)
	m.locals = outer
	if callee.Result == nil {
		return value{}
	}
	if result := locals[callee.Result]; result != nil {
		m.returned.number = result.elements[0].number
	}
	return m.returned.as(callee.Result.Type)
}
