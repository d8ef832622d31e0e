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

// Mistake is one that a loop's directive may have.
type Mistake struct {
	Kind     MistakeKind
	Variable string

	correct func(d *syntax.Draft)
	widened *edit.Change // of the declaration of the array's edges; may be nil
}

// MistakeKind is what a directive lacks.
type MistakeKind string

// The kinds.
const (
	NoRenewal     MistakeKind = "renewal"
	NarrowRenewal MistakeKind = "narrow"
	NoCorner      MistakeKind = "corner"
	NoAcross      MistakeKind = "across"
	NoReduction   MistakeKind = "reduction"
	NoPrivate     MistakeKind = "private"
)

// Correction is the directive without some mistakes. Only a run can show that it is right.
type Correction struct {
	Mistakes  []Mistake
	Directive string // on one line
	Changes   []edit.Change
}

// Corrections returns what to try for a loop, the likeliest first: each mistake alone, and then all together.
// The value that differs may be nil.
func (l *Loop) Corrections(differing *Value) (all []Correction) {
	edges, sharing := l.edgeMistakes(), l.sharingMistakes(differing)
	mistakes := slices.Concat(edges, sharing)
	if differing != nil && differing.Kind != Array {
		mistakes = slices.Concat(sharing, edges)
	}
	for _, m := range mistakes {
		all = append(all, l.corrected(m))
	}
	if len(mistakes) > 1 {
		all = append(all, l.corrected(mistakes...))
	}
	return all
}

func (l *Loop) corrected(mistakes ...Mistake) Correction {
	d := l.Directive
	c, draft := Correction{Mistakes: mistakes}, d.Draft()
	for _, m := range mistakes {
		m.correct(draft)
		if m.widened != nil {
			c.Changes = append(c.Changes, *m.widened)
		}
	}
	c.Directive = draft.String()
	whole := syntax.Span{File: d.File, From: lineStart(d.Span), To: d.To}
	c.Changes = append(c.Changes, correction(whole, strings.TrimRight(draft.Lines(), "\r\n"), c.Directive))
	return c
}

func correction(at syntax.Span, replacement, name string) edit.Change {
	return edit.Change{
		Kind: edit.Correction, Source: at.File.Name, Line: int(at.Line()), Names: []string{name},
		Replacements: []edit.Replacement{{From: at.From, To: at.To, Text: []byte(replacement)}},
	}
}

// sharingMistakes returns the variables that all iterations write, and that the directive does not declare rightly.
func (l *Loop) sharingMistakes(differing *Value) (all []Mistake) {
	var private []string
	for _, v := range l.nest.Variables {
		name, operation := l.spelt(nameOf(v)), v.Operation
		if v.Symbol.Rank() > 0 && !v.Symbol.IsDistributed && v.Role == program.Shared && !l.isSharedScratch(v) {
			operation = "sum" // as for a histogram
		}
		if operation == "" && differing != nil && differing.symbol == v.Symbol && differing.isFlag() {
			operation = map[bool]string{true: "or", false: "max"}[v.Symbol.Type == syntax.Logical]
		}
		switch {
		case v.IsInner || v.Symbol.IsDistributed || l.nest.Position(v.Symbol) >= 0:
		case operation != "" && v.DeclaredOperation != operation && !strings.HasPrefix(v.DeclaredOperation, operation):
			all = append(all, Mistake{Kind: NoReduction, Variable: nameOf(v), correct: func(d *syntax.Draft) {
				d.Remove("private", name).Add("reduction", syntax.Item{Operation: operation, Name: name})
			}})
		case l.isSharedScratch(v), v.Role == program.Private && v.Declared == program.Unsure &&
			(l.Directive.InRegion() ||
				v.Symbol.Rank() > 0):
			private = append(private, name)
		}
	}
	if private == nil {
		return all
	}
	return append(all, Mistake{Kind: NoPrivate, Variable: strings.Join(private, ", "), correct: func(d *syntax.Draft) {
		for _, name := range private {
			d.Add("private", syntax.Item{Name: name})
		}
	}})
}

// isFlag reports whether a loop gives a leaked scalar only constants.
func (v *Value) isFlag() bool {
	return v.Kind == Leaked && !slices.ContainsFunc(v.sites, func(s site) bool {
		assignment := s.after.Exprs[0]
		return assignment.Args[len(assignment.Args)-1].Has(func(e *syntax.Expr) bool { return e.Symbol != nil })
	})
}

// spelt returns a name in the case in which the loop has it.
func (l *Loop) spelt(name string) string {
	source := l.Directive.Stmt.Source()
	if l.Directive.File.Language != dvm.C && source == strings.ToUpper(source) {
		return strings.ToUpper(name)
	}
	return name
}

// edgeMistakes returns the arrays whose neighbouring elements the loop reads, and that its directive does not fetch.
func (l *Loop) edgeMistakes() (all []Mistake) {
	for _, s := range l.nest.Shadows() {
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
	m = Mistake{Variable: own.Name, widened: widened(s)}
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
func widened(s program.Shadow) *edit.Change {
	array, widths := s.Array, widthsOf(s.Widths, 1)
	if cover(array.Shadow, s.Widths) || array.Placement == nil && array.Shadow == nil {
		return nil
	}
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
	return new(correction(at, replacement, "wider edges of "+array.Name))
}
