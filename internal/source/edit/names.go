package edit

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// checkNames sees that each name in a function's expression, and in its macros, means the same at the call.
func (c *callSite) checkNames(s *syntax.Stmt, e *syntax.Expr, words []syntax.Span, own values) {
	seen := map[string]bool{}
	var check func(name string, inMacro bool)
	check = func(name string, inMacro bool) {
		definition := s.Macro(name)
		if own[name] != nil && !inMacro && definition == nil || seen[name] {
			return
		}
		seen[name] = true
		isMadeHere := name == "#" || name == "##" || strings.HasPrefix(name, "__")
		if own[name] != nil || isMadeHere || !c.meansTheSame(name, s) ||
			!slices.Equal(definition, c.stmt.Macro(name)) || definition == nil && c.stmt.Procedure.ChangesMacro(name) {
			c.stop(NameChanges, name)
		}
		for _, word := range definition {
			check(word, true)
		}
	}
	for _, w := range words {
		check(w.Source(), false)
	}
	usesLibrary := e.Has(func(e *syntax.Expr) bool {
		return e.Kind == syntax.Call && c.program.Callee(s, e) == nil || e.Symbol != nil && e.Symbol.IsUndeclared
	})
	for _, header := range []string{"math.h", "stdlib.h", "float.h", "limits.h", "stdbool.h"} {
		if usesLibrary && s.Procedure.Includes(header) && !c.stmt.Procedure.Includes(header) {
			c.stop(NameChanges, header)
		}
	}
}

// meansTheSame reports whether a name is one thing in a statement of a function, at the call, and in the
// function into which DVM moves the loop's body.
func (c *callSite) meansTheSame(name string, s *syntax.Stmt) bool {
	there, here := s.Lookup(name), c.stmt.Lookup(name)
	switch {
	case slices.ContainsFunc(c.stmt.Declared, func(s *syntax.Symbol) bool { return s.Name == name }):
		return false // its initial value would already see it
	case there == nil || here == nil:
		return there == here
	case here != c.stmt.Procedure.Global(name) || here.Doubt != nil:
		return false
	case there == here:
		return true
	}
	isAlike := there.Type == here.Type && there.Rank() == here.Rank() && there.IsDistributed == here.IsDistributed
	if there.IsType || there.IsEnumerator || there.Value != nil && there.IsSaved { // each file has its own
		hasSameValue := there.Value != nil && here.Value != nil && there.Value.Equal(here.Value)
		return isAlike && there.Span == here.Span && (there.IsType || hasSameValue)
	}
	return isAlike && there.Link != "" && there.Link == here.Link
}
