package program

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// secondsOf is about what each task takes for one element.
var secondsOf = [tasks]float64{Computing: 1e-9, Accessing: 1e-7, Printing: 5e-7, Scanning: 5e-7}

// The passes that are assumed where the source does not show them, and those that take no time to speak of.
const passesOfCounted, passesOfOthers, fewPasses = 1000, 100, 100

// effort is what one run of some code does.
type effort struct {
	passes                            float64 // of its loops, and over the elements of whole arrays
	seconds                           [tasks]float64
	arrays                            [tasks]string
	isGuess, hasParallel, fetchesData bool
}

func (e *effort) add(other effort, times float64) {
	e.passes += times * other.passes
	for task := range tasks {
		e.seconds[task] += times * other.seconds[task]
		e.arrays[task] = cmp.Or(e.arrays[task], other.arrays[task])
	}
	e.isGuess, e.hasParallel = e.isGuess || other.isGuess, e.hasParallel || other.hasParallel
	e.fetchesData = e.fetchesData || other.fetchesData
}

func (e *effort) spend(task Task, array string, elements float64) {
	e.seconds[task] += elements * secondsOf[task]
	e.arrays[task] = cmp.Or(e.arrays[task], array)
}

// count is a number of runs, passes or elements.
type count struct {
	number  float64
	isGuess bool
}

func (c count) times(other count) count {
	return count{c.number * other.number, c.isGuess || other.isGuess}
}

// effortOf returns that of a statement with all that it holds and calls.
func (e *estimator) effortOf(s *syntax.Stmt) (all effort) {
	if known, isKnown := e.efforts[s]; isKnown {
		return known
	}
	if s.IsDirective("parallel") {
		return effort{hasParallel: true}
	}
	e.efforts[s] = effort{isGuess: true}
	var held effort
	for _, inner := range slices.Concat(s.Body, s.Else) {
		held.add(e.effortOf(inner), 1)
	}
	if isChoice(s) && held.passes <= fewPasses { // such input and output is for errors or progress
		held.seconds[Printing], held.seconds[Scanning] = 0, 0
	}
	all = e.ownEffort(s)
	all.add(held, 1)
	for _, callee := range e.Callees(s) {
		if callee == nil {
			all.isGuess = true
			continue
		}
		for _, inner := range callee.Body {
			all.add(e.effortOf(inner), 1)
		}
	}
	if s.IsLoop() {
		pass, passes := all, passesOfLoop(s.Loop)
		pass.passes++
		all = effort{isGuess: passes.isGuess}
		all.add(pass, passes.number)
	}
	e.efforts[s] = all
	return all
}

// ownEffort returns that of a statement's own expressions, without the procedures that they call.
func (p *Program) ownEffort(s *syntax.Stmt) (own effort) {
	own.fetchesData = fetchesRemote(s)
	own.spend(Computing, "", 1)
	onElements := func(task Task, items []*syntax.Expr) {
		for _, item := range items {
			elements := elementsOf(item)
			own.spend(task, arrayIn(item), elements.number)
			own.passes += elements.number - 1
			own.isGuess = own.isGuess || elements.isGuess
		}
	}
	if IsOnWholeArrays(s) {
		onElements(Computing, s.Exprs[0].Args[:1])
	}
	isInRegion := s.Around(func(outer *syntax.Stmt) bool { return outer.IsDirective("region") }) != nil
	s.WalkExprs(func(e *syntax.Expr) bool {
		if task := formatting(s, e); task != Computing {
			onElements(task, e.Args)
		}
		if e.Kind == syntax.Assign && !inC(e.Span) { // there, only an assignment asks who has the element
			e = e.Args[0]
		} else if !inC(e.Span) {
			return true
		}
		if e.Kind == syntax.Element && e.Symbol != nil && p.Identity(e.Symbol).IsDistributed && !isInRegion {
			own.spend(Accessing, e.Symbol.Name, 1)
		}
		return true
	})
	return own
}

// formatting returns Printing or Scanning for a call that does that to its arguments.
func formatting(s *syntax.Stmt, e *syntax.Expr) Task {
	switch {
	case e.Kind != syntax.Call:
	case inC(e.Span) && (e.Text == "printf" || e.Text == "fprintf"):
		return Printing
	case inC(e.Span) && (e.Text == "scanf" || e.Text == "fscanf"):
		return Scanning
	case len(s.Exprs) < 2 || e != s.Exprs[1]: // the first is the control list, and the second the items
	case s.Form == "print", s.Form == "write" && hasFormat(s.Exprs[0].Args):
		return Printing
	case s.Form == "read" && hasFormat(s.Exprs[0].Args):
		return Scanning
	}
	return Computing
}

func hasFormat(control []*syntax.Expr) bool {
	return len(control) == 0 || len(control) > 1 && control[1].Kind != syntax.Keyword ||
		slices.ContainsFunc(control, func(e *syntax.Expr) bool { return e.Kind == syntax.Keyword && e.Text == "fmt" })
}

// arrayIn returns the name of the first array of which an item has elements, or "".
func arrayIn(item *syntax.Expr) (name string) {
	item.Walk(func(e *syntax.Expr) bool {
		if name == "" && e.Symbol != nil && e.Symbol.Rank() > 0 && (e.Kind == syntax.Element || !inC(e.Span)) {
			name = e.Symbol.Name
		}
		return name == ""
	})
	return name
}

// elementsOf returns how many values an expression has. In Fortran it may be an array, a section or an implied DO.
func elementsOf(e *syntax.Expr) count {
	elements := count{number: 1}
	control := slices.IndexFunc(e.Args, func(e *syntax.Expr) bool { return e.Kind == syntax.Assign })
	switch {
	case inC(e.Span):
	case e.Kind == syntax.List && control > 0 && control+1 < len(e.Args):
		return elementsOf(e.Args[0]).times(passesBetween(e.Args[control].Args[1], e.Args[control+1]))
	case e.Kind == syntax.Name && e.Symbol != nil:
		for _, bounds := range e.Symbol.Bounds {
			elements = elements.times(extentOf(bounds))
		}
	case e.Kind == syntax.Element && e.Symbol != nil && len(e.Args) == e.Symbol.Rank():
		for dimension, subscript := range e.Args {
			if IsWholeDimension(subscript) {
				elements = elements.times(extentOf(e.Symbol.Bounds[dimension]))
			} else if subscript.Kind == syntax.Range {
				elements = elements.times(extentOf(subscript))
			}
		}
	}
	return elements
}

func extentOf(bounds *syntax.Expr) count {
	if bounds.Kind == syntax.Range && len(bounds.Args) > 1 {
		return passesBetween(bounds.Args[0], bounds.Args[1])
	}
	if extent, isKnown := bounds.Constant(); isKnown {
		return count{number: float64(max(extent, 1))}
	}
	return count{number: passesOfCounted, isGuess: true}
}

func passesOfLoop(l *syntax.Loop) count {
	if l.Index == nil {
		return count{number: passesOfOthers, isGuess: true}
	}
	return passesBetween(l.First, l.Last)
}

func passesBetween(first, last *syntax.Expr) count {
	from, hasFirst := first.Constant()
	to, hasLast := last.Constant()
	if !hasFirst || !hasLast {
		return count{number: passesOfCounted, isGuess: true}
	}
	return count{number: math.Abs(float64(to)-float64(from)) + 1}
}
