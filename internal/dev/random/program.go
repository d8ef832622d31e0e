// Package random makes small DVM programs of loops, renewals, calls and branches, to try edits on.
package random

import (
	"math/rand/v2"
	"slices"
)

// Program has three aligned arrays, 0 to 2. Its procedures have two dummies, 0 and 1.
type Program struct {
	Main       []*Step
	Procedures [][]*Step
	HasRegions bool
}

// Step is a statement.
type Step struct {
	Kind       Kind
	Body, Else []*Step
	Number     int // of a procedure; or the count of loops after which a condition holds, modulo 3

	// A loop adds an element of Source, at some offset, to Target. A call passes those two.
	Target, Source int
	Offset         [2]int
	Renewals       []Renewal
	IsSwapped      bool // its loops are in the order that does not follow the memory
	IsByFunction   bool // in C, it reads through a function

	Line int // of its directive, once the program has been written
}

// Kind is that of a step.
type Kind uint8

// The kinds.
const (
	Loop Kind = iota
	Branch
	Repeat // twice
	Call
	Leave // a Repeat or the procedure, under a condition
	Sum   // of Source, under REMOTE_ACCESS
	Poke  // one element of Target, outside a parallel loop
)

// Renewal is one array of a SHADOW_RENEW.
type Renewal struct {
	Array     int
	Widths    *[2][2]int // by dimension and side; nil for all
	HasCorner bool
}

// New returns the program of a seed.
func New(seed uint64) *Program {
	g := generator{rand.New(rand.NewPCG(seed, 1))}
	p := &Program{HasRegions: g.IntN(3) == 0}
	for callable := range g.IntN(3) {
		p.Procedures = append(p.Procedures, g.steps(2, callable, 1))
	}
	p.Main = []*Step{{Kind: Repeat, Body: g.steps(3, len(p.Procedures), 2)}}
	p.Main = append(p.Main, g.steps(3, len(p.Procedures), 1)...)
	return p
}

type generator struct{ *rand.Rand }

func (g generator) steps(arrays, procedures, depth int) (all []*Step) {
	for range 1 + g.IntN(2+2*depth) {
		s := &Step{Number: g.IntN(3), Target: g.IntN(arrays)}
		s.Source = (s.Target + 1 + g.IntN(arrays-1)) % arrays
		switch choice := g.IntN(16); {
		case choice < 2 && depth > 0:
			s.Kind, s.Body, s.Else = Branch, g.steps(arrays, procedures, depth-1), g.steps(arrays, procedures, 0)[1:]
		case choice == 2 && depth > 0:
			s.Kind, s.Body = Repeat, g.steps(arrays, procedures, depth-1)
		case choice < 6 && procedures > 0:
			s.Kind, s.Number = Call, g.IntN(procedures)
		case choice == 6:
			s.Kind = []Kind{Leave, Leave, Sum, Poke}[g.IntN(4)]
		default:
			g.loop(s, arrays)
		}
		all = append(all, s)
	}
	return all
}

func (g generator) loop(s *Step, arrays int) {
	if g.IntN(4) > 0 {
		s.Offset = [2]int{g.IntN(3) - 1, g.IntN(3) - 1}
	}
	s.IsSwapped, s.IsByFunction = g.IntN(5) == 0, g.IntN(5) == 0
	for array := range arrays {
		if array != s.Source && g.IntN(4) > 0 || g.IntN(6) == 0 { // some programs read old edges
			continue
		}
		r := Renewal{Array: array, HasCorner: g.IntN(3) == 0 || !slices.Contains(s.Offset[:], 0)}
		if g.IntN(4) == 0 {
			r.Widths = &[2][2]int{{1, g.IntN(2)}, {g.IntN(2), 1}}
		}
		s.Renewals = append(s.Renewals, r)
	}
}
