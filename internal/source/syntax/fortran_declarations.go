package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// declare returns the unit's own symbol with a name, and makes one if there is none.
func (r *fortranReader) declare(name string, at Span) *Symbol {
	if s := r.scope.names[name]; s != nil {
		return s
	}
	s := &Symbol{Name: name, Owner: r.procedure, Span: at}
	r.implicitType(name).give(s)
	r.scope.add(name, s)
	return s
}

func (r *fortranReader) lookUp(name *token, isCalled bool) *Symbol {
	if s := r.scope.find(name.text); s != nil || isCalled && !r.inDirective {
		return s
	}
	s := r.declare(name.text, name.Span)
	r.implied = append(r.implied, s)
	return s
}

var attributes = []string{
	"dimension", "allocatable", "pointer", "target", "save", "external", "intrinsic", "optional", "volatile",
	"intent", "value", "public", "private", "protected", "contiguous",
}

// declaration reads a sentence that is no assignment, and reports whether it only declares something.
func (r *fortranReader) declaration(s sentence) bool {
	keyword := keywordOf(s, "use", "implicit", "parameter", "common", "equivalence", "namelist", "data", "format(",
		"interface", "abstractinterface", "import", missingInclude)
	rest := s.from(len(keyword))
	switch keyword {
	case "use":
		r.use(rest)
	case "implicit":
		r.implicitRules(rest)
	case "parameter":
		inside, _, _ := rest.bracketed()
		r.entities(inside, func(s *Symbol) { s.addAttribute(keyword) }, true)
	case "common":
		r.common(rest)
	case "equivalence", "namelist", "data":
		isNonzero := keyword == "data" && hasNoZero(rest)
		for _, t := range rest.tokens(nil) {
			if t.kind == word {
				symbol := r.lookUp(&t, false)
				symbol.StartsNonzero = symbol.StartsNonzero || isNonzero
				symbol.IsSaved, symbol.IsAliased = true, symbol.IsAliased || keyword != "data"
				symbol.addAttribute(keyword)
			}
		}
	case "interface", "abstractinterface":
		r.generic(rest)
		r.skipThrough("interface")
	case missingInclude:
		r.unknown = cmp.Or(r.unknown, s.doubt)
		return !r.isRunning
	case "":
		return r.typeDeclaration(s)
	}
	return true
}

func keywordOf(s sentence, keywords ...string) string {
	if i := slices.IndexFunc(keywords, func(k string) bool { return strings.HasPrefix(s.code, k) }); i >= 0 {
		return keywords[i]
	}
	return ""
}

// generic notes a name or an operator that an interface gives several meanings.
func (r *fortranReader) generic(s sentence) {
	switch name, rest := s.name(); {
	case rest.code != "":
		r.unknown = cmp.Or(r.unknown, NewGap(Overloaded, s.code, s.Span))
	case name != "":
		r.scope.add(name, &Symbol{Name: name, IsFunction: true, Doubt: NewGap(Overloaded, name, s.Span), Span: s.Span})
	}
}

// skipThrough passes the rest of a construct that declares no variable.
func (r *fortranReader) skipThrough(keyword string) {
	for depth := 1; depth > 0 && r.hasMore(); {
		switch s := r.take(); {
		case strings.HasPrefix(s.code, "end"+keyword):
			depth--
		case s.code == "interface":
			depth++
		case keyword == "type" && (s.isDirective || keywordOf(s, "contains", "procedure") != ""):
			r.obscure(s.Span) // a member may then be a call, or a distributed array
		case keyword == "interface" && depth == 1:
			r.interfaceBody(s)
		}
	}
}

var procedureHeading = text.Pattern(`^[^:]*?(?:subroutine|function)(\w+)(?:\(|$)`)

// interfaceBody notes a heading with which an external procedure hides what the host calls by that name.
func (r *fortranReader) interfaceBody(s sentence) {
	heading := procedureHeading().FindStringSubmatch(s.code)
	if heading == nil || r.scope.outer == nil || r.scope.names[heading[1]] != nil {
		return
	}
	name := heading[1]
	r.scope.add(name, &Symbol{Name: name, IsFunction: true, Span: s.Span})
}

func (r *fortranReader) typeDeclaration(s sentence) bool {
	t, list, isTyped := r.typeOf(s)
	var given []sentence
	switch keyword, colons := keywordOf(s, attributes...), list.index("::"); {
	case !isTyped && strings.HasPrefix(s.code, "type") && !r.isRunning:
		r.skipThrough("type")
		return true
	case !isTyped && keyword == "":
		return false
	case colons >= 0:
		given, list = list.cut(0, colons).split(","), list.from(colons+len("::"))
	case !isTyped:
		given = []sentence{s.cut(0, len(keyword))}
		_, list, _ = s.from(len(keyword)).bracketed()
		r.failed = keyword == "pointer" && strings.HasPrefix(s.code, "pointer(") // Cray's
	}
	if list.code == "" {
		r.savesAll, r.isPrivate = r.savesAll || s.code == "save", r.isPrivate || s.code == "private"
		return true
	}
	var bounds []*Expr
	for i, attribute := range given {
		if rest, isDimension := attribute.after("dimension"); isDimension && rest.code != "" {
			bounds = r.bounds(rest)
		}
		given[i].code, _ = attribute.name()
	}
	has := func(name string) bool {
		return slices.ContainsFunc(given, func(a sentence) bool { return a.code == name })
	}
	list, _ = list.after(",")
	r.entities(list, func(symbol *Symbol) {
		if isTyped {
			t.give(symbol)
		}
		for _, attribute := range given {
			if attribute.code != "" {
				symbol.addAttribute(attribute.code)
			}
		}
		if symbol.Bounds == nil {
			symbol.Bounds = bounds
		}
		symbol.IsPointer = symbol.IsPointer || has("pointer")
		symbol.IsAliased = symbol.IsAliased || has("pointer") || has("target") || has("volatile") ||
			symbol.TypeName == "type"
		symbol.IsSaved = symbol.IsSaved || has("save")
		symbol.IsFunction = symbol.IsFunction || has("external")
		if has("public") || has("private") {
			r.isPublic[symbol.Name] = has("public")
		}
	}, has("parameter"))
	if t.Type == Character && r.procedure != nil {
		r.noteLengths(s)
	}
	return true
}

func (r *fortranReader) bounds(s sentence) (bounds []*Expr) {
	inside, _, found := s.bracketed()
	if found {
		r.parse(s.cut(0, len(inside.code)+2), func() {
			r.next()
			bounds = r.list(")", r.subscript)
		})
	}
	if r.procedure != nil {
		r.procedure.Entry.addSizes(bounds...)
	}
	return bounds
}

// noteLengths takes each integer that a declaration of strings names for a part of their lengths.
func (r *fortranReader) noteLengths(s sentence) {
	for _, t := range s.tokens(nil) {
		if named := r.scope.find(t.text); named != nil && named.Type.IsInteger() {
			r.procedure.Entry.addSizes(&Expr{Kind: Name, Text: t.text, Symbol: named, Span: t.Span})
		}
	}
}

// entities declares a list of names, with their bounds and values.
func (r *fortranReader) entities(list sentence, finish func(s *Symbol), areConstant bool) {
	for _, entity := range list.split(",") {
		name, rest := entity.name()
		if name == "" || !isLetter(name[0]) {
			continue // it is part of an initial value, or names a COMMON block
		}
		s := r.declare(name, entity.Span)
		if bounds := r.bounds(rest); bounds != nil {
			s.Bounds = bounds
			s.addAttribute("dimension")
		}
		if at := rest.index("="); at >= 0 && areConstant {
			failed := r.failed
			if value := r.expressionOf(rest.from(at + 1)); !r.failed {
				s.Value = value
			}
			r.failed = failed
		} else if at >= 0 {
			s.StartsNonzero = hasNoZero(rest.from(at + 1))
		}
		s.IsSaved = s.IsSaved || strings.ContainsAny(rest.code, "=/")
		finish(s)
		if _, size, _ := rest.bracketed(); strings.HasPrefix(size.code, "*") && s.Type != Character {
			fortranType{name: s.TypeName + " with a size of its own"}.give(s)
		}
	}
}

func (r *fortranReader) common(s sentence) {
	block := ""
	for i, part := range s.split("/") {
		if i%2 == 1 {
			block = part.code
			continue
		}
		r.entities(part, func(s *Symbol) {
			r.commons[block] = append(r.commons[block], s)
			s.addAttribute("common")
		}, false)
	}
}

func (r *fortranReader) implicitRules(s sentence) {
	for _, rule := range s.split(",") {
		letters := strings.LastIndexByte(rule.code, '(')
		t, _, found := r.typeOf(rule.cut(0, max(letters, 0)))
		if !found {
			continue
		}
		for _, item := range strings.Split(strings.Trim(rule.code[letters:], "()"), ",") {
			for letter := byte('a'); letter <= 'z' && item != ""; letter++ {
				if letter >= item[0] && letter <= item[len(item)-1] {
					r.implicit[letter-'a'] = t
				}
			}
		}
	}
	for name, symbol := range r.scope.names {
		if symbol.IsDummy && symbol.Owner == r.procedure && !symbol.isTyped {
			r.implicitType(name).give(symbol)
		}
	}
}

// statementFunction reads a definition such as f(x) = x*x, and reports whether the sentence is one.
func (r *fortranReader) statementFunction(s sentence) bool {
	name, rest := s.name()
	dummies, rest, _ := rest.bracketed()
	value, isDefinition := rest.after("=")
	known := r.scope.find(name)
	if r.isRunning || r.procedure == nil || r.unknown != nil || !isDefinition || dummies.code == "" ||
		strings.Contains(dummies.code, ":") || known != nil && known.Rank() > 0 {
		return false
	}
	host := r.scope
	p := &Procedure{Name: name, Unit: r.unit, Span: s.Span}
	symbol := r.declare(name, s.Span)
	symbol.Procedure, symbol.IsFunction, p.Result = p, true, symbol
	own := &Scope{outer: host}
	for _, dummy := range dummies.split(",") {
		symbol := &Symbol{Name: dummy.code, Owner: p, IsDummy: true, Span: s.Span}
		r.implicitType(dummy.code).give(symbol)
		if typed := host.find(dummy.code); typed != nil {
			symbol.Type, symbol.TypeName = typed.Type, typed.TypeName
		}
		p.Dummies = append(p.Dummies, symbol)
		own.add(dummy.code, symbol)
	}
	r.symbolOf = func(name *token, isCalled bool) *Symbol {
		if dummy := own.names[name.text]; dummy != nil {
			return dummy
		}
		return r.lookUp(name, isCalled)
	}
	returned := []*Expr{r.expressionOf(value)}
	r.procedure.IsHost = r.procedure.IsHost ||
		returned[0].Has(func(e *Expr) bool { return e.Symbol != nil && e.Symbol.Owner != p && !e.Symbol.IsConstant() })
	p.Body = []*Stmt{{Kind: Return, Form: "return", Exprs: returned, Scope: own, Span: s.Span}}
	r.symbolOf = r.lookUp
	p.adopt(p.Body, nil)
	r.unit.Procedures = append(r.unit.Procedures, p)
	return true
}

// hasNoZero reports whether some initial values have numbers, and none of those is 0.
func hasNoZero(values sentence) bool {
	numbers := slices.DeleteFunc(values.tokens(nil), func(t token) bool { return t.kind != literal })
	return len(numbers) > 0 && !slices.ContainsFunc(numbers, func(t token) bool { return IsZero(t.text) })
}
