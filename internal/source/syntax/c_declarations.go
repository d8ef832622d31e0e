package syntax

import (
	"slices"
	"strings"
)

// cReader parses the tokens of one C unit.
type cReader struct {
	parser
	unit      *Unit
	pragmas   map[int]*pragmaLine
	scope     *Scope
	procedure *Procedure
	declaring []*Directive // that apply to the next declaration
	nesting   int
}

func readC(u *Unit, open Opener) {
	p := newPreprocessor(u, open)
	p.read(u.File, 0)
	r := &cReader{unit: u, pragmas: p.pragmas, scope: &Scope{}}
	r.parser = parser{cursor: cursor{tokens: p.out}, inC: true, symbolOf: r.symbolOf, castType: r.castType}
	for !r.atEnd() && u.Refusal == nil {
		if !r.accept("}") {
			u.Initial = append(u.Initial, r.block()...)
		}
	}
}

func (r *cReader) symbolOf(name *token, isCalled bool) *Symbol {
	s := r.scope.find(name.text)
	if s == nil && !isCalled { // a constant or a stream of a system header, unless one of the user's is missing
		s = &Symbol{Name: name.text, IsUndeclared: r.unit.Missing != nil, Span: name.Span}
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
	if s := r.scope.find(t.text); s != nil {
		return s.IsType
	}
	stars := 0
	for r.ahead(1+stars).text == "*" {
		stars++
	}
	after := r.ahead(1 + stars)
	return isQualifier(t.text) || isBasicType(t.text) || isTag(t.text) || strings.HasSuffix(t.text, "_t") ||
		t.text != "sizeof" && (stars == 0 && after.kind == word || stars > 0 && after.text == ")" ||
			stars > 0 && (t.text == "FILE" || strings.HasPrefix(t.text, "MPI_")))
}

// specifiers is what a declaration says of all its names.
type specifiers struct {
	base  Symbol // the type
	words []string
}

func (r *cReader) specifiers() (s specifiers) {
	var basic []string
	isNamed, wasDoubtful := false, r.isDoubtful
	r.isDoubtful = false
	for r.peek().kind == word && !r.failed {
		switch text := r.peek().text; {
		case text == "__attribute__":
			r.next()
			r.skipGroup()
		case isQualifier(text):
			s.words = append(s.words, r.next().text)
		case isBasicType(text):
			basic = append(basic, r.next().text)
		case isNamed || basic != nil || r.ahead(1).text == "(" && r.scope.outer == nil && !r.atType():
			return r.typed(s, basic, wasDoubtful)
		case isTag(text):
			isNamed = true
			r.tagged()
		default:
			isNamed = true
			if named := r.scope.find(r.next().text); named != nil {
				s.base = Symbol{Type: named.Type, Bounds: named.Bounds, IsPointer: named.IsPointer}
			} else if text == "size_t" {
				s.base.Type = "size_t"
			}
		}
	}
	return r.typed(s, basic, wasDoubtful)
}

func (r *cReader) typed(s specifiers, basic []string, wasDoubtful bool) specifiers {
	if len(basic) > 1 {
		basic = slices.DeleteFunc(basic, func(w string) bool { return w == "int" })
	}
	if basic != nil && !slices.Contains(basic, "void") && !slices.Contains(basic, "_Complex") {
		s.base.Type = Type(strings.Join(basic, " "))
	}
	if r.isDoubtful {
		s.base.Type = ""
	}
	r.isDoubtful = wasDoubtful // a declaration does the same whatever its type
	return s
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
		s := &Symbol{Name: name.text, Type: Int, Span: name.Span, position: r.at}
		if r.accept("=") {
			s.Value = r.assignment()
		}
		r.scope.add(s.Name, s)
		return nil
	})
}

func (r *cReader) castType() (Type, bool) {
	if !r.atType() {
		return "", false
	}
	s, _ := r.declarator(r.specifiers())
	if s.Rank() > 0 {
		return "", true
	}
	return s.Type, true
}

// declarator reads one, which may lack a name. For a function it also returns the scope of the parameters.
func (r *cReader) declarator(spec specifiers) (*Symbol, *parameters) {
	s := &Symbol{Type: spec.base.Type, Owner: r.procedure, Span: r.since(r.at), position: r.at}
	s.IsAliased = slices.Contains(spec.words, "volatile")
	own := r.derive(s)
	s.IsPointer = s.IsPointer || s.Bounds == nil && spec.base.IsPointer
	s.Bounds = append(s.Bounds, spec.base.Bounds...)
	for r.accept("__attribute__") {
		r.skipGroup()
	}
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
		if r.next().text == "*" {
			stars++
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
			s.Bounds = append(s.Bounds, r.bound())
			r.expect("]")
		} else if !r.accept("(") {
			break
		} else if listed := r.parameters(); s.Bounds == nil && !s.IsFunction {
			s.IsFunction, own = true, listed
		}
	}
	for range stars {
		s.IsPointer = s.IsPointer || s.Bounds == nil
		s.Bounds = append(s.Bounds, &Expr{Kind: Whole, Span: s.Span})
	}
	return own
}

func (r *cReader) parameters() *parameters {
	p := &parameters{scope: &Scope{outer: r.scope}}
	r.scope = p.scope
	r.list(")", func() *Expr {
		if r.accept("...") {
			return nil
		}
		if s, _ := r.declarator(r.specifiers()); s.Name != "" {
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
	first, declaring := r.at, r.declaring
	r.declaring = nil
	spec := r.specifiers()
	for !r.failed && r.peek().text != ";" {
		s, own := r.declarator(spec)
		s = r.declare(s, spec)
		if own != nil && r.peek().text == "{" && r.procedure == nil {
			r.function(s, own, declaring, first)
			return
		}
		for _, d := range declaring {
			if !s.IsFunction {
				d.place(s)
			}
		}
		stmt.Declared = append(stmt.Declared, s)
		if at := r.at; r.accept("=") {
			name := &Expr{Kind: Name, Text: s.Name, Symbol: s, Span: s.Span}
			value := r.assignment()
			stmt.Exprs = append(stmt.Exprs, r.node(Assign, "=", max(at-1, 0), name, value))
			if slices.Contains(spec.words, "const") && s.Rank() == 0 {
				s.Value = value
			}
		}
		if !r.accept(",") {
			break
		}
	}
	r.expect(";")
}

// declare enters a symbol, or returns the one that it declares again.
func (r *cReader) declare(s *Symbol, spec specifiers) *Symbol {
	isStatic := slices.Contains(spec.words, "static")
	s.IsType, s.IsSaved = slices.Contains(spec.words, "typedef"), isStatic
	if known := r.scope.names[s.Name]; known != nil && r.procedure == nil {
		return known
	}
	if slices.Contains(spec.words, "extern") || r.procedure == nil || s.IsFunction {
		s.Owner = nil
		if outer := r.scope.find(s.Name); outer != nil && outer.Owner == nil && !outer.IsType {
			s = outer
		} else if !isStatic && !s.IsType {
			s.Link, r.unit.Shared = s.Name, append(r.unit.Shared, s)
		}
	}
	r.scope.add(s.Name, s)
	return s
}

func (r *cReader) function(s *Symbol, own *parameters, declaring []*Directive, first int) {
	p := &Procedure{Name: s.Name, Dummies: own.dummies, Unit: r.unit, IsMain: s.Name == "main", IsExternal: !s.IsSaved}
	if s.Rank() == 0 {
		p.Type = s.Type
	}
	for _, dummy := range own.dummies {
		dummy.Owner = p
		for _, d := range declaring {
			if slices.ContainsFunc(d.Items("inherit"), func(e *Expr) bool { return e.Text == dummy.Name }) {
				d.place(dummy)
			}
		}
	}
	s.Procedure, r.procedure, r.scope = p, p, own.scope
	r.next()
	p.Body = r.block()
	p.IsOpaque = !r.accept("}") || p.IsOpaque
	r.procedure, r.scope = nil, own.scope.outer
	p.Span = r.since(first)
	p.adopt(p.Body, nil)
	r.unit.Procedures = append(r.unit.Procedures, p)
}
