package outline

import "cmp"

// Match is the same interval in several outlines: one entry for each, nil where it is absent.
type Match []*Node

// Any returns the node from the first outline that has it.
func (m Match) Any() *Node { return cmp.Or(m...) }

// Align matches the intervals of outlines, even if an edit has moved their lines.
// Parents come before their children.
func Align(outlines ...Outline) (matches []Match) {
	for i, o := range outlines {
		for id, number := range numberLike(matches, o) {
			if number == len(matches) {
				matches = append(matches, make(Match, len(outlines)))
			}
			matches[number][i] = o[id]
		}
	}
	return matches
}

// numberLike returns the match that each interval of o belongs to. Those that are new
// count up from len(matches).
func numberLike(matches []Match, o Outline) []int {
	numberOf, under := map[*Node]int{}, make([][]int, len(matches))
	for number, m := range matches {
		for _, n := range m {
			numberOf[n] = number
		}
		if parent := m.Any().Parent; parent != nil {
			under[numberOf[parent]] = append(under[numberOf[parent]], number)
		}
	}
	numbers, fresh := unpaired(len(o)), len(matches)
	if len(matches) > 0 {
		numbers[0] = 0
	}
	for id, n := range o {
		if numbers[id] == none {
			numbers[id] = fresh
			fresh++
			continue
		}
		var known []*Node
		for _, number := range under[numbers[id]] {
			known = append(known, matches[number].Any())
		}
		for j, partner := range pairSiblings(known, n.Children) {
			if partner != none {
				numbers[n.Children[j].ID] = under[numbers[id]][partner]
			}
		}
	}
	return numbers
}
