package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// edgeMistakes returns the arrays whose neighbouring elements the loop reads, and that its directive does not fetch.
func (l *Loop) edgeMistakes() (all []Mistake) {
	for _, s := range slices.Concat(l.nest.Shadows(), l.tiedShadows()) {
		s = guessed(s)
		if s.IsWritten && s.Array.IsDistributed && l.readsOtherLayers(s.Array) {
			s.IsWritten = false
		}
		own := l.ownName(s.Array)
		readsEdge := slices.ContainsFunc(s.Widths, func(w program.Width) bool { return w.IsCut && w.Low+w.High > 0 })
		if own == nil || !readsEdge {
			continue
		}
		if m, isOne := l.edgeMistake(s, own); isOne {
			all = append(all, m)
		}
	}
	return all
}

// readsOtherLayers reports whether a loop surely writes none of the neighbours that it reads in an array, as where
// a serial loop around it picks the row. A renewal then serves them, and ACROSS does not.
func (l *Loop) readsOtherLayers(array *syntax.Symbol) bool {
	writes := l.writesTo(array)
	for _, read := range l.nest.Accesses {
		mayMeet := func(write program.Access) bool { return l.mayMeet(read, write) }
		if read.Symbol == array && !read.IsWrite && slices.ContainsFunc(writes, mayMeet) {
			return false
		}
	}
	return true
}

// mayMeet reports whether a read may be of an element that a write assigns in another iteration.
func (l *Loop) mayMeet(read, write program.Access) (isApart bool) {
	if read.Subscripts == nil || len(read.Subscripts) != len(write.Subscripts) {
		return true
	}
	varies := func(t program.Term) bool { return l.nest.Position(t.Symbol) >= 0 || !l.nest.IsSteady(t.Symbol) }
	for i, subscript := range write.Subscripts {
		by := read.Subscripts[i].Plus(-1, subscript)
		if by.IsConstant() && by.Constant != 0 && !slices.ContainsFunc(subscript.Terms, varies) {
			return false
		}
		isApart = isApart || !by.IsConstant() || by.Constant != 0
	}
	return isApart
}

// guessed takes a read at an unknown distance, as in f[i-cx[k]], for one of the nearest neighbours.
func guessed(s program.Shadow) program.Shadow {
	sides := 0
	for i, w := range s.Widths {
		if w.IsUnsure {
			s.Widths[i].Low, s.Widths[i].High = max(w.Low, 1), max(w.High, 1)
		}
		if w.IsCut && s.Widths[i].Low+s.Widths[i].High > 0 {
			sides++
		}
	}
	isUnsure := slices.ContainsFunc(s.Widths, func(w program.Width) bool { return w.IsUnsure })
	s.HasCorner = s.HasCorner || isUnsure && sides > 1
	return s
}

func (l *Loop) isTied(array *syntax.Symbol) bool {
	return slices.ContainsFunc(l.Directive.Items("tie"), func(e *syntax.Expr) bool { return e.Text == array.Name })
}

// tiedShadows returns how far a loop reads from what it writes, in the arrays that only a TIE maps on its iterations.
func (l *Loop) tiedShadows() (all []program.Shadow) {
	for _, v := range l.nest.Variables {
		if v.Symbol.IsDistributed || !l.isTied(v.Symbol) {
			continue
		}
		s := program.Shadow{Array: v.Symbol, Widths: make([]program.Width, v.Symbol.Rank()), IsWritten: true}
		write := l.writesTo(v.Symbol)[0]
		for _, a := range l.nest.Accesses {
			if a.Symbol != v.Symbol {
				continue
			}
			for i := range min(len(a.Subscripts), len(write.Subscripts), len(s.Widths)) {
				if by, w := a.Subscripts[i].Plus(-1, write.Subscripts[i]), &s.Widths[i]; by.IsConstant() {
					w.Low, w.High, w.IsCut = max(w.Low, -by.Constant), max(w.High, by.Constant), true
				}
			}
		}
		all = append(all, s)
	}
	return all
}

// ownName returns the symbol under which the loop's procedure has an array, or nil.
func (l *Loop) ownName(array *syntax.Symbol) *syntax.Symbol {
	for _, a := range l.nest.Accesses {
		if a.Symbol == array && !a.IsInCall {
			return a.Expr.Symbol
		}
	}
	return l.Directive.Stmt.Lookup(array.Name)
}

func (l *Loop) edgeMistake(s program.Shadow, own *syntax.Symbol) (m Mistake, isOne bool) {
	clause := "shadow_renew"
	if s.IsWritten {
		clause = "across"
	}
	var present *syntax.Expr
	for _, item := range l.Directive.Items(clause) {
		if item.Symbol == own {
			present = item
		}
	}
	m = Mistake{Variable: own.Name}
	for _, array := range s.Actuals {
		m.widened = append(m.widened, widened(array, s.Widths)...)
	}
	item := syntax.Item{Name: l.spelt(own.Name),
		HasCorner: !s.IsWritten && (s.HasCorner || present != nil && present.HasCorner)}
	isNarrow := present != nil && present.Args != nil && !cover(present.Args, s.Widths)
	switch {
	case s.IsWritten && (present == nil || isNarrow):
		m.Kind = NoAcross
	case present == nil:
		m.Kind = NoRenewal
	case isNarrow || m.widened != nil:
		m.Kind = NarrowRenewal
	case item.HasCorner && !present.HasCorner:
		m.Kind = NoCorner
	default:
		return m, false
	}
	if s.IsWritten || present != nil && present.Args != nil {
		item.Subscripts = widthsOf(s.Widths, 0)
	}
	m.correct = func(d *syntax.Draft) { d.Remove("shadow_renew", item.Name).Add(clause, item) }
	return m, true
}

// cover reports whether the widths that a directive gives are enough. Without any, each edge has one element.
func cover(given []*syntax.Expr, needed []program.Width) bool {
	for i, w := range needed {
		low, high := int64(1), int64(1)
		if i < len(given) {
			sides := []*syntax.Expr{given[i]}
			if given[i].Kind == syntax.Range {
				sides = given[i].Args
			}
			low, _ = sides[0].Hint()
			high, _ = sides[len(sides)-1].Hint()
		}
		if w.IsCut && (low < w.Low || high < w.High) {
			return false
		}
	}
	return true
}

func widthsOf(needed []program.Width, least int64) (all []string) {
	for _, w := range needed {
		all = append(all, fmt.Sprintf("%d:%d", max(w.Low, least), max(w.High, least)))
	}
	return all
}

// widened returns the change that gives an array the edges that a loop reads, or nil if it has them.
func widened(array *syntax.Symbol, needed []program.Width) []edit.Change {
	if array.Rank() != len(needed) || cover(array.Shadow, needed) || array.Placement == nil && array.Shadow == nil {
		return nil
	}
	widths := widthsOf(needed, 1)
	declaration := cmp.Or(array.Placement, &syntax.Directive{})
	at := syntax.Span{File: declaration.File, From: declaration.To, To: declaration.To}
	if array.Shadow != nil {
		at = array.Shadow[0].Span
		at.To = array.Shadow[len(array.Shadow)-1].To
	}
	replacement := strings.Join(widths, ",")
	switch inC := at.File.Language == dvm.C; {
	case inC && array.Shadow != nil:
		replacement = strings.Join(widths, "][")
	case inC:
		replacement = " shadow[" + strings.Join(widths, "][") + "]"
	case array.Shadow == nil:
		at.From, at.To = lineEnd(at), lineEnd(at)
		replacement = at.File.Line(at.Line()).LineEnd() + "!DVM$ SHADOW " + array.Name + "(" + replacement + ")"
	}
	name := fmt.Sprintf("wider edges of %s at line %d", array.Name, at.Line())
	return []edit.Change{correction(at, replacement, name)}
}
