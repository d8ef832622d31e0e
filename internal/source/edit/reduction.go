package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// reductions turns serial nests under a REMOTE_ACCESS of whole arrays into parallel reductions. That is
// safe if a nest reads only elements that lie together, each scalar that it writes is accumulated or
// temporary, and nothing reads the temporaries or the indexes afterwards.
func reductions(p *program.Program) (all []Proposal) {
	for _, d := range directives(p, "remote_access") {
		statements := d.Stmt.Body
		if len(statements) == 1 && statements[0].Kind == syntax.Block {
			statements = statements[0].Body
		}
		fetchesWhole := slices.ContainsFunc(d.Items("remote_access"), func(e *syntax.Expr) bool {
			return e.Args == nil || slices.ContainsFunc(e.Args, program.IsWholeDimension)
		})
		if fetchesWhole && slices.ContainsFunc(statements, (*syntax.Stmt).IsLoop) && p.Instances(d.Stmt) != nil {
			all = append(all, reduce(p, d, statements))
		}
	}
	return all
}

func reduce(p *program.Program, d *syntax.Directive, statements []*syntax.Stmt) Proposal {
	found := propose(Reduction, d)
	for _, item := range d.Items("remote_access") {
		found.Names = append(found.Names, spelling(item))
	}
	found.Obstacle = doubtAbout(d, statements...)
	isNested := d.Stmt.Around(func(s *syntax.Stmt) bool { return s.Kind == syntax.Directed }) != nil
	if isNested || d.HasGroup("remote_access") {
		found.Obstacle = obstacle(Unwritable, "", d.Span)
	}
	isNeeded := false
	for _, s := range statements {
		effects := p.Instances(d.Stmt)[0].Effects([]*syntax.Stmt{s})
		if effects.Doubtful == nil && !slices.ContainsFunc(effects.Accesses, isDistributed) {
			continue
		}
		isNeeded = true
		replacements, stopped := reduceNest(p, d, s, &found.Change)
		found.Replacements, found.Obstacle = append(found.Replacements, replacements...), cmp.Or(found.Obstacle,
			stopped)
	}
	if !isNeeded {
		found.Obstacle = cmp.Or(found.Obstacle, obstacle(NotLocal, found.Names[0], d.Span))
	}
	found.Replacements = append(found.Replacements, removeDirective(d)...)
	return found
}

func isDistributed(a program.Access) bool { return a.Symbol.IsDistributed }

func removeDirective(d *syntax.Directive) (all []Replacement) {
	if d.File.Language != dvm.C {
		return removeWords(d, slices.Repeat([]bool{true}, len(d.Words)))
	}
	removal, isAlone := removeLine(d.File.Line(d.EndLine()), d.To)
	removal.From = d.File.Line(d.Line()).From
	if !isAlone || strings.TrimSpace(d.File.Text[removal.From:d.From]) != "" {
		removal = replace(d.Span, "")
	}
	return []Replacement{removal}
}

// parallelNest is what the new directive says.
type parallelNest struct {
	order                 []int
	target                *syntax.Expr
	subscripts            []string
	operations, variables []string
	private               []string
}

func reduceNest(p *program.Program, d *syntax.Directive, s *syntax.Stmt, c *Change) ([]Replacement, *Obstacle) {
	const deepest = 7
	loops, instances := syntax.Nest([]*syntax.Stmt{s}, deepest), p.Instances(s)
	if loops == nil || instances == nil {
		return nil, obstacle(SideEffect, "", s.Span)
	}
	var plan *parallelNest
	for _, in := range instances {
		n, target := sharedLoops(p, in, loops)
		if n == nil {
			return nil, obstacle(NotLocal, c.Names[0], s.Span)
		}
		plan = &parallelNest{order: n.bestOrder(), target: target.Expr}
		if found := cmp.Or(doubtAbout(d, n.loops...), n.isPlain(), n.readsTogether(d, target, plan),
			n.onlyAccumulates(plan, c)); found != nil {
			return nil, found
		}
		loops = n.loops
	}
	all, found := reorderHeads(loops, plan.order)
	if found != nil || plan.order == nil {
		all, plan.order = nil, []int{0, 1, 2, 3, 4, 5, 6}[:len(loops)]
	}
	insertion, found := plan.insertion(p, d, loops)
	return append(all, insertion), found
}

// sharedLoops returns the outer loops that run over one distributed element, with that element. They may be nil.
func sharedLoops(p *program.Program, in *program.Instance, loops []*syntax.Stmt) (*nest, program.Access) {
	for depth := len(loops); depth > 0; depth-- {
		n := newNest(p, in, loops[:depth])
		for _, a := range n.effects.Accesses {
			if isDistributed(a) && !a.IsInCall && !slices.ContainsFunc(n.indexes, func(index *syntax.Symbol) bool {
				return stride(a, index) < 0
			}) {
				return n, a
			}
		}
	}
	return nil, program.Access{}
}

// readsTogether checks the distributed arrays, and writes the subscripts of the target into the plan.
func (n *nest) readsTogether(d *syntax.Directive, target program.Access, plan *parallelNest) *Obstacle {
	used := map[*syntax.Symbol]bool{}
	for dimension, subscript := range target.Subscripts {
		written := target.Expr.Args[dimension]
		text, isPlain := written.Source(), subscript.IsKnown && isOnOneLine(written.Span)
		if subscript.IsConstant() && !strings.HasPrefix(strings.ToLower(target.Expr.Source()),
			strings.ToLower(target.Expr.Text)) {
			text = fmt.Sprint(subscript.Constant)
		}
		for _, t := range subscript.Terms {
			position := slices.Index(n.indexes, t.Symbol)
			isPlain = isPlain && len(subscript.Terms) == 1 && t.Factor == 1 && !used[t.Symbol] &&
				n.Writes(n.effects, t.Symbol) == program.No
			text, used[t.Symbol] = t.Symbol.Name, true
			if position >= 0 {
				text = indexName(n.loops[position])
			} else if own := written.Symbol; own != nil && written.Kind == syntax.Name {
				text = spelling(written)
			} else {
				isPlain = false
			}
			if subscript.Constant != 0 {
				text += fmt.Sprintf("%+d", subscript.Constant)
			}
		}
		if !isPlain {
			return obstacle(NotLocal, target.Expr.Text, target.Stmt.Span)
		}
		plan.subscripts = append(plan.subscripts, text)
	}
	for _, a := range n.effects.Accesses {
		isFetched := slices.ContainsFunc(d.Items("remote_access"),
			func(e *syntax.Expr) bool { return e.Symbol == a.Expr.Symbol })
		if isDistributed(a) && (a.IsWrite || a.IsInCall || !isFetched || !n.AreTogether(target, a)) {
			return obstacle(NotLocal, a.Expr.Text, a.Stmt.Span)
		}
	}
	return nil
}

// onlyAccumulates checks the scalars, and writes them into the plan.
func (n *nest) onlyAccumulates(plan *parallelNest, c *Change) *Obstacle {
	for _, write := range n.written() {
		operation := n.operation(write)
		switch {
		case write.Symbol.Rank() > 0 || write.Expr.Kind != syntax.Name || write.IsInCall:
			return obstacle(SideEffect, write.Symbol.Name, write.Stmt.Span)
		case n.overlap(write) != nil:
			return n.overlap(write)
		case operation != "" && slices.Contains(widening, write.Symbol.Type):
			plan.operations, plan.variables = append(plan.operations, operation), append(plan.variables,
				spelling(write.Expr))
			if reorders(operation, write.Symbol) {
				c.Assumes = SumOrder
			}
		case n.isTemporary(write) != nil:
			return n.isTemporary(write)
		case n.IsReadAfter(write.Symbol) != program.No || n.isReadInCall(write.Symbol):
			return obstacle(UsedLater, write.Symbol.Name, write.Stmt.Span)
		default:
			plan.private = append(plan.private, spelling(write.Expr))
		}
	}
	for i, index := range n.indexes {
		isOwn := slices.Contains(n.loops[i].Declared, index)
		if !index.Type.IsInteger() || n.isReadInCall(index) || !isOwn && n.IsReadAfter(index) != program.No {
			return obstacle(UsedLater, index.Name, n.loops[i].Span)
		}
	}
	if plan.variables == nil {
		return obstacle(SideEffect, "", n.loops[0].Span)
	}
	return nil
}

// isReadInCall reports whether a called procedure reaches a variable by its own name, and so not a private copy.
func (n *nest) isReadInCall(s *syntax.Symbol) bool {
	return slices.ContainsFunc(n.effects.Accesses, func(a program.Access) bool {
		return a.Symbol == s && a.IsInCall && !a.Expr.Symbol.IsDummy
	})
}

// insertion puts the directive before the nest. In a program with regions, the host first needs the GPU's data.
func (plan *parallelNest) insertion(p *program.Program, d *syntax.Directive, loops []*syntax.Stmt) (Replacement,
	*Obstacle) {
	first := loops[0]
	line := first.File.Line(first.Line())
	before, end := first.File.Text[line.From:first.From], lineEnd(line)
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
	var indexes, arrays []string
	for _, from := range plan.order {
		indexes = append(indexes, indexName(loops[from]))
	}
	for _, item := range d.Items("remote_access") {
		arrays = append(arrays, spelling(item))
	}
	sentinel, texts := indent+"#pragma dvm ", plan.inC(indexes, arrays)
	if d.File.Language != dvm.C {
		sentinel, texts = d.File.Text[d.File.Line(d.Line()).From:d.Words[0].From], plan.inFortran(d, indexes, arrays)
	}
	needsData := p.Uses("region") || !p.IsWhole() && p.Main == nil
	if !needsData {
		texts = texts[1:]
	}
	lines := ""
	for _, text := range texts {
		if d.File.Language == dvm.C {
			lines += sentinel + text + end
		} else {
			lines += strings.Join(wrap(sentinel+text, d.File.Language), end) + end
		}
	}
	outer := d.Stmt.Parent
	isLoneBody := first.Parent == d.Stmt && outer != nil && outer.Kind != syntax.Block
	switch {
	case d.File.Language != dvm.C && (before != indent || first.Label != "" || strings.Contains(sentinel, "\n") ||
		outer != nil && outer.IsLoop() && outer.To == first.To),
		d.File.Language == dvm.C && (needsData && isLoneBody || !isCall(syntax.Words(first.Loop.Head), "for")):
		return Replacement{}, obstacle(Unwritable, "", first.Span)
	case before != indent:
		return Replacement{From: first.From, To: first.From, Text: []byte(end + lines + indent)}, nil
	}
	return Replacement{From: line.From, To: line.From, Text: []byte(lines)}, nil
}

func (plan *parallelNest) reductions(spell func(string) string, separator string) string {
	var all []string
	for i, operation := range plan.operations {
		all = append(all, spell(operation)+"("+plan.variables[i]+")")
	}
	return strings.Join(all, separator)
}

// inC returns the directives get_actual and parallel, as does inFortran.
func (plan *parallelNest) inC(indexes, arrays []string) []string {
	parallel := fmt.Sprintf("parallel([%s] on %s[%s]) reduction(%s)", strings.Join(indexes, "]["), plan.target.Text,
		strings.Join(plan.subscripts, "]["), plan.reductions(strings.ToLower, ", "))
	if plan.private != nil {
		parallel += " private(" + strings.Join(plan.private, ", ") + ")"
	}
	return []string{"get_actual(" + strings.Join(arrays, ", ") + ")", parallel}
}

func (plan *parallelNest) inFortran(d *syntax.Directive, indexes, arrays []string) []string {
	spell := strings.ToUpper
	if strings.HasPrefix(d.Words[0].Source(), "r") {
		spell = strings.ToLower
	}
	parallel := fmt.Sprintf(spell("parallel (")+"%s"+spell(") on ")+"%s(%s), "+spell("reduction(")+"%s)",
		strings.Join(indexes, ","), spelling(plan.target), strings.Join(plan.subscripts, ","), plan.reductions(spell,
			","))
	if plan.private != nil {
		parallel += spell(", private(") + strings.Join(plan.private, ",") + ")"
	}
	return []string{spell("get_actual(") + strings.Join(arrays, ",") + ")", parallel}
}
