package program

import (
	"cmp"
	"slices"
)

// A question about one array concerns few steps of a large flow. It is solved on a sparse graph of those,
// and of the steps where their paths meet, so that all arrays together take about as long as the flow is.

// dominance is the dominator tree of a flow, by the ids of its steps.
type dominance struct {
	parent       []int // -1 for a step that no path reaches
	enter, leave []int // in a walk of the tree
	frontier     [][]int
}

// newDominance follows Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
func newDominance(steps []*step) *dominance {
	d := &dominance{parent: slices.Repeat([]int{-1}, len(steps)), frontier: make([][]int, len(steps))}
	order, rank := postorder(steps)
	d.parent[0] = 0
	meet := func(a, b int) int {
		for a != b {
			if rank[a] > rank[b] {
				a, b = b, a
			}
			a = d.parent[a]
		}
		return a
	}
	for hasChanged := true; hasChanged; {
		hasChanged = false
		for _, s := range slices.Backward(order[:len(order)-1]) {
			parent := -1
			for _, before := range slices.Backward(s.before) { // from the latest, each is near the last
				if d.parent[before.id] >= 0 && parent >= 0 {
					parent = meet(before.id, parent)
				} else if d.parent[before.id] >= 0 {
					parent = before.id
				}
			}
			hasChanged, d.parent[s.id] = hasChanged || parent != d.parent[s.id], parent
		}
	}
	d.findFrontiers(order)
	d.number(order)
	return d
}

// postorder returns the steps that the first leads to, and the position of each among them.
func postorder(steps []*step) (order []*step, rank []int) {
	rank, visited := make([]int, len(steps)), make([]int, len(steps)) // 1 more than the edges that it has followed
	visited[0] = 1
	for path := []*step{steps[0]}; len(path) > 0; {
		s := path[len(path)-1]
		if visited[s.id] > len(s.next) {
			rank[s.id], order, path = len(order), append(order, s), path[:len(path)-1]
			continue
		}
		next := s.next[visited[s.id]-1]
		visited[s.id]++
		if visited[next.id] == 0 {
			visited[next.id], path = 1, append(path, next)
		}
	}
	return order, rank
}

func (d *dominance) findFrontiers(order []*step) {
	for _, s := range order {
		for _, before := range s.before {
			for at := before.id; d.parent[at] >= 0 && at != d.parent[s.id]; at = d.parent[at] {
				if own := d.frontier[at]; len(own) > 0 && own[len(own)-1] == s.id {
					break
				}
				d.frontier[at] = append(d.frontier[at], s.id)
			}
		}
	}
}

// number gives each subtree a range of its own. In a postorder of the flow, a step precedes its dominator.
func (d *dominance) number(order []*step) {
	sizes := slices.Repeat([]int{1}, len(d.parent))
	for _, s := range order[:len(order)-1] {
		sizes[d.parent[s.id]] += sizes[s.id]
	}
	d.enter, d.leave = make([]int, len(sizes)), make([]int, len(sizes))
	d.leave[0] = 1
	for _, s := range slices.Backward(order[:len(order)-1]) {
		parent := d.parent[s.id]
		d.enter[s.id], d.leave[s.id] = d.leave[parent], d.leave[parent]+1
		d.leave[parent] += sizes[s.id]
	}
}

// dominates reports whether every path to one step passes another.
func (d *dominance) dominates(earlier, later *step) bool {
	return d.parent[later.id] >= 0 && d.enter[earlier.id] <= d.enter[later.id] && d.enter[later.id] < d.leave[earlier.id]
}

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
		for _, before := range s.before {
			if from := g.latest(before); from >= 0 {
				g.next[from], g.before[i] = append(g.next[from], i), append(g.before[i], from)
			}
		}
	}
	return g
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
