package program

import "slices"

// dominance is the dominator tree of a flow, by the ids of its steps.
type dominance struct {
	parent       []int // -1 for a step that no path reaches
	enter, leave []int // in a walk of the tree
	frontier     [][]int
	paths        map[*step][]int
}

// newDominance follows Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
func newDominance(steps []*step) *dominance {
	d := &dominance{
		parent: slices.Repeat([]int{-1}, len(steps)), frontier: make([][]int, len(steps)), paths: map[*step][]int{},
	}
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
	return d.parent[later.id] >= 0 && d.enter[earlier.id] <= d.enter[later.id] &&
		d.enter[later.id] < d.leave[earlier.id]
}

// pathsInto returns where the steps before one stand in the tree, in order.
func (d *dominance) pathsInto(s *step) []int {
	if d.paths[s] == nil {
		for _, before := range s.before {
			if d.parent[before.id] >= 0 {
				d.paths[s] = append(d.paths[s], d.enter[before.id])
			}
		}
		slices.Sort(d.paths[s])
	}
	return d.paths[s]
}
