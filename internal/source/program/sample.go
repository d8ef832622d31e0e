package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// sample gives numbers to the variables of one parallel loop in one call. A size that is only known when the
// program runs gets a typical value, the same in the array's extent and in the loop's bounds.
type sample struct {
	*mapping
	values  map[*syntax.Symbol]int64
	assumes bool // while it works out extents
	steps   int
	open    []*syntax.Symbol // whose values are being worked out
}

const typicalSize = 1000

func newSample(m *mapping) *sample { return &sample{mapping: m, values: map[*syntax.Symbol]int64{}} }

// interval is the whole numbers from one to another.
type interval struct{ first, last int64 }

func (i interval) middleHalf() interval {
	quarter := (i.last - i.first + 1) / 4
	return interval{i.first + quarter, i.last - quarter}
}

// of returns the value of an expression in a call. Both may be nil.
func (w *sample) of(e *syntax.Expr, in *frame) (int64, bool) {
	const mostSteps = 1_000_000
	return e.Evaluate(func(e *syntax.Expr) (int64, bool) {
		w.steps++
		switch {
		case w.steps > mostSteps:
		case e.Kind == syntax.Name && e.Symbol != nil && e.Symbol.Type.IsInteger() && e.Symbol.Rank() == 0:
			return w.variable(w.program.Identity(e.Symbol), in)
		case e.Kind == syntax.Cast && syntax.Type(e.Text).IsInteger():
			return w.of(e.Args[0], in)
		case e.Kind == syntax.Call || e.Kind == syntax.Number:
			return w.function(e, in)
		}
		return 0, false
	})
}

func (w *sample) function(e *syntax.Expr, in *frame) (int64, bool) {
	if e.Text == "size" && len(e.Args) == 2 && e.Args[0].Symbol != nil && in != nil && !w.assumes {
		dimension, _ := e.Args[1].Constant()
		array := in.resolve(e.Args[0].Symbol)
		if all := w.extents(array.symbol); dimension >= 1 && int(dimension) <= len(all) && !array.isReshaped {
			return all[dimension-1].last - all[dimension-1].first + 1, true
		}
	}
	values := make([]int64, len(e.Args))
	for i, argument := range e.Args {
		value, isKnown := w.of(argument, in)
		if !isKnown {
			return 0, false
		}
		values[i] = value
	}
	switch isIntrinsic := !inC(e.Span) && w.program.external[e.Text] == nil && len(values) > 1; {
	case e.Kind == syntax.Number: // sizeof, in elements
		return product(values), true
	case isIntrinsic && e.Text == "mod" && values[1] != 0:
		return values[0] % values[1], true
	case isIntrinsic && e.Text == "max":
		return slices.Max(values), true
	case isIntrinsic && e.Text == "min":
		return slices.Min(values), true
	}
	return 0, false
}

func product(values []int64) int64 {
	result := int64(1)
	for _, value := range values {
		result *= value
	}
	return result
}

func (w *sample) variable(s *syntax.Symbol, in *frame) (int64, bool) {
	p, values := w.program, w.program.values[s]
	if value, isKnown := w.values[s]; isKnown {
		return value, true
	}
	if value, isKnown := s.Value.Hint(); isKnown {
		return value, true
	}
	if owner := in.of(s); s.IsDummy && owner != nil && owner.actuals[s] != nil && !p.isChanged(s) {
		return w.of(owner.actuals[s], owner.caller)
	}
	hasOneValue := len(values) == 1 && !s.IsDummy && !p.IsEscaped(s) && (inC(s.Span) || !s.IsSaved)
	if writes := w.nest.region.writes[s]; len(writes) == 1 && !w.assumes && w.nest.region.carried(s) == nil {
		values, hasOneValue = []*syntax.Expr{writes[0].value}, true
	}
	if hasOneValue && !slices.Contains(w.open, s) {
		w.open = append(w.open, s)
		value, isKnown := w.of(values[0], in)
		w.open = w.open[:len(w.open)-1]
		if isKnown {
			return value, true
		}
	}
	if w.assumes && (len(values) <= 1 || !p.changedLate[s]) {
		w.values[s] = typicalSize
		return typicalSize, true
	}
	return 0, false
}

func (w *sample) linear(l Linear) (int64, bool) {
	sum := l.Constant
	for _, t := range l.Terms {
		value, isKnown := w.variable(t.Symbol, w.frame)
		if !isKnown {
			return 0, false
		}
		sum += t.Factor * value
	}
	return sum, l.IsKnown
}

// run returns the first and the last value of a counted loop's index, and whether it surely has any.
func (w *sample) run(s *syntax.Stmt) (run interval, runs bool) {
	run, isKnown := w.bounds(s, w.frame)
	return run, isKnown && s.Loop.Step != 0 && (run.last-run.first)*s.Loop.Step >= 0
}

func (w *sample) bounds(s *syntax.Stmt, in *frame) (run interval, isKnown bool) {
	first, hasFirst := w.of(s.Loop.First, in)
	last, hasLast := w.of(s.Loop.Last, in)
	last += number(s.Loop.Test == ">") - number(s.Loop.Test == "<")
	return interval{first, last}, hasFirst && hasLast
}

// extents returns the subscripts of a resolved array in each dimension, or nil if they are unknown.
func (w *sample) extents(array *syntax.Symbol) (all []interval) {
	w.assumes = true
	defer func() { w.assumes = false }()
	in, declared := w.frame, array.Bounds
	var size *syntax.Expr // in elements, of what C allocates
	if w.program.allocations[array] > 0 {
		in, declared, size = w.allocation(array)
	}
	if len(declared) != array.Rank() {
		return nil
	}
	all = make([]interval, len(declared))
	elements := int64(1) // in the dimensions after the first
	for dimension, bound := range slices.Backward(declared) {
		first, hasFirst := number(!inC(array.Span)), true
		if bound.Kind == syntax.Range {
			first, hasFirst = w.of(bound.Args[0], in)
			bound = bound.Args[1]
		}
		if dimension == 0 && size != nil {
			bound = size
		}
		last, hasLast := w.of(bound, in)
		if bound == size {
			last /= elements
		}
		last -= number(inC(array.Span))
		if !hasFirst || !hasLast || last < first || elements > 1<<31 {
			return nil
		}
		all[dimension], elements = interval{first, last}, elements*(last-first+1)
	}
	return all
}

// allocation returns the call and the bounds of the one statement that allocates an array.
func (w *sample) allocation(array *syntax.Symbol) (in *frame, declared []*syntax.Expr, size *syntax.Expr) {
	for _, s := range w.program.flow().movesOf(array).creating {
		if s.id > w.id || w.program.allocations[array] > 1 {
			break
		}
		for _, e := range s.node.exprs {
			e.Walk(func(e *syntax.Expr) bool {
				isIt := len(e.Args) > 0 && w.program.Identity(e.Args[0].Symbol) == array
				if e.Kind == syntax.Assign && e.Text == "=" && isIt && isAllocation(e.Args[1]) {
					in, declared, size = s.frame, array.Bounds, sizeOf(bare(e.Args[1]))
				} else if e.Text == "%allocate" {
					in, declared = s.frame, array.Allocated
				}
				return true
			})
		}
	}
	return in, declared, size
}

// sizeOf returns what malloc or calloc is asked for, or nil unless sizeof gives that in elements.
func sizeOf(call *syntax.Expr) *syntax.Expr {
	size := first(call.Args)
	if len(call.Args) == 2 {
		size = &syntax.Expr{Kind: syntax.Binary, Text: "*", Args: call.Args, Span: call.Span}
	}
	if !size.Has(func(e *syntax.Expr) bool { return formOf(e) == "sizeof" }) {
		return nil
	}
	return size
}
