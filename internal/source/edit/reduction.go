package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// deepestNest is how many loops a new directive may share out.
const deepestNest = 7

// reductions turns serial nests that get their elements by REMOTE_ACCESS into parallel reductions. That is
// safe if a nest reads only elements that lie together, each scalar that it writes is accumulated or
// temporary, nothing reads the temporaries or the indexes afterwards, and DVM can compile its body apart.
func reductions(p *program.Program) (all []Proposal) {
	isTaken := map[*syntax.Directive]bool{}
	for _, d := range directives(p, "remote_access") {
		r := &reduction{program: p, Proposal: propose(Reduction, d), fetches: []*syntax.Directive{d}}
		if isTaken[d] || !r.findLoopAround() && !r.findLoopsWithin() {
			continue
		}
		for _, fetch := range r.fetches {
			isTaken[fetch] = true
		}
		all = append(all, r.finish())
	}
	return all
}

// reduction is one that is being proposed.
type reduction struct {
	Proposal
	program *program.Program
	fetches []*syntax.Directive // that it removes
	loops   []*syntax.Stmt      // that it makes parallel
}

func (r *reduction) stop(found *Obstacle) { r.Obstacle = cmp.Or(r.Obstacle, found) }

// findLoopsWithin looks for loops under a directive that fetches whole dimensions.
func (r *reduction) findLoopsWithin() bool {
	d := r.Directive
	statements := d.Stmt.Body
	if len(statements) == 1 && statements[0].Kind == syntax.Block {
		statements = statements[0].Body
	}
	if !slices.ContainsFunc(d.Items("remote_access"), isWhole) ||
		!slices.ContainsFunc(statements, (*syntax.Stmt).IsLoop) {
		return false
	}
	whole := r.program.SerialNest(d.Stmt, 0)
	r.stop(unknown(whole.Gaps...))
	for _, a := range whole.Accesses {
		if !isDistributed(a) {
			continue
		}
		s := a.Site()
		for s != d.Stmt && s.Parent != statements[0].Parent {
			s = s.Parent
		}
		if !slices.Contains(r.loops, s) {
			r.loops = append(r.loops, s)
		}
	}
	return true
}

func isWhole(item *syntax.Expr) bool {
	return item.Args == nil || slices.ContainsFunc(item.Args, program.IsWholeDimension)
}

// findLoopAround looks for a nest that accumulates elements which it fetches one by one.
func (r *reduction) findLoopAround() bool {
	items := r.Directive.Items("remote_access")
	var outermost *syntax.Stmt
	for loop := r.Directive.Stmt.Around((*syntax.Stmt).IsLoop); loop != nil && loop.Loop.Index != nil &&
		slices.ContainsFunc(items, func(e *syntax.Expr) bool { return e.Mentions(loop.Loop.Index) && !isWhole(e) }) &&
		(outermost == nil || syntax.Only(loop.Body) == outermost); loop = loop.Around((*syntax.Stmt).IsLoop) {
		outermost = loop
	}
	if outermost == nil || r.program.HoldsParallelLoop(outermost) ||
		!hasRole(r.program.SerialNest(outermost, deepestNest), program.Reduced) {
		return false
	}
	r.loops, r.fetches = []*syntax.Stmt{outermost}, nil
	syntax.Walk(r.loops, func(s *syntax.Stmt) bool {
		if s.IsDirective("remote_access") {
			r.fetches = append(r.fetches, s.Directive)
		}
		return true
	})
	return true
}

func (r *reduction) finish() Proposal {
	for _, d := range r.fetches {
		for _, item := range d.Items("remote_access") {
			if !slices.Contains(r.Names, spelling(item)) {
				r.Names = append(r.Names, spelling(item))
			}
		}
		if d.File != r.Directive.File {
			r.stop(obstacle(Unwritable, "", d.Span))
		}
		r.Replacements = append(r.Replacements, removeDirective(d)...)
	}
	if r.loops == nil {
		r.stop(obstacle(NotLocal, r.Names[0], r.Directive.Span))
	}
	for _, s := range r.loops {
		if r.Obstacle == nil {
			r.stop(r.parallelize(s))
		}
	}
	return r.Proposal
}

// parallelize adds the directive before one loop.
func (r *reduction) parallelize(s *syntax.Stmt) *Obstacle {
	isOther := func(s *syntax.Stmt) bool {
		return s.Kind == syntax.Directed && !slices.Contains(r.fetches, s.Directive)
	}
	if !s.IsLoop() {
		return obstacle(NotLocal, r.Names[0], s.Span)
	}
	if s.Loop.Index == nil {
		return unknown(syntax.NewGap(syntax.Unmovable, "this form of loop", s.Span))
	}
	n := r.sharedLoops(s)
	if n == nil {
		return obstacle(NotLocal, r.Names[0], s.Span)
	}
	other := s.Around(isOther)
	syntax.WalkAll(n.Body, func(s *syntax.Stmt) {
		if isOther(s) || slices.ContainsFunc(r.program.Callees(s), r.program.HasDirectives) {
			other = s
		}
	})
	if other != nil {
		return obstacle(ActsOutside, "", other.Span)
	}
	if found := cmp.Or(isPlain(n, r.Directive), r.onlyAccumulates(n)); found != nil {
		return found
	}
	on, found := r.mapOn(n)
	found = cmp.Or(found, unknown(n.Unmovable()), unknown(n.Unfit(n.Accesses)))
	if found != nil {
		return found
	}
	return r.insert(n, on)
}

// sharedLoops returns the most loops whose indexes all occur in one distributed element, or nil.
func (r *reduction) sharedLoops(s *syntax.Stmt) *program.Nest {
	for depth := len(syntax.Nest([]*syntax.Stmt{s}, deepestNest)); depth > 0; depth-- {
		n := r.program.SerialNest(s, depth)
		if slices.ContainsFunc(n.Accesses, func(a program.Access) bool { return followsAll(n, a) }) {
			return n
		}
	}
	return nil
}

func followsAll(n *program.Nest, a program.Access) bool {
	return isDistributed(a) && !a.IsInCall &&
		!slices.ContainsFunc(n.Loops, func(l program.Loop) bool { return stride(a, l.Index) < 0 })
}

// onlyAccumulates checks what the nest writes.
func (r *reduction) onlyAccumulates(n *program.Nest) *Obstacle {
	for _, a := range n.Accesses {
		if a.IsWrite && (a.IsInCall || a.Symbol.Rank() > 0) {
			return obstacle(SideEffect, a.Symbol.Name, a.Stmt.Span)
		}
	}
	for _, v := range n.Variables {
		var found *Obstacle
		switch {
		case v.Role == program.Carried:
			found = obstacle(CarriedScalar, v.Symbol.Name, v.Stmt.Span)
		case v.Role == program.Reduced && v.NaN == program.TakesNaN:
			found = obstacle(TakesNaN, v.Symbol.Name, v.Stmt.Span)
		case v.Role == program.Reduced:
			found = mayTakeInAnyOrder(v, &r.Change)
		case v.IsInCall:
			found = obstacle(NameChanges, v.Symbol.Name, v.Stmt.Span)
		case !v.IsInner:
			found = isDeadAfter(n, v.Symbol, v.Stmt.Span)
		}
		if found != nil {
			return found
		}
	}
	for _, l := range n.Loops {
		if n.IsNamedInCall(l.Index) {
			return obstacle(NameChanges, l.Index.Name, l.Stmt.Span)
		}
		if found := isDeadAfter(n, l.Index, l.Stmt.Span); found != nil && !slices.Contains(l.Stmt.Declared, l.Index) {
			return found
		}
	}
	if !hasRole(n, program.Reduced) {
		return obstacle(NothingReduced, "", n.Loops[0].Stmt.Span)
	}
	return nil
}

// insert puts the directive before the nest. In a program with regions, the host first needs the GPU's data.
func (r *reduction) insert(n *program.Nest, on syntax.Item) *Obstacle {
	p, first := r.program, n.Loops[0].Stmt
	order := bestOrder(p, n)
	heads, found := reorderHeads(n.Loops, order)
	if order == nil || found != nil || movesCall(p, n, order) != nil {
		heads, order = nil, positions(n)
	}
	lines := r.parallel(n, order, on).Lines()
	if p.Uses("region") || p.Main == nil {
		var arrays []syntax.Item
		for _, name := range r.Names {
			arrays = append(arrays, syntax.Item{Name: name})
		}
		lines = syntax.NewDraft(first, r.Directive, "get_actual", arrays...).Lines() + lines
	}
	line := first.File.Line(first.Line())
	outer := first.Around(func(s *syntax.Stmt) bool { return s.Kind != syntax.Directed })
	beginsLine := first.File.Text[line.From:first.From] == line.Indent()
	at := syntax.Span{File: first.File, From: line.From, To: line.From}
	switch inC := first.File.Language == dvm.C; {
	case inC && outer != nil && (outer.Kind != syntax.Block || outer.Label != ""): // DVM writes several statements
		return obstacle(Unwritable, "", first.Span)
	case !inC && (!beginsLine || first.Label != "" || outer != nil && outer.IsLoop() && outer.To == first.To):
		return obstacle(Unwritable, "", first.Span)
	case !beginsLine || inC && strings.HasSuffix(strings.TrimRight(first.File.Text[:line.From], "\r\n"), `\`):
		at.From, at.To, lines = first.From, first.From, line.LineEnd()+lines+line.Indent()
	}
	r.Replacements = append(append(r.Replacements, heads...), replace(at, lines))
	return nil
}

func (r *reduction) parallel(n *program.Nest, order []int, on syntax.Item) *syntax.Draft {
	var indexes []string
	for _, from := range order {
		indexes = append(indexes, indexName(n.Loops[from]))
	}
	var reduced, private []syntax.Item
	for _, v := range n.Variables {
		if v.Role == program.Reduced {
			reduced = append(reduced, syntax.Item{Name: spelling(v.Expr), Operation: v.Operation})
		} else if !v.IsInner {
			private = append(private, syntax.Item{Name: spelling(v.Expr)})
		}
	}
	return syntax.NewParallel(n.Loops[0].Stmt, r.Directive, indexes, on).Add("reduction", reduced...).
		Add("private", private...)
}
