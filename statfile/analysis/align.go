package analysis

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/outline"
)

// node returns the interval as the aligner sees it, without its links.
func (iv *Interval) node() *outline.Node {
	n := &outline.Node{ID: iv.ID, Site: iv.site(), EndLine: iv.EndLine, Count: iv.Count}
	for op, o := range iv.Operations {
		n.Uses[op] = o.Calls > 0
	}
	return n
}

func (r *Run) outline() (o outline.Outline) {
	for _, iv := range r.Intervals {
		n := iv.node()
		if iv.Parent != nil {
			n.Parent = o[iv.Parent.ID]
		}
		o.Add(n)
	}
	return o
}

// align is Compare for runs whose lines may have moved.
func align(runs []*Run) (matches []Match) {
	outlines := make([]outline.Outline, len(runs))
	for i, run := range runs {
		outlines[i] = run.outline()
	}
	for _, nodes := range outline.Align(outlines...) {
		m := make(Match, len(runs))
		for i, n := range nodes {
			if n != nil {
				m[i] = runs[i].Intervals[n.ID]
			}
		}
		matches = append(matches, m)
	}
	return matches
}

// Doubtful reports whether the interval of run i may not be the same code as that of
// the first run: they differ in much, or a loop came or went that fits as well.
func (m Match) Doubtful(i int) bool {
	a, b := m[0], m[i]
	if a == nil || b == nil || a.Parent == nil {
		return false
	}
	return outline.DoubtfulAmong(a.amongSiblings(), b.amongSiblings(), len(b.Parent.Children)-len(a.Parent.Children))
}

// amongSiblings returns the interval's node, under a parent that has the siblings near it.
func (iv *Interval) amongSiblings() (own *outline.Node) {
	parent, siblings := iv.Parent.node(), iv.Parent.Children
	at, _ := slices.BinarySearchFunc(siblings, iv.ID, func(s *Interval, id int) int { return s.ID - id })
	for _, sibling := range siblings[max(at-outline.RivalReach, 0):min(at+outline.RivalReach+1, len(siblings))] {
		n := sibling.node()
		n.Parent, parent.Children = parent, append(parent.Children, n)
		if len(sibling.Children) > 0 { // only their number counts
			n.Children = make([]*outline.Node, 1)
		}
		if sibling == iv {
			own = n
		}
	}
	return own
}
