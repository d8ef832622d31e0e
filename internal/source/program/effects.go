package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Effects is what some statements may do, with all that they call.
type Effects struct {
	Accesses []Access // in the order of the text
	// Each of these is the first statement of its kind, or nil.
	Unknown  *syntax.Stmt // it was not understood, or calls what is not available
	Outside  *syntax.Stmt // it acts on the world: input, output, clocks, memory, directives
	Doubtful *syntax.Stmt // it was not understood, so it may reach even local variables

	assigned []*syntax.Symbol // the scalars that every path has assigned
}

// Access is a read or a write of a variable.
type Access struct {
	Symbol     *syntax.Symbol // as the frame resolves it
	Subscripts []Linear       // nil unless it is to one element
	Expr       *syntax.Expr
	Stmt       *syntax.Stmt
	IsWrite    bool
	IsInCall   bool // it is made by a called procedure
	// IsCarried says that a read may get a value from before the statements.
	IsCarried bool
	// isAtBorder says that it is made only if an index equals something.
	isAtBorder bool
}

// Writes reports whether the statements may change a variable.
func (f *Frame) Writes(e *Effects, s *syntax.Symbol) Answer {
	answer := No
	if e.Doubtful != nil || e.Unknown != nil && (!s.IsLocal() || f.program.IsEscaped(s)) {
		answer = Unknown
	}
	for _, a := range e.Accesses {
		if a.IsWrite && a.Symbol == s {
			return Yes
		}
		if a.IsWrite && f.program.MayOverlap(a.Symbol, s) {
			answer = Unknown
		}
	}
	return answer
}

// walker gathers effects.
type walker struct {
	*Effects
	top, frame *Frame
	stmt       *syntax.Stmt
	atBorder   bool
	steps      int
	// skipsDirectives leaves out the bodies of procedures that have some, since the flow holds those.
	skipsDirectives bool
}

// Effects returns those of some statements of the frame's procedure.
func (f *Frame) Effects(body []*syntax.Stmt) *Effects {
	w := &walker{Effects: &Effects{}, top: f, frame: f}
	w.block(body)
	return w.Effects
}

// EffectsOf returns those of some expressions of a statement, which may be nil.
func (f *Frame) EffectsOf(s *syntax.Stmt, all ...*syntax.Expr) *Effects {
	w := &walker{Effects: &Effects{}, top: f, frame: f, stmt: s}
	w.values(all)
	return w.Effects
}

func first(known **syntax.Stmt, s *syntax.Stmt) {
	if *known == nil {
		*known = s
	}
}

func (w *walker) block(body []*syntax.Stmt) {
	const mostSteps, mostInAll = 100_000, 20_000_000
	for _, s := range body {
		w.stmt = s
		if w.steps > mostSteps || w.top.program.steps > mostInAll && w.frame != w.top {
			w.doubt()
			return
		}
		w.statement(s)
	}
}

func (w *walker) doubt() {
	first(&w.Unknown, w.stmt)
	first(&w.Doubtful, w.stmt)
}

func (w *walker) statement(s *syntax.Stmt) {
	w.steps++
	w.top.program.steps++
	if s.Kind == syntax.Unknown || s.IsDoubtful || s.Procedure.IsOpaque && w.frame != w.top {
		w.doubt()
	}
	if s.Kind == syntax.Case {
		w.assigned = nil // a jump may have passed over anything
	}
	switch s.Kind {
	case syntax.If:
		w.values(s.Exprs)
		w.branches(conditionOf(s), func() { w.block(s.Body) }, func() { w.block(s.Else) })
	case syntax.Repeat:
		w.value(s.Loop.Start)
		w.values(s.Exprs)
		w.maybe(func() {
			w.block(s.Body)
			w.stmt = s
			w.value(s.Loop.Advance)
		})
	case syntax.Switch:
		w.values(s.Exprs)
		w.maybe(func() { w.block(s.Body) })
	case syntax.Directed:
		first(&w.Outside, s)
		for _, array := range s.Directive.Items("redistribute", "realign", "::") {
			w.access(array, true, false)
		}
		w.block(s.Body)
	default:
		w.values(s.Exprs)
		w.block(s.Body)
		if s.Targets != nil {
			w.jumps()
		}
	}
}

// jumps notes that later assignments may be passed over, by filling the room for them.
func (w *walker) jumps() {
	for len(w.assigned) < mostAssigned {
		w.assigned = append(w.assigned, nil)
	}
}

const mostAssigned = 200

func conditionOf(s *syntax.Stmt) *syntax.Expr {
	if len(s.Exprs) == 0 {
		return nil
	}
	return s.Exprs[0]
}

// branches walks two ways of which one is taken.
func (w *walker) branches(condition *syntax.Expr, then, otherwise func()) {
	before, atBorder := slices.Clone(w.assigned), w.atBorder
	compares := func(operators ...string) bool {
		return condition.Has(func(e *syntax.Expr) bool {
			return e.Kind == syntax.Binary && slices.Contains(operators, e.Text) &&
				(e.Args[0].Kind == syntax.Name || e.Args[1].Kind == syntax.Name)
		})
	}
	w.atBorder = atBorder || compares("==")
	then()
	afterThen := w.assigned
	w.assigned, w.atBorder = before, atBorder || compares("!=", "<", ">", "<=", ">=")
	otherwise()
	hasJumped := slices.Contains(afterThen, nil) || slices.Contains(w.assigned, nil)
	w.assigned = slices.DeleteFunc(w.assigned, func(s *syntax.Symbol) bool { return !slices.Contains(afterThen, s) })
	w.atBorder = atBorder
	if hasJumped {
		w.jumps()
	}
}

func (w *walker) maybe(walk func()) { w.branches(nil, walk, func() {}) }

func (w *walker) values(all []*syntax.Expr) {
	for _, e := range all {
		w.value(e)
	}
}

func (w *walker) value(e *syntax.Expr) {
	if e == nil {
		return
	}
	w.steps++
	switch {
	case e.Kind == syntax.Name || e.Kind == syntax.Element || e.Kind == syntax.Member ||
		e.Kind == syntax.Unary && e.Text == "*":
		w.access(e, false, false)
	case e.Kind == syntax.Assign:
		w.values(e.Args[1:])
		if e.Text != "=" {
			w.access(e.Args[0], false, false)
		}
		w.access(e.Args[0], true, true)
	case e.Kind == syntax.Call:
		w.call(e)
	case e.Kind == syntax.Conditional:
		w.value(e.Args[0])
		w.branches(e.Args[0], func() { w.value(e.Args[1]) }, func() { w.value(e.Args[2]) })
	case e.Kind == syntax.Binary && (e.Text == "&&" || e.Text == "||"):
		w.value(e.Args[0])
		w.maybe(func() { w.value(e.Args[1]) })
	default:
		w.values(e.Args)
	}
}

// access notes one of a variable. A write is sure if it replaces all of what it names.
func (w *walker) access(e *syntax.Expr, isWrite, isSure bool) {
	a := Access{Symbol: anywhere, Expr: e, Stmt: w.stmt, IsWrite: isWrite, IsInCall: w.frame != w.top,
		isAtBorder: w.atBorder}
	if e.Kind == syntax.Member {
		w.values(e.Args[1:])
		w.access(e.Args[0], isWrite, false)
		return
	}
	w.values(e.Args)
	if s := e.Symbol; s != nil {
		if s.IsUndeclared {
			w.doubt()
		}
		b := w.frame.lookUp(s)
		a.Symbol, a.Subscripts = b.symbol, b.subscripts
		if e.Kind == syntax.Element && !b.isReshaped && len(e.Args) == s.Rank() {
			a.Subscripts = w.frame.subscripts(e)
		}
		if e.Kind == syntax.Element && e.File.Language == dvm.C && s.Rank() < len(e.Args) {
			a.Symbol = anywhere // its type is not known
		}
		if s.Value != nil && !isWrite || w.isTemporary(a.Symbol) {
			return
		}
	} else if e.Kind == syntax.Call { // an element of an array whose declaration is missing
		w.doubt()
	} else if e.Kind != syntax.Unary {
		return
	}
	a.IsCarried = !isWrite && !slices.Contains(w.assigned, a.Symbol)
	if isSure && e.Kind == syntax.Name && a.Symbol.Rank() == 0 && len(w.assigned) < mostAssigned &&
		!slices.Contains(w.assigned, a.Symbol) {
		w.assigned = append(w.assigned, a.Symbol)
	}
	w.Accesses = append(w.Accesses, a)
}

// isTemporary reports whether a variable lives only during one of the calls that are being walked.
func (w *walker) isTemporary(s *syntax.Symbol) bool {
	if s.IsSaved || s.Link != "" || s.Rank() > 0 && w.top.program.IsEscaped(s) {
		return false
	}
	for f := w.frame; f != w.top; f = f.caller {
		if s.Owner == f.procedure {
			return true
		}
	}
	return false
}

func (w *walker) call(call *syntax.Expr) {
	stmt, outer, p := w.stmt, w.frame, w.top.program
	callee := p.Callee(stmt, call)
	if callee == nil {
		w.libraryCall(call)
		return
	}
	for i, argument := range call.Args {
		// The callee's own accesses count for what is passed by reference.
		e, dummy := bare(argument), dummyFor(callee, i, argument)
		isReference := e.Symbol != nil && e.Kind != syntax.Call && dummy != nil &&
			(e.File.Language != dvm.C || e.Kind == syntax.Name && dummy.Rank() > 0)
		if isReference {
			w.values(e.Args)
		} else {
			w.value(e)
		}
	}
	switch inner := outer.enter(callee, call); {
	case inner == nil:
		w.doubt()
	case !w.skipsDirectives || !p.directs[callee]:
		assigned := w.assigned // the callee may return at any point
		w.frame = inner
		w.block(callee.Body)
		w.frame, w.stmt, w.assigned = outer, stmt, assigned
	}
}

func (w *walker) libraryCall(call *syntax.Expr) {
	kind := routineOf(call)
	if kind == notInLibrary {
		first(&w.Unknown, w.stmt)
	}
	if kind != computes {
		first(&w.Outside, w.stmt)
	}
	for _, argument := range call.Args {
		w.value(argument)
		if kind == notInLibrary || kind == readsIn || kind == changes {
			w.mayChange(argument)
		}
	}
}

// mayChange notes a write to what an argument refers to.
func (w *walker) mayChange(argument *syntax.Expr) {
	e, inC := referent(argument), argument.File.Language == dvm.C
	switch {
	case e.Kind == syntax.List: // an implied DO
		for _, item := range e.Args {
			w.mayChange(item)
		}
	case e.Kind == syntax.Call, e.Kind == syntax.Number:
	case !inC || e != bare(argument) || isArrayValue(e):
		whole := *e
		if inC && e.Kind == syntax.Element { // it may write on from there
			whole.Kind, whole.Args = syntax.Name, nil
		}
		w.access(&whole, true, false)
	case e.Kind != syntax.Name && e.Kind != syntax.Element: // it may be an address
		w.access(&syntax.Expr{Kind: syntax.Unary, Text: "*", Span: e.Span}, true, false)
	}
}
