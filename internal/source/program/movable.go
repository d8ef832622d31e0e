package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// DVM compiles the body of a parallel loop as a function of its own, so less may stand there than elsewhere.

// needMoved is like need, for a form that is to stand in a parallel loop.
func (in *inspector) needMoved(group forms.Group, noun, word string, at syntax.Span) {
	if !in.isListed(group, word, at) {
		in.add(syntax.NewGap(syntax.Unmovable, noun+word, at))
	}
}

// Unmovable returns why an expression of a statement cannot stand in a parallel loop of a procedure, or nil.
// The caller sees that its names mean the same there.
func (p *Program) Unmovable(s *syntax.Stmt, e *syntax.Expr) *syntax.Gap {
	in := inspector{Program: p}
	in.movedTypes(s)
	e.Walk(func(e *syntax.Expr) bool {
		in.movedExpr(s, e)
		return true
	})
	return first(in.gaps)
}

// UnmovableType returns why a cast to the type of a variable cannot stand in a parallel loop, or nil.
func (p *Program) UnmovableType(s *syntax.Symbol) *syntax.Gap {
	in := inspector{Program: p}
	in.needMoved(forms.MovedType, "the type ", s.TypeName, s.Span)
	return first(in.gaps)
}

// Unmovable returns why DVM may not compile a serial nest as a parallel one that reduces its Reduced
// variables, or nil.
func (n *Nest) Unmovable() *syntax.Gap {
	in := inspector{Program: n.program}
	in.movedNest(n)
	return first(in.gaps)
}

func (in *inspector) movedNest(n *Nest) {
	in.nesting(n.Loops)
	if in.asksRank { // each iteration would see the variables of another process
		in.add(syntax.NewGap(syntax.Unlisted, "a new reduction in a program that calls MPI_Comm_rank", n.stmt.Span))
	}
	if gap := in.confined[n.stmt.Procedure]; gap != nil {
		in.add(gap)
	}
	if n.stmt.HasCommands() {
		in.add(syntax.NewGap(syntax.Unmovable, "a line for the preprocessor", n.stmt.Span))
	}
	for _, l := range n.Loops {
		if inC(l.Stmt.Span) {
			in.head(l.Stmt.Loop)
		}
		in.needMoved(forms.IndexType, "an index of type ", l.Stmt.Loop.Index.TypeName, l.Stmt.Span)
		for _, t := range []syntax.Type{l.FirstType, l.LastType} {
			if t != syntax.Int && t != syntax.Long {
				in.add(syntax.NewGap(syntax.Unmovable, "a bound of type "+cmp.Or(string(t), "unknown"), l.Stmt.Span))
			}
		}
	}
	for _, v := range n.Variables {
		if v.Role == Reduced {
			in.reduced(v.Expr.Symbol)
		}
	}
	syntax.Walk([]*syntax.Stmt{n.Loops[0].Stmt}, func(s *syntax.Stmt) bool {
		if s.Form != "" {
			in.needMoved(forms.MovedStatement, "the statement ", s.Form, s.Span)
		}
		in.movedTypes(s)
		eachExpr(s, func(e *syntax.Expr) { in.movedExpr(s, e) })
		return true
	})
}

func (in *inspector) reduced(s *syntax.Symbol) {
	in.needMoved(forms.ReducedType, "a reduction of type ", s.TypeName, s.Span)
	if s.IsTypedInHeading() && s.Owner.IsInternal { // DVM takes it for another type, and combines the wrong bytes
		const form = "a reduction into the result of an internal function with a type in its heading"
		in.add(syntax.NewGap(syntax.Unlisted, form, s.Span))
	}
}

// nesting checks that the loops are as tightly nested as DVM wants them, and end in text of their own.
func (in *inspector) nesting(loops []Loop) {
	for i, l := range loops[1:] {
		body := loops[i].Stmt.Body
		if len(body) == 1 && body[0].Kind == syntax.Block {
			body = body[0].Body
		}
		hasEndLabel := len(body) == 2 && body[1].Label != "" && !inC(l.Stmt.Span)
		if body[0] != l.Stmt || len(body) > 1 && !hasEndLabel || l.Stmt.Label != "" {
			in.add(syntax.NewGap(syntax.Unmovable, "anything between the loops of a nest", l.Stmt.Span))
		}
	}
	if outer := loops[0].Stmt; inC(outer.Span) && !strings.ContainsAny(outer.File.Text[outer.To-1:outer.To], ";}") {
		in.add(syntax.NewGap(syntax.Unmovable, "a last statement that a macro ends", outer.Span))
	}
}

// head checks how the head of a C loop is spelt, since DVM takes no parentheses or macros around its parts.
func (in *inspector) head(l *syntax.Loop) {
	text := ""
	for _, w := range syntax.Words(l.Head) {
		if w.Source() == l.Index.Name {
			text += "@"
		} else {
			text += w.Source()
		}
	}
	parts := strings.Split(strings.TrimSuffix(text, ")"), ";")
	if len(parts) != 3 || !strings.HasPrefix(text, "for(") || strings.Contains(parts[0], ",") ||
		!strings.HasSuffix(strings.Split(parts[0], "=")[0], "@") || !strings.HasPrefix(parts[1], "@"+l.Test) {
		in.add(syntax.NewGap(syntax.Unmovable, "this spelling of a loop's head", l.Head))
		return
	}
	step := strings.ReplaceAll(parts[2], "@", "i")
	if strings.HasPrefix(parts[2], "@"+l.Advance.Text) && len(l.Advance.Args) == 2 {
		step = "i " + l.Advance.Text + " c"
	}
	in.needMoved(forms.LoopHead, "the test ", "i "+l.Test+" n", l.Head)
	in.needMoved(forms.LoopHead, "the step ", step, l.Head)
}

func (in *inspector) movedTypes(s *syntax.Stmt) {
	for _, declared := range slices.Concat(s.Declared, s.Types) {
		in.movedDeclaration(declared)
		if declared.IsSaved || declared.Owner == nil || declared.Rank() > 0 {
			in.add(syntax.NewGap(syntax.Unmovable, "a declaration of anything but a scalar", s.Span))
		}
	}
}

func (in *inspector) movedExpr(s *syntax.Stmt, e *syntax.Expr) {
	if form := formOf(e); form != "" {
		in.needMoved(forms.MovedExpression, "an expression with ", form, e.Span)
	}
	named := e.Symbol
	if e.Kind == syntax.Call {
		if routine := in.targetOf(s, e).routine; routine != "" && routine != forms.CheapFunction &&
			routine != forms.CostlyFunction {
			in.add(syntax.NewGap(syntax.Unmovable, "a call of "+e.Text, e.Span))
		}
		named = s.Lookup(e.Text)
	}
	switch {
	case named == nil || named.IsSetting:
	case inC(e.Span) && s.Procedure.ChangesMacro(e.Text):
		in.add(syntax.NewGap(syntax.Unmovable, "the name "+e.Text+", which later becomes a macro,", e.Span))
	case named.IsUndeclared:
		if in.TypeOf(s, e) == "" {
			in.add(syntax.NewGap(syntax.Unmovable, "the name "+e.Text, e.Span))
		}
	case inC(e.Span) && (named.Owner == nil || named.IsEnumerator) && s.Procedure.Global(e.Text) != named:
		in.add(syntax.NewGap(syntax.Unmovable, "the locally declared name "+e.Text, named.Span))
	case e.Kind != syntax.Call:
		in.movedDeclaration(named)
	}
}

func (in *inspector) movedDeclaration(s *syntax.Symbol) {
	in.needMoved(forms.MovedType, "the type ", s.TypeName, s.Span)
	for _, attribute := range s.Attributes {
		if attribute != "public" && attribute != "private" {
			in.needMoved(forms.MovedDeclaration, "a variable declared with ", attribute, s.Span)
		}
	}
	if t := s.Typedef; t != nil && t.Owner != nil {
		in.add(syntax.NewGap(syntax.Unmovable, "the local typedef "+t.Name, t.Span))
	}
}
