package probe

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Each addition of a sum inside a loop waits for the one before, which takes several times as long as a light serial
// loop itself. So where a loop fills a box of an array, the serial build hands its rows to the runtime afterwards. That
// makes the same sums with vector instructions.

// fillsBox reports whether each iteration assigns one element of its own, and the innermost loop runs along memory.
func (l *Loop) fillsBox(p *program.Program, v *Value) bool {
	if v.Kind != Array || !v.countsPlaces || v.isGuess || len(v.sites) != 1 || !v.symbol.Type.IsReal() ||
		widthOf(&syntax.Symbol{Type: v.symbol.Type}) == 0 || !l.isPlainBox(p) || l.mayWriteAlias(v.symbol) {
		return false
	}
	element, writes := v.sites[0].element, l.writesTo(v.symbol)
	isOther := func(a program.Access) bool { return a.IsInCall || !a.Expr.Equal(element) }
	varies := func(e *syntax.Expr) bool {
		return e != element && e.Symbol != nil && (e.Symbol.Rank() > 0 || !l.nest.IsSteady(p.Identity(e.Symbol)))
	}
	if element.Kind != syntax.Element || isSection(element) || element.Has(varies) ||
		slices.ContainsFunc(writes, isOther) || !slices.ContainsFunc(writes, l.nest.IsAlwaysMade) {
		return false
	}
	along := make([]int, 0, len(l.nest.Loops)) // the loop of each subscript that has one
	for i, subscript := range writes[0].Subscripts {
		terms := slices.DeleteFunc(slices.Clone(subscript.Terms), func(t program.Term) bool {
			return l.nest.Position(t.Symbol) < 0
		})
		if !subscript.IsKnown || len(terms) > 1 || len(terms) == 1 && terms[0].Factor != 1 {
			return false
		}
		isInnermost := len(terms) == 1 && l.nest.Position(terms[0].Symbol) == len(l.nest.Loops)-1
		if isInnermost != (i == l.fastestOf(element)) {
			return false
		}
		for _, t := range terms {
			along = append(along, l.nest.Position(t.Symbol))
		}
	}
	slices.Sort(along)
	return len(slices.Compact(along)) == len(l.nest.Loops)
}

// fastestOf returns the subscript that runs along memory.
func (l *Loop) fastestOf(element *syntax.Expr) int {
	if l.Directive.File.Language == dvm.C {
		return len(element.Args) - 1
	}
	return 0
}

// mayWriteAlias reports whether the loop may also write an array under another name.
func (l *Loop) mayWriteAlias(array *syntax.Symbol) bool {
	return l.nest.Overlap() != nil && slices.ContainsFunc(l.nest.Variables, func(v program.Variable) bool {
		return v.Symbol != array && (v.Symbol.Rank() > 0 || isPointedTo(v.Symbol))
	})
}

// isPlainBox reports whether the loops can be gone through again, and all that they do is in sight.
func (l *Loop) isPlainBox(p *program.Program) bool {
	isPlain := l.nest.Gaps == nil && l.nest.Jump == nil &&
		(l.Directive.File.Language == dvm.C || l.Directive.Stmt.Lookup("kind") == nil)
	syntax.Walk(l.nest.Body, func(s *syntax.Stmt) bool {
		isPlain = isPlain && s.Targets == nil && !slices.ContainsFunc(s.Exprs, mayRoundOtherwise)
		return isPlain
	})
	return isPlain && !slices.ContainsFunc(l.nest.Loops, func(loop program.Loop) bool {
		head := loop.Stmt.Loop
		return !loop.IsRegular || loop.Step != 1 || !loop.FirstType.IsInteger() || !loop.LastType.IsInteger() ||
			!slices.Contains([]string{"", "<", "<="}, head.Test) ||
			hasEffect(p, loop.Stmt, head.First) || hasEffect(p, loop.Stmt, head.Last)
	})
}

var exactName = text.Pattern(`(?i)^([adf]?(abs|max|min|sqrt|mod)[01f]?|dble|real|float|int)$`)

// mayRoundOtherwise reports whether an expression calls a function such as exp. In a loop with no sums inside, the
// compiler may take its vector version, which has other last digits. Such a loop is not a light one anyway.
func mayRoundOtherwise(whole *syntax.Expr) bool {
	return whole.Has(func(e *syntax.Expr) bool {
		if e.Kind == syntax.Binary && e.Text == "**" {
			_, isWhole := e.Args[1].Hint()
			return !isWhole
		}
		return e.Kind == syntax.Call && !exactName().MatchString(e.Text)
	})
}

// sumRows returns the statements that report a value that fills a box.
func (l *Loop) sumRows(w writer, v *Value) []string {
	inC := l.Directive.File.Language == dvm.C
	var heads []*syntax.Loop
	for _, loop := range l.nest.Loops {
		heads = append(heads, loop.Stmt.Loop)
	}
	inner, element := heads[len(heads)-1], v.sites[0].element
	first, last := inner.First, lastOf(inner)
	start, end := replaced(element, inner.Index, first), replaced(element, inner.Index, last)
	count := fmt.Sprintf("(%s) - (%s) + 1", written(last, inC), written(first, inC))
	step := fmt.Sprint(placeFactor(l.fastestOf(element)))
	rows := w.overRows(heads, start, end, count, placeOf(start, inC), step)
	return append(rows, w.call("sttbyr", fmt.Sprint(v.slot)))
}

// lastOf returns the last value of a loop's index.
func lastOf(head *syntax.Loop) *syntax.Expr {
	if head.Test != "<" {
		return head.Last
	}
	one := &syntax.Expr{Kind: syntax.Number, Text: "1"}
	return &syntax.Expr{Kind: syntax.Binary, Text: "-", Args: []*syntax.Expr{head.Last, one}}
}

// replaced returns an expression with a value in the place of a variable.
func replaced(e *syntax.Expr, variable *syntax.Symbol, value *syntax.Expr) *syntax.Expr {
	if e.Is(variable) {
		return value
	}
	own := *e
	own.Args = nil
	for _, argument := range e.Args {
		own.Args = append(own.Args, replaced(argument, variable, value))
	}
	return &own
}
