package program

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// inspector names the form of each thing that it is shown, and keeps a gap for each that is not in the
// closed list.
type inspector struct {
	*Program
	gaps []*syntax.Gap
	used map[forms.Form]bool // nil unless all forms that it meets are wanted
}

func (in *inspector) add(gap *syntax.Gap) {
	if gap != nil && !slices.Contains(in.gaps, gap) {
		in.gaps = append(in.gaps, gap)
	}
}

// need sees that a form is in the list, and calls it by a noun if it is not.
func (in *inspector) need(group forms.Group, noun, word string, at syntax.Span) {
	if !in.isListed(group, word, at) {
		in.add(syntax.NewGap(syntax.Unlisted, noun+word, at))
	}
}

func (in *inspector) isListed(group forms.Group, word string, at syntax.Span) bool {
	form := forms.New(at.File.Language, group, word)
	if in.used != nil {
		in.used[form] = true
	}
	return form.IsListed()
}

// gapsOf returns what is not understood of a statement itself.
func (p *Program) gapsOf(s *syntax.Stmt) []*syntax.Gap {
	gaps, isKnown := p.statementGaps[s]
	if !isKnown {
		in := inspector{Program: p}
		in.statement(s)
		gaps, p.statementGaps[s] = in.gaps, in.gaps
	}
	return gaps
}

// doubtAbout returns why nothing in a procedure is sure, or nil.
func (p *Program) doubtAbout(procedure *syntax.Procedure) *syntax.Gap {
	if gaps := p.unitGaps[procedure.Unit]; gaps != nil {
		return gaps[0]
	}
	return procedure.Doubt
}

func (in *inspector) unit(u *syntax.Unit) {
	in.gaps = slices.Clone(u.Gaps)
	for _, d := range u.Directives {
		if d.Stmt == nil && u.Gaps == nil {
			in.clauses(d)
		}
	}
}

func (in *inspector) statement(s *syntax.Stmt) {
	in.add(s.Doubt)
	if s.Form != "" {
		in.need(forms.Statement, "the statement ", s.Form, s.Span)
	}
	if s.Directive != nil {
		in.directive(s.Directive)
	}
	for _, declared := range slices.Concat(s.Declared, s.Types) {
		in.symbol(declared)
	}
	eachExpr(s, func(e *syntax.Expr) {
		if form := formOf(e); form != "" {
			in.need(forms.Expression, "an expression with ", form, e.Span)
		}
		if e.Kind == syntax.Call {
			in.call(s, e)
		} else if e.Symbol != nil {
			in.symbol(e.Symbol)
		}
	})
}

// eachExpr visits the expressions of a statement as they are written, without those that stand for a DO's head.
func eachExpr(s *syntax.Stmt, visit func(e *syntax.Expr)) {
	s.WalkExprs(func(e *syntax.Expr) bool {
		if s.Loop == nil || e != s.Loop.Start && (e != s.Loop.Advance || inC(s.Span)) {
			visit(e)
		}
		return e.Kind != syntax.Number
	})
}

func (in *inspector) call(s *syntax.Stmt, call *syntax.Expr) {
	t := in.targetOf(s, call)
	in.add(t.gap)
	if named := s.Lookup(call.Text); named != nil && (named.Has("external") || named.Has("intrinsic")) {
		in.symbol(named)
	}
	if t.routine != "" && in.used != nil {
		in.used[forms.New(call.File.Language, t.routine, call.Text)] = true
	}
	if t.callee == nil {
		return
	}
	for _, s := range append(slices.Clip(t.callee.Dummies), t.callee.Result) {
		if s != nil {
			in.symbol(s)
		}
	}
	hasKeyword := slices.ContainsFunc(call.Args, func(e *syntax.Expr) bool { return e.Kind == syntax.Keyword })
	missing := t.callee.Dummies[min(len(call.Args), len(t.callee.Dummies)):]
	if len(call.Args) > len(t.callee.Dummies) || !hasKeyword &&
		slices.ContainsFunc(missing, func(dummy *syntax.Symbol) bool { return !dummy.Has("optional") }) {
		form := "a call with another number of arguments than " + call.Text + " has"
		in.add(syntax.NewGap(syntax.Unlisted, form, call.Span))
	}
}

var operatorForms = map[string]string{
	"+": "arithmetic", "-": "arithmetic", "*": "arithmetic", "/": "arithmetic", "%": "arithmetic", "**": "arithmetic",
	"<": "comparison", ">": "comparison", "<=": "comparison", ">=": "comparison", "==": "comparison",
	"!=": "comparison", "&&": "logic", "||": "logic", "!": "logic", ".eqv.": "logic", ".neqv.": "logic", "&": "bits",
	"|": "bits", "^": "bits", "~": "bits", "<<": "bits", ">>": "bits", "//": "concatenation", ",": "comma",
	"{": "initializer list", "[": "constructor", "(": "parenthesized list",
}

var kindForms = map[syntax.ExprKind]string{
	syntax.Element: "element", syntax.Call: "call", syntax.Assign: "assignment", syntax.Conditional: "choice",
	syntax.Cast: "cast", syntax.Member: "member", syntax.Range: "section", syntax.Keyword: "keyword argument",
}

// formOf returns the name of an expression's form, or "" for a plain name or number.
func formOf(e *syntax.Expr) string {
	switch {
	case isArrayValue(e) && inC(e.Span), e.Kind == syntax.Unary && e.Text == "&":
		return "address"
	case isArrayValue(e):
		return "section"
	case e.Kind == syntax.Unary && e.Text == "*", e.Kind == syntax.Element && inC(e.Span) && e.Symbol != nil &&
		len(e.Args) > e.Symbol.Rank():
		return "pointer"
	case e.Kind == syntax.Number && e.Text == "sizeof":
		return "sizeof"
	case e.Kind == syntax.Number && (e.Text[0] == '"' || e.Text[0] == '\''):
		return "string"
	case e.Kind == syntax.Unary || e.Kind == syntax.Binary || e.Kind == syntax.List:
		return cmp.Or(operatorForms[e.Text], "operator "+e.Text)
	}
	return kindForms[e.Kind]
}

func (in *inspector) symbol(s *syntax.Symbol) {
	gaps, isKnown := in.symbolGaps[s]
	if !isKnown || in.used != nil {
		own := inspector{Program: in.Program, used: in.used}
		own.declaration(s)
		gaps, in.symbolGaps[s] = own.gaps, own.gaps
	}
	for _, gap := range gaps {
		in.add(gap)
	}
}

func (in *inspector) declaration(s *syntax.Symbol) {
	linked := in.Identity(s)
	in.add(cmp.Or(s.Doubt, in.doubts[linked]))
	if s.IsUndeclared {
		if !in.isListed(forms.Name, s.Name, s.Span) {
			in.add(syntax.NewGap(syntax.Undeclared, s.Name, s.Span))
		}
		return
	}
	if s.Procedure == nil || inC(s.Span) {
		in.need(forms.Type, "the type ", s.TypeName, s.Span)
	}
	for _, attribute := range s.Attributes {
		in.need(forms.Declaration, "a declaration with ", attribute, s.Span)
	}
	if d := linked.Placement; d != nil {
		in.placement(d, s)
	}
}

// clauses checks the keywords of a directive. Those that declare something may be combined in Fortran.
func (in *inspector) clauses(d *syntax.Directive) {
	if d.IsBroken() {
		in.add(d.Doubt)
		return
	}
	for i, c := range d.Clauses {
		isCombined := d.Stmt == nil && forms.New(d.File.Language, forms.Directive, c.Name).IsListed()
		switch {
		case c.Name == "::":
		case i == 0 || isCombined && !forms.New(d.File.Language, forms.Clause, c.Name).IsListed():
			in.need(forms.Directive, "the directive ", c.Name, d.Span)
		case c.Group != "" && (c.Name == "remote_access" || c.Name == "across"):
			in.need(forms.Clause, "the clause ", c.Name+"("+c.Group+": ...)", d.Span)
		default:
			in.need(forms.Clause, "the clause ", c.Name, d.Span)
		}
	}
	if d.Keyword() == "remote_access" && d.HasGroup("remote_access") {
		in.need(forms.Directive, "the directive ", "remote_access with a group", d.Span)
	}
}

func (in *inspector) directive(d *syntax.Directive) {
	in.add(d.Doubt)
	in.clauses(d)
	arrays := d.Items("on", "tie", "shadow_renew", "across", "remote_access", "redistribute", "with", "::")
	for _, array := range arrays {
		if array.Symbol != nil {
			in.symbol(array.Symbol)
		} else if array.Kind != syntax.List {
			in.add(syntax.NewGap(syntax.UnreadDirective, "", d.Span))
		}
	}
	for _, array := range movedBy(d) {
		in.placement(d, array.Symbol)
	}
}

// placement checks a directive that distributes or aligns an array.
func (in *inspector) placement(d *syntax.Directive, array *syntax.Symbol) {
	if formats := d.Item("distribute", "redistribute"); formats != nil {
		for _, format := range formats.Args {
			if format.Kind != syntax.Whole {
				in.need(forms.Format, "the format ", format.Text, d.Span)
			}
		}
	} else if alignmentOf(d, array) == nil {
		in.add(syntax.NewGap(syntax.UnknownPlacement, array.Name, d.Span))
	}
}

func first[T any](all []*T) *T {
	if len(all) == 0 {
		return nil
	}
	return all[0]
}
