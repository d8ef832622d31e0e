package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Nest describes some counted loops, each of which is all that the one before it holds, in the terms of
// their own procedure. It says all that was seen, even where it has gaps; an edit needs it to have none.
type Nest struct {
	Directive *syntax.Directive // that shares it out, or nil
	Loops     []Loop            // the outermost first
	Body      []*syntax.Stmt    // of the innermost
	Accesses  []Access          // of one iteration, with those of called procedures, in the order of the text
	Variables []Variable        // that an iteration writes, in the order of their first writes
	Gaps      []*syntax.Gap     // what is not understood: in the nest, in what it calls, or around it

	// Each of these is the first statement of its kind, or nil.
	Outside *syntax.Stmt // it acts on the world: input, output, clocks, memory
	Inner   *syntax.Stmt // it is a directive, perhaps in a called procedure
	Jump    *syntax.Stmt // it leaves an iteration other than by its end, or enters one

	program *Program
	stmt    *syntax.Stmt // the directive, or the outermost loop
	region  *region      // of one iteration
	heads   []Access     // of the loops' own statements
}

// Loop is one of a nest.
type Loop struct {
	Stmt  *syntax.Stmt // its Loop has the bounds as they are written
	Index *syntax.Symbol
	// Low and High enclose the values of the index, whichever way it runs.
	Low, High           Linear
	Step                int64 // 0 if it is no constant
	FirstType, LastType syntax.Type
	// IsRegular says that the loop has a constant step towards its end, and the same bounds whenever the
	// nest begins it, and that only its head changes the index.
	IsRegular bool
}

// Nest returns that of a PARALLEL directive, or nil for any other. With fewer counted loops than the
// directive shares out it has a gap, and with none its body is the whole statement.
func (p *Program) Nest(d *syntax.Directive) *Nest {
	if d.Keyword() != "parallel" || d.Stmt == nil || d.Stmt.Procedure == nil ||
		p.graphOf(d.Stmt.Procedure).parts[d.Stmt] == nil {
		return nil
	}
	if p.nests[d] == nil {
		p.nests[d] = p.newNest(d, d.Stmt, Loops(d))
	}
	return p.nests[d]
}

// SerialNest returns the nest that begins with a loop of a procedure, to at most some depth. For a loop that is
// not a counted one, and for a directive with what it governs, the nest has no Loops, and its body is the
// whole statement.
func (p *Program) SerialNest(loop *syntax.Stmt, depth int) *Nest {
	return p.newNest(nil, loop, syntax.Nest([]*syntax.Stmt{loop}, depth))
}

func (p *Program) newNest(d *syntax.Directive, s *syntax.Stmt, loops []*syntax.Stmt) *Nest {
	g := p.graphOf(s.Procedure)
	n := &Nest{Directive: d, program: p, stmt: s, Body: []*syntax.Stmt{s}}
	whole := g.parts[s]
	entry, exit := whole.first, whole.after
	if d != nil {
		n.Body, entry = s.Body, g.nodes[entry.id+1]
	}
	if loops != nil {
		innermost := loops[len(loops)-1]
		n.Body, entry, exit = innermost.Body, g.parts[innermost].body, g.parts[innermost].advance
	}
	n.region = p.newRegion(g, entry, exit)
	n.Accesses, n.Outside, n.Inner = n.region.accesses, n.region.outside, n.region.directive
	heads := slices.Concat(g.nodes[whole.first.id:entry.id], g.nodes[exit.id:whole.after.id])
	around := p.effectsOf(everyCallee, heads...)
	n.heads = around.accesses
	for _, loop := range loops {
		n.Loops = append(n.Loops, n.describe(loop, loops))
	}
	if n.Outside == nil {
		n.Outside = around.outside
	}
	n.findJump(whole)
	n.findGaps(around.gaps)
	n.findVariables()
	return n
}

func (n *Nest) describe(s *syntax.Stmt, loops []*syntax.Stmt) Loop {
	p, head := n.program, s.Loop
	run := p.runOf(head)
	l := Loop{
		Stmt: s, Index: p.Identity(head.Index), Low: run.low, High: run.high, Step: head.Step,
		FirstType: p.TypeOf(s, head.First), LastType: p.TypeOf(s, head.Last),
	}
	// A loop that declares its index hides a variable of that name from the loops within it.
	indexesCalled := func(name string) int {
		return len(slices.DeleteFunc(slices.Clone(loops),
			func(s *syntax.Stmt) bool { return s.Loop.Index.Name != name }))
	}
	limits := p.effectsOf(everyCallee, &node{stmt: s, exprs: []*syntax.Expr{head.First, head.Last}})
	varies := slices.ContainsFunc(limits.accesses, func(a Access) bool {
		isIndex := slices.ContainsFunc(loops, func(s *syntax.Stmt) bool { return p.Identity(s.Loop.Index) == a.Symbol })
		return a.IsWrite || isIndex || indexesCalled(a.Expr.Text) > 0 || a.Symbol.IsDistributed ||
			!n.region.isSteady(a.Symbol)
	})
	runsToEnd := head.Test == "" || head.Test[0] == '<' == (head.Step > 0)
	l.IsRegular = !varies && head.Step != 0 && runsToEnd && n.region.isSteady(l.Index) &&
		indexesCalled(head.Index.Name) == 1
	return l
}

// findJump looks for an edge of the graph that crosses the border of an iteration, or of the whole nest.
func (n *Nest) findJump(whole *part) {
	r := n.region
	for _, at := range r.nodes[whole.first.id+1 : whole.after.id] {
		for _, before := range at.before {
			if !whole.holds(before) && n.Jump == nil {
				n.noteJump(before)
			}
		}
		for _, next := range at.next {
			if r.holds(at) && at != r.exit && !r.holds(next) && n.Jump == nil {
				n.noteJump(at)
			}
		}
	}
}

func (n *Nest) noteJump(from *node) {
	n.Jump = from.stmt
	if n.Jump == nil {
		n.Jump = n.stmt
	}
}

func (n *Nest) findGaps(ofHeads []*syntax.Gap) {
	var e effects
	e.addGaps(n.program.doubtAbout(n.stmt.Procedure))
	for outer := n.stmt.Parent; outer != nil; outer = outer.Parent {
		e.addGaps(outer.Doubt)
	}
	e.addGaps(ofHeads...)
	e.addGaps(n.region.gaps...)
	if d := n.Directive; d != nil && (len(n.Loops) != d.Depth() || n.Loops == nil) {
		e.addGaps(syntax.NewGap(syntax.Unlisted, "a parallel loop that is not a nest of counted loops", d.Span))
	}
	if n.Directive != nil && n.Inner != nil {
		e.addGaps(syntax.NewGap(syntax.Unlisted, "a directive within a parallel loop", n.Inner.Span))
	}
	n.Gaps = e.gaps
}

// IsSteady reports whether a variable keeps its value throughout an iteration.
func (n *Nest) IsSteady(s *syntax.Symbol) bool { return n.region.isSteady(s) }

// Position returns that of the loop with an index, or -1.
func (n *Nest) Position(index *syntax.Symbol) int {
	return slices.IndexFunc(n.Loops, func(l Loop) bool { return l.Index == index })
}

// IsAlwaysMade reports whether every iteration makes an access.
func (n *Nest) IsAlwaysMade(a Access) bool {
	return len(a.guards) == 0 && !a.isHidden && !n.region.isOpen(n.region.exit, map[*node]bool{a.node: true})
}

// IsWithinBounds reports whether an element surely exists for every iteration, made or not.
func (n *Nest) IsWithinBounds(a Access) bool {
	for dimension, subscript := range a.Subscripts {
		span, declared := bounds{subscript, subscript}, n.program.boundsOf(a.Symbol, dimension)
		for _, l := range n.Loops {
			span = bounds{span.low.extreme(l.Index, l.Low, l.High), span.high.extreme(l.Index, l.High, l.Low)}
		}
		below, above := span.low.Plus(-1, declared.low), declared.high.Plus(-1, span.high)
		terms := slices.Concat(declared.low.Terms, declared.high.Terms)
		mayHaveChanged := slices.ContainsFunc(terms, func(t Term) bool {
			return !t.Symbol.IsSetting && (!t.Symbol.IsDummy || n.program.isChanged(t.Symbol))
		})
		if !below.IsConstant() || !above.IsConstant() || min(below.Constant, above.Constant) < 0 || mayHaveChanged {
			return false
		}
	}
	return a.Subscripts != nil
}

// Overlap returns a write to a variable that the nest may also reach under another name in some call, or nil.
func (n *Nest) Overlap() *Access {
	p := n.program
	all := slices.Concat(n.Accesses, n.heads)
	for _, at := range p.stepsOf(n.stmt) {
		names := map[*syntax.Symbol]*syntax.Symbol{} // the first under which each actual variable is reached
		hasTwo := map[*syntax.Symbol]bool{}
		var unsure []*syntax.Symbol
		for _, a := range all {
			actual := at.resolve(a.Symbol).symbol
			if names[actual] == nil && (p.IsEscaped(actual) || isUnboundArray(actual)) {
				unsure = append(unsure, actual)
			}
			if names[actual] == nil {
				names[actual] = a.Symbol
			}
			hasTwo[actual] = hasTwo[actual] || names[actual] != a.Symbol
		}
		for _, v := range n.Variables {
			actual := at.resolve(v.Symbol).symbol
			overlaps := func(other *syntax.Symbol) bool { return other != actual && p.mayOverlap(actual, other) }
			if hasTwo[actual] || slices.ContainsFunc(unsure, overlaps) || isUnboundArray(actual) &&
				slices.ContainsFunc(all, func(a Access) bool { return overlaps(at.resolve(a.Symbol).symbol) }) {
				return n.region.writes[v.Symbol][0]
			}
		}
	}
	return nil
}
