package program

import (
	"cmp"
	"slices"
)

// A question about one array concerns few steps of a large flow. It is solved on a sparse graph of those,
// and of the steps where their paths meet, so that all arrays together take about as long as the flow is.

// sparse is some steps, with an edge wherever a path of the flow joins two without passing a third.
type sparse struct {
	*dominance
	steps        []*step // in the order of the tree; the first is that of the flow
	above        []int   // the nearest that dominates each
	next, before [][]int
}

// sparse leaves out the steps that no path reaches.
func (f *flow) sparse(wanted []*step) *sparse {
	if f.dominance == nil {
		f.dominance = newDominance(f.steps)
	}
	g, isMember := &sparse{dominance: f.dominance}, map[int]bool{}
	add := func(id int) {
		if !isMember[id] && g.parent[id] >= 0 {
			isMember[id], g.steps = true, append(g.steps, f.steps[id])
		}
	}
	add(0)
	for _, s := range wanted {
		add(s.id)
	}
	for i := 0; i < len(g.steps); i++ {
		for _, id := range g.frontier[g.steps[i].id] {
			add(id)
		}
	}
	slices.SortFunc(g.steps, func(a, b *step) int { return cmp.Compare(g.enter[a.id], g.enter[b.id]) })
	g.above, g.next, g.before = make([]int, len(g.steps)), make([][]int, len(g.steps)), make([][]int, len(g.steps))
	for i := 1; i < len(g.steps); i++ {
		g.above[i] = g.climb(i-1, g.steps[i])
	}
	for i, s := range g.steps {
		g.before[i] = g.leadingTo(s)
		for _, from := range g.before[i] {
			g.next[from] = append(g.next[from], i)
		}
	}
	return g
}

// leadingTo returns the latest members before a step. Where more paths meet than there are members, as at the
// end of a procedure with many returns, it counts those paths by subtree instead of following each.
func (g *sparse) leadingTo(s *step) (members []int) {
	if len(s.before) <= len(g.steps) {
		for _, before := range s.before {
			if member := g.latest(before); member >= 0 {
				members = append(members, member)
			}
		}
		return members
	}
	paths, own := g.pathsInto(s), make([]int, len(g.steps))
	for member, at := range g.steps {
		first, _ := slices.BinarySearch(paths, g.enter[at.id])
		end, _ := slices.BinarySearch(paths, g.leave[at.id])
		own[member] += end - first
		if member > 0 {
			own[g.above[member]] -= end - first
		}
	}
	for member, count := range own {
		if count > 0 {
			members = append(members, member)
		}
	}
	return members
}

// climb returns the first member, from one upwards, that dominates a step.
func (g *sparse) climb(member int, s *step) int {
	for g.leave[g.steps[member].id] <= g.enter[s.id] {
		member = g.above[member]
	}
	return member
}

// latest returns the last member on every path through a step, or -1 if no path reaches that.
func (g *sparse) latest(s *step) int {
	if g.parent[s.id] < 0 {
		return -1
	}
	member, isMember := slices.BinarySearchFunc(g.steps, g.enter[s.id], func(other *step, enter int) int {
		return cmp.Compare(g.enter[other.id], enter)
	})
	if isMember {
		return member
	}
	return g.climb(member-1, s)
}

// solve returns the state that reaches each member, forwards or backwards. Each member turns the state that
// reaches it into one that it passes on, and join merges two. The zero state is that of no path.
func solve[State comparable](
	g *sparse, isForward bool, transfer func(member int, in State) State, join func(a, b State) State,
) []State {
	states, isOpen, open := make([]State, len(g.steps)), make([]bool, len(g.steps)), make([]int, len(g.steps))
	for i := range open {
		open[i], isOpen[i] = i, true
	}
	edges := g.next
	if !isForward {
		edges = g.before
		slices.Reverse(open)
	}
	for ; len(open) > 0; open = open[1:] {
		member := open[0]
		out := transfer(member, states[member])
		isOpen[member] = false
		for _, other := range edges[member] {
			merged := join(states[other], out)
			if merged != states[other] && !isOpen[other] {
				open, isOpen[other] = append(open, other), true
			}
			states[other] = merged
		}
	}
	return states
}
