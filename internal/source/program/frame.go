package program

import (
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Frame is one call of a procedure: it knows what the dummies stand for.
type Frame struct {
	program   *Program
	procedure *syntax.Procedure
	caller    *Frame // nil if that is unknown, or this is the main program
	bound     map[*syntax.Symbol]binding
	depth     int
}

// binding is an actual argument.
type binding struct {
	symbol     *syntax.Symbol // the variable that the dummy is, or is a part of; nil for a value
	subscripts []Linear       // of the element that a scalar dummy is
	isReshaped bool           // the dummy's subscripts are not the variable's
	value      Linear
}

// deepestCall is how many calls within calls are followed.
const deepestCall = 50

// enter returns the frame of a call, or nil if that is recursive or lies too deep.
func (f *Frame) enter(callee *syntax.Procedure, call *syntax.Expr) *Frame {
	for outer := f; outer != nil; outer = outer.caller {
		if outer.procedure == callee || f.depth >= deepestCall {
			return nil
		}
	}
	inner := &Frame{program: f.program, procedure: callee, caller: f, depth: f.depth + 1}
	inner.bound = make(map[*syntax.Symbol]binding, len(call.Args))
	for i, argument := range call.Args {
		if dummy := dummyFor(callee, i, argument); dummy != nil {
			inner.bound[dummy] = f.bind(dummy, bare(argument))
		}
	}
	return inner
}

func (f *Frame) bind(dummy *syntax.Symbol, actual *syntax.Expr) (b binding) {
	inC, isVariable := actual.File.Language == dvm.C, actual.Symbol != nil && actual.Kind != syntax.Call
	switch {
	case inC && dummy.Rank() == 0, !inC && !isVariable && actual.Kind != syntax.Member:
		if !f.program.isAssigned[dummy] && !f.program.escaped[dummy] && dummy.Type.IsInteger() {
			b.value = f.Linear(actual)
		}
		return b
	case actual.Kind == syntax.Member && !inC:
		b = f.bind(dummy, actual.Args[0])
		b.isReshaped = true
		return b
	case !isVariable || inC && actual.Kind != syntax.Name:
		return binding{symbol: anywhere, isReshaped: true}
	}
	b = f.lookUp(actual.Symbol)
	if actual.Kind == syntax.Element && dummy.Rank() == 0 && !b.isReshaped {
		b.subscripts = f.subscripts(actual)
	} else if actual.Kind == syntax.Element || dummy.Rank() != actual.Symbol.Rank() ||
		dummy.Rank() > 0 && !inC && !dummy.IsDistributed && !sameShape(dummy, actual.Symbol) {
		b.isReshaped = true
	}
	return b
}

// lookUp also searches the callers, since a contained procedure sees the dummies of its host.
func (f *Frame) lookUp(s *syntax.Symbol) binding {
	for outer := f; s.IsDummy && outer != nil; outer = outer.caller {
		if b, isBound := outer.bound[s]; isBound {
			if b.symbol == nil {
				b.symbol = s
			}
			return b
		}
	}
	return binding{symbol: f.program.identity(s)}
}

// Resolve returns the variable that a symbol stands for in this call. The symbol may be nil.
func (f *Frame) Resolve(s *syntax.Symbol) *syntax.Symbol {
	if s == nil {
		return nil
	}
	return f.lookUp(s).symbol
}

// Linear works out an integer expression in terms of resolved variables.
func (f *Frame) Linear(e *syntax.Expr) Linear {
	return linearOf(e, func(name *syntax.Expr) Linear {
		if name.Symbol == nil || name.Symbol.Rank() > 0 || name.Symbol.Type.IsReal() {
			return Linear{}
		}
		switch b := f.lookUp(name.Symbol); {
		case b.value.IsKnown:
			return b.value
		case b.subscripts != nil || b.isReshaped:
			return Linear{}
		default:
			return variable(b.symbol)
		}
	})
}

func (f *Frame) subscripts(element *syntax.Expr) []Linear {
	all := make([]Linear, len(element.Args))
	for i, subscript := range element.Args {
		all[i] = f.Linear(subscript)
	}
	return all
}

// forgetValues keeps a dummy that was given a value a variable of its own. Over a long call, the
// variables in that value may change.
func (f *Frame) forgetValues() {
	for dummy, b := range f.bound {
		b.value = Linear{}
		b.subscripts, b.isReshaped = nil, b.isReshaped || b.subscripts != nil
		f.bound[dummy] = b
	}
}

func (f *Frame) comesFromMain() bool {
	for f.caller != nil {
		f = f.caller
	}
	return f.procedure.IsMain
}
