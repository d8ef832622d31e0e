package program

import (
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// statementRoutines are the calls as which Fortran's own statements are read.
var statementRoutines = map[string]forms.Group{
	"%write": forms.Output, "%read": forms.Input, "%allocate": forms.Changer, "%deallocate": forms.Changer,
	"%stop": forms.Ending,
}

// target is what a call calls: a procedure of the program, a routine of the library, or else what is unknown.
// No routine of the library keeps the address of an argument.
type target struct {
	callee  *syntax.Procedure
	routine forms.Group
	gap     *syntax.Gap
}

func (p *Program) targetOf(s *syntax.Stmt, call *syntax.Expr) target {
	if call.Symbol != nil || call.Text == "" {
		return target{gap: syntax.NewGap(syntax.Unlisted, "a call through a variable", call.Span)}
	}
	if routine := statementRoutines[call.Text]; routine != "" {
		return target{routine: routine}
	}
	named, routine := s.Lookup(call.Text), forms.Routine(call.File.Language, call.Text)
	if named != nil && (named.Procedure != nil || named.Doubt != nil) {
		return target{callee: named.Procedure, gap: named.Doubt}
	}
	callee, isDefined := p.external[call.Text]
	isExternal := named != nil && named.Has("external")
	switch {
	case isDefined && callee == nil:
		return target{gap: syntax.NewGap(syntax.Overloaded, call.Text, call.Span)}
	case callee != nil && routine != "" && !isExternal && !inC(call.Span) && (callee.Result != nil || !isPure(routine)):
		// The compiler takes its own procedure, unless it has none of that name.
		return target{callee: callee, gap: syntax.NewGap(syntax.Overloaded, call.Text, call.Span)}
	case callee != nil:
		return target{callee: callee}
	case routine != "" && !isExternal && (s.Form != "call" || call != s.Exprs[0] || !isPure(routine)):
		return target{routine: routine}
	case named == nil && inC(call.Span): // it may be a macro
		return target{gap: syntax.NewGap(syntax.Undeclared, call.Text, call.Span)}
	}
	return target{gap: syntax.NewGap(syntax.MissingProcedure, call.Text, call.Span)}
}

// Callee returns the procedure that a call in a statement calls, or nil if it is not available.
func (p *Program) Callee(s *syntax.Stmt, call *syntax.Expr) *syntax.Procedure {
	return p.targetOf(s, call).callee
}

func inC(at syntax.Span) bool { return at.File != nil && at.File.Language == dvm.C }

func isPure(routine forms.Group) bool {
	return routine == forms.CheapFunction || routine == forms.CostlyFunction || routine == forms.Query
}

func changesArguments(t target) bool {
	return t.callee == nil && (t.routine == "" || t.routine == forms.Input || t.routine == forms.Changer ||
		t.routine == forms.ProcessQuery)
}

func (p *Program) endsProgram(s *syntax.Stmt) bool {
	return len(s.Exprs) == 1 && s.Exprs[0].Kind == syntax.Call && p.targetOf(s, s.Exprs[0]).routine == forms.Ending
}

// IsCostly reports whether an expression of a statement is itself a call that takes time, or a power that needs one.
func (p *Program) IsCostly(s *syntax.Stmt, e *syntax.Expr) bool {
	if e.Kind == syntax.Binary && e.Text == "**" {
		_, isConstant := e.Args[1].Constant()
		return !isConstant
	}
	isWhole := e.Text == "mod" && p.TypeOf(s, e).IsInteger() // one instruction
	return e.Kind == syntax.Call && !isWhole && p.targetOf(s, e).routine != forms.CheapFunction
}

// IsTransfer reports whether a statement itself reads or writes a file.
func IsTransfer(s *syntax.Stmt) (found bool) {
	s.WalkExprs(func(e *syntax.Expr) bool {
		if e.Kind == syntax.Call && e.Symbol == nil {
			routine, isStatement := statementRoutines[e.Text]
			if !isStatement {
				routine = forms.Routine(e.File.Language, e.Text)
			}
			found = found || routine == forms.Output || routine == forms.Input
		}
		return !found
	})
	return found
}
