package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// flow has every path through the program. It is the graphs of the procedures with directives, copied for
// each call, so that each copy knows which arrays its dummies are. A parallel loop is one step of it.
type flow struct {
	program *Program
	steps   []*step // the first leads to the main program, and to each procedure with an unknown caller
	frames  map[*syntax.Procedure][]*frame

	room      int  // for further steps; while it is built
	isCut     bool // it was too large, and has only each procedure by itself
	isRunning map[*syntax.Procedure]bool
	recurs    map[*syntax.Procedure]bool

	dominance *dominance
	moves     map[*syntax.Symbol]*moves
}

// step is a node in one call, or a gap.
type step struct {
	id int
	*frame
	node         *node
	gap          *syntax.Gap // anything may happen here
	next, before []*step
}

// directive returns the one that the step carries out, or nil.
func (s *step) directive() *syntax.Directive {
	if s.node == nil || s.node.stmt == nil || s.node.stmt.Directive == nil || s.parts[s.node.stmt].first != s.node {
		return nil
	}
	return s.node.stmt.Directive
}

func (p *Program) flow() *flow {
	if p.paths == nil {
		p.paths = p.newFlow(false)
	}
	if p.paths == nil {
		p.paths = p.newFlow(true)
	}
	return p.paths
}

// stepsOf returns those at which a statement begins, one for each call of its procedure.
func (p *Program) stepsOf(s *syntax.Stmt) (all []*step) {
	if s == nil || s.Procedure == nil {
		return nil
	}
	for _, f := range p.flow().frames[s.Procedure] {
		if part := f.parts[s]; part != nil {
			all = append(all, f.steps[part.first.id])
		} else if at := f.nodeOf(s); at != nil {
			all = append(all, f.steps[at.id])
		}
	}
	return all
}

// nodeOf returns the first node of a statement, or nil.
func (g *graph) nodeOf(s *syntax.Stmt) *node {
	if i := slices.IndexFunc(g.nodes, func(n *node) bool { return n.stmt == s }); i >= 0 {
		return g.nodes[i]
	}
	return nil
}

// likelySteps prefers those that the main program leads to.
func (p *Program) likelySteps(s *syntax.Stmt) []*step {
	all := p.stepsOf(s)
	if seen := slices.DeleteFunc(slices.Clone(all), func(s *step) bool { return !s.isSeen }); len(seen) > 0 {
		return seen
	}
	return all
}

// newFlow returns nil if the calls make it too large.
func (p *Program) newFlow(isCut bool) *flow {
	const spare, perStatement = 300_000, 16
	f := &flow{
		program: p, frames: map[*syntax.Procedure][]*frame{}, isCut: isCut, room: spare,
		isRunning: map[*syntax.Procedure]bool{}, recurs: map[*syntax.Procedure]bool{},
	}
	for _, statements := range p.byFile {
		f.room += perStatement * len(statements)
	}
	f.add(&step{})
	if p.Main != nil {
		f.start(p.Main)
	}
	isStarted := map[*syntax.Procedure]bool{p.Main: true}
	for _, procedure := range p.procedures {
		if p.directs[procedure] && !isStarted[procedure] &&
			(isCut || p.hasUnknownCaller(procedure) || len(p.callers[procedure]) == 0) {
			isStarted[procedure] = true
			f.start(procedure)
		}
	}
	for _, procedure := range p.procedures {
		if p.directs[procedure] && !isStarted[procedure] && (f.frames[procedure] == nil || f.recurs[procedure]) {
			f.start(procedure)
		}
	}
	if f.room < 0 && !isCut {
		return nil
	}
	return f
}

func (f *flow) add(s *step) *step {
	s.id, f.steps, f.room = len(f.steps), append(f.steps, s), f.room-1
	return s
}

func lead(from, to *step) *step {
	from.next, to.before = append(from.next, to), append(to.before, from)
	return to
}

// start adds a procedure as the program's beginning, or as called from what is unknown.
func (f *flow) start(procedure *syntax.Procedure) {
	p := f.program
	called := &frame{graph: p.graphOf(procedure), program: p, isSeen: procedure == p.Main}
	if procedure == p.Main {
		f.copy(called, f.steps[0])
		return
	}
	gap := p.unknownCaller(procedure)
	if f.isCut {
		gap = syntax.NewGap(syntax.TooLarge, procedure.Name, procedure.Span)
	} else if f.recurs[procedure] {
		gap = syntax.NewGap(syntax.Recursion, procedure.Name, procedure.Span)
	}
	lead(f.copy(called, lead(f.steps[0], f.add(&step{gap: gap}))), f.add(&step{gap: gap}))
}

// copy adds the steps of one call after a step, and returns the last.
func (f *flow) copy(called *frame, from *step) *step {
	f.frames[called.procedure], f.isRunning[called.procedure] = append(f.frames[called.procedure], called), true
	called.steps = make([]*step, len(called.nodes))
	ends, doubt := make([]*step, len(called.nodes)), f.program.doubtAbout(called.procedure)
	var loop *part // the parallel one that holds the present node
	for i, n := range called.nodes {
		if loop != nil && loop.holds(n) {
			called.steps[i], ends[i] = called.steps[loop.first.id], ends[loop.first.id]
			continue
		}
		called.steps[i] = f.add(&step{frame: called, node: n, gap: doubt})
		ends[i] = f.calls(called.steps[i])
		if d := called.steps[i].directive(); d != nil && d.Keyword() == "parallel" {
			loop = called.parts[n.stmt]
		}
	}
	for i, n := range called.nodes {
		for _, next := range n.next {
			if to := called.steps[next.id]; to != called.steps[i] {
				f.connect(ends[i], to, next)
			}
		}
	}
	f.isRunning[called.procedure] = false
	lead(from, called.steps[called.entry.id])
	return ends[called.exit.id]
}

// connect follows an edge of a graph. A jump into a parallel loop, as to a label that ends an outer loop too,
// may pass the directive by.
func (f *flow) connect(from, to *step, target *node) {
	if to.node != target {
		gap := syntax.NewGap(syntax.Unlisted, "a jump into a parallel loop", to.node.stmt.Span)
		from = lead(from, f.add(&step{gap: gap}))
		lead(from, to.steps[to.parts[to.node.stmt].after.id])
	}
	lead(from, to)
}

// calls copies in the procedures with directives that a step calls, and returns the step that ends it. What the
// node itself does may come before the calls or after them, so it then has a step in both places.
func (f *flow) calls(first *step) *step {
	s := first.node.stmt
	var calls []*syntax.Expr
	for _, e := range first.node.exprs {
		e.Walk(func(e *syntax.Expr) bool {
			if e.Kind == syntax.Call && f.program.directs[f.program.Callee(s, e)] {
				calls = append(calls, e)
			}
			return true
		})
	}
	if calls == nil {
		return first
	}
	whole := first.node.exprs[0]
	if whole.Kind == syntax.Assign {
		whole = whole.Args[len(whole.Args)-1]
	}
	end := first
	if len(calls) == 1 && len(first.node.exprs) == 1 && calls[0] == bare(whole) {
		end = f.call(first, calls[0])
	} else {
		for _, call := range calls { // they may be made in any order, or not at all
			lead(f.call(first, call), first)
		}
	}
	return lead(end, f.add(&step{frame: first.frame, node: first.node, gap: first.gap}))
}

func (f *flow) call(from *step, call *syntax.Expr) *step {
	callee := f.program.Callee(from.node.stmt, call)
	switch {
	case f.isRunning[callee]:
		f.recurs[callee] = true
		return lead(from, f.add(&step{gap: syntax.NewGap(syntax.Recursion, callee.Name, callee.Span)}))
	case f.isCut || f.room < 0:
		return lead(from, f.add(&step{gap: syntax.NewGap(syntax.TooLarge, callee.Name, call.Span)}))
	}
	return f.copy(from.enter(callee, from.node.stmt, call), from)
}
