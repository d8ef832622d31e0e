package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Liveness is solved for one scalar at a time, backwards from its reads, so it costs only as much as
// the scalar lives. A variable that outlives a call is followed through the calls.

// scalarUses is what the nodes of one procedure do with scalars, without what they call.
type scalarUses struct {
	*graph
	readers   map[*syntax.Symbol][]*node // that read it before they assign it
	assigners map[assignment]bool
	gaps      []place // with what is not understood
	callees   map[*node][]*syntax.Procedure
}

type assignment struct {
	*node
	symbol *syntax.Symbol
}

// place is a node of a procedure. With a gap, it is where that stands.
type place struct {
	*scalarUses
	at  *node
	gap *syntax.Gap
}

// sharedUses is that for all procedures.
type sharedUses struct {
	readers map[*syntax.Symbol][]place
	gaps    []place
	calls   map[*syntax.Procedure][]place
}

func (p *Program) scalarUsesOf(procedure *syntax.Procedure) *scalarUses {
	if known := p.scalarUses[procedure]; known != nil {
		return known
	}
	u := &scalarUses{
		graph: p.graphOf(procedure), readers: map[*syntax.Symbol][]*node{}, assigners: map[assignment]bool{},
		callees: map[*node][]*syntax.Procedure{},
	}
	if gap := p.doubtAbout(procedure); gap != nil {
		u.gaps = append(u.gaps, place{u, u.entry, gap}, place{u, u.exit, gap})
	}
	for _, n := range u.nodes {
		e := p.effectsOf(func(callee *syntax.Procedure) bool {
			u.callees[n] = append(u.callees[n], callee)
			return false
		}, n)
		for _, a := range e.accesses {
			if a.isSure {
				u.assigners[assignment{n, a.Symbol}] = true
			} else if !a.IsWrite && !u.assigners[assignment{n, a.Symbol}] {
				u.readers[a.Symbol] = append(u.readers[a.Symbol], n)
			}
		}
		for _, gap := range e.gaps {
			u.gaps = append(u.gaps, place{u, n, gap})
		}
	}
	p.scalarUses[procedure] = u
	return u
}

func (p *Program) sharedUses() *sharedUses {
	if p.shared != nil {
		return p.shared
	}
	p.shared = &sharedUses{readers: map[*syntax.Symbol][]place{}, calls: map[*syntax.Procedure][]place{}}
	for _, procedure := range p.procedures {
		u := p.scalarUsesOf(procedure)
		p.shared.gaps = append(p.shared.gaps, u.gaps...)
		if p.hasUnknownCaller(procedure) {
			p.shared.gaps = append(p.shared.gaps, place{u, u.exit, p.unknownCaller(procedure)})
		}
		for s, nodes := range u.readers {
			for _, n := range nodes {
				p.shared.readers[s] = append(p.shared.readers[s], place{u, n, nil})
			}
		}
		for _, n := range u.nodes {
			for _, callee := range u.callees[n] {
				p.shared.calls[callee] = append(p.shared.calls[callee], place{u, n, nil})
			}
		}
	}
	return p.shared
}

// liveRange has the nodes before which a scalar may be live: with nil if a read is in sight, or else with
// the gap that may hide one.
type liveRange map[*node]*syntax.Gap

// liveRangeOf returns that of a scalar of a procedure.
func (p *Program) liveRangeOf(s *syntax.Symbol, procedure *syntax.Procedure) liveRange {
	if known := p.liveRanges[s]; known != nil {
		return known
	}
	p.liveRanges[s] = p.liveRangeWithout(s, procedure, func(place) bool { return false })
	return p.liveRanges[s]
}

// liveRangeWithout leaves out some reads.
func (p *Program) liveRangeWithout(s *syntax.Symbol, procedure *syntax.Procedure, skips func(place) bool) liveRange {
	search := liveSearch{program: p, symbol: s, found: liveRange{}, ascends: map[*node]bool{}}
	search.isShared = !s.IsLocal() && (!s.IsDummy || s.Owner.IsHost)
	var starts []place
	if search.isShared {
		starts = slices.Concat(p.sharedUses().readers[s], p.sharedUses().gaps)
	} else {
		u := p.scalarUsesOf(procedure)
		for _, n := range u.readers[s] {
			starts = append(starts, place{u, n, nil})
		}
		starts = append(starts, slices.DeleteFunc(slices.Clone(u.gaps),
			func(at place) bool { return !reachesLocals(at.gap) })...)
	}
	if s.IsDummy && !inC(s.Span) { // the caller has it
		u := p.scalarUsesOf(s.Owner)
		starts = slices.Insert(starts, 0, place{u, u.exit, nil})
	}
	for _, start := range slices.DeleteFunc(starts, skips) {
		search.from(start, true)
	}
	return search.found
}

type liveSearch struct {
	program  *Program
	symbol   *syntax.Symbol
	isShared bool
	found    liveRange
	ascends  map[*node]bool // the search went on from there to the callers
}

// from marks the scalar as live before a node. A search that has come down from one call into the callee
// does not ascend to its other calls.
func (l *liveSearch) from(start place, ascends bool) {
	for open := []*node{start.at}; len(open) > 0; {
		n := open[len(open)-1]
		open = open[:len(open)-1]
		_, isFound := l.found[n]
		if isFound && (l.ascends[n] || !ascends) {
			continue
		}
		if !isFound {
			l.found[n] = start.gap
		}
		l.ascends[n] = ascends
		l.descend(start, n) // a call may come before the read in one node
		if n == start.entry && ascends && l.isShared {
			for _, call := range l.program.shared.calls[start.procedure] {
				call.gap = start.gap
				l.from(call, true)
			}
		}
		for _, before := range n.before {
			if !start.assigners[assignment{before, l.symbol}] {
				open = append(open, before)
			} else {
				l.descend(start, before)
			}
		}
	}
}

// descend marks the scalar as live at the end of all that a node calls.
func (l *liveSearch) descend(in place, n *node) {
	if !l.isShared {
		return
	}
	for _, callee := range in.callees[n] {
		u := l.program.scalarUsesOf(callee)
		l.from(place{u, u.exit, in.gap}, false)
	}
}

// IsReadAfter reports whether the value that a scalar has after the nest may be read. If that is Unknown,
// it also says why.
func (n *Nest) IsReadAfter(s *syntax.Symbol) (Answer, *syntax.Gap) {
	return n.isLiveAfter(s, n.program.liveRangeOf(s, n.region.procedure))
}

// LeavesResultIn is like IsReadAfter, but leaves out the reads of the parallel loops that assign the scalar too, unless
// they reduce it. Those may have it as a temporary, which only seems to be read before it is set.
func (n *Nest) LeavesResultIn(s *syntax.Symbol) Answer {
	p := n.program
	isTemporary := func(read place) bool {
		if read.gap != nil || read.at.stmt == nil {
			return false
		}
		loop := read.at.stmt.Around(func(outer *syntax.Stmt) bool { return outer.IsDirective("parallel") })
		if loop == nil || p.Nest(loop.Directive) == nil {
			return false
		}
		other := p.Nest(loop.Directive)
		return other.region.holds(read.at) && slices.ContainsFunc(other.Variables, func(v Variable) bool {
			return v.Symbol == s && v.Declared != Reduced
		})
	}
	answer, _ := n.isLiveAfter(s, p.liveRangeWithout(s, n.region.procedure, isTemporary))
	return answer
}

func (n *Nest) isLiveAfter(s *syntax.Symbol, live liveRange) (Answer, *syntax.Gap) {
	p, procedure := n.program, n.region.procedure
	if p.IsEscaped(s) {
		return Unknown, syntax.NewGap(syntax.Address, s.Name, n.stmt.Span)
	}
	gap, isLive := live[n.region.parts[n.stmt].after]
	switch {
	case s.Rank() > 0 || isLive && gap == nil:
		return Yes, nil
	case isLive:
		return Unknown, gap
	case p.doubtAbout(procedure) != nil:
		return Unknown, p.doubtAbout(procedure)
	}
	return No, nil
}
