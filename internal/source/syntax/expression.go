package syntax

// parser reads expressions of either language. After a failure it returns nodes that mean nothing.
type parser struct {
	cursor
	inC, inDirective bool
	symbolOf         func(name *token, isCalled bool) *Symbol
	typeName         func() *Symbol // passes one, in C, or returns nil
	depth, nodes     int
}

// mostNodes keeps the tree of a very long sum shallow enough to walk.
const mostNodes = 50_000

func (p *parser) node(kind ExprKind, text string, first int, arguments ...*Expr) *Expr {
	if arguments != nil {
		p.nodes++
		p.failed = p.failed || p.nodes > mostNodes
	}
	return &Expr{Kind: kind, Text: text, Args: arguments, Span: p.since(first)}
}

// expression reads one with C's comma operator.
func (p *parser) expression() *Expr {
	first := p.at
	e := p.assignment()
	if p.peek().text != "," {
		return e
	}
	all := []*Expr{e}
	for !p.failed && p.accept(",") {
		all = append(all, p.assignment())
	}
	return p.node(List, ",", first, all...)
}

func (p *parser) assignment() *Expr {
	first := p.at
	defer p.leave()
	if !p.enter() {
		return p.node(List, "", first)
	}
	e := p.binary(1)
	switch operator := p.peek().text; operator {
	case "?":
		p.next()
		then := p.expression()
		p.expect(":")
		return p.node(Conditional, "?", first, e, then, p.assignment())
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		p.next()
		return p.node(Assign, operator, first, e, p.assignment())
	}
	return e
}

func (p *parser) enter() bool {
	p.depth++
	p.failed = p.failed || p.depth > deepestNesting
	return !p.failed
}

func (p *parser) leave() { p.depth-- }

// The precedences that Fortran's prefix operators need.
const comparing, multiplying, raising = 7, 11, 12

func precedence(operator string) int {
	switch operator {
	case ".eqv.", ".neqv.", ".xor.":
		return 1
	case "||":
		return 2
	case "&&":
		return 3
	case "|":
		return 4
	case "^":
		return 5
	case "&":
		return 6
	case "==", "!=":
		return comparing
	case "<", ">", "<=", ">=":
		return 8
	case "<<", ">>", "//":
		return 9
	case "+", "-":
		return 10
	case "*", "/", "%":
		return multiplying
	case "**":
		return raising
	}
	return 0
}

func (p *parser) binary(least int) *Expr {
	first := p.at
	e := p.unary()
	for !p.failed {
		operator := p.peek().text
		level := precedence(operator)
		if level < least || !p.inC && operator == "/" && p.ahead(1).text == ")" {
			break
		}
		p.next()
		e = p.node(Binary, operator, first, e, p.binary(level+1))
	}
	return e
}

func (p *parser) unary() *Expr {
	first, operator := p.at, p.peek().text
	defer p.leave()
	switch {
	case !p.enter():
		return p.node(List, "", first)
	case !p.inC && (operator == "-" || operator == "+"):
		p.next()
		return p.node(Unary, operator, first, p.binary(multiplying))
	case !p.inC && operator == "!":
		p.next()
		return p.node(Unary, operator, first, p.binary(comparing))
	case !p.inC:
		return p.fortranOperand()
	}
	switch operator {
	case "-", "+", "!", "~", "*", "&":
		p.next()
		return p.node(Unary, operator, first, p.unary())
	case "++", "--":
		p.next()
		return p.node(Assign, operator, first, p.unary())
	case "sizeof":
		p.next()
		return p.node(Number, operator, first, p.sized()...)
	}
	return p.cOperand()
}

// sized reads the operand of sizeof, and returns its extents if it is the name of an array type.
func (p *parser) sized() []*Expr {
	if start := p.at; p.accept("(") {
		if named := p.typeName(); named != nil {
			p.expect(")")
			return named.Bounds
		}
		p.at = start
	}
	p.unary()
	return nil
}

// operand reads a literal or a name.
func (p *parser) operand() *Expr {
	first := p.at
	t := p.next()
	if setting := t.notes().setting; setting != nil {
		return &Expr{Kind: Name, Text: setting.Name, Symbol: setting, Span: t.Span}
	}
	if t.kind == literal {
		for t.text[0] == '"' && (p.peek().kind == literal || p.peek().kind == word) { // such as PRId64
			p.next()
		}
		return p.node(Number, t.text, first)
	}
	e := p.node(Name, t.text, first)
	if t.kind != word {
		p.failed = true
	} else if p.symbolOf != nil {
		e.Symbol = p.symbolOf(t, p.peek().text == "(")
	}
	return e
}

// list reads items up to a closing bracket, and passes that.
func (p *parser) list(closing string, item func() *Expr) (items []*Expr) {
	for !p.failed && p.peek().text != closing {
		items = append(items, item())
		if !p.accept(",") {
			break
		}
	}
	p.expect(closing)
	return items
}

// subscript reads one that may be a range, a star or nothing.
func (p *parser) subscript() *Expr {
	first := p.at
	e := p.bound()
	parts := []*Expr{e}
	for !p.failed && (p.peek().text == ":" || p.peek().text == "::") {
		p.next()
		parts = append(parts, p.bound())
	}
	if len(parts) == 1 {
		return e
	}
	return p.node(Range, ":", first, parts...)
}

func (p *parser) bound() *Expr {
	first := p.at
	isClosing := func(text string) bool {
		return text == ":" || text == "::" || text == "," || text == ")" || text == "]"
	}
	if p.peek().text == "*" && isClosing(p.ahead(1).text) {
		p.next()
	} else if !isClosing(p.peek().text) {
		return p.assignment()
	}
	return p.node(Whole, "", first)
}

// acceptCorner passes the mark that may follow an array in a directive.
func (p *parser) acceptCorner(e *Expr, first int) bool {
	if !p.inDirective || p.peek().text != "(" || p.ahead(1).text != "corner" || p.ahead(2).text != ")" {
		return false
	}
	p.skipGroup()
	e.HasCorner, e.Span = true, p.since(first)
	return true
}

func (p *parser) cOperand() *Expr {
	first := p.at
	var e *Expr
	switch {
	case p.accept("{"):
		return p.node(List, "{", first, p.list("}", p.initializer)...)
	case p.inDirective && p.peek().text == "[":
		e = p.node(Name, "", first)
	case !p.accept("("):
		e = p.operand()
	default:
		if named := p.typeName(); named != nil {
			p.expect(")")
			return p.node(Cast, string(named.valueType()), first, p.unary())
		}
		e = p.expression()
		p.expect(")")
	}
	for !p.failed && !p.acceptCorner(e, first) {
		longer := p.cSuffix(e, first)
		if longer == nil {
			break
		}
		e = longer
	}
	return e
}

func (p *parser) initializer() *Expr {
	if p.peek().text == "." && p.ahead(2).text == "=" {
		p.at += 3
	}
	return p.assignment()
}

// cSuffix returns nil if none follows.
func (p *parser) cSuffix(e *Expr, first int) *Expr {
	switch operator := p.peek().text; operator {
	case "[":
		p.next()
		subscript := p.subscript()
		p.expect("]")
		if e.Kind != Name && e.Kind != Element {
			return p.node(Unary, "*", first, p.node(Binary, "+", first, e, subscript))
		}
		e.Kind, e.Args, e.Span = Element, append(e.Args, subscript), p.since(first)
		return e
	case "(":
		p.next()
		arguments := p.list(")", p.assignment)
		if e.Kind != Name { // nothing is known of a call without a name
			return p.node(Call, "", first, append(arguments, e)...)
		}
		if e.Symbol != nil && e.Symbol.IsFunction {
			e.Symbol = nil
		}
		e.Kind, e.Args, e.Span = Call, arguments, p.since(first)
		return e
	case "->":
		p.next()
		return p.node(Member, p.next().text, first, p.node(Unary, "*", first, e))
	case ".":
		p.next()
		return p.node(Member, p.next().text, first, e)
	case "++", "--":
		p.next()
		return p.node(Assign, operator, first, e)
	}
	return nil
}

func (p *parser) fortranOperand() *Expr {
	first := p.at
	switch {
	case p.accept("["):
		return p.node(List, "[", first, p.list("]", p.assignment)...)
	case p.peek().text == "(" && p.ahead(1).text == "/":
		p.at += 2
		items := p.list("/", p.assignment)
		p.expect(")")
		return p.node(List, "[", first, items...)
	case p.accept("("):
		items := p.list(")", p.subscript)
		if len(items) == 1 && !p.inDirective {
			return items[0]
		}
		return p.node(List, "(", first, items...)
	}
	e := p.operand()
	if e.Kind == Name && !p.acceptCorner(e, first) && p.accept("(") {
		e.Kind, e.Args = Element, p.list(")", p.argument)
		e.Span = p.since(first)
		isSubstring := len(e.Args) == 1 && e.Args[0].Kind == Range && e.Symbol != nil
		if !p.inDirective && !isSubstring && (e.Symbol == nil || e.Symbol.Rank() == 0) {
			e.Kind = Call
		}
		if e.Kind == Call && e.Symbol != nil && !e.Symbol.IsDummy && !e.Symbol.IsPointer {
			e.Symbol = nil
		}
	}
	for !p.failed && !p.acceptCorner(e, first) {
		if p.accept("%") {
			e = p.node(Member, p.next().text, first, e)
		} else if p.accept("(") {
			e = p.node(Member, "", first, append([]*Expr{e}, p.list(")", p.subscript)...)...)
		} else {
			break
		}
	}
	return e
}

// argument reads one of a Fortran call, or a subscript.
func (p *parser) argument() *Expr {
	first := p.at
	if p.peek().kind != word || p.ahead(1).text != "=" {
		return p.subscript()
	}
	name := p.next().text
	p.next()
	return p.node(Keyword, name, first, p.subscript())
}
