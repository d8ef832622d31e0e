package program

// StrayWrites returns those of a parallel nest that surely lie at a fixed distance from their iteration's own
// element, along a dimension that the grid may cut. Near a cut, they do not reach the process that has the element.
func (n *Nest) StrayWrites() (all []Access) {
	for _, a := range n.Accesses {
		if !a.IsWrite || !a.Symbol.IsDistributed {
			continue
		}
		steps := n.program.likelySteps(n.stmt)
		if len(steps) == 0 {
			continue
		}
		for _, o := range n.mappingAt(steps[0], true).reachOf(a).offsets {
			if o.isCut && o.isKnown && (o.low != 0 || o.high != 0) {
				all = append(all, a)
				break
			}
		}
	}
	return all
}
