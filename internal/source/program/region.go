package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// region is the nodes of a graph from one to another, with their effects: a procedure, or one iteration
// of a loop. It solves definite assignment.
type region struct {
	*graph
	effects
	program       *Program
	entry, exit   *node
	uses          map[*syntax.Symbol][]*Access
	writes        map[*syntax.Symbol][]*Access
	exposed       map[*syntax.Symbol]*Access
	writesEscaped bool
}

func (p *Program) newRegion(g *graph, entry, exit *node) *region {
	r := &region{
		graph: g, program: p, entry: entry, exit: exit, uses: map[*syntax.Symbol][]*Access{},
		writes: map[*syntax.Symbol][]*Access{}, exposed: map[*syntax.Symbol]*Access{},
	}
	r.effects = p.effectsOf(everyCallee, r.own()...)
	for i := range r.accesses {
		a := &r.accesses[i]
		r.uses[a.Symbol] = append(r.uses[a.Symbol], a)
		if a.IsWrite {
			r.writes[a.Symbol] = append(r.writes[a.Symbol], a)
			r.writesEscaped = r.writesEscaped || p.IsEscaped(a.Symbol)
		}
	}
	for _, a := range r.accesses {
		for i, subscript := range a.Subscripts {
			a.Subscripts[i] = r.settle(subscript, 0)
		}
	}
	return r
}

func everyCallee(*syntax.Procedure) bool { return true }

// mostAccesses is how many the calls in any code may add up to.
const mostAccesses = 200_000

// effectsOf returns those of some nodes, with those of the procedures that a test chooses.
func (p *Program) effectsOf(follows func(*syntax.Procedure) bool, nodes ...*node) (e effects) {
	g := gatherer{effects: &e, program: p, follows: follows}
	for _, n := range nodes {
		if len(e.accesses) > mostAccesses+len(nodes) && n.stmt != nil {
			e.addGaps(syntax.NewGap(syntax.TooLarge, n.stmt.Procedure.Name, n.stmt.Span))
			break
		}
		g.gather(n)
	}
	return e
}

func (r *region) own() []*node { return r.nodes[r.entry.id : r.exit.id+1] }

func (r *region) holds(n *node) bool { return n.id >= r.entry.id && n.id <= r.exit.id }

func (r *region) isWritten(s *syntax.Symbol) bool { return r.writes[s] != nil }

// isSteady reports whether a variable has one value throughout the region.
func (r *region) isSteady(s *syntax.Symbol) bool {
	return !r.isWritten(s) && !(r.writesEscaped && r.program.IsEscaped(s))
}

// settle replaces each variable that has just one value in the region.
func (r *region) settle(l Linear, depth int) Linear {
	const deepest = 4
	return l.replace(func(s *syntax.Symbol) (Linear, bool) {
		writes := r.writes[s]
		if len(writes) != 1 || writes[0].value == nil || depth > deepest || r.program.IsEscaped(s) ||
			r.carried(s) != nil {
			return Linear{}, false
		}
		value := r.settle(r.program.linear(writes[0].value), depth+1)
		return value, value.IsKnown &&
			!slices.ContainsFunc(value.Terms, func(t Term) bool { return !r.isSteady(t.Symbol) })
	})
}

// isOpen reports whether a path from the entry reaches a node without passing any of some nodes. It adds
// those that it visits to them, so that searches which fail share their work.
func (r *region) isOpen(target *node, blocked map[*node]bool) bool {
	for open := []*node{target}; len(open) > 0; {
		n := open[len(open)-1]
		open = open[:len(open)-1]
		if n == r.entry || !r.holds(n) {
			return true
		}
		for _, before := range n.before {
			if !blocked[before] {
				blocked[before], open = true, append(open, before)
			}
		}
	}
	return false
}

func (r *region) assigners(s *syntax.Symbol) map[*node]bool {
	nodes := map[*node]bool{}
	for _, write := range r.writes[s] {
		if write.isSure {
			nodes[write.node] = true
		}
	}
	return nodes
}

// assigns reports whether every path through the region assigns a scalar.
func (r *region) assigns(s *syntax.Symbol) bool {
	blocked := r.assigners(s)
	return len(blocked) > 0 && !r.isOpen(r.exit, blocked)
}

// carried returns a read that may get the value which a variable had before the region, or nil.
func (r *region) carried(s *syntax.Symbol) *Access {
	read, isKnown := r.exposed[s]
	if !isKnown {
		read = r.findCarried(s)
		r.exposed[s] = read
	}
	return read
}

func (r *region) findCarried(s *syntax.Symbol) *Access {
	if s.Rank() > 0 {
		return r.carriedElement(s)
	}
	blocked := r.assigners(s)
	isAssigned := len(blocked) > 0
	var assigning *node // the latest that has assigned it, in the order of the accesses
	for _, a := range r.uses[s] {
		switch {
		case a.isSure:
			assigning = a.node
		case a.IsWrite || a.isCovered || a.node == assigning:
		case !isAssigned || r.isOpen(a.node, blocked):
			return a
		}
	}
	return nil
}
