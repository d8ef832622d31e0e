package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// The flow is a graph of every path through the program. A procedure with directives is copied into
// it for each call, so that each copy knows which arrays its dummies are. A parallel loop is one node.
// Where paths are not known, a node says that anything may happen there.

type flow struct {
	nodes     []*node
	starts    []*node
	instances map[*syntax.Stmt][]*Instance
	isCut     bool // it was too large, and has only each procedure by itself

	moves map[*syntax.Symbol][]*node // for each array that is moved: by node, its latest move
	edges *edgeFlow
}

type node struct {
	id   int
	role role
	next []*node
	*Frame
	stmt  *syntax.Stmt
	exprs []*syntax.Expr
}

type role uint8

const (
	passes    role = iota
	evaluates      // its expressions
	mayEvaluate
	directs // its statement's directive, with the loop of a parallel one
	creates // arrays: those of its statement, or else of its procedure
	anything
)

// Instance is a statement in one call of its procedure.
type Instance struct {
	*Frame
	at, after *node
}

// Instances returns those of a directive, or of a loop directly under REMOTE_ACCESS. There is at least one,
// unless it stands within a parallel loop.
func (p *Program) Instances(s *syntax.Stmt) []*Instance { return p.graph().instances[s] }

// knownInstances prefers those that the main program leads to.
func (p *Program) knownInstances(s *syntax.Stmt) []*Instance {
	all := p.Instances(s)
	if known := slices.DeleteFunc(slices.Clone(all),
		func(in *Instance) bool { return !in.comesFromMain() }); len(known) > 0 {
		return known
	}
	return all
}

func (p *Program) graph() *flow {
	if p.flow == nil {
		p.flow = p.build(false)
	}
	if p.flow == nil {
		p.flow = p.build(true)
	}
	return p.flow
}

// build returns nil if the calls make the graph too large.
func (p *Program) build(isCut bool) *flow {
	g := &flow{instances: map[*syntax.Stmt][]*Instance{}, isCut: isCut}
	b := &builder{flow: g, program: p, isCopied: map[*syntax.Procedure]bool{}}
	for _, statements := range p.byFile {
		b.room += 4 * len(statements)
	}
	start := func(procedure *syntax.Procedure) {
		frame, end := &Frame{program: p, procedure: procedure}, b.add(&node{})
		begin := b.add(&node{})
		if !procedure.IsMain {
			begin.role, end.role = anything, anything
		}
		begin.next = []*node{b.procedure(frame, end)}
		g.starts = append(g.starts, begin)
	}
	if p.Main != nil {
		start(p.Main)
	}
	for _, procedure := range p.procedures {
		mayBeCalled := p.hasUnread || p.isTaken[procedure.Name] || (p.callsUnknown || p.Main == nil) &&
			procedure.IsExternal
		if procedure != p.Main && p.directs[procedure] && (mayBeCalled || isCut || b.recurs[procedure] ||
			len(p.callers[procedure]) == 0) {
			start(procedure)
		}
	}
	for _, procedure := range p.procedures {
		if p.directs[procedure] && (!b.isCopied[procedure] || b.recurs[procedure]) {
			start(procedure)
		}
	}
	if b.isFull() {
		return nil
	}
	return g
}

type builder struct {
	*flow
	program  *Program
	room     int
	isCopied map[*syntax.Procedure]bool
	recurs   map[*syntax.Procedure]bool
	*activation
}

// activation is the state of building one copy of a procedure.
type activation struct {
	frame         *Frame
	end           *node
	labels        map[string]*node
	hidden        map[string][]*node // where a label within a parallel loop may lead
	heads, afters map[*syntax.Stmt]*node
}

func (b *builder) isFull() bool {
	const spare = 200_000
	return !b.isCut && len(b.nodes) > b.room+spare
}

func (b *builder) add(n *node) *node {
	n.id, b.nodes = len(b.nodes), append(b.nodes, n)
	return n
}

func (b *builder) node(r role, s *syntax.Stmt, next ...*node) *node {
	return b.add(&node{role: r, stmt: s, Frame: b.frame, next: next})
}

// procedure, like the methods below, takes the node that follows, and returns the first of its own.
func (b *builder) procedure(frame *Frame, end *node) *node {
	outer := b.activation
	b.activation = &activation{
		frame: frame, end: end, labels: map[string]*node{}, hidden: map[string][]*node{},
		heads: map[*syntax.Stmt]*node{}, afters: map[*syntax.Stmt]*node{},
	}
	b.isCopied[frame.procedure] = true
	first := b.node(creates, nil, b.block(frame.procedure.Body, end))
	for label, n := range b.labels {
		if n.next == nil {
			n.role, n.next = anything, append(b.hidden[label], end)
		}
	}
	b.activation = outer
	return first
}

func (b *builder) block(body []*syntax.Stmt, next *node) *node {
	for _, s := range slices.Backward(body) {
		isDoubtful := s.IsDoubtful || s.Kind == syntax.Unknown || s.Procedure.IsOpaque
		if isDoubtful {
			next = b.node(anything, s, next)
		}
		first := b.statement(s, next)
		if isDoubtful {
			first = b.node(anything, s, first, next)
		}
		if s.Label != "" {
			b.label(s.Label).next = []*node{first}
			first = b.label(s.Label)
		}
		next = first
	}
	return next
}

func (b *builder) label(name string) *node {
	if b.labels[name] == nil {
		b.labels[name] = b.node(passes, nil)
	}
	return b.labels[name]
}

func (b *builder) statement(s *syntax.Stmt, next *node) *node {
	var targets []*node
	for _, label := range s.Targets {
		targets = append(targets, b.label(label))
	}
	switch s.Kind {
	case syntax.If:
		return b.evaluate(s, s.Exprs, b.block(s.Body, next), b.block(s.Else, next))
	case syntax.Repeat:
		return b.loop(s, next)
	case syntax.Switch:
		b.heads[s], b.afters[s] = b.node(passes, s, next), next
		b.block(s.Body, next)
		return b.evaluate(s, s.Exprs, b.heads[s])
	case syntax.Case:
		if head := b.heads[s.Around(func(s *syntax.Stmt) bool { return s.Kind == syntax.Switch })]; head != nil {
			head.next = append(head.next, next)
		}
		return next
	case syntax.Break, syntax.Continue:
		return b.leave(s, next)
	case syntax.Return:
		return b.evaluate(s, s.Exprs, b.end)
	case syntax.Goto:
		return b.evaluate(s, s.Exprs, targets...)
	case syntax.Directed:
		return b.directive(s, next)
	}
	if len(s.Exprs) == 1 && s.Exprs[0].Kind == syntax.Call && routineOf(s.Exprs[0]) == ends &&
		b.program.Callee(s, s.Exprs[0]) == nil {
		return b.evaluate(s, s.Exprs)
	}
	b.afters[s] = next
	first := b.evaluate(s, s.Exprs, append(targets, b.block(s.Body, next))...)
	if slices.ContainsFunc(s.Declared, func(s *syntax.Symbol) bool { return s.IsDistributed }) {
		return b.node(creates, s, first)
	}
	return first
}

func (b *builder) leave(s *syntax.Stmt, next *node) *node {
	target := b.afters[s.Left()]
	if s.Kind == syntax.Continue {
		target = b.heads[s.Left()]
	}
	if target == nil {
		return b.node(anything, s, next)
	}
	return target
}

func (b *builder) loop(s *syntax.Stmt, next *node) *node {
	test := b.node(passes, s)
	b.heads[s], b.afters[s] = b.evaluate(s, []*syntax.Expr{s.Loop.Advance}, test), next
	body := b.block(s.Body, b.heads[s])
	test.next = []*node{b.evaluate(s, s.Exprs, body, next)}
	if s.Loop.TestsLast {
		return body
	}
	first := b.evaluate(s, []*syntax.Expr{s.Loop.Start}, test)
	if s.Around(func(s *syntax.Stmt) bool { return s.IsDirective("remote_access") }) != nil {
		b.instances[s] = append(b.instances[s], &Instance{Frame: b.frame, at: first, after: next})
	}
	return first
}

func (b *builder) directive(s *syntax.Stmt, next *node) *node {
	n := b.node(directs, s, next)
	b.instances[s] = append(b.instances[s], &Instance{Frame: b.frame, at: n, after: next})
	if !s.IsDirective("parallel") {
		n.next[0] = b.block(s.Body, next)
		return n
	}
	syntax.Walk(s.Body, func(inner *syntax.Stmt) bool {
		if inner.Label != "" {
			b.hidden[inner.Label] = []*node{n, next}
		}
		return true
	})
	return n
}

// evaluate copies in the procedures with directives that some expressions call.
func (b *builder) evaluate(s *syntax.Stmt, exprs []*syntax.Expr, next ...*node) *node {
	last := b.node(evaluates, s, next...)
	last.exprs = exprs
	var calls []*syntax.Expr
	for _, e := range exprs {
		e.Walk(func(e *syntax.Expr) bool {
			if e.Kind == syntax.Call && b.program.directs[b.program.Callee(s, e)] {
				calls = append(calls, e)
			}
			return true
		})
	}
	if calls == nil {
		return last
	}
	first := b.node(mayEvaluate, s)
	first.exprs = exprs
	whole := exprs[0]
	if whole.Kind == syntax.Assign {
		whole = whole.Args[len(whole.Args)-1]
	}
	if len(calls) == 1 && len(exprs) == 1 && calls[0] == bare(whole) {
		first.next = []*node{b.call(s, calls[0], last)}
		return first
	}
	first.next = []*node{last} // the calls may be made in any order, or not at all
	for _, call := range calls {
		first.next = append(first.next, b.call(s, call, first))
	}
	return first
}

func (b *builder) call(s *syntax.Stmt, call *syntax.Expr, next *node) *node {
	callee := b.program.Callee(s, call)
	frame := b.frame.enter(callee, call)
	if frame == nil {
		if b.recurs == nil {
			b.recurs = map[*syntax.Procedure]bool{}
		}
		b.recurs[callee] = true
	}
	if frame == nil || b.isCut || b.isFull() {
		return b.node(anything, s, next)
	}
	frame.forgetValues()
	return b.procedure(frame, next)
}

// effects returns those of a node, without the procedures that have nodes of their own.
func (n *node) effects() *Effects {
	w := &walker{Effects: &Effects{}, top: n.Frame, frame: n.Frame, stmt: n.stmt, skipsDirectives: n.role != directs}
	switch {
	case n.role == anything:
		w.Unknown, w.Doubtful = &syntax.Stmt{}, &syntax.Stmt{}
	case n.role == directs && n.stmt.IsDirective("parallel"):
		w.block(n.stmt.Body)
	default:
		w.values(n.exprs)
	}
	return w.Effects
}

// IsReadAfter reports whether the value that a scalar has after the statement may be read.
func (in *Instance) IsReadAfter(s *syntax.Symbol) Answer {
	p, answer := in.program, No
	if p.IsEscaped(s) {
		return Unknown
	}
	isOwn := s.IsLocal() && !s.IsSaved
	seen := map[*node]bool{in.after: true}
	for open := []*node{in.after}; len(open) > 0; open = open[1:] {
		n := open[0]
		e := n.effects()
		if slices.ContainsFunc(e.Accesses, func(a Access) bool { return a.Symbol == s && a.IsCarried }) ||
			n.role == directs && n.mentions(s) {
			return Yes
		}
		isOutside := n.Frame == nil // the end of a procedure whose caller is unknown
		if e.Doubtful != nil && !(isOutside && isOwn) || e.Unknown != nil && !s.IsLocal() {
			answer = Unknown
		}
		if n.role == evaluates && slices.Contains(e.assigned, s) {
			continue
		}
		for _, next := range n.next {
			if !seen[next] {
				seen[next], open = true, append(open, next)
			}
		}
	}
	return answer
}

// mentions reports whether a directive uses the value of a variable.
func (n *node) mentions(s *syntax.Symbol) bool {
	d := n.stmt.Directive
	isIt := func(e *syntax.Expr) bool { return n.Resolve(e.Symbol) == s }
	has := func(items []*syntax.Expr) bool {
		return slices.ContainsFunc(items, func(e *syntax.Expr) bool { return e.Has(isIt) })
	}
	return !has(d.Items("parallel", "private")) &&
		slices.ContainsFunc(d.Clauses, func(c syntax.Clause) bool { return has(c.Items) })
}
