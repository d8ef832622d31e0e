package syntax

import "slices"

// Expr is an expression. Fortran's names are in lower case, and its operators are spelt as in C.
type Expr struct {
	Kind      ExprKind
	HasCorner bool    // in a directive, (CORNER) follows it
	Text      string  // a name, a literal, an operator, or the type of a cast
	Symbol    *Symbol // of a Name or an Element. A Call has one only if it goes through a variable
	Args      []*Expr
	Span
}

// ExprKind is the kind of an expression.
type ExprKind uint8

// The kinds.
const (
	Name    ExprKind = iota
	Number           // or any other literal; or sizeof, with the extents of a type
	Element          // of an array, with all its subscripts
	Call
	Unary
	Binary
	Assign      // with = or an operator such as +=; ++ and -- have one argument
	Conditional // a ? b : c
	Cast
	Member  // of its first argument, a structure; any others are subscripts
	Range   // a:b, where either may be Whole
	Whole   // * or nothing, for a subscript
	Keyword // a Fortran argument with its name
	List    // anything else that only evaluates its arguments
)

// Walk visits an expression and all within it, for as long as visit returns true. It may be nil.
func (e *Expr) Walk(visit func(e *Expr) bool) {
	if e != nil && visit(e) {
		for _, argument := range e.Args {
			argument.Walk(visit)
		}
	}
}

// Has reports whether an expression, or any within it, passes a test.
func (e *Expr) Has(passes func(e *Expr) bool) (found bool) {
	e.Walk(func(e *Expr) bool {
		found = found || passes(e)
		return !found
	})
	return found
}

// Equal reports whether two expressions are the same, but for their places and parentheses.
func (e *Expr) Equal(other *Expr) bool {
	return e.Kind == other.Kind && e.Text == other.Text && e.Symbol == other.Symbol &&
		slices.EqualFunc(e.Args, other.Args, (*Expr).Equal)
}

// Mentions reports whether a variable occurs in the expression.
func (e *Expr) Mentions(s *Symbol) bool { return e.Has(func(e *Expr) bool { return e.Symbol == s }) }

// Is reports whether the expression is just a variable.
func (e *Expr) Is(s *Symbol) bool { return e.Kind == Name && e.Symbol == s }

// Stmt is a statement, or a directive with what it governs.
type Stmt struct {
	Kind StmtKind
	// IsOptional says that it stands in a branch of an #if that the compiler's flags decide.
	IsOptional bool
	Form       string // its name in the closed list
	Doubt      *Gap   // why the compiler may see something else here
	Label      string
	Construct  string   // the name of a Fortran loop, or of the one that a Break or Continue is about
	Targets    []string // the labels that it may jump to
	Exprs      []*Expr  // what it evaluates first; for a loop, before each pass
	Sizes      []*Expr  // the variable bounds and lengths in the types that it names
	Body, Else []*Stmt
	Loop       *Loop
	Directive  *Directive
	Declared   []*Symbol // in C
	Types      []*Symbol // that its casts name
	Hidden     []*Stmt   // of a Skipped statement. Walk does not visit them
	Span

	Parent    *Stmt
	Procedure *Procedure
	Scope     *Scope
	Position  int // among the tokens of its unit, in C
}

// StmtKind is the kind of a statement.
type StmtKind uint8

// The kinds.
const (
	Simple StmtKind = iota
	Block
	If
	Switch // its body has Case statements, and falls through them
	Case   // with no expression, the default
	Repeat
	Goto
	Break
	Continue
	Return
	Directed
	Unknown
	Skipped // text that the known flags leave out, but others would keep
)

// Loop is the head of a DO, for or while statement.
type Loop struct {
	Start, Advance *Expr // may be nil
	TestsLast      bool

	// A counted loop has an index.
	Index       *Symbol
	First, Last *Expr
	Test        string // how C compares the index with Last; empty in Fortran
	Step        int64  // 0 if it is no constant
	Head        Span   // in C from the word for, and in Fortran from the index
}

// Walk visits statements and all within them, for as long as visit returns true.
func Walk(all []*Stmt, visit func(s *Stmt) bool) {
	for _, s := range all {
		if visit(s) {
			Walk(s.Body, visit)
			Walk(s.Else, visit)
		}
	}
}

// WalkAll is like Walk, but also visits what other flags of the compiler would keep.
func WalkAll(all []*Stmt, visit func(s *Stmt)) {
	Walk(all, func(s *Stmt) bool {
		visit(s)
		WalkAll(s.Hidden, visit)
		return true
	})
}

// WalkExprs visits the expressions of the statement itself.
func (s *Stmt) WalkExprs(visit func(e *Expr) bool) {
	if s.Loop != nil {
		s.Loop.Start.Walk(visit)
		s.Loop.Advance.Walk(visit)
	}
	for _, e := range s.Sizes {
		e.Walk(visit)
	}
	for _, e := range s.Exprs {
		e.Walk(visit)
	}
}

// addSizes keeps those that have a variable.
func (s *Stmt) addSizes(sizes ...*Expr) {
	for _, size := range sizes {
		if size.Has(func(e *Expr) bool { return e.Symbol != nil && !e.Symbol.IsConstant() }) {
			s.Sizes = append(s.Sizes, size)
		}
	}
}

// Around returns the innermost statement around this one that passes a test, or nil.
func (s *Stmt) Around(passes func(s *Stmt) bool) *Stmt {
	for s = s.Parent; s != nil && !passes(s); {
		s = s.Parent
	}
	return s
}

// IsLoop reports whether the statement is one.
func (s *Stmt) IsLoop() bool { return s.Kind == Repeat }

// IsDirective reports whether the statement is a directive with a keyword.
func (s *Stmt) IsDirective(keyword string) bool {
	return s.Kind == Directed && s.Directive.Keyword() == keyword
}

// IsEmpty reports whether the statement does nothing, as CONTINUE in Fortran.
func (s *Stmt) IsEmpty() bool {
	return s.Kind == Simple && s.Exprs == nil && s.Declared == nil && s.Doubt == nil
}

// Left returns the loop or switch that a Break or Continue is about, or nil.
func (s *Stmt) Left() *Stmt {
	return s.Around(func(outer *Stmt) bool {
		if s.Construct != "" {
			return outer.Construct == s.Construct
		}
		return outer.IsLoop() || outer.Kind == Switch && s.Kind == Break && s.Form != "exit"
	})
}

// Procedure is a function, a subroutine or a main program.
type Procedure struct {
	Name       string
	Dummies    []*Symbol
	Result     *Symbol // in C it only has the type; nil for a subroutine
	Entry      Stmt    // it only has the Sizes that a call evaluates before the body
	Body       []*Stmt
	Unit       *Unit
	IsMain     bool
	IsExternal bool // other files can call it by its name
	IsInternal bool // another procedure contains it
	IsHost     bool // it contains procedures or statement functions, which see its variables
	Doubt      *Gap // why its paths or its names are not all known
	Span

	outer    *Scope // of its file, in C
	position int
	branch   *branch // the undecided one that holds it
}

// Global returns what a name means just outside a C function, where DVM puts the bodies of its parallel loops.
func (p *Procedure) Global(name string) *Symbol {
	return (&Stmt{Scope: p.outer, Position: p.position}).Lookup(name)
}

// Includes reports whether a standard header is surely included before a C function.
func (p *Procedure) Includes(header string) bool {
	position, isIncluded := p.Unit.headerPositions[header]
	return isIncluded && position <= p.position
}

// finishEntry is called once the procedure has its span.
func (p *Procedure) finishEntry(scope *Scope) {
	p.Entry.Procedure, p.Entry.Scope, p.Entry.Position, p.Entry.Span = p, scope, p.position, p.Span
}

// adopt links statements to what holds them.
func (p *Procedure) adopt(all []*Stmt, parent *Stmt) {
	for _, s := range all {
		s.Parent, s.Procedure = parent, p
		p.adopt(s.Body, s)
		p.adopt(s.Else, s)
		p.adopt(s.Hidden, s)
	}
}
