package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// origins is where the values of variables come from, also through the arguments of calls.
type origins struct {
	assigned map[*syntax.Symbol][]*syntax.Expr // under this name; nil for a value that is not known
	// sharesWith has the variables that a dummy may be, and the dummies that may change a variable.
	sharesWith    map[*syntax.Symbol][]*syntax.Symbol
	changesInLoop map[*syntax.Symbol]bool
}

func newOrigins() origins {
	return origins{
		assigned: map[*syntax.Symbol][]*syntax.Expr{}, sharesWith: map[*syntax.Symbol][]*syntax.Symbol{},
		changesInLoop: map[*syntax.Symbol]bool{},
	}
}

func (o *origins) noteOrigin(at *syntax.Stmt, s *syntax.Symbol, value *syntax.Expr) {
	o.assigned[s] = append(o.assigned[s], value)
	if at.IsLoop() || at.Around((*syntax.Stmt).IsLoop) != nil {
		o.changesInLoop[s] = true
	}
}

// namesOf returns a variable and those that share its values through calls, or some of them if they are many.
func (o *origins) namesOf(s *syntax.Symbol) []*syntax.Symbol {
	const most = 20
	names := []*syntax.Symbol{s}
	for i := 0; i < len(names); i++ {
		for _, other := range o.sharesWith[names[i]] {
			if len(names) < most && !slices.Contains(names, other) {
				names = append(names, other)
			}
		}
	}
	return names
}

// valuesOf returns all that are assigned to a variable or its elements, under any of those names.
func (o *origins) valuesOf(s *syntax.Symbol) (all []*syntax.Expr) {
	for _, name := range o.namesOf(s) {
		all = append(all, o.assigned[name]...)
	}
	return all
}
