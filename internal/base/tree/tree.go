// Package tree works on trees that are stored as a list, in which the root comes
// first and every node names its parent by index.
package tree

// None is the parent of a root.
const None = -1

// FirstOrphan returns the first node after the root whose parent is not an earlier
// node, or None if there is no such node.
func FirstOrphan(nodes int, parentOf func(i int) int) int {
	for i := 1; i < nodes; i++ {
		if parent := parentOf(i); parent < 0 || parent >= i {
			return i
		}
	}
	return None
}

// Matcher gives the same number to the same node of different trees. Two nodes are
// the same if their parents are and their keys are equal. Siblings with one key
// match in order, and roots always match. The zero value is ready for use.
type Matcher[Key comparable] struct {
	numbers map[position[Key]]int
	trees   int             // matched so far
	lastIn  []int           // by number: the last tree that had it
	nodes   []position[Key] // by number
}

type position[Key comparable] struct {
	parent  int // its number
	key     Key
	earlier int // how many earlier siblings have the same key
}

// Match returns the number of each node of one more tree, which must have no
// orphan. Numbers that no earlier tree had count up from the last one given.
func (m *Matcher[Key]) Match(nodes int, node func(i int) (parent int, key Key)) []int {
	if m.numbers == nil {
		m.numbers = map[position[Key]]int{}
	}
	m.trees++
	numbers, seen := make([]int, nodes), map[int]int{}
	for i := range numbers {
		at := position[Key]{parent: None}
		if i > 0 {
			parent, key := node(i)
			at = position[Key]{parent: numbers[parent], key: key}
		}
		// Trees are mostly alike, so the next number is worth a try before the map.
		number, known := numbers[max(i-1, 0)]+1, true
		if number >= len(m.nodes) || m.nodes[number] != at {
			number, known = m.numbers[at]
		}
		if known && m.lastIn[number] == m.trees {
			seen[number]++
			at.earlier = seen[number]
			number, known = m.numbers[at]
		}
		if !known {
			number = len(m.lastIn)
			m.numbers[at] = number
			m.lastIn, m.nodes = append(m.lastIn, 0), append(m.nodes, at)
		}
		numbers[i], m.lastIn[number] = number, m.trees
	}
	return numbers
}
