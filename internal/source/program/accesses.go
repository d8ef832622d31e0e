package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Access is a read or a write of a variable.
type Access struct {
	// Symbol is the same for all declarations of a shared variable. In a called procedure it is what was
	// passed. Its Type is that of the element.
	Symbol *syntax.Symbol
	// Subscripts are nil unless it is to one element. A variable with just one value in an iteration, as
	// after im = i - 1, is replaced by that value.
	Subscripts []Linear
	Expr       *syntax.Expr
	Stmt       *syntax.Stmt // that holds the expression
	IsWrite    bool
	IsInCall   bool // it is made by a called procedure

	node      *node
	guards    []guard // on which it depends within its node
	isSure    bool    // a write replaces all of its scalar or element, whenever its node is passed
	isCovered bool    // a read gets what the called procedure has itself assigned
	isHidden  bool    // the called procedure may not make it
	routine   string  // of the library, which is given the variable
	value     *syntax.Expr
}

// Site returns the statement that makes the access, or the call that leads to it.
func (a Access) Site() *syntax.Stmt { return a.node.stmt }

// guard is a condition within an expression.
type guard struct {
	*syntax.Expr
	holds bool
}

// effects is what some code does.
type effects struct {
	accesses  []Access // in the order in which they are made
	gaps      []*syntax.Gap
	outside   *syntax.Stmt // the first that acts on the world: input, output, clocks, memory
	directive *syntax.Stmt // the first
}

// mostGaps is how many the effects of any code keep.
const mostGaps = 16

// addGaps always keeps one that reaches local variables, since the others say nothing of those.
func (e *effects) addGaps(gaps ...*syntax.Gap) {
	for _, gap := range gaps {
		isWanted := len(e.gaps) < mostGaps || reachesLocals(gap) && !slices.ContainsFunc(e.gaps, reachesLocals)
		if gap != nil && isWanted && !slices.Contains(e.gaps, gap) {
			e.gaps = append(e.gaps, gap)
		}
	}
}

// reachesLocals reports whether what a gap hides may read or change a local variable that it is not given.
func reachesLocals(gap *syntax.Gap) bool { return gap.Cause != syntax.MissingProcedure }

// anywhere stands for what a pointer points to.
var anywhere = &syntax.Symbol{Name: "memory behind a pointer", IsAliased: true}

// gatherer finds the effects of single nodes. It knows nothing of paths: the graph has those.
type gatherer struct {
	*effects
	program *Program
	follows func(callee *syntax.Procedure) bool // the arguments of any other count as read
	node    *node
	guards  []guard
}

func (g *gatherer) gather(n *node) {
	s := n.stmt
	if s == nil {
		return
	}
	g.node = n
	g.addGaps(g.program.gapsOf(s)...)
	if s.Directive != nil {
		g.clauses(s.Directive)
	}
	g.values(s.Sizes)
	for _, e := range n.exprs {
		isInitial := e != nil && s.Declared != nil && e.Kind == syntax.Assign && e.Args[0].Symbol != nil &&
			e.Args[0].Symbol.IsSaved
		if !isInitial { // a static variable gets its value only once
			g.value(e)
		}
	}
}

// clauses notes the variables whose values a directive uses, and the arrays that it moves.
func (g *gatherer) clauses(d *syntax.Directive) {
	if g.directive == nil {
		g.directive = d.Stmt
	}
	own := d.Items("parallel", "private", "new")
	for _, c := range d.Clauses {
		for _, item := range c.Items {
			item.Walk(func(e *syntax.Expr) bool {
				isOwn := slices.ContainsFunc(own, func(other *syntax.Expr) bool { return other.Symbol == e.Symbol })
				if e.Kind == syntax.Name && e.Symbol != nil && e.Symbol.Rank() == 0 && !isOwn {
					g.access(e, Access{})
				}
				return true
			})
		}
	}
	for _, array := range movedBy(d) {
		g.add(Access{Symbol: g.program.Identity(array.Symbol), Expr: array, IsWrite: true, routine: d.Keyword()})
	}
}

func (g *gatherer) values(all []*syntax.Expr) {
	for _, e := range all {
		g.value(e)
	}
}

func (g *gatherer) value(e *syntax.Expr) {
	switch {
	case e == nil || e.Kind == syntax.Number:
	case e.Kind == syntax.Name || e.Kind == syntax.Element || e.Kind == syntax.Member ||
		e.Kind == syntax.Unary && e.Text == "*":
		g.access(e, Access{})
	case e.Kind == syntax.Assign:
		g.assignment(e)
	case e.Kind == syntax.Call:
		g.call(e)
	case e.Kind == syntax.Conditional:
		g.choice(e.Args[0], e.Args[1], e.Args[2])
	case e.Kind == syntax.Binary && e.Text == "&&":
		g.choice(e.Args[0], e.Args[1], nil)
	case e.Kind == syntax.Binary && e.Text == "||":
		g.choice(e.Args[0], nil, e.Args[1])
	case e.Kind == syntax.List && e.Text == "(":
		g.impliedLoop(e.Args)
	case e.Kind == syntax.List && e.Text == "[": // an implied DO in a constructor leaves the outer index as it is
		for _, item := range e.Args {
			g.choice(nil, item, nil)
		}
	default:
		g.values(e.Args)
	}
}

// impliedLoop reads the bounds, assigns the index, and then reads the items. Any other list is read in order.
func (g *gatherer) impliedLoop(parts []*syntax.Expr) {
	control := slices.IndexFunc(parts, func(e *syntax.Expr) bool { return e.Kind == syntax.Assign })
	g.values(parts[control+1:])
	if control >= 0 {
		g.value(parts[control])
		g.values(parts[:control])
	}
}

func (g *gatherer) choice(condition, then, otherwise *syntax.Expr) {
	g.value(condition)
	outer := slices.Clip(g.guards)
	g.guards = append(outer, guard{condition, true})
	g.value(then)
	g.guards = append(outer, guard{condition, false})
	g.value(otherwise)
	g.guards = outer
}

func (g *gatherer) assignment(e *syntax.Expr) {
	g.values(e.Args[1:])
	write := Access{IsWrite: true, isSure: true}
	if e.Text == "=" {
		write.value = e.Args[1]
	} else {
		g.access(e.Args[0], Access{})
	}
	g.access(e.Args[0], write)
}

// access completes and adds one to what an expression names.
func (g *gatherer) access(e *syntax.Expr, a Access) {
	s := e.Symbol
	if e.Kind == syntax.Member {
		g.values(e.Args[1:])
		a.isSure, a.value = false, nil
		g.access(e.Args[0], a)
		return
	}
	g.values(e.Args)
	a.Symbol, a.Expr = g.program.Identity(s), e
	switch {
	case formOf(e) == "pointer":
		a.Symbol, a.isSure = anywhere, false
	case s == nil || e.Kind == syntax.Call || s.IsConstant():
		return
	case e.Kind == syntax.Element && len(e.Args) == s.Rank():
		a.Subscripts = g.program.linears(e.Args)
	default:
		a.isSure = a.isSure && e.Kind == syntax.Name && s.Rank() == 0
	}
	g.add(a)
}

func (g *gatherer) add(a Access) {
	a.node, a.guards, a.isSure = g.node, g.guards, a.isSure && len(g.guards) == 0
	if a.Stmt == nil {
		a.Stmt = g.node.stmt
	}
	g.accesses = append(g.accesses, a)
}

// inquiries are the functions of Fortran that do not read their first argument's value.
var inquiries = []string{"size", "lbound", "ubound", "allocated", "kind", "len"}

func (g *gatherer) call(call *syntax.Expr) {
	t := g.program.targetOf(g.node.stmt, call)
	switch {
	case t.callee != nil && g.follows(t.callee):
		g.follow(t.callee, call)
	case t.callee != nil:
		for i, argument := range call.Args {
			if e := bare(argument); e.Kind != syntax.Name || !isArrayValue(e) {
				g.value(e)
				g.changeIf(!inC(call.Span) && g.program.isChanged(dummyFor(t.callee, i, argument)), e, "")
			}
		}
	case t.routine == forms.CheapFunction && call.Text == "merge" && len(call.Args) == 3:
		g.choice(call.Args[2], call.Args[0], call.Args[1])
	case t.routine == forms.Query && slices.Contains(inquiries, call.Text) && len(call.Args) > 0 &&
		call.Args[0].Kind == syntax.Name:
		g.values(call.Args[1:])
	default:
		g.libraryCall(call, t)
	}
}

func (g *gatherer) libraryCall(call *syntax.Expr, t target) {
	if g.outside == nil && !isPure(t.routine) && t.gap == nil {
		g.outside = g.node.stmt
	}
	for _, argument := range call.Args {
		e := bare(argument)
		isHandled := e.Kind == syntax.Name && isArrayValue(e) && t.routine != "" && !isPure(t.routine) ||
			call.Text == "%allocate" && e.Kind == syntax.Element
		if isHandled { // DVM's own input, output and allocation handle a whole array
			g.access(e, Access{routine: call.Text})
		} else {
			g.value(e)
		}
		g.changeIf(changesArguments(t), e, call.Text)
	}
}

// changeIf notes that a routine may write what an argument refers to.
func (g *gatherer) changeIf(mayChange bool, argument *syntax.Expr, routine string) {
	e := referent(argument)
	switch {
	case !mayChange, e.Kind == syntax.Number, e.Kind == syntax.Call && !inC(e.Span):
	case e.Kind == syntax.List && !inC(e.Span): // an implied DO
		for _, item := range e.Args {
			g.changeIf(true, item, routine)
		}
	case !inC(e.Span) || e != bare(argument) || isArrayValue(e):
		before := len(g.accesses)
		g.access(e, Access{IsWrite: true, routine: routine})
		if last := len(g.accesses) - 1; last >= before && (inC(e.Span) || routine != "%read") {
			g.accesses[last].Subscripts = nil // it may write on from there
		}
	case g.program.TypeOf(g.node.stmt, e) == "": // it may be an address
		g.add(Access{Symbol: anywhere, Expr: e, IsWrite: true, routine: routine})
	}
}

// AccessesOf returns those of an expression in a statement, with all that it calls, and whether it acts on
// the world too.
func (p *Program) AccessesOf(s *syntax.Stmt, e *syntax.Expr) (accesses []Access, actsOutside bool) {
	found := p.effectsOf(everyCallee, &node{stmt: s, exprs: []*syntax.Expr{e}})
	return found.accesses, found.outside != nil || found.directive != nil
}
