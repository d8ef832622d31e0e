package records

import "github.com/dvmstat/dvmstat/statfile"

// sortDepthFirst stores each interval before its children, and those before its next sibling: dvm pa
// crashes on any other order.
func (p *draft) sortDepthFirst() {
	moved := make([]int, len(p.Intervals))
	sorted := make([]statfile.Interval, 0, len(p.Intervals))
	for i := 0; i != none; i = p.following(i) {
		moved[i] = len(sorted)
		sorted = append(sorted, p.Intervals[i])
	}
	for i := 1; i < len(sorted); i++ {
		sorted[i].Parent = moved[sorted[i].Parent]
	}
	for i := range p.Events {
		p.Events[i].Interval = moved[p.Events[i].Interval]
	}
	for _, list := range [][]int{p.shares.NoProcessors, p.shares.NoEntries} {
		for i := range list {
			list[i] = moved[list[i]]
		}
	}
	p.Intervals = sorted
	p.Link()
}

// following returns the next interval in depth-first order, or none.
func (p *draft) following(i int) int {
	if child := p.Intervals[i].FirstChild; child != none {
		return child
	}
	for i != 0 && p.Intervals[i].NextSibling == none {
		i = p.Intervals[i].Parent
	}
	return p.Intervals[i].NextSibling
}
