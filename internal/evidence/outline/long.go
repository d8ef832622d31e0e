package outline

import (
	"hash/maphash"
	"slices"
)

// The usual edit changes a few places in a long list, and leaves the loops between them
// as they were, at the same distances. So the unchanged beginning and end are paired
// first. Runs of loops that occur once in each list then anchor the middle, as in
// patience diff. What remains between the anchors is weighed in full if it is short,
// and otherwise near its diagonal. Each step takes time in proportion to the lists.

// solve pairs a stretch of any length.
func (p *pairing) solve(s stretch) {
	if s.isShort() {
		p.weigh(s, s.columns())
		return
	}
	s = p.trim(s)
	for _, a := range p.anchors(s) {
		p.bridge(stretch{known: s.known, knownEnd: a.known, next: s.next, nextEnd: a.next})
		p.partners[a.next] = a.known
		s.known, s.next = a.known+1, a.next+1
	}
	p.bridge(s)
}

// bridge pairs a stretch that has no anchor.
func (p *pairing) bridge(s stretch) {
	const leastReach, mostReach = 32, 256
	s = p.trim(s)
	p.weigh(s, min(leastReach+max(s.rows()-s.columns(), s.columns()-s.rows()), mostReach))
}

// trim pairs the loops at both ends that have only moved together.
func (p *pairing) trim(s stretch) stretch {
	shift := func(i, j int) int64 { return p.next[j].Line - p.known[i].Line }
	follows := func(i, j, step int) bool {
		beforeI, beforeJ := i-step, j-step
		atEdge := beforeI < 0 || beforeJ < 0 || beforeI == len(p.known) || beforeJ == len(p.next)
		return traitsOf(p.known[i]) == traitsOf(p.next[j]) && (atEdge || shift(beforeI, beforeJ) == shift(i, j))
	}
	for s.rows() > 0 && s.columns() > 0 && follows(s.known, s.next, 1) {
		p.partners[s.next] = s.known
		s.known++
		s.next++
	}
	for s.rows() > 0 && s.columns() > 0 && follows(s.knownEnd-1, s.nextEnd-1, -1) {
		s.knownEnd--
		s.nextEnd--
		p.partners[s.nextEnd] = s.knownEnd
	}
	return s
}

// anchor is a pair that is taken for sure.
type anchor struct{ known, next int }

// anchors returns, in order, pairs whose surroundings occur just once in each list.
func (p *pairing) anchors(s stretch) []anchor {
	inKnown := surroundings(p.known, s.known, s.knownEnd)
	var found []anchor
	for mark, j := range surroundings(p.next, s.next, s.nextEnd) {
		if i, both := inKnown[mark]; both && i != none && j != none {
			found = append(found, anchor{known: i, next: j})
		}
	}
	slices.SortFunc(found, func(a, b anchor) int { return a.next - b.next })
	return longestRising(found)
}

// surroundings maps a hash of each loop and its next few to its position, or to none
// if that is not the only one.
func surroundings(siblings []*Node, from, to int) map[uint64]int {
	const length = 8
	positions := make(map[uint64]int, to-from)
	for i := from; i+length <= to; i++ {
		var hash maphash.Hash
		hash.SetSeed(seed)
		for _, n := range siblings[i : i+length] {
			maphash.WriteComparable(&hash, traitsOf(n))
			maphash.WriteComparable(&hash, n.Line-siblings[i].Line)
		}
		if _, seen := positions[hash.Sum64()]; seen {
			positions[hash.Sum64()] = none
		} else {
			positions[hash.Sum64()] = i
		}
	}
	return positions
}

var seed = maphash.MakeSeed()

// longestRising keeps the most anchors whose positions in known rise too.
func longestRising(all []anchor) []anchor {
	var ends []int // for each length, the anchor that ends the best chain
	before := make([]int, len(all))
	for k, a := range all {
		length, _ := slices.BinarySearchFunc(ends, a.known, func(end, known int) int { return all[end].known - known })
		if length > 0 {
			before[k] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, k)
		}
		ends[length] = k
	}
	chain := make([]anchor, len(ends))
	for length := len(ends) - 1; length >= 0; length-- {
		chain[length] = all[ends[length]]
		if length > 0 {
			ends[length-1] = before[ends[length]]
		}
	}
	return chain
}
