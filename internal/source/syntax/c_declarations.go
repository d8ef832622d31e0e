package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// cReader parses the tokens of one C unit.
type cReader struct {
	parser
	unit      *Unit
	scope     *Scope
	procedure *Procedure
	stmt      *Stmt
	declaring declaring
	hiding    *hiding // nil unless it is reading hidden text
	nesting   int
	// isOptional says that the flags decide whether the present statement is part of its block.
	isOptional bool
}

// declaring is the directives that apply to the next declaration.
type declaring struct {
	directives []*Directive
	branch     *branch
	doubt      *Gap
}

func readC(u *Unit, open Opener) {
	r := &cReader{unit: u, scope: &Scope{}}
	r.parser = parser{inC: true, symbolOf: r.symbolOf, typeName: r.typeName}
	r.tokens = preprocess(u, open)
	for !r.atEnd() && u.Refusal == nil {
		u.Initial = append(u.Initial, r.block()...)
		if !r.atEnd() { // a brace that closes nothing
			u.Gaps = append(u.Gaps, NewGap(Unread, "", r.next().Span))
		}
	}
}

func (r *cReader) symbolOf(name *token, isCalled bool) *Symbol {
	s := r.find(name.text)
	if s == nil && !isCalled {
		return &Symbol{Name: name.text, IsUndeclared: true, Span: name.Span}
	}
	if s != nil && s.IsFunction {
		r.doubt = cmp.Or(r.doubt, s.Doubt)
	}
	return s
}

func isQualifier(text string) bool {
	switch text {
	case "const", "volatile", "restrict", "__restrict", "__restrict__", "static", "extern", "inline", "__inline",
		"__inline__", "register", "auto", "typedef", "__attribute__", "_Noreturn":
		return true
	}
	return false
}

func isBasicType(text string) bool {
	switch text {
	case "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool", "_Complex":
		return true
	}
	return false
}

func isTag(text string) bool { return text == "struct" || text == "union" || text == "enum" }

// atType reports whether a type begins here. Without the system's headers, a name that nobody has
// declared is a type if it is used like one.
func (r *cReader) atType() bool {
	t := r.peek()
	if t.kind != word {
		return false
	}
	if s := r.find(t.text); s != nil {
		return s.IsType
	}
	stars := 0
	for r.ahead(1+stars).text == "*" {
		stars++
	}
	after := r.ahead(1 + stars)
	return isQualifier(t.text) || isBasicType(t.text) || isTag(t.text) || strings.HasSuffix(t.text, "_t") ||
		t.text == "bool" ||
		t.text != "sizeof" && (stars == 0 && after.kind == word || stars > 0 && after.text == ")" ||
			stars > 0 && (t.text == "FILE" || strings.HasPrefix(t.text, "MPI_")))
}

// specifiers reads what a declaration says of all its names, as a symbol that has no name.
func (r *cReader) specifiers() *Symbol {
	s := &Symbol{}
	var basic []string
	for r.peek().kind == word && !r.failed {
		text := r.peek().text
		if text == "complex" && r.isComplexMacro(basic) {
			r.next()
			basic = append(basic, "_Complex")
			continue
		}
		if !isQualifier(text) && !isBasicType(text) &&
			(s.TypeName != "" || basic != nil || r.ahead(1).text == "(" && r.scope.outer == nil && !r.atType()) {
			break
		}
		switch {
		case isQualifier(text):
			r.qualifier(s)
		case isBasicType(text):
			basic = append(basic, r.next().text)
		case isTag(text):
			s.TypeName = text
			r.tagged()
		default:
			r.namedType(s, r.next().text)
		}
	}
	if s.TypeName == "" || basic != nil {
		s.TypeName = strings.TrimSpace(s.TypeName + " " + basicType(basic))
		if s.TypeName != "void" {
			s.Type = Type(s.TypeName)
		}
	}
	return s
}

// isComplexMacro reports whether the next word, complex, is that of complex.h, after some keywords of a type.
func (r *cReader) isComplexMacro(basic []string) bool {
	after := r.ahead(1)
	isReal := slices.Contains(basic, "double") || slices.Contains(basic, "float")
	return isReal && (after.kind == word || after.text == "*" || after.text == "(") || isBasicType(after.text)
}

func (r *cReader) qualifier(s *Symbol) {
	attribute := strings.Trim(r.next().text, "_")
	if attribute == "attribute" {
		r.skipGroup()
	}
	s.addAttribute(attribute)
}

var systemIntegers = []string{"size_t", "bool", "int32_t", "int64_t", "uint32_t", "uint64_t"}

func (r *cReader) namedType(s *Symbol, name string) {
	named := r.find(name)
	if named == nil {
		s.TypeName = name
		if slices.Contains(systemIntegers, name) {
			s.Type = Type(name)
		}
		return
	}
	s.Type, s.TypeName, s.Typedef = named.Type, named.TypeName, named
	s.Bounds, s.IsPointer = named.Bounds, named.IsPointer
	for _, attribute := range named.Attributes {
		if attribute != "typedef" {
			s.addAttribute(attribute)
		}
	}
	r.doubt = cmp.Or(r.doubt, named.Doubt)
}

// tagged passes a structure or an enumeration, and declares the constants of the second.
func (r *cReader) tagged() {
	isEnumeration := r.next().text == "enum"
	if r.peek().kind == word {
		r.next()
	}
	if r.peek().text != "{" {
		return
	}
	if !isEnumeration {
		r.skipGroup()
		return
	}
	r.next()
	r.list("}", func() *Expr {
		name := r.next()
		s := &Symbol{
			Name: name.text, Type: Int, TypeName: string(Int), Attributes: []string{"const"}, Owner: r.procedure,
			IsEnumerator: true, Span: name.Span, position: r.position(),
		}
		if r.accept("=") {
			s.Value = r.assignment()
		}
		r.add(s)
		s.doubt(cmp.Or(r.doubt, r.cut))
		return nil
	})
}

func (r *cReader) typeName() *Symbol {
	if !r.atType() {
		return nil
	}
	s, _ := r.declarator(r.specifiers())
	r.stmt.Types = append(r.stmt.Types, s)
	return s
}

// declarator reads one, which may lack a name. For a function it also returns the scope of the parameters.
func (r *cReader) declarator(base *Symbol) (*Symbol, *parameters) {
	s := &Symbol{
		Type: base.Type, TypeName: base.TypeName, Attributes: base.Attributes, Typedef: base.Typedef,
		Owner: r.procedure, Span: r.since(r.at), position: r.position(),
	}
	own := r.derive(s)
	if base.IsPointer && s.Bounds != nil {
		s.addAttribute("array of pointers")
	}
	s.IsPointer = s.IsPointer || s.Bounds == nil && base.IsPointer
	s.Bounds = append(s.Bounds, base.Bounds...)
	for r.peek().text == "__attribute__" {
		r.qualifier(s)
	}
	// What these point to may have other names too.
	s.IsAliased = s.Has("array of pointers") ||
		s.Type == "" && s.TypeName != "enum" && s.TypeName != "void" && !s.IsFunction
	return s, own
}

type parameters struct {
	scope   *Scope
	dummies []*Symbol
}

// derive adds the pointers, arrays and functions of a declarator to its symbol, from the name outwards.
func (r *cReader) derive(s *Symbol) (own *parameters) {
	defer r.leave()
	if !r.enter() {
		return nil
	}
	stars := 0
	for r.peek().text == "*" || isQualifier(r.peek().text) && r.peek().text != "__attribute__" {
		if r.accept("*") {
			stars++
		} else {
			r.qualifier(s)
		}
	}
	if r.peek().kind == word {
		name := r.next()
		s.Name, s.Span = name.text, name.Span
	} else if r.peek().text == "(" && (r.ahead(1).text == "*" || r.ahead(2).text == ")") && r.accept("(") {
		own = r.derive(s)
		r.expect(")")
	}
	for !r.failed {
		if r.accept("[") {
			for isQualifier(r.peek().text) {
				r.next()
			}
			s.Bounds = append(s.Bounds, r.size())
			s.addAttribute("array")
			r.expect("]")
		} else if !r.accept("(") {
			break
		} else if listed := r.parameters(); s.Bounds == nil && !s.IsFunction {
			s.IsFunction, own = true, listed
		} else {
			s.addAttribute("pointer to a function")
		}
	}
	for range stars {
		if s.Bounds == nil {
			s.IsPointer = true
			s.addAttribute("pointer")
		} else {
			s.addAttribute("array of pointers")
		}
		s.Bounds = append(s.Bounds, &Expr{Kind: Whole, Span: s.Span})
	}
	return own
}

// size reads the extent of an array. The order of its evaluation is not followed, so it must change nothing.
func (r *cReader) size() *Expr {
	size := r.bound()
	if size.Has(func(e *Expr) bool { return e.Kind == Assign || e.Kind == Call && r.find(e.Text) != nil }) {
		r.doubt = cmp.Or(r.doubt, NewGap(Unlisted, "a size that assigns or calls a function", size.Span))
	}
	r.stmt.addSizes(size)
	return size
}

func (r *cReader) parameters() *parameters {
	p := &parameters{scope: &Scope{outer: r.scope}}
	r.scope = p.scope
	r.list(")", func() *Expr {
		if r.accept("...") {
			return nil
		}
		if s, _ := r.declarator(r.specifiers()); s.Name != "" {
			if s.IsFunction {
				s.addAttribute("pointer to a function")
			}
			s.IsDummy, s.IsFunction = true, false
			p.dummies = append(p.dummies, s)
			p.scope.add(s.Name, s)
		}
		return nil
	})
	r.scope = p.scope.outer
	return p
}

// declaration reads one up to its semicolon, or the definition of a function.
func (r *cReader) declaration(stmt *Stmt) {
	first, declaring := r.at, r.takeDeclaring()
	base := r.specifiers()
	for !r.failed && r.peek().text != ";" {
		declared, own := r.declarator(base)
		r.failed = r.failed || declared.Name == ""
		s := r.declare(declared)
		s.doubt(cmp.Or(r.doubt, r.cut, declaring.doubt))
		if own != nil && r.peek().text == "{" && r.procedure == nil {
			r.function(s, own, declaring.directives, first)
			return
		}
		for _, d := range declaring.directives {
			if !s.IsFunction {
				d.place(s)
			}
		}
		stmt.Declared = append(stmt.Declared, s)
		if r.peek().text == "=" {
			stmt.Exprs = append(stmt.Exprs, r.initialValue(s))
		}
		if !r.accept(",") {
			break
		}
	}
	r.expect(";")
}

func (r *cReader) takeDeclaring() declaring {
	taken := r.declaring
	r.declaring = declaring{}
	if b := cmp.Or(taken.branch, r.branch); taken.directives != nil && taken.branch != r.branch {
		taken.doubt = &Gap{Cause: Cut, Macro: b.macro, Span: b.Span}
	}
	return taken
}

func (r *cReader) initialValue(s *Symbol) *Expr {
	first := r.at
	r.next()
	name, value := &Expr{Kind: Name, Text: s.Name, Symbol: s, Span: s.Span}, r.assignment()
	if s.Has("const") && s.Rank() == 0 {
		s.Value = value
		s.doubt(cmp.Or(r.doubt, r.cut))
	}
	return r.node(Assign, "=", max(first-1, 0), name, value)
}

// declare enters a symbol, or returns the one that it declares again.
func (r *cReader) declare(s *Symbol) *Symbol {
	s.IsType, s.IsSaved = s.Has("typedef"), s.Has("static")
	if r.hiding != nil {
		r.add(s)
		return s
	}
	if known := r.scope.names[s.Name]; known != nil && r.procedure == nil {
		if known.Has("extern") && !s.Has("extern") { // the definition says more
			known.Attributes, known.Bounds = s.Attributes, s.Bounds
		}
		return known
	}
	if s.Has("extern") || r.procedure == nil || s.IsFunction {
		s.Owner = nil
		if outer := r.scope.find(s.Name); outer != nil && outer.Owner == nil && !outer.IsType {
			s = outer
		} else if !s.IsSaved && !s.IsType {
			s.Link, r.unit.Shared = s.Name, append(r.unit.Shared, s)
		}
	}
	r.add(s)
	return s
}

func (r *cReader) function(s *Symbol, own *parameters, declaring []*Directive, first int) {
	p := &Procedure{
		Name: s.Name, Dummies: own.dummies, Unit: r.unit, IsMain: s.Name == "main", IsExternal: !s.IsSaved,
		Result: s, outer: r.scope, position: r.position(), branch: r.branch,
	}
	if s.Procedure != nil {
		s.doubt(NewGap(Overloaded, s.Name, r.since(first)))
	}
	for _, dummy := range own.dummies {
		dummy.Owner = p
		for _, d := range declaring {
			if slices.ContainsFunc(d.Items("inherit"), func(e *Expr) bool { return e.Text == dummy.Name }) {
				d.place(dummy)
			}
		}
	}
	p.Entry.Sizes, r.stmt.Sizes = r.stmt.Sizes, nil
	s.Procedure, r.procedure, r.scope = p, p, own.scope
	r.next()
	p.Body = r.block()
	if !r.accept("}") {
		p.Doubt = cmp.Or(p.Doubt, NewGap(Unread, "", r.since(r.at)))
	}
	p.Doubt = cmp.Or(r.cut, s.Doubt, p.Doubt, r.doubt)
	r.procedure, r.scope, r.cut, r.doubt = nil, own.scope.outer, nil, nil
	p.Span = r.since(first)
	p.finishEntry(own.scope)
	p.adopt(p.Body, nil)
	if r.hiding == nil {
		r.unit.Procedures = append(r.unit.Procedures, p)
	} else {
		r.unit.Hidden = append(r.unit.Hidden, p)
	}
}
