package probe

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// addScalar compares one whose value the program may use after the loop, or lists it if that could accuse a temporary.
func (l *Loop) addScalar(p *program.Program, v program.Variable, sites []site, isAgainstOne bool) {
	value := &Value{Name: nameOf(v), Kind: Leaked, symbol: v.Symbol, sites: sites}
	isWhole := func(s site) bool { return s.element.Kind == syntax.Name }
	switch {
	case isPointedTo(v.Symbol):
		if slices.ContainsFunc(l.nest.Accesses, func(a program.Access) bool {
			return a.Symbol == v.Symbol && a.IsWrite && (a.IsInCall || !isAssigned(a))
		}) {
			l.list("what a call writes through a pointer")
		}
	case v.IsInner || v.Declared == program.Reduced || l.nest.Position(v.Symbol) >= 0:
	case sites != nil && !slices.ContainsFunc(sites, isWhole) && !l.hasOtherWrites(value): // only its members
	case isAgainstOne && l.isLeaked(p, v, sites):
		l.Values = append(l.Values, value)
	case l.nest.LeavesResultIn(v.Symbol) != program.No && isReadElsewhere(p, v.Symbol):
		l.list(value.Name)
	}
}

// isAssigned reports whether a write is that of an assignment, and not of a routine of the library.
func isAssigned(a program.Access) (found bool) {
	a.Stmt.WalkExprs(func(e *syntax.Expr) bool {
		found = found || e.Kind == syntax.Assign && rootOf(e.Args[0]) == a.Expr
		return !found
	})
	return found
}

// isLeaked reports whether a loop leaves a result in a scalar. A temporary is read in the loop itself.
func (l *Loop) isLeaked(p *program.Program, v program.Variable, sites []site) bool {
	own := l.Directive.Stmt.Lookup(nameOf(v))
	if !isNumber(v.Symbol.Type) || own == nil || p.Identity(own) != v.Symbol {
		return false
	}
	isUsed := l.nest.LeavesResultIn(v.Symbol)
	isWanted := isUsed != program.No && isReadElsewhere(p, v.Symbol)
	switch {
	case v.Role == program.Reduced:
		isRead, _ := l.nest.IsReadAfter(v.Symbol)
		return isRead != program.No
	case v.Role == program.Unsure && accumulate(sites) && !l.hasOtherWrites(&Value{symbol: v.Symbol, sites: sites}):
		return isWanted
	}
	isCarried := v.Role != program.Private && v.Declared != program.Private
	return isWanted && isUsed == program.Yes &&
		(!l.reads(v.Symbol) || isCarried && slices.ContainsFunc(sites, site.buildsOnItself))
}

// buildsOnItself reports whether what a statement assigns, or whether it does so, depends on its target's old value.
func (s site) buildsOnItself() bool {
	hasTarget := func(e *syntax.Expr) bool { return e.Has(s.element.Equal) }
	isGuard := func(outer *syntax.Stmt) bool {
		return outer.Kind == syntax.If && slices.ContainsFunc(outer.Exprs, hasTarget)
	}
	return readsIn([]*syntax.Stmt{s.after}, s.element.Equal) || s.after.Around(isGuard) != nil
}

// accumulate reports whether there are statements, and each gives its target a value that depends on the old one.
func accumulate(sites []site) bool {
	return sites != nil && !slices.ContainsFunc(sites, func(s site) bool {
		e := s.after.Exprs[0]
		return e.Kind != syntax.Assign || e.Text == "=" && !e.Args[len(e.Args)-1].Has(s.element.Equal) && !isExtreme(s)
	})
}

// isReadElsewhere reports whether anything reads a variable but the parallel loops that write it too.
func isReadElsewhere(p *program.Program, variable *syntax.Symbol) (found bool) {
	isIt := func(e *syntax.Expr) bool { return e.Symbol != nil && p.Identity(e.Symbol) == variable }
	for _, procedure := range p.Procedures() {
		syntax.Walk(procedure.Body, func(s *syntax.Stmt) bool {
			if s.IsDirective("parallel") && p.Nest(s.Directive) != nil {
				return !slices.ContainsFunc(p.Nest(s.Directive).Variables, func(v program.Variable) bool {
					return v.Symbol == variable
				})
			}
			found = found || slices.ContainsFunc(s.Exprs, func(e *syntax.Expr) bool { return reads(e, isIt) })
			return true
		})
	}
	return found || variable.IsDummy
}

func (l *Loop) addReduction(p *program.Program, r *syntax.Expr, writes map[*syntax.Symbol][]site) {
	if len(r.Args) == 0 || r.Args[0].Symbol == nil {
		return
	}
	s := r.Args[0].Symbol
	v, sites := &Value{Name: r.Args[0].Text, Kind: Exact, symbol: s}, writes[p.Identity(s)]
	inC := l.Directive.File.Language == dvm.C
	isRounded := (r.Text == "sum" || r.Text == "product") && !s.Type.IsInteger()
	switch {
	case isRounded && widthOf(s) > 0:
		if terms := termsOf(p, sites); terms != nil && r.Text == "sum" && widthOf(s) == 4 {
			l.Values = append(l.Values, &Value{Name: v.Name, Kind: Terms, symbol: s, sites: terms})
		}
		isNoSum := slices.ContainsFunc(sites, isExtreme)
		if r.Text == "sum" {
			sites = withAddends(p, sites)
		}
		if last := l.nest.Body; sites == nil && last != nil && s.Rank() == 0 && hasRoomAfter(last[len(last)-1]) {
			sites = []site{{after: last[len(last)-1], element: v.whole()}} // a macro or a call accumulates in it
		}
		v.Kind, v.sites = map[string]Kind{"sum": Sum, "product": Product}[r.Text], sites
		if isNoSum { // so its partial results bound nothing
			v.sites = nil
		}
		l.Values = append(l.Values, v)
	case !isRounded && s.Rank() == 0 && isNumber(s.Type), !isRounded && widthOf(s) > 0 && (!inC || isAllSet(s)):
		l.Values = append(l.Values, v)
	case !isRounded && !inC && (s.Type.IsInteger() || s.Type.IsReal()):
		l.Values = append(l.Values, v)
		l.list("the order of the values in " + v.Name)
	default:
		l.list(v.Name)
	}
	if strings.HasSuffix(r.Text, "loc") && len(r.Args) > 1 && r.Args[1].Symbol != nil {
		l.addLocation(r, writes[p.Identity(r.Args[1].Symbol)])
	}
}

// isAllSet reports whether each element of an array of C has a value from the start, even one that is never used.
func isAllSet(array *syntax.Symbol) (found bool) {
	if array.Owner == nil || array.IsSaved {
		return true
	}
	syntax.Walk(array.Owner.Body, func(s *syntax.Stmt) bool {
		found = found || slices.Contains(s.Declared, array) && slices.ContainsFunc(targetsOf(s.Exprs),
			func(e *syntax.Expr) bool { return e.Is(array) })
		return !found
	})
	return found
}

var extremeName = text.Pattern(`(?i)^[adf]?(max|min)[01fl]?$`)

// isExtreme reports whether a statement takes a maximum or a minimum.
func isExtreme(s site) bool {
	if s.after.Exprs[0].Kind != syntax.Assign || s.after.Exprs[0].Text != "=" {
		return false
	}
	value := s.after.Exprs[0].Args[len(s.after.Exprs[0].Args)-1]
	isCompared := s.after.Around(func(outer *syntax.Stmt) bool {
		return outer.Kind == syntax.If && slices.ContainsFunc(outer.Exprs, func(condition *syntax.Expr) bool {
			return condition.Has(s.element.Equal)
		})
	}) != nil
	return value.Kind == syntax.Call && extremeName().MatchString(value.Text) ||
		isCompared && !value.Has(s.element.Equal)
}

// withAddends adds those of each statement that has several, as in s = s + v - u, since s + v is rounded too.
func withAddends(p *program.Program, sites []site) []site {
	all := slices.Clone(sites)
	for _, s := range sites {
		e := s.after.Exprs[0]
		if e.Kind != syntax.Assign || e.Text != "=" {
			continue
		}
		addends := slices.DeleteFunc(addendsOf(e.Args[len(e.Args)-1]), func(addend *syntax.Expr) bool {
			return addend.Has(s.element.Equal) || addend.Kind == syntax.Number || hasEffect(p, s.after, addend)
		})
		for _, addend := range addends {
			if len(addends) > 1 {
				all = append(all, site{after: s.after, element: addend})
			}
		}
	}
	return all
}

func addendsOf(sum *syntax.Expr) []*syntax.Expr {
	if sum.Kind != syntax.Binary || sum.Text != "+" && sum.Text != "-" {
		return []*syntax.Expr{sum}
	}
	return slices.Concat(addendsOf(sum.Args[0]), addendsOf(sum.Args[1]))
}

// addLocation compares that of an extreme only if its clause reduces fewer numbers than the loop sets, or if it comes
// from a counter, which each process has for itself.
func (l *Loop) addLocation(r *syntax.Expr, sites []site) {
	assigned, isCounted := len(sites), false
	for _, s := range sites {
		if s.element.Kind == syntax.Name && s.element.Symbol.Rank() > 0 { // the whole array
			assigned = max(assigned, len(l.nest.Loops))
		}
		isCounted = isCounted || slices.ContainsFunc(s.after.Exprs[0].Args[1:], func(e *syntax.Expr) bool {
			return e.Has(l.isCounter)
		})
	}
	v := &Value{Name: r.Args[1].Text, Kind: Location, symbol: r.Args[1].Symbol}
	count, isKnown := r.Args[len(r.Args)-1].Hint()
	isShort := isKnown && len(r.Args) > 2 && v.symbol.Rank() > 0 && count < int64(assigned)
	switch {
	case isShort && l.Directive.File.Language != dvm.C, isCounted && v.symbol.Rank() == 0:
		v.Kind, l.Values = Exact, append(l.Values, v)
		return
	case !isShort && widthOf(v.symbol) > 0:
		l.Values = append(l.Values, v)
	}
	l.list(v.Name)
}

func (l *Loop) isCounter(e *syntax.Expr) bool {
	return slices.ContainsFunc(l.nest.Variables, func(v program.Variable) bool {
		return v.Symbol == e.Symbol && v.Symbol.Rank() == 0 && v.Declared == program.Unsure &&
			v.Role == program.Carried && l.nest.Position(v.Symbol) < 0
	})
}

// termsOf returns what some statements add to a variable, or nil unless all can be computed again.
func termsOf(p *program.Program, sites []site) (terms []site) {
	for _, s := range sites {
		e := s.after.Exprs[0]
		if s.element.Kind == syntax.Name && s.element.Symbol.Rank() > 0 || e.Kind != syntax.Assign ||
			e.Args[0] != s.element || len(e.Args) < 2 {
			return nil
		}
		term := e.Args[1]
		if e.Text == "=" {
			term = without(term, s.element)
		}
		if term == nil || term.Mentions(rootOf(s.element).Symbol) || !strings.Contains("+= -=", e.Text) ||
			hasEffect(p, s.after, term) {
			return nil
		}
		terms = append(terms, site{after: s.after, element: term})
	}
	return terms
}

// without returns a sum with 0 in the place of one of its terms, or nil if it has no such term.
func without(sum, term *syntax.Expr) *syntax.Expr {
	if sum.Equal(term) {
		return &syntax.Expr{Kind: syntax.Number, Text: "0"}
	}
	if sum.Kind != syntax.Binary || sum.Text != "+" && sum.Text != "-" {
		return nil
	}
	for i, part := range sum.Args {
		if rest := without(part, term); rest != nil {
			other := &syntax.Expr{Kind: syntax.Binary, Text: sum.Text, Args: slices.Clone(sum.Args)}
			other.Args[i] = rest
			return other
		}
	}
	return nil
}

// widthOf returns the bytes of each number in a variable that can be replayed, or 0.
func widthOf(s *syntax.Symbol) int {
	if s.File != nil && s.File.Language == dvm.C && (s.IsPointer || s.IsDummy && s.Rank() > 0) {
		return 0
	}
	return map[syntax.Type]int{
		syntax.Float: 4, syntax.FloatComplex: 4, syntax.Int: 4, syntax.Double: 8, syntax.DoubleComplex: 8,
		syntax.Long: 8,
	}[s.Type]
}
