package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// nest is some loops within each other, in one call of their procedure.
type nest struct {
	*program.Instance
	program *program.Program
	loops   []*syntax.Stmt
	indexes []*syntax.Symbol // resolved
	body    []*syntax.Stmt
	effects *program.Effects // of the body
}

func newNest(p *program.Program, in *program.Instance, loops []*syntax.Stmt) *nest {
	n := &nest{Instance: in, program: p, loops: loops, body: loops[len(loops)-1].Body}
	for _, s := range loops {
		n.indexes = append(n.indexes, in.Resolve(s.Loop.Index))
	}
	n.effects = in.Effects(n.body)
	return n
}

// isPlain returns an obstacle unless the nest runs through a whole rectangle of iterations, which do
// nothing but compute.
func (n *nest) isPlain() *Obstacle {
	if s := n.effects.Unknown; s != nil {
		return obstacle(NotUnderstood, "", s.Span)
	}
	if s := n.effects.Outside; s != nil {
		return obstacle(SideEffect, "", s.Span)
	}
	return cmp.Or(n.jumpOut(), n.isRectangle())
}

func (n *nest) isRectangle() *Obstacle {
	for i, s := range n.loops {
		bounds := n.EffectsOf(s, s.Loop.First, s.Loop.Last)
		varies := slices.ContainsFunc(bounds.Accesses, func(a program.Access) bool {
			// A loop that declares its index hides a variable of that name from the loops within it.
			isHidden := slices.ContainsFunc(n.loops,
				func(s *syntax.Stmt) bool { return s.Loop.Index.Name == a.Expr.Text })
			return a.IsWrite || isHidden || a.Symbol.IsDistributed || slices.Contains(n.indexes, a.Symbol) ||
				n.Writes(n.effects, a.Symbol) != program.No
		})
		if varies || bounds.Outside != nil || bounds.Unknown != nil || s.Loop.Step == 0 ||
			n.Writes(n.effects, n.indexes[i]) != program.No || slices.Index(n.indexes, n.indexes[i]) != i {
			return obstacle(Triangular, s.Loop.Index.Name, s.Span)
		}
	}
	return nil
}

func (n *nest) jumpOut() (found *Obstacle) {
	inside := map[*syntax.Stmt]bool{}
	var labels []string
	syntax.Walk(n.body, func(s *syntax.Stmt) bool {
		inside[s], labels = true, append(labels, s.Label)
		return true
	})
	syntax.Walk(n.body, func(s *syntax.Stmt) bool {
		leaves := s.Kind == syntax.Return || s.Kind == syntax.Break && !inside[s.Left()] ||
			s.Kind == syntax.Continue && !inside[s.Left()] && s.Left() != n.loops[len(n.loops)-1] ||
			slices.ContainsFunc(s.Targets, func(label string) bool { return !slices.Contains(labels, label) })
		if leaves {
			found = cmp.Or(found, obstacle(Jump, "", s.Span))
		}
		return found == nil
	})
	return found
}

// written returns the first write of each variable in the body, but for those that the body itself declares.
func (n *nest) written() (writes []program.Access) {
	seen := map[*syntax.Symbol]bool{}
	syntax.Walk(n.body, func(s *syntax.Stmt) bool {
		for _, declared := range s.Declared {
			seen[declared] = declared.IsLocal() && !declared.IsSaved && !declared.IsPointer
		}
		return true
	})
	for _, a := range n.effects.Accesses {
		if a.IsWrite && !seen[a.Symbol] {
			seen[a.Symbol], writes = true, append(writes, a)
		}
	}
	return writes
}

// isTemporary returns an obstacle unless each iteration assigns a scalar before it reads it.
func (n *nest) isTemporary(write program.Access) *Obstacle {
	for _, a := range n.effects.Accesses {
		if a.Symbol == write.Symbol && a.IsCarried {
			return obstacle(CarriedScalar, a.Symbol.Name, a.Stmt.Span)
		}
	}
	return nil
}

// overlap returns an obstacle if the body may reach a variable that it writes under a second name.
func (n *nest) overlap(write program.Access) *Obstacle {
	for _, a := range n.effects.Accesses {
		if a.Symbol != write.Symbol && n.program.MayOverlap(a.Symbol, write.Symbol) {
			return obstacle(Overlap, write.Symbol.Name, write.Stmt.Span)
		}
	}
	return nil
}

// stride returns how many dimensions from the contiguous one an index lies in an access, or -1.
func stride(a program.Access, index *syntax.Symbol) int {
	farthest := -1
	for dimension, subscript := range a.Subscripts {
		if a.Expr.File.Language == dvm.C {
			dimension = len(a.Subscripts) - 1 - dimension
		}
		if subscript.Factor(index) != 0 {
			farthest = max(farthest, dimension)
		}
	}
	return farthest
}

// bestOrder returns the positions of the loops in the order that follows the memory, the outermost
// first. It is nil unless another innermost loop is better for most accesses.
func (n *nest) bestOrder() []int {
	const tooShort = 4
	accesses := slices.DeleteFunc(slices.Clone(n.effects.Accesses), func(a program.Access) bool {
		// A further loop in the body is the innermost for what it holds.
		inner := a.Stmt.Around((*syntax.Stmt).IsLoop)
		return len(a.Subscripts) < 2 || inner != nil && inner != n.loops[len(n.loops)-1] &&
			inner.Loop.Index != nil && stride(a, n.Resolve(inner.Loop.Index)) >= 0
	})
	order, strides := make([]int, len(n.loops)), make([]int, len(n.loops))
	for i, index := range n.indexes {
		order[i] = i
		for _, a := range accesses {
			strides[i] += max(stride(a, index), 0)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return strides[b] - strides[a] })
	last, better, worse := len(order)-1, 0, 0
	for _, a := range accesses {
		now, then := max(stride(a, n.indexes[last]), 0), max(stride(a, n.indexes[order[last]]), 0)
		if then < now {
			better++
		} else if then > now {
			worse++
		}
	}
	inner := n.loops[order[last]].Loop
	length := n.Linear(inner.Last).Plus(-1, n.Linear(inner.First))
	if better <= 2*worse || length.IsConstant() && max(length.Constant, -length.Constant) <= tooShort {
		return nil
	}
	return order
}

// reorderHeads puts the head of each loop in the place that an order gives it.
func reorderHeads(loops []*syntax.Stmt, order []int) (all []Replacement, found *Obstacle) {
	for place, from := range order {
		head := loops[place].Loop.Head
		isWritten := isOnOneLine(head)
		if head.File.Language == dvm.C {
			isWritten = strings.HasPrefix(head.Source(), "for") && isCall(syntax.Words(head), "for")
		}
		if !isWritten {
			return nil, obstacle(Unwritable, "", head)
		}
		if place != from {
			all = append(all, replace(head, loops[from].Loop.Head.Source()))
		}
	}
	return all, nil
}

// isCall reports whether some words of C are a name and one pair of parentheses with what they hold.
func isCall(words []syntax.Span, name string) bool {
	depth := 0
	for i, w := range words[min(1, len(words)):] {
		depth += nestingOf(w)
		if depth <= 0 {
			return i > 0 && i == len(words)-2 && words[0].Source() == name && words[1].Source() == "("
		}
	}
	return false
}

func nestingOf(word syntax.Span) int {
	return map[string]int{"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}[word.Source()]
}
