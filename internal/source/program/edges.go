package program

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// edges is a set of an array's shadow edges: a bit for each dimension, side and depth, and one for the corners.
type edges uint64

const (
	widest, mostDimensions = 5, 5

	corners  edges = 1 << (2 * widest * mostDimensions)
	allEdges       = corners<<1 - 1
	// With a GPU, a renewal in a region serves the device's copy, and any other the host's.
	inRegion, onHost = corners << 1, corners << 2
)

// edge returns those along a dimension that a read at some offset needs. The deepest stands for any beyond it.
func edge(dimension int, offset int64) edges {
	side := 0
	if offset > 0 {
		side = widest
	}
	depth := min(max(offset, -offset), widest)
	return (1<<depth - 1) << (2*widest*dimension + side)
}

func union(a, b edges) edges { return a | b }

// event is what one step does to the edges of one array, in this order.
type event struct {
	creates  bool
	moves    bool // it, or one that it is aligned with
	renewals []renewal
	mayRenew edges // in other ways
	reads    edges
	writes   bool

	mapping  *mapping // of a parallel loop
	accesses []Access // that it makes to the array
}

// renewal is one array of one SHADOW_RENEW, in one call.
type renewal struct {
	item        *syntax.Expr
	least, most edges
	where       edges
}

// edgeFlow has the events of a flow.
type edgeFlow struct {
	*flow
	events map[*syntax.Symbol]map[*step]*event
	arrays []*syntax.Symbol // the keys of events, in a fixed order
	// The steps with what is not understood, and those of them that may reach even local arrays.
	gaps                  map[*step][]*syntax.Gap
	unknown, unknownLocal []*step
	matters               map[*syntax.Procedure]bool

	room       int // for the steps of further sparse graphs
	byArray    map[*syntax.Symbol]*arrayFlow
	renewals   []Renewal // once they are asked for, as are the next
	staleReads *[]StaleRead
}

func (p *Program) edgeFlow() *edgeFlow {
	const spare, perStep = 1_000_000, 10
	if p.edges != nil {
		return p.edges
	}
	f := &edgeFlow{
		flow: p.flow(), events: map[*syntax.Symbol]map[*step]*event{}, gaps: map[*step][]*syntax.Gap{},
		matters: p.mattering(), byArray: map[*syntax.Symbol]*arrayFlow{},
	}
	for _, s := range f.steps {
		f.noteGaps(s, s.gap)
		if s.node != nil && s.node.stmt != nil {
			f.note(s)
		}
	}
	f.noteMoves()
	f.room, p.edges = spare+perStep*len(f.steps), f
	return f
}

// mattering returns the procedures whose calls may concern a distributed array.
func (p *Program) mattering() map[*syntax.Procedure]bool {
	matters := map[*syntax.Procedure]bool{}
	for _, procedure := range p.procedures {
		found := p.doubtAbout(procedure) != nil
		syntax.WalkAll(procedure.Body, func(s *syntax.Stmt) {
			found = found || p.gapsOf(s) != nil
			eachExpr(s, func(e *syntax.Expr) { found = found || e.Symbol != nil && e.Symbol.IsDistributed })
		})
		matters[procedure] = found
	}
	spread(matters, p.callers)
	return matters
}

func (f *edgeFlow) noteGaps(s *step, gaps ...*syntax.Gap) {
	for _, gap := range gaps {
		if gap == nil {
			continue
		}
		if f.gaps[s] == nil {
			f.unknown = append(f.unknown, s)
		}
		if reachesLocals(gap) && !slices.ContainsFunc(f.gaps[s], reachesLocals) {
			f.unknownLocal = append(f.unknownLocal, s)
		}
		f.gaps[s] = append(f.gaps[s], gap)
	}
}

// event returns that of a step for an array as the step names it.
func (f *edgeFlow) event(s *step, name *syntax.Symbol) *event {
	array := s.resolve(name).symbol
	if isUnboundArray(array) { // it may be any other
		f.noteGaps(s, syntax.NewGap(syntax.UnknownCaller, array.Owner.Name, array.Owner.Span))
	}
	return f.eventOf(s, array)
}

func (f *edgeFlow) eventOf(s *step, array *syntax.Symbol) *event {
	if f.events[array] == nil {
		f.events[array], f.arrays = map[*step]*event{}, append(f.arrays, array)
	}
	if f.events[array][s] == nil {
		f.events[array][s] = &event{}
	}
	return f.events[array][s]
}

func (f *edgeFlow) note(s *step) {
	p, d := f.program, s.directive()
	if d != nil {
		f.noteClauses(s, d)
	}
	if d == nil || d.Keyword() != "parallel" {
		e := p.effectsOf(func(callee *syntax.Procedure) bool { return f.matters[callee] && !p.directs[callee] }, s.node)
		f.noteGaps(s, e.gaps...)
		f.noteSerial(s, e.accesses)
		return
	}
	n := p.Nest(d)
	f.noteGaps(s, n.Gaps...)
	f.noteSerial(s, n.heads)
	m := n.mappingAt(s, false)
	for _, a := range n.Accesses {
		isRemote := !a.IsWrite && a.IsRemote()
		if !s.resolve(a.Symbol).symbol.IsDistributed || isRemote && !inC(a.Expr.Span) {
			continue
		}
		e, needed := f.event(s, a.Symbol), m.reachOf(a).edges()
		if isRemote { // in C, DVM may ignore the clause and read the edges. That is not certain enough for a warning
			e.reads |= needed
			continue
		}
		e.mapping, e.accesses, e.writes = m, append(e.accesses, a), e.writes || a.IsWrite
		if !a.IsWrite {
			e.reads |= needed
		} else if needed != 0 {
			e.mayRenew = allEdges
		}
	}
}

// noteSerial notes accesses outside parallel loops. An assignment leaves the edges as they are, but it may
// take what it reads from them.
func (f *edgeFlow) noteSerial(s *step, accesses []Access) {
	for _, a := range accesses {
		if !s.resolve(a.Symbol).symbol.IsDistributed {
			continue
		}
		switch e := f.event(s, a.Symbol); {
		case a.IsWrite:
			e.writes = true
			if !slices.Contains([]string{"", "%allocate", "redistribute", "realign"}, a.routine) {
				e.mayRenew = allEdges
			}
		case a.routine == "" && !a.IsRemote() && !(inC(a.Expr.Span) && a.Expr.Kind == syntax.Name):
			e.reads = allEdges
		}
	}
}

func (f *edgeFlow) noteClauses(s *step, d *syntax.Directive) {
	for _, item := range d.Items("shadow_renew") {
		if item.Symbol != nil {
			e := f.event(s, item.Symbol)
			e.renewals = append(e.renewals, newRenewal(d, item, s.resolve(item.Symbol).symbol))
		}
	}
	// These say that one copy of an array is out of date, so its edges may be too.
	for _, item := range d.Items("across", "actual", "out", "local") {
		if item.Symbol != nil && item.Symbol.IsDistributed {
			e := f.event(s, item.Symbol)
			e.writes = true
			if d.Has("across") {
				e.mayRenew = allEdges
			}
		}
	}
}

// noteMoves notes where each array is created, and where it or one that it may be aligned with is moved.
func (f *edgeFlow) noteMoves() {
	for _, array := range f.arrays {
		for _, s := range f.movesOf(array).creating {
			f.eventOf(s, array).creates = true
		}
		chain := []*syntax.Symbol{array}
		for i := 0; i < len(chain); i++ {
			for _, s := range f.movesOf(chain[i]).moving {
				f.eventOf(s, array).moves = true
			}
			for _, target := range f.targetsOf(chain[i]) {
				if !slices.Contains(chain, target) {
					chain = append(chain, target)
				}
			}
		}
	}
}

func newRenewal(d *syntax.Directive, item *syntax.Expr, array *syntax.Symbol) renewal {
	r := renewal{item: item, most: allEdges, where: onHost}
	if d.InRegion() {
		r.where = inRegion
	}
	// Without widths it renews those that are declared: here, or where the array is defined.
	defined, isDefinedKnown := widthsOf(array.Shadow, array.Rank())
	isDefinedKnown = isDefinedKnown && !array.IsDummy && !array.Has("extern")
	widths := item.Args
	if widths == nil {
		widths = item.Symbol.Shadow
	}
	own, isKnown := widthsOf(widths, array.Rank())
	switch {
	case !isKnown || item.Args == nil && !isDefinedKnown:
		return r
	case item.Args == nil:
		r.least, r.most = own&defined, own|defined
	default:
		r.least, r.most = own, own
	}
	if item.HasCorner && isDefinedKnown && r.least == defined {
		r.least |= corners
	}
	if item.HasCorner {
		r.most |= corners
	}
	return r
}

// widthsOf returns the edges that some widths give. Without widths, each is one element wide.
func widthsOf(widths []*syntax.Expr, rank int) (all edges, isKnown bool) {
	if rank > mostDimensions || widths != nil && len(widths) != rank {
		return 0, false
	}
	for dimension := range rank {
		low, high, hasLow, hasHigh := int64(1), int64(1), true, true
		if widths != nil {
			below, above := sides(widths[dimension])
			low, hasLow = below.Constant()
			high, hasHigh = above.Constant()
		}
		if !hasLow || !hasHigh || min(low, high) < 0 || max(low, high) >= widest {
			return 0, false
		}
		all |= edge(dimension, -low) | edge(dimension, high)
	}
	return all, true
}

// arrayFlow is the events of one array, on a sparse graph.
type arrayFlow struct {
	*sparse
	events []*event      // by member, never nil
	gaps   []*syntax.Gap // by member: it may read, renew and write the array
}

// of returns nil if there is no room left for an array's graph.
func (f *edgeFlow) of(array *syntax.Symbol) *arrayFlow {
	if known := f.byArray[array]; known != nil {
		return known
	}
	wanted := f.unknown
	if array.IsLocal() {
		wanted = f.unknownLocal
	}
	f.room -= len(wanted)
	if f.room < 0 {
		return nil
	}
	wanted = slices.Clone(wanted)
	for s := range f.events[array] {
		wanted = append(wanted, s)
	}
	a, nothing := &arrayFlow{sparse: f.sparse(wanted)}, &event{}
	for _, s := range a.steps {
		a.events = append(a.events, cmp.Or(f.events[array][s], nothing))
		a.gaps = append(a.gaps, f.program.gapAbout(array, f.gaps[s]))
	}
	f.byArray[array] = a
	return a
}
