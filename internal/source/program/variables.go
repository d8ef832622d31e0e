package program

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Role is what the iterations of a nest do with a variable that they write.
type Role string

// The roles.
const (
	Unsure  Role = ""        // that is not known; or the directive declares nothing
	Private Role = "private" // no iteration reads what another has left in it
	Reduced Role = "reduced" // iterations only accumulate in it
	Carried Role = "carried" // an iteration may read a scalar that an earlier one has assigned
	Shared  Role = "shared"  // an array that is not just scratch; its Accesses say the rest
)

// Variable is one that the iterations of a nest write.
type Variable struct {
	Symbol *syntax.Symbol
	Expr   *syntax.Expr // of its first write
	Stmt   *syntax.Stmt // of that; or, if it is Carried, of a read that may get an earlier iteration's value
	Role   Role
	// Operation is that of a Reduced one, as a REDUCTION names it, in lower case.
	Operation string
	NaN       NaN
	Gap       *syntax.Gap // why it is Unsure
	IsInner   bool        // the body itself declares it, so no directive can name it
	IsInCall  bool        // a called procedure reaches it by its own name, and so not a private copy

	// Declared is what the nest's directive says of it: Private, Reduced, or nothing.
	Declared          Role
	DeclaredOperation string
}

func (n *Nest) findVariables() {
	isInner := map[*syntax.Symbol]bool{}
	syntax.WalkAll(n.Body, func(s *syntax.Stmt) {
		for _, declared := range s.Declared {
			isInner[declared] = n.region.isOwn(declared)
		}
	})
	for i := range n.Accesses {
		write := &n.Accesses[i]
		if !write.IsWrite || n.region.writes[write.Symbol][0] != write {
			continue
		}
		v := Variable{Symbol: write.Symbol, Expr: write.Expr, Stmt: write.Stmt, IsInner: isInner[write.Symbol]}
		v.IsInCall = n.IsNamedInCall(v.Symbol)
		n.findRole(&v)
		n.findDeclared(&v)
		n.Variables = append(n.Variables, v)
	}
}

// IsNamedInCall reports whether a called procedure reaches a variable by a name of its own, not as an argument.
func (n *Nest) IsNamedInCall(s *syntax.Symbol) bool {
	return slices.ContainsFunc(n.region.uses[s], func(a *Access) bool {
		return a.IsInCall && n.program.Identity(a.Expr.Symbol) == s
	})
}

func (n *Nest) findRole(v *Variable) {
	p, s := n.program, v.Symbol
	v.Gap = p.gapAbout(s, n.region.gaps)
	if p.IsEscaped(s) {
		v.Gap = syntax.NewGap(syntax.Address, s.Name, v.Stmt.Span)
	}
	switch {
	case s.IsDistributed && !p.IsEscaped(s):
		v.Role, v.Gap = Shared, nil
	case v.Gap != nil:
	case v.IsInner && !s.IsPointer:
		v.Role = Private
	case s.Rank() > 0:
		v.Role = Shared
		if len(n.region.uses[s]) > len(n.region.writes[s]) && n.region.carried(s) == nil {
			v.Role = Private
		}
	case n.region.carried(s) == nil:
		v.Role = Private
	default:
		v.Role, v.Stmt = Carried, n.region.carried(s).Stmt
		if found := n.accumulation(s); found != nil {
			v.Role, v.Operation, v.NaN = Reduced, found.operation, found.nan
		}
	}
}

func (n *Nest) findDeclared(v *Variable) {
	if n.Directive == nil {
		return
	}
	isIt := func(e *syntax.Expr) bool { return n.program.Identity(e.Symbol) == v.Symbol }
	if slices.ContainsFunc(n.Directive.Items("private", "new"), isIt) {
		v.Declared = Private
	}
	for _, item := range n.Directive.Items("reduction") {
		if slices.ContainsFunc(item.Args, isIt) {
			v.Declared, v.DeclaredOperation = Reduced, cmp.Or(v.DeclaredOperation, item.Text)
		}
	}
}
