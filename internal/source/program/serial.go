package program

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// SerialCode is a statement that every process runs whole, and that may take long: an outermost loop
// that holds no parallel one, or in Fortran a statement on whole arrays.
type SerialCode struct {
	*syntax.Stmt
	Task          Task    // the one that should take the most of its time
	Array         string  // that the task is about; empty for Computing
	Seconds       float64 // of all its runs. That is good for an order of magnitude at best
	IsGuess       bool    // not even for that: its passes, or whether it runs, are unknown
	FetchesRemote bool    // it has a REMOTE_ACCESS, or stands under one
}

// Task is what serial code spends time on.
type Task uint8

// The tasks.
const (
	Computing Task = iota
	Accessing      // elements of distributed arrays, each through a call of the runtime
	Printing       // the elements of an array as text
	Scanning       // them from text
	tasks
)

// IsFormatted reports whether the task is input or output.
func (t Task) IsFormatted() bool { return t == Printing || t == Scanning }

// estimator works out each statement's figures once, and so ends in a recursion.
type estimator struct {
	*Program
	isAsked map[*syntax.Stmt]bool
	callers map[*syntax.Procedure][]*syntax.Stmt
	efforts map[*syntax.Stmt]effort
	runs    map[*syntax.Stmt]count
}

// SerialCode returns that among some statements, the longest first. They are all that one part of the
// program runs, with those of the procedures that it calls, each after its parent or its first call.
func (p *Program) SerialCode(statements []*syntax.Stmt) (found []SerialCode) {
	e := estimator{
		Program: p, isAsked: map[*syntax.Stmt]bool{}, callers: map[*syntax.Procedure][]*syntax.Stmt{},
		efforts: map[*syntax.Stmt]effort{}, runs: map[*syntax.Stmt]count{},
	}
	for _, s := range statements {
		e.isAsked[s] = true
		for _, callee := range p.Callees(s) {
			e.callers[callee] = append(e.callers[callee], s)
		}
	}
	isWithin := map[*syntax.Stmt]bool{}
	for _, s := range statements {
		callers := e.callers[s.Procedure]
		isWithin[s] = isWithin[s.Parent] ||
			callers != nil && !slices.ContainsFunc(callers, func(call *syntax.Stmt) bool { return !isWithin[call] })
		if isWithin[s] || !s.IsLoop() && e.ownEffort(s).passes == 0 || e.onlyRepeatsNests(s) {
			continue
		}
		if all := e.effortOf(s); !all.hasParallel && (all.passes > fewPasses || s.IsLoop() && all.isGuess) {
			found, isWithin[s] = append(found, newSerialCode(s, all, e.runsOf(s))), true
		}
	}
	slices.SortStableFunc(found, func(a, b SerialCode) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return found
}

// onlyRepeatsNests reports whether a loop calls procedures with large nests, as that over the steps of time does. Those
// nests are the ones to name.
func (e *estimator) onlyRepeatsNests(loop *syntax.Stmt) (found bool) {
	const large = 10_000 // passes, which are more than those over one row
	syntax.Walk(loop.Body, func(s *syntax.Stmt) bool {
		for _, callee := range e.Callees(s) {
			found = found || callee != nil && slices.ContainsFunc(callee.Body, func(inner *syntax.Stmt) bool {
				return e.effortOf(inner).passes >= large
			})
		}
		return !s.IsLoop()
	})
	return found && loop.IsLoop()
}

// shareOf guesses how often a choice is taken. One with a remainder is for every so many steps.
func shareOf(choice *syntax.Stmt) float64 {
	isRemainder := func(e *syntax.Expr) bool { return e.Text == "%" || e.Text == "mod" }
	if slices.ContainsFunc(choice.Exprs, func(e *syntax.Expr) bool { return e.Has(isRemainder) }) {
		return 0.05
	}
	return 0.5
}

func newSerialCode(s *syntax.Stmt, e effort, runs count) SerialCode {
	code := SerialCode{Stmt: s, IsGuess: e.isGuess || runs.isGuess}
	code.FetchesRemote = e.fetchesData || s.Around(fetchesRemote) != nil
	for task := range tasks {
		code.Seconds += runs.number * e.seconds[task]
		if e.seconds[task] > e.seconds[code.Task] {
			code.Task = task
		}
	}
	if code.Task == Accessing && e.seconds[Printing]+e.seconds[Scanning] > e.seconds[Accessing]/10 {
		code.Task = Printing // it cannot become a parallel loop
		if e.seconds[Scanning] > e.seconds[Printing] {
			code.Task = Scanning
		}
	}
	code.Array = cmp.Or(e.arrays[code.Task], e.arrays[Accessing])
	if code.Task == Computing || code.Array == "" {
		code.Task, code.Array = Computing, ""
	}
	return code
}

func fetchesRemote(s *syntax.Stmt) bool { return s.IsDirective("remote_access") }

// runsOf returns how often a statement runs in one run of those that were asked about.
func (e *estimator) runsOf(s *syntax.Stmt) count {
	if known, isKnown := e.runs[s]; isKnown {
		return known
	}
	runs := count{number: 1}
	e.runs[s] = count{number: 1, isGuess: true}
	switch parent, callers := s.Parent, e.callers[s.Procedure]; {
	case e.isAsked[parent] && parent.IsLoop():
		runs = e.runsOf(parent).times(passesOfLoop(parent.Loop))
	case e.isAsked[parent] && isChoice(parent):
		runs = e.runsOf(parent).times(count{number: shareOf(parent), isGuess: true})
	case e.isAsked[parent]:
		runs = e.runsOf(parent)
	case callers != nil:
		runs.number = 0
		for _, call := range callers {
			calls := e.runsOf(call)
			runs = count{runs.number + calls.number, runs.isGuess || calls.isGuess}
		}
	}
	e.runs[s] = runs
	return runs
}

func isChoice(s *syntax.Stmt) bool { return s.Kind == syntax.If || s.Kind == syntax.Switch }
