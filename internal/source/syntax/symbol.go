package syntax

import (
	"cmp"
	"slices"
)

// Symbol is what a name stands for.
type Symbol struct {
	Name string
	Type Type // of its elements
	// TypeName and Attributes are how it is declared, in the words of the closed list.
	TypeName   string
	Attributes []string
	Typedef    *Symbol // through which it has its type
	Bounds     []*Expr // an extent, a Range or Whole for each dimension, and in C for each level of a pointer
	Value      *Expr   // of a constant
	Owner      *Procedure
	// Link is equal for symbols of several files or procedures that are one variable, and otherwise empty.
	Link      string
	Procedure *Procedure // that it names

	IsDummy, IsSaved, IsPointer      bool
	IsType, IsFunction, IsEnumerator bool
	IsSetting                        bool // it is a macro for a number that flags may set
	IsAliased                        bool // other names may reach it, or text that was not read
	IsUndeclared                     bool // in C
	StartsNonzero                    bool // in Fortran: its initial value has numbers, and none is 0
	Doubt                            *Gap // why the compiler may see another declaration

	// What directives declare.
	IsDistributed bool
	Placement     *Directive // its DISTRIBUTE or ALIGN; nil if it inherits one, or gets one later
	Shadow        []*Expr    // the widths of its edges; nil for the default
	Allocated     []*Expr    // the bounds of its first ALLOCATE

	Span     // of its declaration
	position int
	isTyped  bool    // a Fortran function has its type in its heading
	branch   *branch // of a hidden declaration
}

// IsTypedInHeading reports whether it is the result of a Fortran function whose heading gives the type.
func (s *Symbol) IsTypedInHeading() bool { return s.isTyped }

// Rank returns the number of its dimensions.
func (s *Symbol) Rank() int { return len(s.Bounds) }

// IsLocal reports whether only one call of one procedure can reach the variable by its name.
func (s *Symbol) IsLocal() bool {
	return s.Owner != nil && !s.Owner.IsHost && s.Link == "" && !s.IsDummy && (!s.IsSaved || s.Owner.IsMain)
}

// IsConstant reports whether the name stands for no variable of the program.
func (s *Symbol) IsConstant() bool {
	return s.IsSetting || s.IsEnumerator || s.IsUndeclared || s.IsFunction || s.Has("parameter")
}

// Has reports whether the variable is declared with an attribute.
func (s *Symbol) Has(attribute string) bool { return slices.Contains(s.Attributes, attribute) }

func (s *Symbol) addAttribute(attribute string) {
	if !s.Has(attribute) {
		s.Attributes = append(slices.Clip(s.Attributes), attribute)
	}
}

// valueType returns the type of a scalar, and "" for an array or a pointer.
func (s *Symbol) valueType() Type {
	if s.Rank() > 0 {
		return ""
	}
	return s.Type
}

// doubt notes that the symbol may be declared otherwise. The gap may be nil.
func (s *Symbol) doubt(gap *Gap) {
	s.Doubt = cmp.Or(s.Doubt, gap)
	if s.Procedure != nil {
		s.Procedure.Doubt = cmp.Or(s.Procedure.Doubt, gap)
	}
}

// Scope is the names that a block or a procedure declares.
type Scope struct {
	outer  *Scope
	names  map[string]*Symbol
	hidden map[string]*Symbol // those that only other flags of the compiler declare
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
