package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// mapOn returns the element that a new parallel loop is mapped on. It must exist in every iteration, even in one
// that a condition keeps from reading it, and its process must have all that the iteration reads.
func (r *reduction) mapOn(n *program.Nest) (on syntax.Item, found *Obstacle) {
	const mostTries = 20
	tries := 0
	for _, target := range n.Accesses {
		if !followsAll(n, target) || tries == mostTries {
			continue
		}
		tries++
		item, refusal := itemOf(n, target)
		if refusal == nil && !n.IsAlwaysMade(target) && !n.IsWithinBounds(target) {
			refusal = obstacle(MayNotExist, target.Expr.Text, target.Stmt.Span)
		}
		refusal = cmp.Or(refusal, r.readsTogether(n, target))
		if refusal == nil {
			return item, nil
		}
		found = cmp.Or(found, refusal)
	}
	return on, found
}

func (r *reduction) readsTogether(n *program.Nest, target program.Access) *Obstacle {
	for _, a := range n.Accesses {
		if !isDistributed(a) {
			continue
		}
		if a.IsInCall || !a.IsRemote() {
			return obstacle(NotLocal, a.Symbol.Name, a.Stmt.Span)
		}
		switch answer, gap := n.AreTogether(target, a); {
		case answer == program.No, answer == program.Unknown && gap.Cause == syntax.UnknownSubscript:
			return obstacle(NotLocal, a.Symbol.Name, a.Stmt.Span)
		case answer == program.Unknown:
			return unknown(gap)
		}
	}
	return nil
}

// itemOf spells an element for ON. Each subscript must be an index of its own, perhaps with an offset, or
// the same in all iterations.
func itemOf(n *program.Nest, a program.Access) (syntax.Item, *Obstacle) {
	item, isUsed := syntax.Item{Name: spelling(a.Expr)}, map[int]bool{}
	for dimension, subscript := range a.Subscripts {
		position := -1
		for _, t := range subscript.Terms {
			own := n.Position(t.Symbol)
			if own >= 0 && (position >= 0 || isUsed[own] || t.Factor != 1) || !n.IsSteady(t.Symbol) {
				return item, obstacle(NotLocal, a.Expr.Text, a.Stmt.Span)
			}
			position = max(position, own)
		}
		if !subscript.IsKnown {
			return item, obstacle(NotLocal, a.Expr.Text, a.Stmt.Span)
		}
		text := subscriptText(n, a, dimension, position)
		if text == "" {
			return item, obstacle(Unwritable, "", a.Expr.Span)
		}
		item.Subscripts, isUsed[position] = append(item.Subscripts, text), true
	}
	return item, nil
}

// subscriptText returns one with the index at a position, or with none, or "". It keeps the names of constants,
// so that the directive stays right when people change them.
func subscriptText(n *program.Nest, a program.Access, dimension, position int) string {
	e := a.Expr.Args[dimension]
	if position >= 0 && e.Is(n.Loops[position].Stmt.Loop.Index) {
		return indexName(n.Loops[position])
	}
	name, _, _ := strings.Cut(strings.ReplaceAll(a.Expr.Source(), "[", "("), "(")
	isWritten := strings.EqualFold(strings.TrimSpace(name), a.Expr.Text) && e.From > a.Expr.From && e.To < a.Expr.To &&
		isOnOneLine(e.Span) && !strings.Contains(e.Source(), "/*")
	switch {
	case !isWritten:
	case position < 0 && isInvariant(n, e):
		return e.Source()
	case position >= 0 && (e.Text == "+" || e.Text == "-") && len(e.Args) == 2:
		index, offset := e.Args[0], e.Args[1]
		if index.Is(n.Loops[position].Stmt.Loop.Index) && offset.Args == nil && offset.From >= index.To &&
			isInvariant(n, offset) {
			return indexName(n.Loops[position]) + e.Text + offset.Source()
		}
	}
	return ""
}

// isInvariant reports whether a subscript is arithmetic on names that have their values before the nest.
func isInvariant(n *program.Nest, e *syntax.Expr) bool {
	return !e.Has(func(e *syntax.Expr) bool {
		if e.Kind == syntax.Name {
			return n.Position(e.Symbol) >= 0 ||
				slices.ContainsFunc(n.Variables, func(v program.Variable) bool { return v.Expr.Symbol == e.Symbol })
		}
		return e.Kind != syntax.Number && (e.Kind != syntax.Binary || !strings.Contains("+-*/", e.Text))
	})
}
