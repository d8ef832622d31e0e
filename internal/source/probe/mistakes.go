package probe

import (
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
	// Of a reduction: the operation that the directive has, if any, and the one that it needs.
	Declared, Needed string

	correct       func(d *syntax.Draft)
	widened       []edit.Change // of the declarations of the array's edges
	isSecondGuess bool          // it stands in place of the one before it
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
// The value that differs may be nil. Mistakes that can show on none of the configurations where it does are left out.
func (l *Loop) Corrections(differing *Value, failing []dvm.Choice) (all []Correction) {
	edges, sharing := l.edgeMistakes(), l.sharingMistakes(differing)
	mistakes := slices.Concat(edges, sharing)
	if differing != nil && differing.Kind != Array {
		mistakes = slices.Concat(sharing, edges)
	}
	mistakes = slices.DeleteFunc(mistakes, func(m Mistake) bool {
		return differing != nil && !slices.ContainsFunc(failing, m.Kind.showsOn)
	})
	for _, m := range mistakes {
		all = append(all, l.corrected(m))
	}
	mistakes = slices.DeleteFunc(mistakes, func(m Mistake) bool { return m.isSecondGuess })
	if len(mistakes) > 1 {
		all = append(all, l.corrected(mistakes...))
	}
	return slices.DeleteFunc(all, func(c Correction) bool { return differing != nil && !c.explains(failing) })
}

// showsOn reports whether such a mistake can change a value on a configuration. One process has no edges.
func (k MistakeKind) showsOn(c dvm.Choice) bool {
	switch k {
	case NoRenewal, NarrowRenewal, NoCorner:
		return c.Processes() > 1
	case NoAcross:
		return c.Cores() > 1
	}
	return true
}

func (c Correction) explains(failing []dvm.Choice) bool {
	return !slices.ContainsFunc(failing, func(on dvm.Choice) bool {
		return !slices.ContainsFunc(c.Mistakes, func(m Mistake) bool { return m.Kind.showsOn(on) })
	})
}

func (l *Loop) corrected(mistakes ...Mistake) Correction {
	d := l.Directive
	c, draft := Correction{Mistakes: mistakes}, d.Draft()
	for _, m := range mistakes {
		m.correct(draft)
		for _, change := range m.widened { // two dummies may stand for one array
			isIt := func(other edit.Change) bool { return slices.Equal(other.Names, change.Names) }
			if !slices.ContainsFunc(c.Changes, isIt) {
				c.Changes = append(c.Changes, change)
			}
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
		reduction := func(operation string, isSecondGuess bool) Mistake {
			correct := func(d *syntax.Draft) {
				d.Remove("private", name).Add("reduction", syntax.Item{Operation: operation, Name: name})
			}
			return Mistake{
				Kind: NoReduction, Variable: nameOf(v), Declared: v.DeclaredOperation, Needed: operation,
				correct: correct, isSecondGuess: isSecondGuess,
			}
		}
		isFlag := operation == "" && differing != nil && differing.symbol == v.Symbol && differing.isFlag()
		switch {
		case v.IsInner || v.Symbol.IsDistributed || l.nest.Position(v.Symbol) >= 0 || l.isTied(v.Symbol):
		case isFlag && v.Symbol.Type == syntax.Logical:
			all = append(all, reduction("or", false), reduction("and", true))
		case isFlag:
			all = append(all, reduction("max", false), reduction("min", true))
		case operation != "" && v.DeclaredOperation != operation && !strings.HasPrefix(v.DeclaredOperation, operation):
			all = append(all, reduction(operation, false))
		case l.isSharedScratch(v), slices.Contains(l.Races(), nameOf(v)),
			v.Role == program.Private && v.Declared == program.Unsure &&
				(l.Directive.InRegion() || v.Symbol.Rank() > 0):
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
