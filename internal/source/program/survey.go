package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// survey is what one pass over all statements shows, in whatever order they run.
type survey struct {
	origins
	// escaped has the variables that may be reached under another name, as through a pointer.
	escaped   map[*syntax.Symbol]bool
	passedFor map[*syntax.Symbol][]*syntax.Symbol // the arrays that each dummy may be
	givenFor  map[*syntax.Symbol][]*syntax.Symbol // the variables that a change of each dummy may change

	values      map[*syntax.Symbol][]*syntax.Expr // that are assigned to each; nil for one that is not known
	changed     map[*syntax.Symbol]bool
	changedLate map[*syntax.Symbol]bool // after its procedure has begun to use distributed arrays
	allocations map[*syntax.Symbol]int  // how many statements allocate each array
	mayAllocate map[allocation]bool
	freed       map[*syntax.Symbol]bool // some statement releases it, perhaps as a dummy

	isTaken map[string]bool // procedures whose names are used as values, or in code that is not followed
	callers map[*syntax.Procedure][]*syntax.Procedure
	directs map[*syntax.Procedure]bool // it has a directive, or calls one that does
	missing map[string]bool            // procedures that are called, but not available
	// confined has the procedures in which no parallel loop may begin, each with a call that forbids it.
	confined map[*syntax.Procedure]*syntax.Gap

	unseen        *syntax.Gap // the first that may hide a call or a directive
	hasUnread     bool        // some code was not read, which may call even a static function
	callsMPI      bool        // it may share out the work by itself
	asksProcesses bool
	asksRank      bool // so a variable may have another value on each process
	hasBegun      bool // while a procedure is surveyed: it has used distributed arrays
}

func newSurvey() survey {
	return survey{
		origins: newOrigins(),
		escaped: map[*syntax.Symbol]bool{}, passedFor: map[*syntax.Symbol][]*syntax.Symbol{},
		givenFor: map[*syntax.Symbol][]*syntax.Symbol{}, values: map[*syntax.Symbol][]*syntax.Expr{},
		changed: map[*syntax.Symbol]bool{}, changedLate: map[*syntax.Symbol]bool{},
		allocations: map[*syntax.Symbol]int{}, mayAllocate: map[allocation]bool{}, isTaken: map[string]bool{},
		callers: map[*syntax.Procedure][]*syntax.Procedure{}, directs: map[*syntax.Procedure]bool{},
		missing: map[string]bool{}, confined: map[*syntax.Procedure]*syntax.Gap{}, freed: map[*syntax.Symbol]bool{},
	}
}

func (p *Program) surveyAll() {
	for _, u := range p.Units {
		p.noteUnread(first(p.unitGaps[u]))
		syntax.WalkAll(u.Initial, p.surveyStatement)
		p.noteHiddenCallers(u)
	}
	for _, procedure := range p.procedures {
		p.hasBegun = false
		p.noteUnread(procedure.Doubt)
		p.surveyAllOf(&procedure.Entry, procedure.Entry.Sizes)
		syntax.WalkAll(procedure.Body, p.surveyStatement)
	}
	spread(p.escaped, p.passedFor)
	spread(p.freed, p.passedFor)
	spread(p.directs, p.callers)
	p.spreadAllocations()
	spread(p.changed, p.givenFor)
	for dummy, actuals := range p.givenFor {
		for _, actual := range actuals {
			p.sharesWith[dummy] = append(p.sharesWith[dummy], actual)
			if p.changed[dummy] {
				p.sharesWith[actual] = append(p.sharesWith[actual], dummy)
				p.values[actual] = append(p.values[actual], nil)
			}
		}
	}
}

// spread extends a set to all that its members lead to.
func spread[T comparable](set map[T]bool, leadsTo map[T][]T) {
	var open []T
	for member := range leadsTo {
		if set[member] {
			open = append(open, member)
		}
	}
	for len(open) > 0 {
		next := leadsTo[open[0]]
		open = open[1:]
		for _, member := range next {
			if !set[member] {
				set[member], open = true, append(open, member)
			}
		}
	}
}

func (p *Program) noteUnread(gap *syntax.Gap) {
	if gap != nil && gap.Cause != syntax.OtherPragma {
		p.unseen, p.hasUnread = cmp.Or(p.unseen, gap), true
	}
}

func (p *Program) surveyStatement(s *syntax.Stmt) {
	if s.Procedure != nil {
		p.noteUnread(s.Doubt)
	}
	if d := s.Directive; d != nil && s.Procedure != nil {
		p.directs[s.Procedure], p.hasBegun = true, true
		p.noteUnread(d.Doubt)
		for _, array := range d.Items("shadow_group", "shadow_add") { // its edges are renewed in other ways
			p.escape(array)
		}
	}
	s.WalkExprs(func(e *syntax.Expr) bool { return p.surveyExpr(s, e) })
}

func (p *Program) escape(e *syntax.Expr) {
	for e.Symbol == nil && e.Kind == syntax.Member {
		e = e.Args[0]
	}
	if e.Symbol != nil {
		p.escaped[p.Identity(e.Symbol)] = true
	}
}

// assign notes a change of what an expression names. The value is nil if it is not known.
func (p *Program) assign(at *syntax.Stmt, e, value *syntax.Expr) {
	for e.Symbol == nil && e.Kind == syntax.Member {
		e, value = e.Args[0], nil
	}
	s := p.Identity(e.Symbol)
	if s == nil {
		return
	}
	p.changed[s] = true
	p.noteOrigin(at, s, value)
	p.values[s], p.changedLate[s] = append(p.values[s], value), p.changedLate[s] || p.hasBegun
}

// surveyExpr reports whether the arguments of an expression are still to be surveyed.
func (p *Program) surveyExpr(s *syntax.Stmt, e *syntax.Expr) bool {
	for _, released := range releasedBy(e) {
		if array := bare(released).Symbol; array != nil {
			p.freed[p.Identity(array)] = true
		}
	}
	switch {
	case e.Kind == syntax.Number:
		return false
	case e.Kind == syntax.Call:
		p.surveyCall(s, e)
		return false
	case e.Kind == syntax.Name && e.Symbol != nil && e.Symbol.IsFunction:
		p.isTaken[e.Text] = true
	case e.Kind == syntax.Unary && e.Text == "&":
		p.escape(e.Args[0])
	case inC(e.Span) && isArrayValue(e):
		p.escape(e)
	case e.Kind == syntax.Assign:
		return p.surveyAssignment(s, e)
	case inC(e.Span) && (e.Text == "!" || e.Text == "==" || e.Text == "!=") && e.Args[0].Kind == syntax.Name:
		p.surveyAllOf(s, e.Args[1:])
		return false
	}
	return true
}

func (p *Program) surveyAssignment(s *syntax.Stmt, e *syntax.Expr) bool {
	target := e.Args[0]
	if e.Text != "=" {
		p.assign(s, target, nil)
		return true
	}
	p.assign(s, target, e.Args[1])
	if target.Kind != syntax.Name || target.Symbol == nil || target.Symbol.IsDummy || !isNewMemory(e.Args[1]) {
		return true
	}
	if isAllocation(e.Args[1]) {
		p.allocate(s, target.Symbol)
	}
	p.surveyAllOf(s, e.Args[1:])
	return false
}

func (p *Program) allocate(s *syntax.Stmt, array *syntax.Symbol) {
	p.mayAllocate[allocation{s.Procedure, p.Identity(array)}] = true
	p.allocations[p.Identity(array)]++
	p.hasBegun = p.hasBegun || array.IsDistributed
}

func (p *Program) surveyAllOf(s *syntax.Stmt, all []*syntax.Expr) {
	for _, e := range all {
		e.Walk(func(e *syntax.Expr) bool { return p.surveyExpr(s, e) })
	}
}

// isArrayValue reports whether an expression names more than one element: in C, an address in an array.
func isArrayValue(e *syntax.Expr) bool {
	return (e.Kind == syntax.Name || e.Kind == syntax.Element) && e.Symbol != nil && len(e.Args) < e.Symbol.Rank()
}

func isAllocation(e *syntax.Expr) bool {
	e = bare(e)
	return e.Kind == syntax.Call && (e.Text == "malloc" || e.Text == "calloc")
}

// isNewMemory reports whether a value is the address of nothing that has another name.
func isNewMemory(e *syntax.Expr) bool {
	e = bare(e)
	return isAllocation(e) || isNull(e) || e.Kind == syntax.List && e.Text == "{" || formOf(e) == "string"
}

func isNull(e *syntax.Expr) bool { return bare(e).Text == "NULL" || bare(e).Text == "0" }

// bare returns an argument without its casts and its keyword.
func bare(e *syntax.Expr) *syntax.Expr {
	for e.Kind == syntax.Cast || e.Kind == syntax.Keyword {
		e = e.Args[0]
	}
	return e
}

// referent returns the variable or element whose address an argument is, or else the argument.
func referent(e *syntax.Expr) *syntax.Expr {
	e = bare(e)
	if e.Kind == syntax.Unary && e.Text == "&" {
		return e.Args[0]
	}
	return e
}

func (p *Program) surveyCall(s *syntax.Stmt, call *syntax.Expr) {
	t := p.targetOf(s, call)
	if t.callee == nil && t.routine == "" {
		p.missing[call.Text], p.unseen = true, cmp.Or(p.unseen, t.gap)
	}
	p.callsMPI = p.callsMPI || strings.HasPrefix(call.Text, "MPI_") || strings.HasPrefix(call.Text, "mpi_")
	p.asksProcesses = p.asksProcesses || t.routine == forms.ProcessQuery
	p.asksRank = p.asksRank || strings.EqualFold(call.Text, "MPI_Comm_rank")
	if t.callee != nil && s.Procedure != nil {
		p.callers[t.callee] = append(p.callers[t.callee], s.Procedure)
		if isConfining(s) {
			form := "a parallel loop within this call of " + call.Text
			p.confine(t.callee, syntax.NewGap(syntax.Unlisted, form, call.Span))
		}
	}
	for i, argument := range call.Args {
		if changesArguments(t) && (!inC(call.Span) || referent(argument) != bare(argument)) {
			p.assign(s, referent(argument), nil)
		}
		if t.routine == "" {
			p.surveyArgument(s, dummyFor(t.callee, i, argument), argument)
		} else if e := referent(argument); e.Symbol == nil || e.Kind == syntax.Call {
			p.surveyAllOf(s, []*syntax.Expr{argument})
		} else {
			p.surveyAllOf(s, e.Args)
		}
		if e := bare(argument); call.Text == "%allocate" && e.Kind == syntax.Element {
			p.allocate(s, e.Symbol)
		}
	}
}

// surveyArgument notes one that is not given to the library. The dummy may be nil.
func (p *Program) surveyArgument(s *syntax.Stmt, dummy *syntax.Symbol, argument *syntax.Expr) {
	e := bare(argument)
	if isReference(dummy, e) {
		p.givenFor[dummy] = append(p.givenFor[dummy], p.Identity(e.Symbol))
	}
	if e.Kind == syntax.Name && !inC(e.Span) { // a procedure may be passed before it is defined
		named := s.Lookup(e.Text)
		p.isTaken[e.Text] = p.isTaken[e.Text] || named != nil && named.IsFunction || p.external[e.Text] != nil
	}
	switch isArray := e.Symbol != nil && e.Symbol.Rank() > 0; {
	case isArray && argument.Kind != syntax.Cast && e.Kind == syntax.Name && dummy != nil &&
		dummy.Rank() == e.Symbol.Rank() && dummy.IsDistributed == e.Symbol.IsDistributed:
		p.passedFor[dummy] = append(p.passedFor[dummy], p.Identity(e.Symbol))
		p.escaped[dummy] = p.escaped[dummy] || dummy.IsAliased
		return
	case isArray && e.Symbol.IsDistributed && !inC(e.Span) && (dummy == nil || dummy.Rank() > 0):
		p.escape(e)
	}
	if dummy != nil && dummy.Rank() > 0 && (inC(e.Span) || dummy.IsDistributed) { // it is not a whole array by its name
		p.escaped[dummy] = true
	}
	p.surveyAllOf(s, []*syntax.Expr{argument})
}

// dummyFor returns the dummy that an argument is given for, or nil. The callee may be nil.
func dummyFor(callee *syntax.Procedure, position int, argument *syntax.Expr) *syntax.Symbol {
	if callee == nil {
		return nil
	}
	if argument.Kind == syntax.Keyword {
		position = slices.IndexFunc(callee.Dummies, func(s *syntax.Symbol) bool { return s.Name == argument.Text })
	}
	if position < 0 || position >= len(callee.Dummies) {
		return nil
	}
	return callee.Dummies[position]
}

// isChanged reports whether any statement may change a variable. Nil stands for an unknown one.
func (p *Program) isChanged(s *syntax.Symbol) bool { return s == nil || p.changed[s] || p.IsEscaped(s) }

// hasUnknownCaller reports whether code that is not in sight may call a procedure.
func (p *Program) hasUnknownCaller(procedure *syntax.Procedure) bool {
	return !procedure.IsMain && (p.hasUnread || p.isTaken[procedure.Name] ||
		(len(p.missing) > 0 || p.Main == nil) && (procedure.IsExternal || !inC(procedure.Span)))
}

// unknownCaller returns the gap for such a call: the code that may hide it, if there is any.
func (p *Program) unknownCaller(procedure *syntax.Procedure) *syntax.Gap {
	if p.unseen != nil && p.Main != nil && !p.isTaken[procedure.Name] {
		return p.unseen
	}
	return syntax.NewGap(syntax.UnknownCaller, procedure.Name, procedure.Span)
}

// IsEscaped reports whether a variable may be reached under another name.
func (p *Program) IsEscaped(s *syntax.Symbol) bool { return s.IsAliased || p.escaped[s] }

// mayOverlap reports whether two variables, as a frame resolves them, may share memory.
func (p *Program) mayOverlap(a, b *syntax.Symbol) bool {
	// In C, an unknown caller may pass any array that it can reach.
	reaches := func(dummy, other *syntax.Symbol) bool {
		return isUnboundArray(dummy) && !other.IsLocal() && (other.Rank() > 0 || other == anywhere)
	}
	return a == b || p.IsEscaped(a) && p.IsEscaped(b) || reaches(a, b) || reaches(b, a)
}

func isUnboundArray(s *syntax.Symbol) bool { return s.IsDummy && s.Rank() > 0 && inC(s.Span) }

// gapAbout returns the first of some gaps that may hide a use of a variable, or nil.
func (p *Program) gapAbout(s *syntax.Symbol, gaps []*syntax.Gap) *syntax.Gap {
	for _, gap := range gaps {
		if reachesLocals(gap) || !s.IsLocal() || p.IsEscaped(s) {
			return gap
		}
	}
	return nil
}
