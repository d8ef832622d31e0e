package program

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// An edge is fresh if it surely equals the elements of its owner, and live if some path reads it
// before it is renewed. A renewal does nothing that matters if each edge that it may renew is fresh
// already, or is not live. A write leaves an edge live: a program may read old values on purpose.

// arrayFlow is the events of one array, with those of all that may overlap it.
type arrayFlow struct {
	*edgeFlow
	at       map[int]*event
	isBroken []bool // by id: the node may read, renew and write the array
	isNew    []bool // by id: the array is created there
}

func (f *edgeFlow) of(array *syntax.Symbol) *arrayFlow {
	a := &arrayFlow{edgeFlow: f, at: f.events[array], isBroken: make([]bool, len(f.nodes)),
		isNew: make([]bool, len(f.nodes))}
	for _, n := range f.nodes {
		a.isBroken[n.id] = n.role == anything || f.unknown[n.id] && !array.IsLocal()
		a.isNew[n.id] = n.role == creates && (n.stmt == nil && array.Owner == n.procedure && array.Link == "" ||
			n.stmt != nil && slices.Contains(n.stmt.Declared, array))
	}
	for _, other := range f.arrays {
		if other != array && (other == anywhere || f.program.MayOverlap(array, other)) {
			for id := range f.events[other] {
				a.isBroken[id] = true
			}
		}
	}
	return a
}

// solve returns for each node the union of what reaches it, where each node passes on what transfer makes of that.
// It begins at some nodes, and goes forwards or backwards. The top bit says that a node was reached.
func (a *arrayFlow) solve(from []*node, isForward bool, transfer func(n *node, in edges) edges) []edges {
	const reached = 1 << 63
	states, isOpen := make([]edges, len(a.nodes)), make([]bool, len(a.nodes))
	open := slices.Clone(from)
	for _, n := range open {
		states[n.id], isOpen[n.id] = reached, true
	}
	for ; len(open) > 0; open = open[1:] {
		n, next := open[0], open[0].next
		if !isForward {
			next = a.before[n.id]
		}
		out := transfer(n, states[n.id]) | reached
		isOpen[n.id] = false
		a.program.steps++
		for _, other := range next {
			if out&^states[other.id] != 0 && !isOpen[other.id] {
				open, isOpen[other.id] = append(open, other), true
			}
			states[other.id] |= out
		}
	}
	return states
}

// stale returns the edges that may not be fresh before each node, if some renewals are dropped.
func (a *arrayFlow) stale(dropped map[*syntax.Expr]bool) []edges {
	const everything = allEdges | inRegion | onHost
	return a.solve(a.starts, true, func(n *node, stale edges) edges {
		e := a.at[n.id]
		if a.isBroken[n.id] || a.isNew[n.id] || n.Frame == nil || e != nil && e.writes {
			return everything
		}
		for _, r := range e.kept(dropped) {
			if stale&r.where != 0 { // what was fresh is so in the other place
				stale = everything
			}
			stale &^= r.least | r.where
		}
		return stale
	})
}

func (e *event) kept(dropped map[*syntax.Expr]bool) []renewal {
	if e == nil || e.renewals == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.renewals), func(r renewal) bool { return dropped[r.item] })
}

// live returns the edges that may be read after each node.
func (a *arrayFlow) live(dropped map[*syntax.Expr]bool) []edges {
	return a.solve(a.nodes, false, func(n *node, live edges) edges {
		e := a.at[n.id]
		live = a.liveWithin(n, live)
		for _, r := range e.kept(dropped) {
			live &^= r.least
		}
		return live
	})
}

// liveWithin returns the edges that are live just after a node's renewals.
func (a *arrayFlow) liveWithin(n *node, after edges) edges {
	if a.isBroken[n.id] {
		return allEdges
	}
	if e := a.at[n.id]; e != nil {
		after |= e.reads
	}
	return after & allEdges
}

// canDrop reports whether dropping some renewals leaves every read as it is, and whether one of them is ever read.
func (a *arrayFlow) canDrop(dropped map[*syntax.Expr]bool, item *syntax.Expr) (isSafe, isRead bool) {
	stale, live := a.stale(dropped), a.live(dropped)
	for id, e := range a.at {
		for _, r := range e.renewals {
			needed := a.liveWithin(a.nodes[id], live[id]) & r.most
			isFresh := stale[id] != 0 && stale[id]&(needed|r.where) == 0
			if dropped[r.item] && (a.isBroken[id] || needed != 0 && !isFresh) {
				return false, true
			}
			isRead = isRead || r.item == item && needed != 0
		}
	}
	return true, isRead
}

// Renewal is one array in a SHADOW_RENEW clause.
type Renewal struct {
	Directive *syntax.Directive
	Item      *syntax.Expr
	// IsNeeded is No for those that can be dropped, all together or any of them. It is Unknown where the
	// loop itself reads no edge, or an earlier loop renews the same, but that is not enough for a proof.
	IsNeeded Answer
	IsRead   bool // so it is needless only because its edges are fresh
}

// Renewals judges all of the program's.
func (p *Program) Renewals() (all []Renewal) {
	const mostSteps = 200_000_000
	for _, d := range p.Directives {
		for _, item := range d.Items("shadow_renew") {
			all = append(all, Renewal{Directive: d, Item: item, IsNeeded: Yes})
		}
	}
	if all == nil {
		return nil
	}
	f, dropped, begun := p.edgeFlow(), map[*syntax.Expr]bool{}, p.steps
	// Of two that serve the same reads, the one that runs more often, or else later, goes.
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b Renewal) int {
		return cmp.Compare(depthOf(b.Directive), depthOf(a.Directive))
	})
	for i := range all {
		r := &all[i]
		if p.steps-begun > mostSteps {
			r.IsNeeded = Unknown
			continue
		}
		dropped[r.Item] = true
		r.IsNeeded, r.IsRead = f.judge(r, dropped)
		dropped[r.Item] = r.IsNeeded == No
	}
	p.steps = begun
	return all
}

func depthOf(d *syntax.Directive) (loops int) {
	for s := d.Stmt; s != nil; s = s.Parent {
		if s.IsLoop() {
			loops++
		}
	}
	return loops
}

func (f *edgeFlow) judge(r *Renewal, dropped map[*syntax.Expr]bool) (isNeeded Answer, isRead bool) {
	instances, seen := f.instances[r.Directive.Stmt], map[*syntax.Symbol]bool{}
	if instances == nil || r.Item.Symbol == nil {
		return Unknown, true
	}
	for _, in := range instances {
		array := in.Resolve(r.Item.Symbol)
		if seen[array] {
			continue
		}
		seen[array] = true
		a := f.of(array)
		isSafe, isThisRead := a.canDrop(dropped, r.Item)
		isTrusted := !f.program.IsEscaped(array) && array.IsDistributed && !r.Directive.Has("across", "shadow_compute")
		if isSafe && isTrusted {
			isRead = isRead || isThisRead
			continue
		}
		// Would it go, if all that is unknown did nothing?
		for _, n := range f.nodes {
			a.isBroken[n.id] = n.moved() != nil
		}
		if isSafe, _ := a.canDrop(dropped, r.Item); isSafe {
			return Unknown, true
		}
		return Yes, true
	}
	return No, isRead
}

// StaleRead is a parallel loop's read of an edge that no path has renewed, which is a bug.
type StaleRead struct {
	Directive *syntax.Directive
	Element   *syntax.Expr
	IsCorner  bool // only the corner is missing
}

// StaleReads returns the first of each array in each loop.
func (p *Program) StaleReads() (all []StaleRead) {
	const mostArrays = 500
	if p.Main == nil || !p.Uses("on") {
		return nil
	}
	f := p.edgeFlow()
	for _, array := range f.arrays[:min(len(f.arrays), mostArrays)] {
		if !p.IsEscaped(array) {
			all = append(all, f.staleReads(array)...)
		}
	}
	slices.SortFunc(all, func(a, b StaleRead) int {
		return cmp.Or(cmp.Compare(a.Element.File.Name, b.Element.File.Name), a.Directive.From-b.Directive.From,
			a.Element.From-b.Element.From)
	})
	return slices.CompactFunc(all, func(a, b StaleRead) bool {
		return a.Directive == b.Directive && a.Element.Text == b.Element.Text
	})
}

func (f *edgeFlow) staleReads(array *syntax.Symbol) (all []StaleRead) {
	isSuspect := false
	for _, e := range f.events[array] {
		for _, read := range e.sure {
			isSuspect = isSuspect || read.edges&^e.renewed() != 0
		}
	}
	if !isSuspect {
		return nil
	}
	a := f.of(array)
	transfer := func(n *node, renewed edges) edges {
		if a.isBroken[n.id] {
			return allEdges
		}
		return renewed | a.at[n.id].renewed()
	}
	before := a.solve(a.starts[:1], true, transfer)
	for id, e := range a.at {
		for _, read := range e.sure {
			if missing := read.edges &^ transfer(a.nodes[id], before[id]); missing != 0 && before[id] != 0 {
				all = append(all, StaleRead{Directive: a.nodes[id].stmt.Directive, Element: read.Expr,
					IsCorner: missing == corners})
			}
		}
	}
	return all
}

// renewed returns the edges that an event may renew. It may be nil.
func (e *event) renewed() edges {
	if e == nil {
		return 0
	}
	all := e.mayRenew
	for _, r := range e.renewals {
		all |= r.most
	}
	return all
}
