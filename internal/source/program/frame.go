package program

import "github.com/dvmstat/dvmstat/internal/source/syntax"

// frame is one call of a procedure: it knows what the dummies stand for.
type frame struct {
	*graph
	program *Program
	caller  *frame // nil if that is unknown, or this is the main program
	site    *syntax.Stmt
	actuals map[*syntax.Symbol]*syntax.Expr
	bound   map[*syntax.Symbol]binding
	steps   []*step // by node; those of a parallel loop share its directive's
	isSeen  bool    // the main program leads to it
}

// binding is the variable that a name stands for, or for a part of.
type binding struct {
	symbol     *syntax.Symbol
	isReshaped bool // the name's subscripts are not the variable's
}

// enter returns the frame of a call.
func (f *frame) enter(callee *syntax.Procedure, site *syntax.Stmt, call *syntax.Expr) *frame {
	p := f.program
	inner := &frame{
		graph: p.graphOf(callee), program: p, caller: f, site: site, actuals: actualsOf(callee, call),
		bound: map[*syntax.Symbol]binding{}, isSeen: f.isSeen,
	}
	for dummy, actual := range inner.actuals {
		switch {
		case isReference(dummy, actual):
			b := f.resolve(actual.Symbol)
			b.isReshaped = b.isReshaped || !p.keepsSubscripts(dummy, actual)
			inner.bound[dummy] = b
		case dummy != nil && dummy.Rank() > 0 && inC(actual.Span):
			inner.bound[dummy] = binding{symbol: anywhere, isReshaped: true}
		}
	}
	return inner
}

// of returns the frame that has a variable. That may be a caller's, since a contained procedure sees its
// host's variables. It is nil for one that no call on the way has.
func (f *frame) of(s *syntax.Symbol) *frame {
	if s.Owner == nil {
		return nil
	}
	for f != nil && f.procedure != s.Owner {
		f = f.caller
	}
	return f
}

// resolve returns the variable that a symbol stands for in this call.
func (f *frame) resolve(s *syntax.Symbol) binding {
	if s.IsDummy {
		if owner := f.of(s); owner != nil && owner.bound[s].symbol != nil {
			return owner.bound[s]
		}
	}
	return binding{symbol: f.program.Identity(s)}
}
