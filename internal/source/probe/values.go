package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// findValues finds what a loop leaves behind: its arrays first, then its scalars. All that it writes gets a probe or
// is listed as unchecked, unless it is known not to outlast the loop.
func (l *Loop) findValues(p *program.Program, isAgainstOne bool) {
	writes := l.writes(p)
	for _, v := range l.nest.Variables {
		if v.Symbol.Rank() > 0 {
			l.addArray(p, v, writes[v.Symbol])
		}
	}
	l.addIndirect(p, isAgainstOne)
	for _, v := range l.Values {
		v.countsPlaces = isAgainstOne && v.Kind == Array // in a search, other flags may round a condition otherwise
	}
	l.addStrays(p, writes, isAgainstOne)
	for _, v := range l.nest.Variables {
		if v.Symbol.Rank() == 0 {
			l.addScalar(p, v, writes[v.Symbol], isAgainstOne)
		}
	}
	for _, r := range l.Directive.Items("reduction") {
		l.addReduction(p, r, writes)
	}
	l.listUnseen()
	switch {
	case l.Values == nil:
		l.Obstacle = NoValues
	case slices.ContainsFunc(l.Values, func(v *Value) bool { return v.isGivenToMPI(p) }):
		l.Obstacle = OwnParts
	case l.Directive.File.Language != dvm.C && l.hidesIntrinsic():
		l.Obstacle = Names
	}
}

// isGivenToMPI reports whether the program may itself combine what each process has left in a variable.
func (v *Value) isGivenToMPI(p *program.Program) bool {
	isIt := func(e *syntax.Expr) bool { return e.Symbol != nil && p.Identity(e.Symbol) == p.Identity(v.symbol) }
	isGiven := func(e *syntax.Expr) bool {
		return e.Kind == syntax.Call && strings.HasPrefix(strings.ToLower(e.Text), "mpi_") && e.Has(isIt)
	}
	return (v.Kind == Leaked || v.Kind == Array && !v.symbol.IsDistributed) &&
		slices.ContainsFunc(p.Procedures(), func(in *syntax.Procedure) bool { return readsIn(in.Body, isGiven) })
}

// list notes something that the loop may write, and that has no probe.
func (l *Loop) list(what string) {
	if !slices.Contains(l.Unchecked, what) {
		l.Unchecked = append(slices.Clip(l.Unchecked), what)
	}
}

// listUnseen lists the code whose writes are not known.
func (l *Loop) listUnseen() {
	for _, gap := range l.nest.Gaps {
		switch gap.Cause {
		case syntax.MissingProcedure, syntax.Recursion, syntax.TooLarge:
			l.list("what " + gap.Name + " may write")
		}
	}
	syntax.Walk(l.nest.Body, func(s *syntax.Stmt) bool {
		if s.Kind == syntax.Unknown || s.Kind == syntax.Skipped {
			l.list(fmt.Sprintf("what line %d may write", s.Line()))
		}
		return true
	})
}

func (l *Loop) addArray(p *program.Program, v program.Variable, sites []site) {
	value := &Value{Name: nameOf(v), symbol: v.Symbol, sites: sites, isGuess: v.Symbol.Type == ""}
	if v.Symbol.IsPointer && (v.IsInner || v.Declared == program.Private) {
		l.listPassed(v.Symbol)
	}
	isScratch := v.Role == program.Private && v.IsInCall ||
		v.Symbol.IsLocal() && v.Symbol.Owner != l.Directive.Stmt.Procedure
	if v.IsInner || v.Declared != program.Unsure || isScratch {
		return
	}
	if l.hasOtherWrites(value) {
		l.list(value.Name)
	}
	if l.byMembers(p, value) {
		l.list("members of " + value.Name + " that the program does not name")
	}
	if value.sites == nil || !isSummable(v.Symbol) || l.isFilledOnce(value) {
		l.list(value.Name)
		return
	}
	value.sites = l.hoisted(value.sites)
	l.Values = append(l.Values, l.components(value)...)
	if v.Symbol.IsDistributed {
		return
	}
	if l.Directive.Item("on") != nil { // otherwise each process makes all iterations
		l.Undistributed = cmp.Or(l.Undistributed, value.Name)
	}
	if l.isSharedScratch(v) {
		l.list("a race between threads on the shared array " + value.Name)
	} else if v.Role != program.Private && !l.Directive.Has("consistent") && isReadElsewhere(p, v.Symbol) {
		l.list("each process's own copy of " + value.Name)
	}
}

// listPassed lists what an iteration's own pointer points to, if a call may write through it.
func (l *Loop) listPassed(pointer *syntax.Symbol) {
	isPointer := func(e *syntax.Expr) bool { return e.Is(pointer) }
	if readsIn(l.nest.Body, func(e *syntax.Expr) bool {
		return e.Kind == syntax.Call && slices.ContainsFunc(e.Args, isPointer)
	}) {
		l.list("*" + pointer.Name)
	}
}

// components parts an array by a member or a constant subscript, since one quantity may be far smaller than another.
func (l *Loop) components(v *Value) (all []*Value) {
	const most = 8
	var names []string
	for _, s := range v.sites {
		name := ""
		if s.element.Kind == syntax.Member {
			name = s.element.Text
		}
		for _, subscript := range rootOf(s.element).Args {
			if l.isFixedThroughout(subscript) {
				name += "," + written(subscript, l.Directive.File.Language == dvm.C)
			}
		}
		if !slices.Contains(names, name) {
			names, all = append(names, name), append(all, &Value{Name: v.Name, symbol: v.symbol, isGuess: v.isGuess})
		}
		own := all[slices.Index(names, name)]
		own.sites = append(own.sites, s)
	}
	if len(all) > most {
		return []*Value{v}
	}
	return all
}

func (l *Loop) isFixed(e *syntax.Expr) bool {
	return e.Symbol == nil || l.nest.IsSteady(e.Symbol) && l.nest.Position(e.Symbol) < 0
}

func (l *Loop) isFixedThroughout(whole *syntax.Expr) bool {
	return !whole.Has(func(e *syntax.Expr) bool { return !l.isFixed(e) })
}

// isFilledOnce reports whether an array is a table that each process may fill for itself, when it first needs it.
func (l *Loop) isFilledOnce(v *Value) bool {
	dependsOnEarlierPasses := func(s *syntax.Stmt) bool {
		return s.Kind == syntax.If && slices.ContainsFunc(s.Exprs, func(e *syntax.Expr) bool {
			return e.Has(l.isCounter)
		})
	}
	return !v.symbol.IsDistributed && v.sites[0].after.Around(dependsOnEarlierPasses) != nil
}

// hasOtherWrites reports whether the loop may also write an array where no probe can follow, as through memcpy.
func (l *Loop) hasOtherWrites(v *Value) bool {
	return slices.ContainsFunc(l.nest.Accesses, func(a program.Access) bool {
		return a.IsWrite && a.Symbol == v.symbol &&
			!slices.ContainsFunc(v.sites, func(s site) bool { return s.after == a.Site() })
	})
}

// nameOf returns a variable's name as the loop writes it. Fortran's are in lower case.
func nameOf(v program.Variable) string {
	if v.Expr.Symbol != nil && !v.Expr.Symbol.IsDummy || v.Expr.Symbol == v.Symbol {
		return v.Expr.Symbol.Name
	}
	return v.Symbol.Name
}

func isNumber(t syntax.Type) bool {
	return t.IsReal() || t.IsInteger() || t.IsComplex() || t == syntax.Logical
}

// isSummable allows for the members of a structure, whose types only the compiler knows.
func isSummable(s *syntax.Symbol) bool { return isNumber(s.Type) || s.Type == "" }

// writes returns, for each variable, the statements of the body that assign it.
func (l *Loop) writes(p *program.Program) map[*syntax.Symbol][]site {
	all := map[*syntax.Symbol][]site{}
	add := func(array *syntax.Symbol, s site) {
		isKnown := slices.ContainsFunc(all[array], func(o site) bool {
			return o.after == s.after && o.element.Equal(s.element)
		})
		if !isKnown && array != nil && l.hasRoom(p, s) {
			all[array] = append(all[array], s)
		}
	}
	syntax.Walk(l.nest.Body, func(s *syntax.Stmt) bool {
		for _, target := range sureTargets(s) {
			if root := rootOf(target); root.Symbol != nil && !isAddress(root) {
				add(p.Identity(root.Symbol), site{after: s, element: target})
			}
		}
		return true
	})
	for _, a := range l.nest.Accesses {
		if s := a.Site(); a.IsWrite && a.IsInCall && a.Symbol.IsDistributed && s.Kind == syntax.Simple &&
			s.Declared == nil {
			if element := l.elementOf(p, a); element != nil {
				add(a.Symbol, site{after: s, element: element})
			}
		}
	}
	return all
}

// isAddress reports whether a name of C, with its subscripts, is still a pointer.
func isAddress(e *syntax.Expr) bool {
	return e.File != nil && e.File.Language == dvm.C && len(e.Args) < e.Symbol.Rank()
}

// sureTargets returns what has surely been assigned when a statement ends.
func sureTargets(s *syntax.Stmt) []*syntax.Expr {
	switch {
	case s.Kind == syntax.Simple && s.Declared == nil:
		return targetsOf(s.Exprs)
	case s.Kind == syntax.If && s.File.Language == dvm.C:
		return comparedTargets(s.Exprs)
	}
	return nil
}

// targetsOf returns what some expressions surely assign.
func targetsOf(all []*syntax.Expr) (targets []*syntax.Expr) {
	for _, e := range all {
		if e.Kind == syntax.Assign {
			targets = slices.Concat(targets, e.Args[:1], targetsOf(e.Args[1:]))
		} else if e.Kind == syntax.List && e.Text == "," {
			targets = append(targets, targetsOf(e.Args)...)
		}
	}
	return targets
}

// comparedTargets returns the elements that a condition such as (b[i] = x) > 1 surely assigns.
func comparedTargets(condition []*syntax.Expr) (targets []*syntax.Expr) {
	for _, e := range condition {
		if e.Kind == syntax.Binary && e.Text != "&&" && e.Text != "||" {
			targets = append(targets, targetsOf(e.Args)...)
		}
	}
	return slices.DeleteFunc(targets, func(e *syntax.Expr) bool { return e.Kind != syntax.Element })
}

func rootOf(e *syntax.Expr) *syntax.Expr {
	for e.Kind == syntax.Member {
		e = e.Args[0]
	}
	return e
}

// hasRoom reports whether a probe can follow a statement, and read its element again with no effect.
func (l *Loop) hasRoom(p *program.Program, s site) bool {
	return s.after.File == l.Directive.File && hasRoomAfter(s.after) && !hasEffect(p, s.after, s.element)
}

// hasEffect reports whether an expression of a statement may have one, or cannot be written down.
func hasEffect(p *program.Program, s *syntax.Stmt, whole *syntax.Expr) bool {
	accesses, actsOutside := p.AccessesOf(s, whole)
	writes := slices.ContainsFunc(accesses, func(a program.Access) bool { return a.IsWrite })
	return actsOutside || whole.Has(func(e *syntax.Expr) bool {
		isOwn := e.Kind == syntax.Call && p.Callee(s, e) != nil
		isUnknown := e.Kind == syntax.Call && !isOwn && (e.Symbol != nil || strings.Contains(e.Text, "rand"))
		return isOwn && writes || isUnknown || e.Kind == syntax.Assign || e.Kind == syntax.List ||
			e.Kind == syntax.Keyword ||
			e.Kind == syntax.Cast && e.Text == "" || e.Text == "sizeof"
	})
}

// elementOf writes down what a called procedure assigns, in the loop's own terms. It returns nil if it cannot.
func (l *Loop) elementOf(p *program.Program, a program.Access) *syntax.Expr {
	s := a.Site()
	isVisible := func(symbol *syntax.Symbol) bool { return p.Identity(s.Lookup(symbol.Name)) == symbol }
	if a.Subscripts == nil || !isVisible(a.Symbol) {
		return nil
	}
	number := func(value int64) *syntax.Expr {
		return &syntax.Expr{Kind: syntax.Number, Text: fmt.Sprintf("(%d)", value)}
	}
	element := &syntax.Expr{Kind: syntax.Element, Text: a.Symbol.Name, Symbol: a.Symbol}
	for _, subscript := range a.Subscripts {
		if !subscript.IsKnown {
			return nil
		}
		sum := number(subscript.Constant)
		for _, t := range subscript.Terms {
			if !isVisible(t.Symbol) || !l.nest.IsSteady(t.Symbol) {
				return nil
			}
			name := &syntax.Expr{Kind: syntax.Name, Text: t.Symbol.Name, Symbol: t.Symbol}
			term := &syntax.Expr{Kind: syntax.Binary, Text: "*", Args: []*syntax.Expr{number(t.Factor), name}}
			sum = &syntax.Expr{Kind: syntax.Binary, Text: "+", Args: []*syntax.Expr{term, sum}}
		}
		element.Args = append(element.Args, sum)
	}
	return element
}

// hoisted gives an element that an iteration assigns several times one probe, at its end. That is cheaper, and
// does not depend on how the value came about.
func (l *Loop) hoisted(sites []site) (all []site) {
	hasJump := false
	syntax.Walk(l.nest.Body, func(s *syntax.Stmt) bool {
		hasJump = hasJump || s.Targets != nil || s.Kind == syntax.Continue || s.Kind == syntax.Break
		return true
	})
	for i, s := range sites {
		same := slices.DeleteFunc(slices.Clone(sites), func(o site) bool { return !o.element.Equal(s.element) })
		last, _ := l.outermost(same[len(same)-1].after)
		if rest := last.Parent.Body; hasRoomAfter(rest[len(rest)-1]) { // a call or a pointer may change it further
			last = rest[len(rest)-1]
		}
		isAlwaysSet := slices.ContainsFunc(same, func(o site) bool {
			_, isConditional := l.outermost(o.after)
			return !isConditional
		})
		varies := s.element.Has(func(e *syntax.Expr) bool {
			return e != rootOf(s.element) && e.Symbol != nil && !l.nest.IsSteady(e.Symbol)
		})
		switch {
		case hasJump || varies || !isAlwaysSet || !hasRoomAfter(last):
			all = append(all, s)
		case !slices.ContainsFunc(sites[:i], func(o site) bool { return o.element.Equal(s.element) }):
			all = append(all, site{after: last, element: s.element})
		}
	}
	return all
}

// outermost returns the statement of the body that holds another, and whether a condition lies between them.
func (l *Loop) outermost(s *syntax.Stmt) (outer *syntax.Stmt, isConditional bool) {
	innermost := l.nest.Loops[len(l.nest.Loops)-1].Stmt
	for outer = s; s.Parent != innermost; s = s.Parent {
		if s.Parent.Kind != syntax.Block || s.Parent.Parent != innermost || s.Parent.Exprs != nil {
			outer = s.Parent
		}
		isConditional = isConditional || s.Parent.Kind != syntax.Block && !s.Parent.IsLoop()
	}
	return outer, isConditional
}
