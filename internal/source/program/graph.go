package program

import "github.com/dvmstat/dvmstat/internal/source/syntax"

// graph has every path through one procedure, and through the bodies of its parallel loops too. All
// questions about paths are solved on it.
type graph struct {
	procedure   *syntax.Procedure
	nodes       []*node // in the order of the text, so those of one statement lie together
	entry, exit *node
	parts       map[*syntax.Stmt]*part // of each loop and directive
}

// node evaluates some expressions of a statement. If it tests a condition, its first successor is for true.
type node struct {
	id           int
	stmt         *syntax.Stmt // nil if it only joins or parts paths
	exprs        []*syntax.Expr
	next, before []*node
	isTest       bool
}

// part is the nodes of a statement: from the first up to the one after it.
type part struct {
	first, after        *node
	test, body, advance *node // of a loop. Its body has the nodes from body up to advance
}

func (p *part) holds(n *node) bool { return n.id >= p.first.id && n.id < p.after.id }

func (p *Program) graphOf(procedure *syntax.Procedure) *graph {
	if p.graphs[procedure] == nil {
		p.graphs[procedure] = p.newGraph(procedure)
	}
	return p.graphs[procedure]
}

type builder struct {
	*graph
	program *Program
	last    *node              // from which the next one is reached; nil after a jump
	labels  map[string][]*node // each branch of an #if may have one of a name
	marked  []*node            // those labels, in their order
	gotos   []jump
	returns []*node
	wild    []*node // that may jump to any label
	// By the loop or switch that they are about.
	breaks, continues map[*syntax.Stmt][]*node
	switches          map[*syntax.Stmt]*node
	hasDefault        map[*syntax.Stmt]bool
}

type jump struct {
	from  *node
	label string
}

func (p *Program) newGraph(procedure *syntax.Procedure) *graph {
	b := &builder{
		graph: &graph{procedure: procedure, parts: map[*syntax.Stmt]*part{}}, program: p,
		labels: map[string][]*node{},
		breaks: map[*syntax.Stmt][]*node{}, continues: map[*syntax.Stmt][]*node{},
		switches: map[*syntax.Stmt]*node{}, hasDefault: map[*syntax.Stmt]bool{},
	}
	b.entry = b.add(nil)
	if procedure.Entry.Sizes != nil {
		b.add(&procedure.Entry)
	}
	b.block(procedure.Body)
	for _, j := range b.gotos {
		for _, target := range b.labels[j.label] {
			connect(j.from, target)
		}
		if b.labels[j.label] == nil {
			b.wild = append(b.wild, j.from)
		}
	}
	if end := b.last; b.wild != nil {
		b.last = nil
		hub := b.join(b.wild...)
		for _, label := range b.marked {
			connect(hub, label)
		}
		b.returns = append(b.returns, end)
	}
	b.exit = b.join(b.returns...)
	return b.graph
}

func connect(from, to *node) {
	if from != nil {
		from.next, to.before = append(from.next, to), append(to.before, from)
	}
}

// add appends a node that the last one leads to.
func (b *builder) add(s *syntax.Stmt, exprs ...*syntax.Expr) *node {
	n := &node{id: len(b.nodes), stmt: s, exprs: exprs}
	connect(b.last, n)
	b.nodes, b.last = append(b.nodes, n), n
	return n
}

// join appends a node that some others lead to as well. Any of them may be nil.
func (b *builder) join(others ...*node) *node {
	last := b.last
	b.last = nil
	n := b.add(nil)
	for _, other := range others {
		connect(other, n)
	}
	connect(last, n)
	return n
}

// leave returns the last node, and notes that nothing follows from it.
func (b *builder) leave() *node {
	last := b.last
	b.last = nil
	return last
}

func (b *builder) block(body []*syntax.Stmt) {
	for _, s := range body {
		if s.Label != "" {
			b.label(s.Label)
		}
		switch {
		case s.Doubt != nil:
			b.doubtful(s)
		case s.IsOptional:
			b.maybe(s)
		default:
			b.statement(s)
		}
	}
}

func (b *builder) label(name string) {
	n := b.add(nil)
	b.labels[name], b.marked = append(b.labels[name], n), append(b.marked, n)
}

func (b *builder) maybe(s *syntax.Stmt) {
	before := b.add(nil)
	b.statement(s)
	b.join(before)
}

// doubtful adds a statement in whose place the compiler may see any other, even a jump.
func (b *builder) doubtful(s *syntax.Stmt) {
	before := b.add(s)
	b.maybe(s)
	b.add(s)
	b.wild = append(b.wild, before)
	for outer := s.Parent; outer != nil; outer = outer.Parent {
		b.breaks[outer], b.continues[outer] = append(b.breaks[outer], before), append(b.continues[outer], before)
	}
}

func (b *builder) statement(s *syntax.Stmt) {
	switch s.Kind {
	case syntax.If:
		b.branch(s)
	case syntax.Repeat:
		b.loop(s)
	case syntax.Switch:
		b.switches[s] = b.add(s, s.Exprs...)
		b.last = nil
		b.block(s.Body)
		if !b.hasDefault[s] {
			b.breaks[s] = append(b.breaks[s], b.switches[s])
		}
		b.join(b.breaks[s]...)
	case syntax.Case:
		outer := s.Around(func(s *syntax.Stmt) bool { return s.Kind == syntax.Switch })
		b.hasDefault[outer] = b.hasDefault[outer] || s.Exprs == nil && !s.IsOptional && s.Doubt == nil
		b.join(b.switches[outer])
		b.add(s, s.Exprs...)
	case syntax.Directed:
		b.directive(s)
	case syntax.Skipped:
		b.block(s.Hidden)
	default:
		b.action(s)
	}
}

func (b *builder) branch(s *syntax.Stmt) {
	test := b.add(s, s.Exprs...)
	test.isTest = len(s.Exprs) == 1
	b.add(nil)
	b.block(s.Body)
	then := b.leave()
	b.join(test)
	b.block(s.Else)
	b.join(append(b.breaks[s], then)...) // Fortran can leave an IF by its name
}

func (b *builder) loop(s *syntax.Stmt) {
	l := &part{first: b.add(s, s.Loop.Start)}
	b.parts[s] = l
	if !s.Loop.TestsLast {
		l.test = b.add(s, s.Exprs...)
	}
	l.body = b.add(nil)
	b.block(s.Body)
	l.advance = b.join(b.continues[s]...)
	b.add(s, s.Loop.Advance)
	if s.Loop.TestsLast {
		l.test = b.add(s, s.Exprs...)
		connect(b.leave(), l.body)
	} else {
		connect(b.leave(), l.test)
	}
	if s.Exprs != nil || s.Loop.Index != nil || s.Doubt != nil {
		b.last = l.test
	}
	l.after = b.join(b.breaks[s]...)
}

func (b *builder) directive(s *syntax.Stmt) {
	d := &part{first: b.add(s)}
	b.parts[s] = d
	b.block(s.Body)
	if s.IsDirective("parallel") { // what its iterations assign to scalars may be lost
		d.after = b.join(d.first)
	} else {
		d.after = b.join()
	}
}

func (b *builder) action(s *syntax.Stmt) {
	n := b.add(s, s.Exprs...)
	for _, label := range s.Targets {
		b.gotos = append(b.gotos, jump{n, label})
	}
	switch {
	case s.Kind == syntax.Goto, b.program.endsProgram(s):
		b.last = nil
	case s.Kind == syntax.Return:
		b.returns = append(b.returns, b.leave())
	case s.Kind == syntax.Break:
		b.breaks[s.Left()] = append(b.breaks[s.Left()], b.leave())
	case s.Kind == syntax.Continue:
		b.continues[s.Left()] = append(b.continues[s.Left()], b.leave())
	default:
		b.block(s.Body)
	}
}
