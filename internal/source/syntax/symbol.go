package syntax

import "strings"

// Symbol is what a name stands for.
type Symbol struct {
	Name   string
	Type   Type    // of its elements
	Bounds []*Expr // an extent, a Range or Whole for each dimension, and in C for each level of a pointer
	Value  *Expr   // of a constant
	Owner  *Procedure
	// Link is equal for symbols of several files or procedures that are one variable, and otherwise empty.
	Link      string
	Procedure *Procedure // that it names

	IsDummy, IsSaved, IsPointer bool
	IsType, IsFunction          bool
	IsAliased                   bool // other names may reach it, or text that was not read
	IsUndeclared                bool // a missing include or module may declare it

	// What directives declare.
	IsDistributed bool
	Placement     *Directive // its DISTRIBUTE or ALIGN; nil if it inherits one, or gets one later
	Shadow        []*Expr    // the widths of its edges; nil for the default
	Allocated     []*Expr    // the bounds of its first ALLOCATE

	Span     // of its declaration
	position int
}

// Rank returns the number of its dimensions.
func (s *Symbol) Rank() int { return len(s.Bounds) }

// IsLocal reports whether only one call of one procedure can reach the variable by its name.
func (s *Symbol) IsLocal() bool {
	return s.Owner != nil && !s.Owner.IsHost && s.Link == "" && !s.IsDummy && (!s.IsSaved || s.Owner.IsMain)
}

// Type is an arithmetic type as C spells it, or empty for any other.
type Type string

// The types that have names here.
const (
	Int    Type = "int"
	Long   Type = "long"
	Float  Type = "float"
	Double Type = "double"
)

// IsReal reports whether the type is a floating-point one.
func (t Type) IsReal() bool { return t == Float || strings.HasSuffix(string(t), "double") }

// IsInteger reports whether the type is an integer one.
func (t Type) IsInteger() bool { return t != "" && !t.IsReal() }

// Scope is the names that a block or a procedure declares.
type Scope struct {
	outer *Scope
	names map[string]*Symbol
}

func (s *Scope) add(name string, symbol *Symbol) {
	if s.names == nil {
		s.names = map[string]*Symbol{}
	}
	s.names[name] = symbol
}

func (s *Scope) find(name string) *Symbol {
	for ; s != nil; s = s.outer {
		if symbol := s.names[name]; symbol != nil {
			return symbol
		}
	}
	return nil
}

// Lookup returns what a name means in the statement, or nil.
func (s *Stmt) Lookup(name string) *Symbol {
	for scope := s.Scope; scope != nil; scope = scope.outer {
		if symbol := scope.names[name]; symbol != nil && symbol.position <= s.Position {
			return symbol
		}
	}
	return nil
}

// distrust marks the variables that some text mentions, where that text was not understood.
func (s *Scope) distrust(names []string) {
	for _, name := range names {
		if symbol := s.find(name); symbol != nil && symbol.Rank() > 0 {
			symbol.IsAliased = true
		}
	}
}
