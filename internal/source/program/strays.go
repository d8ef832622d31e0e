package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// StrayWrites returns those of a parallel nest that surely lie at a fixed distance from their iteration's own
// element, along a dimension that the grid may cut. Near a cut, they do not reach the process that has the element.
// It also returns those whose distance is unknown, as in an array that is distributed in another way.
func (n *Nest) StrayWrites() (all, unsure []Access) {
	for _, a := range n.Accesses {
		if !a.IsWrite || !a.Symbol.IsDistributed {
			continue
		}
		steps := n.program.likelySteps(n.stmt)
		if len(steps) == 0 {
			continue
		}
		r := n.mappingAt(steps[0], true).reachOf(a)
		offsets, isUnaligned := r.offsets, r.gap != nil && r.gap.Cause == syntax.UnknownPlacement
		if slices.ContainsFunc(offsets, func(o offset) bool {
			return o.isCut && o.isKnown && (o.low != 0 || o.high != 0)
		}) {
			all = append(all, a)
		} else if isUnaligned || slices.ContainsFunc(offsets, func(o offset) bool { return o.isCut && !o.isKnown }) {
			unsure = append(unsure, a)
		}
	}
	return all, unsure
}
