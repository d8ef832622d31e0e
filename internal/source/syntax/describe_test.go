package syntax

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// These functions write a tree on one line. A question mark stands before what is doubtful, and a
// tilde before what the flags may leave out.

func describeAll[T *Expr | *Stmt | *Symbol](all []T, describe func(T) string, separator string) string {
	var texts []string
	for _, one := range all {
		texts = append(texts, describe(one))
	}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}

func only(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func describeExprs(all ...*Expr) string { return describeAll(all, describeExpr, ",") }

func describeExpr(e *Expr) string {
	if e == nil {
		return ""
	}
	arguments, corner := describeExprs(e.Args...), only(e.HasCorner, "+corner")
	switch e.Kind {
	case Name, Number:
		return only(e.Symbol != nil && e.Symbol.IsSetting, "?") + e.Text + corner
	case Whole:
		return "*"
	case Element:
		return e.Text + "[" + arguments + "]" + corner
	case Call:
		return only(e.Symbol != nil, "@") + e.Text + "(" + arguments + ")"
	}
	return "(" + map[ExprKind]string{Cast: "as ", Member: "."}[e.Kind] + e.Text + " " + arguments + ")"
}

func describeStmts(all []*Stmt) string { return describeAll(all, describeStmt, "; ") }

func describeStmt(s *Stmt) string {
	kinds := []string{"", "block", "if", "switch", "case", "loop", "goto", "break", "continue", "return", "", "unknown",
		"skipped"}
	words := []string{only(s.Label != "", s.Label+":"), kinds[s.Kind], s.Construct, describeExprs(s.Exprs...)}
	if l := s.Loop; l != nil && l.Index != nil {
		words = append(words, fmt.Sprintf("%s=%s by %d", l.Index.Name, describeExprs(l.First, l.Last), l.Step))
	}
	if s.Directive != nil {
		words = append(words, describeDirective(s.Directive))
	}
	words = append(words, only(s.Targets != nil, "to "+strings.Join(s.Targets, ",")))
	body, otherwise := describeStmts(slices.Concat(s.Body, s.Hidden)), describeStmts(s.Else)
	words = append(words, only(body != "", "{"+body+"}"), only(otherwise != "", "else {"+otherwise+"}"))
	text := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	return only(s.Doubt != nil && s.Kind != Unknown, "?") + only(s.IsOptional && text != "", "~") + text
}

func describeDirective(d *Directive) string {
	var clauses []string
	for _, c := range d.Clauses {
		clauses = append(clauses, c.Name+only(c.Group != "", " "+c.Group)+"<"+describeExprs(c.Items...)+">")
	}
	return only(d.IsBroken(), "broken ") + "#" + strings.Join(clauses, " ")
}

func describeSymbol(s *Symbol) string {
	words := []string{
		string(s.Type), s.Name + only(s.Rank() > 0, "["+describeExprs(s.Bounds...)+"]"),
		only(s.Value != nil, "="+describeExpr(s.Value)), only(s.Link != "", "link="+s.Link),
		only(s.IsDummy, "dummy"), only(s.IsSaved, "saved"), only(s.IsPointer, "pointer"), only(s.IsType, "type"),
		only(s.IsFunction, "function"), only(s.IsAliased, "aliased"), only(s.Doubt != nil, "doubtful"),
		only(s.IsDistributed, "distributed"), only(s.Placement != nil, "placed"),
		only(s.Shadow != nil, "shadow="+describeExprs(s.Shadow...)),
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// describeBodies gives the statements of each procedure.
func describeBodies(u *Unit) string {
	var all []string
	for _, p := range u.Procedures {
		all = append(all, only(p.Doubt != nil, "opaque ")+only(!p.IsMain, p.Name+": ")+describeStmts(p.Body))
	}
	for _, gap := range u.Gaps {
		all = append(all, strings.TrimSpace(string(gap.Cause)+" "+gap.Name))
	}
	return strings.Join(all, " | ")
}

// describeNames gives all that the last statement of the last procedure can name, but for main.
func describeNames(u *Unit) string {
	body := u.Procedures[len(u.Procedures)-1].Body
	var all []*Symbol
	for scope := body[len(body)-1].Scope; scope != nil; scope = scope.outer {
		for _, name := range slices.Sorted(maps.Keys(scope.names)) {
			if name != "main" {
				all = append(all, scope.names[name])
			}
		}
	}
	return describeAll(all, describeSymbol, "; ")
}
