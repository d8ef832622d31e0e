package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// edges is a set of an array's shadow edges: a bit for each dimension, side and depth, and one for the corners.
type edges uint64

const (
	widest, mostDimensions = 4, 7

	corners  edges = 1 << (2 * widest * mostDimensions)
	allEdges       = corners<<1 - 1
	// With a GPU, a renewal in a region serves the device's copy, and any other the host's.
	inRegion, onHost = corners << 1, corners << 2
)

// edge returns those along a dimension that a read at some offset needs.
func edge(dimension int, offset int64) edges {
	side := 0
	if offset > 0 {
		side = widest
	}
	depth := min(max(offset, -offset), widest)
	return (1<<depth - 1) << (2*widest*dimension + side)
}

// event is what one node does to the edges of one array, in this order.
type event struct {
	renewals []renewal
	mayRenew edges // in other ways
	reads    edges
	sure     []sureRead
	writes   bool
}

// renewal is one array of one SHADOW_RENEW, in one call.
type renewal struct {
	item        *syntax.Expr
	least, most edges
	where       edges
}

// sureRead is one that takes an element from an edge on some grid.
type sureRead struct {
	edges
	Access
}

// edgeFlow has the events of a flow.
type edgeFlow struct {
	*flow
	program *Program
	events  map[*syntax.Symbol]map[int]*event // by the node's id
	unknown []bool                            // by id: it may do anything to arrays that are not local
	before  [][]*node
	arrays  []*syntax.Symbol // the keys of events, in a fixed order
}

func (p *Program) edgeFlow() *edgeFlow {
	g := p.graph()
	if g.edges != nil {
		return g.edges
	}
	f := &edgeFlow{
		flow: g, program: p, events: map[*syntax.Symbol]map[int]*event{}, unknown: make([]bool, len(g.nodes)),
		before: make([][]*node, len(g.nodes)),
	}
	for _, n := range g.nodes {
		for _, next := range n.next {
			f.before[next.id] = append(f.before[next.id], n)
		}
		if n.role != passes && n.role != anything && n.role != creates {
			f.note(n)
		}
	}
	g.edges = f
	return f
}

func (f *edgeFlow) event(array *syntax.Symbol, n *node) *event {
	if array == nil {
		return &event{}
	}
	if f.events[array] == nil {
		f.events[array], f.arrays = map[int]*event{}, append(f.arrays, array)
	}
	if f.events[array][n.id] == nil {
		f.events[array][n.id] = &event{}
	}
	return f.events[array][n.id]
}

// harmless are the directives that leave all edges as they are, apart from what their clauses name.
var harmless = []string{
	"parallel", "region", "remote_access", "get_actual", "actual", "interval", "endinterval", "exitinterval", "barrier",
	"reduction_start", "reduction_wait", "shadow_group", "shadow_start", "shadow_wait", "prefetch", "host_section",
	"hostsection", "endhostsection",
}

func (f *edgeFlow) note(n *node) {
	effects, d := n.effects(), n.stmt.Directive
	f.unknown[n.id] = effects.Unknown != nil
	if effects.Doubtful != nil || n.role == directs && (d.IsBroken || !slices.Contains(harmless, d.Keyword())) {
		f.event(anywhere, n).writes = true
	}
	if n.role == directs {
		f.noteClauses(n, d)
	}
	var loop *mapping
	if n.role == directs && d.Has("on") && !d.Has("shadow_compute") {
		loop = newMapping(n, effects)
	}
	for _, a := range effects.Accesses {
		if !a.Symbol.IsDistributed {
			continue
		}
		e := f.event(a.Symbol, n)
		switch {
		case a.IsWrite:
			e.writes = true
			if loop == nil || !loop.isOwn(a) { // input, allocation or SHADOW_COMPUTE may fill the edges too
				e.mayRenew = allEdges
			}
		case isRemote(n, a), loop == nil && n.role != directs && isTransferred(a):
		case loop == nil:
			e.reads = allEdges
		default:
			needed, isSure := loop.edgesOf(a)
			e.reads |= needed
			if isSure && needed != 0 {
				e.sure = append(e.sure, sureRead{edges: needed, Access: a})
			}
		}
	}
}

func (f *edgeFlow) noteClauses(n *node, d *syntax.Directive) {
	for _, item := range d.Items("shadow_renew") {
		if array := n.Resolve(item.Symbol); array != nil {
			e := f.event(array, n)
			e.renewals = append(e.renewals, newRenewal(d, item, array))
		}
	}
	for _, item := range d.Items("across", "actual", "out", "local", "inlocal") {
		if array := n.Resolve(item.Symbol); array != nil && array.IsDistributed {
			e := f.event(array, n)
			e.writes = true
			if d.Has("across") {
				e.mayRenew = allEdges
			}
		}
	}
}

func newRenewal(d *syntax.Directive, item *syntax.Expr, array *syntax.Symbol) renewal {
	r := renewal{item: item, most: allEdges, where: onHost}
	if d.InRegion() {
		r.where = inRegion
	}
	declared, isKnown := widthsOf(array.Shadow, array.Rank())
	own, isOwnKnown := declared, !array.IsDummy
	if item.Args != nil {
		own, isOwnKnown = widthsOf(item.Args, array.Rank())
	}
	// A dummy with a SHADOW of its own may renew less than its array has.
	if !isKnown || !isOwnKnown || item.Symbol != array && item.Symbol.Shadow != nil && item.Args == nil &&
		!slices.EqualFunc(item.Symbol.Shadow, array.Shadow, sameBound) {
		return r
	}
	r.least, r.most = own, own
	if item.HasCorner {
		r.most |= corners
	}
	if item.HasCorner && own == declared {
		r.least |= corners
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
		if !hasLow || !hasHigh || min(low, high) < 0 || max(low, high) > widest {
			return 0, false
		}
		all |= edge(dimension, -low) | edge(dimension, high)
	}
	return all, true
}

// isRemote reports whether a REMOTE_ACCESS serves a read.
func isRemote(n *node, a Access) bool {
	serves := func(s *syntax.Stmt) bool {
		return s.Directive != nil && slices.ContainsFunc(s.Directive.Items("remote_access"), func(e *syntax.Expr) bool {
			return e.Symbol == a.Expr.Symbol && (e.Args == nil || slices.EqualFunc(e.Args, a.Expr.Args,
				func(listed, read *syntax.Expr) bool { return IsWholeDimension(listed) || listed.Equal(read) }))
		})
	}
	return !a.IsInCall && (serves(n.stmt) || n.stmt.Around(serves) != nil)
}

// IsWholeDimension reports whether a subscript in a directive stands for all of its dimension.
func IsWholeDimension(e *syntax.Expr) bool {
	return e.Kind == syntax.Whole || e.Kind == syntax.Range && e.Args[0].Kind == syntax.Whole &&
		e.Args[1].Kind == syntax.Whole
}

// isTransferred reports whether a read is of a whole array that DVM's own input, output or allocation handles.
func isTransferred(a Access) (found bool) {
	a.Stmt.WalkExprs(func(e *syntax.Expr) bool {
		if e.Kind == syntax.Call && routineOf(e) > observes {
			found = found || slices.ContainsFunc(e.Args, func(argument *syntax.Expr) bool {
				return bare(argument) == a.Expr && (a.Expr.Kind == syntax.Name || e.Text == "%allocate")
			})
		}
		return !found
	})
	return found
}
