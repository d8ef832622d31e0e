package syntax

import (
	"cmp"
	"fmt"
	"slices"
)

// block reads statements up to a closing brace, or the end.
func (r *cReader) block() (all []*Stmt) {
	outer, wasOptional := r.branch, r.isOptional
	for !r.atEnd() && r.unit.Refusal == nil {
		if t := r.peek(); t.notes().follows != nil {
			all = append(all, r.skipped(t.note.follows))
			t.annotate().follows = nil
		}
		if r.peek().text == "}" {
			break
		}
		r.branch, r.isOptional = r.peek().branch, r.peek().branch != outer
		s := r.statement()
		s.IsOptional, all = r.isOptional, append(all, s)
		r.branch = outer
	}
	r.isOptional = wasOptional
	return all
}

// statement reads one. What it cannot read, up to a semicolon or through a block, is Unknown.
func (r *cReader) statement() *Stmt {
	s, first := &Stmt{Scope: r.scope, Position: r.position()}, r.at
	outer, outerFailed, outerDoubt := r.stmt, r.failed, r.doubt
	r.stmt, r.failed, r.doubt, r.nodes = s, false, nil, 0
	r.nesting++
	if r.nesting > deepestNesting {
		r.unit.refuse(r.since(first), fmt.Sprintf("statements are nested more than %d deep", deepestNesting))
	}
	if r.unit.Refusal == nil {
		r.fill(s)
	}
	if r.failed {
		r.skipStatement(first)
		*s = Stmt{Kind: Unknown, Scope: s.Scope, Position: s.Position}
		r.scope, r.doubt = s.Scope, cmp.Or(r.cut, r.doubt, NewGap(Unread, "", r.since(first)))
		r.distrust(namesIn(r.tokens[first:r.at]))
	}
	if r.procedure == nil && r.cut != nil { // the flags decide where this declaration ends
		r.distrust(namesIn(r.tokens[first:r.at]))
		r.doubt, r.cut = r.cut, nil
	}
	r.nesting--
	s.Span, s.Doubt = r.since(first), r.doubt
	r.stmt, r.failed, r.doubt = outer, outerFailed, outerDoubt
	return s
}

// distrust notes that the present statement, which has some names, may declare them or take their addresses.
func (r *cReader) distrust(names []string) {
	gap := cmp.Or(r.cut, r.doubt)
	if r.procedure != nil {
		r.procedure.Doubt = cmp.Or(r.procedure.Doubt, gap)
	}
	for _, name := range names {
		if s := r.scope.find(name); s != nil && !s.IsType && s.Value == nil && (r.procedure == nil || s.Rank() > 0) {
			s.doubt(gap)
		}
	}
}

func (r *cReader) skipStatement(first int) {
	r.unit.spend(r.since(first), r.at-first)
	r.at = first
	for !r.atEnd() && (r.at == first || r.peek().text != "}" && r.peek().kind != pragma) {
		opening := r.peek().text
		r.skipGroup()
		if opening == ";" || opening == "{" {
			break
		}
	}
}

func (r *cReader) fill(s *Stmt) {
	switch t := r.peek(); {
	case t.kind == pragma:
		r.directed(s)
	case r.accept(";"):
	case t.text == "else":
		r.failed = true
	case r.procedure == nil:
		r.declaration(s)
	case r.accept("{"):
		r.scope = &Scope{outer: r.scope}
		s.Kind, s.Form, s.Body = Block, "block", r.block()
		r.scope = s.Scope
		r.expect("}")
	case r.control(s):
		s.Form = t.text
		if s.Kind == Case {
			s.Form = "case"
		}
	case t.kind == word && r.ahead(1).text == ":":
		s.Kind, s.Form, s.Label = Block, "label", r.next().text
		r.next()
		s.Body = r.body()
	default:
		r.simple(s)
	}
}

// simple reads a declaration or an expression, with its semicolon.
func (r *cReader) simple(s *Stmt) {
	isUndeclared := r.peek().kind == word && r.find(r.peek().text) == nil
	if r.atType() || isUndeclared && r.ahead(1).text == "*" {
		s.Form = "declaration"
		r.declaration(s)
		return
	}
	s.Form, s.Exprs = "expression", []*Expr{r.expression()}
	r.expect(";")
}

// body reads the statement that another governs. Hidden text must hold that too.
func (r *cReader) body() []*Stmt {
	if r.failed || r.atEnd() || r.peek().text == "}" {
		r.failed = r.failed || r.hiding != nil
		return nil
	}
	return []*Stmt{r.statement()}
}

func (r *cReader) condition() []*Expr {
	r.expect("(")
	defer r.expect(")")
	return []*Expr{r.expression()}
}

// control reads a statement that begins with a keyword, and reports whether there was one.
func (r *cReader) control(s *Stmt) bool {
	switch {
	case r.peek().text == "for":
		r.forLoop(s)
	case r.accept("if"):
		s.Kind, s.Exprs = If, r.condition()
		s.Body = r.body()
		if r.accept("else") {
			s.Else = r.body()
		}
	case r.accept("while"):
		s.Kind, s.Loop, s.Exprs = Repeat, &Loop{}, r.condition()
		s.Body = r.body()
	case r.accept("do"):
		s.Kind, s.Loop, s.Body = Repeat, &Loop{TestsLast: true}, r.body()
		r.expect("while")
		s.Exprs = r.condition()
		r.expect(";")
	case r.accept("switch"):
		s.Kind, s.Exprs = Switch, r.condition()
		s.Body = r.body()
	case r.accept("case"), r.accept("default"):
		s.Kind = Case
		if label := r.bound(); label.Kind != Whole {
			s.Exprs = []*Expr{label}
		}
		r.expect(":")
	case r.accept("goto"):
		s.Kind, s.Targets = Goto, []string{r.next().text}
		r.expect(";")
	case r.accept("break"):
		s.Kind = Break
		r.expect(";")
	case r.accept("continue"):
		s.Kind = Continue
		r.expect(";")
	case r.accept("return"):
		s.Kind = Return
		if r.peek().text != ";" {
			s.Exprs = []*Expr{r.expression()}
		}
		r.expect(";")
	default:
		return false
	}
	return true
}

func (r *cReader) forLoop(s *Stmt) {
	first, start := r.at, &Stmt{}
	r.next()
	r.expect("(")
	r.scope = &Scope{outer: r.scope}
	s.Kind, s.Loop = Repeat, &Loop{}
	if wasOptional := r.isOptional; !r.accept(";") {
		r.isOptional = false // what the loop declares, only the loop sees
		r.simple(start)
		r.isOptional = wasOptional
		s.Loop.Start, s.Declared = r.node(List, ",", first, start.Exprs...), start.Declared
	}
	if r.peek().text != ";" {
		s.Exprs = []*Expr{r.expression()}
	}
	r.expect(";")
	if r.peek().text != ")" {
		s.Loop.Advance = r.expression()
	}
	r.expect(")")
	s.Loop.Head = r.since(first)
	if len(start.Exprs) == 1 && s.Exprs != nil && s.Loop.Advance != nil {
		s.Loop.count(start.Exprs[0], s.Exprs[0])
	}
	s.Body = r.body()
	r.scope = s.Scope
}

// count gives a for statement its index and bounds, if it has the form that DVM can share out.
func (l *Loop) count(start, test *Expr) {
	if start.Kind != Assign || start.Text != "=" || start.Args[0].Kind != Name || start.Args[0].Symbol == nil {
		return
	}
	index, advance := start.Args[0].Symbol, l.Advance
	sign := map[string]int64{"++": 1, "+=": 1, "--": -1, "-=": -1}[advance.Text]
	if test.Kind != Binary || !test.Args[0].Is(index) || advance.Kind != Assign || !advance.Args[0].Is(index) ||
		sign == 0 || !slices.Contains([]string{"<", "<=", ">", ">="}, test.Text) {
		return
	}
	l.Index, l.First, l.Last, l.Step, l.Test = index, start.Args[1], test.Args[1], sign, test.Text
	if len(advance.Args) == 2 {
		step, _ := advance.Args[1].Constant()
		l.Step *= step
	}
}

func (r *cReader) directed(s *Stmt) {
	t := r.next()
	d := r.directive(t.note.pragma, t.Span)
	if r.hiding == nil {
		r.unit.Directives = append(r.unit.Directives, d)
	}
	if d.Has("array", "template", "inherit") {
		if r.declaring.directives == nil {
			r.declaring.branch = r.branch
		}
		r.declaring.directives = append(r.declaring.directives, d)
		r.declaring.doubt = cmp.Or(r.declaring.doubt, r.doubt)
		return
	}
	s.Kind, s.Directive, d.Stmt = Directed, d, s
	if d.Has("parallel", "region", "remote_access", "host_section") {
		s.Body = r.body()
	}
	d.bindIndexes()
}

func (r *cReader) directive(line *pragmaLine, at Span) *Directive {
	d := &Directive{Span: at, Words: make([]Span, 0, len(line.written))}
	for _, t := range line.written {
		d.Words = append(d.Words, t.Span)
	}
	outer := r.cursor
	r.cursor, r.inDirective = cursor{tokens: line.expanded}, true
	for !r.atEnd() && !r.failed {
		d.Clauses = append(d.Clauses, r.clauses()...)
		r.accept(",")
	}
	d.Doubt = r.doubt
	if r.failed || d.Clauses == nil {
		d.Doubt = NewGap(UnreadDirective, "", at)
	}
	r.cursor, r.inDirective = outer, false
	if d.Clauses == nil {
		d.Clauses = []Clause{{}}
	}
	return d
}

// clauses reads one clause, or one with the ON or WITH in its parentheses.
func (r *cReader) clauses() []Clause {
	first := r.at
	r.failed = r.peek().kind != word
	all := []Clause{{Name: r.next().text}}
	c := &all[0]
	switch {
	case c.Name == "interval":
		r.at = len(r.tokens)
	case r.peek().text == "[":
		c.Items = []*Expr{r.cOperand()}
	case !r.accept("("):
	case c.Name == "parallel" || c.Name == "align" || c.Name == "realign":
		c.Items = []*Expr{r.assignment()}
		if c.Name == "parallel" && c.Items[0].Kind == Element {
			c.Items = c.Items[0].Args
		}
		if r.peek().kind == word {
			all = append(all, Clause{Name: r.next().text, Items: []*Expr{r.assignment()}})
		}
		r.expect(")")
	default:
		r.clauseItems(c)
	}
	for i := range all {
		all[i].Span = r.since(first)
	}
	return all
}

// bindIndexes lets a directive's names stand for the indexes that the loops after it declare.
func (d *Directive) bindIndexes() {
	if d.Keyword() != "parallel" {
		return
	}
	indexes := map[string]*Symbol{}
	for _, loop := range Nest(d.Stmt.Body, d.Depth()) {
		indexes[loop.Loop.Index.Name] = loop.Loop.Index
	}
	for _, e := range d.Items("parallel", "on", "tie", "remote_access") {
		e.Walk(func(e *Expr) bool {
			if e.Kind == Name && indexes[e.Text] != nil {
				e.Symbol = indexes[e.Text]
			}
			return true
		})
	}
}
