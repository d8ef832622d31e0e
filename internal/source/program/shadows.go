package program

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Shadow is what the reads of a parallel loop need of one distributed array, beyond the elements that
// each iteration's own process has. It is the most that any call of the procedure needs.
type Shadow struct {
	Array     *syntax.Symbol   // as the nest's Accesses have it
	Actuals   []*syntax.Symbol // the arrays that it stands for in those calls; itself unless it is a dummy
	Widths    []Width          // for each dimension, as written
	HasCorner bool             // some read lies off its iteration along two cut dimensions at once
	IsWritten bool             // by the loop too, so that reading its neighbours needs ACROSS
	Gap       *syntax.Gap      // why some read may need more than that
}

// Width is how far reads lie below and above their iteration's own element.
type Width struct {
	Low, High int64
	IsCut     bool // the grid may cut this dimension. Along any other, no edge needs a renewal
	IsUnsure  bool // some read lies at a distance that is not known
}

// Shadows returns one for each distributed array that a parallel nest reads, but for reads that a
// REMOTE_ACCESS serves.
func (n *Nest) Shadows() (all []Shadow) {
	for _, a := range n.Accesses {
		if a.IsWrite || !a.Symbol.IsDistributed || a.IsRemote() {
			continue
		}
		i := slices.IndexFunc(all, func(s Shadow) bool { return s.Array == a.Symbol })
		if i < 0 {
			i, all = len(all), append(all, Shadow{
				Array: a.Symbol, Widths: make([]Width, a.Symbol.Rank()), IsWritten: n.region.isWritten(a.Symbol),
				Gap: n.program.gapAbout(a.Symbol, n.region.gaps),
			})
		}
		for _, at := range n.program.likelySteps(n.stmt) {
			all[i].widen(n.mappingAt(at, true).reachOf(a), a)
			if actual := at.resolve(a.Symbol).symbol; !slices.Contains(all[i].Actuals, actual) {
				all[i].Actuals = append(all[i].Actuals, actual)
			}
		}
	}
	return all
}

func (s *Shadow) widen(r reach, a Access) {
	s.Gap, s.HasCorner = cmp.Or(s.Gap, r.gap), s.HasCorner || r.gap == nil && r.edges()&corners != 0
	for _, o := range r.offsets {
		w := &s.Widths[o.dimension]
		w.IsCut = w.IsCut || o.isCut
		if o.isKnown {
			w.Low, w.High = max(w.Low, -o.low), max(w.High, o.high)
		} else if o.isCut {
			w.IsUnsure = true
			s.Gap = cmp.Or(s.Gap, syntax.NewGap(syntax.UnknownSubscript, a.Symbol.Name, a.Expr.Span))
		}
	}
}

// IsRemote reports whether a REMOTE_ACCESS serves a read.
func (a Access) IsRemote() bool {
	serves := func(s *syntax.Stmt) bool {
		return s.Directive != nil && !s.IsOptional &&
			slices.ContainsFunc(s.Directive.Items("remote_access"), func(e *syntax.Expr) bool {
				return e.Symbol == a.Expr.Symbol && (e.Args == nil || slices.EqualFunc(e.Args, a.Expr.Args,
					func(listed, read *syntax.Expr) bool { return IsWholeDimension(listed) || listed.Equal(read) }))
			})
	}
	return a.Stmt.Around(serves) != nil
}

// mapping is where the iterations of a nest run in one call: each on the owner of an element of the target.
type mapping struct {
	*step
	nest       *Nest
	name       *syntax.Symbol // of the target; nil if the nest is mapped on nothing
	subscripts []Linear
	takesHints bool // a likely placement will do
}

func (n *Nest) mappingAt(at *step, takesHints bool) *mapping {
	m := &mapping{step: at, nest: n, takesHints: takesHints}
	if d := n.Directive; d != nil && d.Item("on") != nil && d.Item("on").Symbol != nil {
		m.name, m.subscripts = n.program.Identity(d.Item("on").Symbol), n.program.linears(d.Item("on").Args)
	}
	return m
}

// reach is how far an access lies from its iteration's own element.
type reach struct {
	offsets []offset
	gap     *syntax.Gap // why nothing is known of that
	// Where the array and the target lie.
	own, target *placement
	isApart     bool // the array has no elements at some places where iterations run
}

type offset struct {
	dimension, along int // of the array, and of its root
	low, high        int64
	isKnown, isCut   bool
	isFixed          bool // it is within the same bounds in all iterations, even if those are not known
}

func (m *mapping) placementOf(array *syntax.Symbol) *placement {
	if placed := m.step.placementOf(array); placed != nil && (!placed.isLikely || m.takesHints) {
		return placed
	}
	return nil
}

func (m *mapping) reachOf(a Access) (r reach) {
	if m.name == nil {
		return reach{gap: syntax.NewGap(syntax.UnknownPlacement, a.Symbol.Name, m.nest.stmt.Span)}
	}
	array, target := m.resolve(a.Symbol), m.resolve(m.name)
	rank, isTarget := array.symbol.Rank(), a.Symbol == m.name
	isReshaped := array.isReshaped || target.isReshaped
	if len(a.Subscripts) != rank || rank != a.Symbol.Rank() || isReshaped && !isTarget {
		return reach{gap: syntax.NewGap(syntax.UnknownSubscript, a.Symbol.Name, a.Expr.Span)}
	}
	r.own, r.target = m.placementOf(array.symbol), m.placementOf(target.symbol)
	if isReshaped || r.own == nil && array.symbol == target.symbol { // any of its dimensions may be cut
		r.own = newPlacement(array.symbol, slices.Repeat([]*syntax.Expr{{}}, rank))
		r.target = r.own
	}
	if r.own == nil || r.target == nil || !m.program.areAlike(r.own, r.target) {
		return reach{gap: syntax.NewGap(syntax.UnknownPlacement, a.Symbol.Name, a.Expr.Span)}
	}
	for i, at := range r.own.along {
		home := r.target.along[i].of(m.subscripts)
		span := m.nest.region.spanOf(at.of(a.Subscripts).Plus(-1, home), a.node)
		o := offset{dimension: at.dimension, along: i, low: span.low.Constant, high: span.high.Constant}
		isOwn := o.low == 0 && o.high == 0
		o.isKnown = span.low.IsConstant() && span.high.IsConstant() && (isOwn || at.factor == 1) && m.isSteady(home)
		o.isCut = r.own.isCut(i)
		o.isFixed = span.low.isFixed() && span.high.isFixed()
		if at.dimension >= 0 {
			r.offsets = append(r.offsets, o)
		} else if o.isCut && at.shift.IsKnown && !(o.isKnown && isOwn) {
			r.isApart = true
		}
	}
	return r
}

func (m *mapping) isSteady(l Linear) bool {
	return !slices.ContainsFunc(l.Terms, func(t Term) bool { return !m.nest.IsSteady(t.Symbol) })
}

// edges returns those that the access may need.
func (r reach) edges() (needed edges) {
	if r.gap != nil {
		return allEdges
	}
	sides := 0
	for _, o := range r.offsets {
		switch {
		case !o.isCut || o.isKnown && o.low == 0 && o.high == 0:
			continue
		case o.dimension >= mostDimensions:
			return allEdges
		case o.isKnown:
			needed |= edge(o.dimension, min(o.low, 0)) | edge(o.dimension, max(o.high, 0))
		default:
			needed |= edge(o.dimension, -widest) | edge(o.dimension, widest)
		}
		sides++
	}
	if sides > 1 {
		needed |= corners
	}
	return needed
}

// AreTogether reports whether, in every call, each process that owns one element of a serial nest surely owns
// another too. If that is Unknown, it also says why.
func (n *Nest) AreTogether(target, other Access) (Answer, *syntax.Gap) {
	steps := n.program.stepsOf(n.stmt)
	if steps == nil {
		return Unknown, syntax.NewGap(syntax.UnknownPlacement, other.Symbol.Name, other.Expr.Span)
	}
	for _, at := range steps {
		m := &mapping{step: at, nest: n, name: target.Symbol, subscripts: target.Subscripts}
		switch r := m.reachOf(other); {
		case r.gap != nil:
			return Unknown, r.gap
		case r.isApart || r.edges() != 0:
			return No, nil
		}
	}
	return Yes, nil
}
