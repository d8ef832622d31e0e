package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// A bug is certain only with a witness: an iteration, in numbers, that surely makes the read. These functions
// look for one next to the middle of the array, where any grid with two processes on an axis cuts it.

// witnesses reports whether a read surely takes one of some missing edges on such a grid. If the array was
// written since they were renewed, the read must also lie in its middle half, which those writes cover.
func (m *mapping) witnesses(read Access, r reach, missing edges, mustBeCentral bool) bool {
	w := newSample(m)
	root, array := w.extents(r.own.root), w.extents(m.resolve(read.Symbol).symbol)
	if root == nil || mustBeCentral && array == nil || !w.mayRun() {
		return false
	}
	choices := w.middles()
	if choices == nil {
		return false
	}
	for _, c := range choices {
		w.values[c.index] = c.values[0]
	}
	crossing := w.crossings(read, r, missing, root)
	var beside []choice
	for _, c := range crossing {
		beside = append(beside, c.choice)
		choices = slices.DeleteFunc(choices, func(other choice) bool { return other.index == c.index })
	}
	isWitness := func() bool {
		return w.makes(read) && w.isUsed(read, 0) && (!mustBeCentral || w.isCentral(read.Subscripts, array)) &&
			!slices.ContainsFunc(crossing,
				func(c crossed) bool { return w.distance(read, r, c.offset, missing) != c.by })
	}
	return crossing != nil && w.forAll(beside, func() bool {
		return !w.forAll(choices, func() bool { return !isWitness() })
	})
}

// crossed is a cut that a read crosses by some distance, with the iterations in which it does.
type crossed struct {
	choice
	offset
	by int64
}

// crossings returns one cut whose edge is missing, or for a missing corner all that the read crosses.
func (w *sample) crossings(read Access, r reach, missing edges, root []interval) (all []crossed) {
	for _, o := range r.offsets {
		if !o.isCut || o.dimension >= mostDimensions {
			continue
		}
		by := w.distance(read, r, o, missing)
		c := w.besideCut(by, r, o.along, root[o.along])
		switch {
		case by == 0:
		case missing != corners && c != nil && edge(o.dimension, by)&missing != 0:
			return []crossed{{*c, o, by}}
		case missing == corners && c != nil && o.isKnown && o.low == o.high:
			all = append(all, crossed{*c, o, by})
		}
	}
	if len(all) < 2 {
		return nil
	}
	return all
}

// distance returns how far a read surely reaches from its iteration in the sample, or 0. If an inner loop takes
// it to both sides, that is on the side of a missing edge.
func (w *sample) distance(read Access, r reach, o offset, missing edges) int64 {
	if o.isKnown {
		hasLongStep := read.Site().Around(func(s *syntax.Stmt) bool {
			return s.IsLoop() && w.nest.region.holds(w.parts[s].first) && s.Loop.Step != 1
		}) != nil
		switch {
		case o.low != o.high && hasLongStep:
			return 0
		case o.low < 0 && edge(o.dimension, o.low)&missing != 0:
			return o.low
		}
		return o.high
	}
	at := r.own.along[o.along]
	if read.IsInCall || at.factor != 1 || len(read.Expr.Args) != len(read.Subscripts) {
		return 0
	}
	subscript, isKnown := w.of(read.Expr.Args[o.dimension], w.frame)
	shift, hasShift := w.linear(at.shift.Plus(-1, r.target.along[o.along].of(w.subscripts)))
	if !isKnown || !hasShift {
		return 0
	}
	return subscript + shift
}

// choice is some values for the index of a loop.
type choice struct {
	index  *syntax.Symbol
	values []int64
}

// forAll reports whether a test passes for every combination of some choices.
func (w *sample) forAll(choices []choice, passes func() bool) bool {
	if len(choices) == 0 {
		return passes()
	}
	for _, value := range choices[0].values {
		w.values[choices[0].index] = value
		if !w.forAll(choices[1:], passes) {
			return false
		}
	}
	return true
}

// middles returns two iterations in the middle of each loop, or nil if the bounds are unknown.
func (w *sample) middles() (all []choice) {
	const deepest = 5
	for _, l := range w.nest.Loops {
		run, isKnown := w.run(l.Stmt)
		if !isKnown || !l.IsRegular || len(all) == deepest {
			return nil
		}
		middle := run.first + (run.last-run.first)/l.Step/2*l.Step
		all = append(all, choice{l.Index, []int64{middle, middle + l.Step}})
	}
	return all
}

// besideCut returns the iterations whose read lies across the middle of a root, however DVM rounds that.
func (w *sample) besideCut(distance int64, r reach, along int, root interval) *choice {
	home := r.target.along[along].of(w.subscripts)
	i := slices.IndexFunc(home.Terms, func(t Term) bool { return w.nest.Position(t.Symbol) >= 0 })
	if r.own.formats[along].Text != "block" || i < 0 || home.Terms[i].Factor != 1 ||
		max(distance, -distance) >= widest {
		return nil
	}
	c := &choice{index: home.Terms[i].Symbol}
	shift, isKnown := w.linear(home.Plus(-1, variable(c.index)))
	if !isKnown {
		return nil
	}
	count := root.last - root.first + 1
	from, to := root.first+count/2-max(distance, 0), root.first+(count+1)/2-min(distance, 0)-1
	for position := from; position <= to; position++ {
		c.values = append(c.values, position-shift)
	}
	return c
}

func (w *sample) isCentral(subscripts []Linear, array []interval) bool {
	for dimension, subscript := range subscripts {
		value, isKnown := w.linear(subscript)
		if middle := array[dimension].middleHalf(); !isKnown || value < middle.first || value > middle.last {
			return false
		}
	}
	return true
}

// overwrites reports whether a parallel loop surely writes the middle half of an array.
func (e *event) overwrites() bool {
	if e.mapping == nil || e.mapping.nest.Gaps != nil {
		return false
	}
	w := newSample(e.mapping)
	var writes []Access
	var choices []choice
	for _, write := range e.accesses {
		if !write.IsWrite || writes != nil && keyOf(write.Subscripts) != keyOf(writes[0].Subscripts) {
			continue
		}
		if writes == nil {
			choices = w.covering(write)
		}
		writes = append(writes, write)
	}
	return choices != nil && w.forAll(choices, func() bool { return w.makes(writes...) })
}

// covering returns iterations that write the ends and the middle of an array's middle half, or nil unless
// each subscript follows a loop of its own.
func (w *sample) covering(write Access) (all []choice) {
	const deepest = 3
	array := w.extents(w.resolve(write.Symbol).symbol)
	if len(array) != len(write.Subscripts) || len(array) != len(w.nest.Loops) || len(array) > deepest {
		return nil
	}
	for dimension, subscript := range write.Subscripts {
		if len(subscript.Terms) != 1 || subscript.Terms[0].Factor != 1 {
			return nil
		}
		index, half := subscript.Terms[0].Symbol, array[dimension].middleHalf()
		if w.nest.Position(index) < 0 || slices.ContainsFunc(all, func(c choice) bool { return c.index == index }) {
			return nil
		}
		first, last := half.first-subscript.Constant, half.last-subscript.Constant
		all = append(all, choice{index, []int64{first, (first + last) / 2, (first+last)/2 + 1, last}})
	}
	return all
}

// makes reports whether the present iteration exists, and surely makes one of some accesses.
func (w *sample) makes(accesses ...Access) bool {
	for _, l := range w.nest.Loops {
		run, isKnown := w.run(l.Stmt)
		value := w.values[l.Index]
		if !isKnown || value < min(run.first, run.last) || value > max(run.first, run.last) ||
			(value-run.first)%l.Step != 0 {
			return false
		}
	}
	targets := map[*node]bool{}
	for _, a := range accesses {
		isGuarded := slices.ContainsFunc(a.guards, func(g guard) bool {
			value, isKnown := w.of(g.Expr, w.frame)
			return !isKnown || value != 0 != g.holds
		})
		targets[a.node] = targets[a.node] || !a.isHidden && !isGuarded
	}
	return w.passes(targets)
}

// passes reports whether every path that the present iteration may take leads through one of some nodes.
func (w *sample) passes(targets map[*node]bool) (isReached bool) {
	r := w.nest.region
	seen := map[*node]bool{r.entry: true}
	for open := []*node{r.entry}; len(open) > 0; open = open[1:] {
		n := open[0]
		if targets[n] {
			isReached = true
			continue
		}
		if n == r.exit || !r.holds(n) || n.next == nil {
			return false
		}
		for _, next := range w.successors(n) {
			if !seen[next] {
				seen[next], open = true, append(open, next)
			}
		}
	}
	return isReached
}

// successors leaves out those that the sample rules out. It passes once through a loop that surely runs.
func (w *sample) successors(n *node) []*node {
	if n.isTest {
		if value, isKnown := w.of(n.exprs[0], w.frame); isKnown {
			return n.next[number(value == 0):][:1]
		}
	}
	if n.stmt == nil || !n.stmt.IsLoop() || n.stmt.Loop.Index == nil {
		return n.next
	}
	loop := w.parts[n.stmt]
	if _, runs := w.run(n.stmt); runs && n == loop.test {
		return []*node{loop.body}
	}
	if n.id == loop.advance.id+1 {
		return []*node{loop.after}
	}
	return n.next
}
